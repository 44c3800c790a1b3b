"""Combinations of the changing variables' values, among which is each that could be a mistake."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import product
from math import prod
from random import Random
from typing import Any

from ..phases import Variable
from ..schema import Description
from ..variables import options
from .scopes import bearing_on_each_other

FEW = 32  # up to this many, every combination is tried
MANY, SAMPLE = 10_000, 500  # of more combinations than the first, the second number are tried
TURNS = 20_000  # for which cycles are followed

Axis = list[dict[str, Any]]
"""The values of a drawn variable, or of cycles that go in step."""

Choice = dict[int, int]
"""A place on each of some axes."""

Batch = tuple[Choice, list[Choice]]
"""Choices that agree, joined and one by one."""

Cycles = dict[str, list[tuple[int, Any]]]


def batches(scenario: Description, source: dict[str, Any]) -> Iterator[Axis]:
    """The combinations to try. Those in a batch do not bear on each other, and can be tried at once."""
    axes = list(_axes(scenario.variables))
    axis_of = {name: number for number, axis in enumerate(axes) for name in axis[0]}
    few = prod(map(len, axes)) <= FEW
    found: list[Batch] = []
    for names in [tuple(axis_of)] if few else bearing_on_each_other(scenario, source):
        places = {
            axis: _distinct(axes[axis], set(names)) for axis in dict.fromkeys(axis_of[n] for n in names)
        }
        _pack([dict(zip(places, row, strict=True)) for row in _rows(list(places.values()))], found)
    for _, members in found:
        yield [
            {name: value for axis, n in one.items() for name, value in axes[axis][n].items()}
            for one in members
        ]


def _rows(axes: list[list[int]]) -> Iterable[tuple[int, ...]]:
    """Every combination or, if that would take too long, each value once and a sample of the rest."""
    if len(axes) < 2 or prod(map(len, axes)) <= MANY:
        return product(*axes)
    each_once = [tuple(axis[n % len(axis)] for axis in axes) for n in range(max(map(len, axes)))]
    choose = Random(0).choice
    return each_once + [tuple(map(choose, axes)) for _ in range(SAMPLE)]


def _distinct(axis: Axis, names: Collection[str]) -> list[int]:
    """A place on the axis for each set of values that these variables take."""
    seen: dict[str, int] = {}
    for place, values in enumerate(axis):
        seen.setdefault(json.dumps([values[name] for name in values if name in names]), place)
    return list(seen.values())


def _pack(wanted: list[Choice], found: list[Batch]) -> None:
    remaining = iter(found.copy())
    for one in wanted:
        for joint, members in remaining:
            if all(joint.get(axis, n) == n for axis, n in one.items()):
                joint.update(one)
                members.append(one)
                break
        else:
            found.append((dict(one), [one]))


def _axes(variables: Mapping[str, Variable]) -> Iterator[Axis]:
    clocks: dict[bool, Cycles] = defaultdict(dict)
    for name, variable in variables.items():
        if variable.cycle:
            clocks[variable.every == "generation"][name] = variable.cycle
        else:
            yield [{name: value} for value in options(variable)]
    for cycles in clocks.values():
        if axis := _in_step(cycles):
            yield axis
            continue
        # They drift against each other for so long that any values may meet, unless their periods are equal.
        by_period: dict[int, Cycles] = defaultdict(dict)
        for name, cycle in cycles.items():
            by_period[sum(duration for duration, _ in cycle)][name] = cycle
        yield from map(_in_step, by_period.values())


def _in_step(cycles: Cycles) -> Axis:
    """Cycles are not independent: two probabilities may add up to 1 at every moment, yet not crosswise.

    Empty if they do not come round together soon.
    """
    parts = dict.fromkeys(cycles, 0)
    left = {name: cycle[0][0] for name, cycle in cycles.items()}
    start, seen = (dict(parts), dict(left)), {}
    for _ in range(TURNS + sum(map(len, cycles.values()))):
        seen[tuple(parts.values())] = {name: cycles[name][part][1] for name, part in parts.items()}
        passed = min(left.values())
        for name, cycle in cycles.items():
            left[name] -= passed
            if not left[name]:
                parts[name] = (parts[name] + 1) % len(cycle)
                left[name] = cycle[parts[name]][0]
        if (parts, left) == start:
            return list(seen.values())
    return []
