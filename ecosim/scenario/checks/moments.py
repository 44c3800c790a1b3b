"""Combinations of the changing variables' values, among which is each that could be a mistake."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import product
from math import prod
from typing import Any

from .. import limits
from ..faults import listed
from ..phases import Variable
from ..schema import Description
from ..variables import options
from .scopes import bearing_on_each_other

FEW = 32  # up to this many, every combination is tried
TURNS = 20_000  # for which cycles are followed

Axis = list[dict[str, Any]]
"""The values of a drawn variable, or of cycles that go in step."""

Choice = dict[int, int]
"""A place on each of some axes."""

Batch = tuple[Choice, list[Choice]]
"""Choices that agree, joined and one by one."""

Cycles = dict[str, list[tuple[int, Any]]]


class Moments:
    def __init__(self, scenario: Description, source: dict[str, Any]) -> None:
        self.scenario, self.source = scenario, source
        self.axes = list(_axes(scenario.variables))
        self.axis_of = {name: number for number, axis in enumerate(self.axes) for name in axis[0]}
        self.few = prod(map(len, self.axes)) <= FEW

    def batches(self) -> Iterator[Axis]:
        """The combinations to try. Those in a batch do not bear on each other, and can be tried at once."""
        batches: list[Batch] = []
        for names in [list(self.axis_of)] if self.few else bearing_on_each_other(self.scenario, self.source):
            indices = self._indices(dict.fromkeys(names))
            if len(indices) > 1:
                what = f"combinations of {listed(f'${name}' for name in names)}, which bear on each other,"
                count = prod(map(len, indices.values()))
                limits.at_most(limits.COMBINATIONS, count, what, ("variables", names[0]))
            _pack([dict(zip(indices, row, strict=True)) for row in product(*indices.values())], batches)
        for _, members in batches:
            yield [
                {k: v for axis, n in one.items() for k, v in self.axes[axis][n].items()} for one in members
            ]

    def _indices(self, names: Collection[str]) -> dict[int, list[int]]:
        """For each axis that has some of these variables, a place on it for each value that they take."""
        indices = {}
        for axis in dict.fromkeys(self.axis_of[name] for name in names):
            seen: dict[str, int] = {}
            for index, values in enumerate(self.axes[axis]):
                seen.setdefault(json.dumps([values[name] for name in values if name in names]), index)
            indices[axis] = list(seen.values())
        return indices


def _pack(wanted: list[Choice], batches: list[Batch]) -> None:
    remaining = iter(batches.copy())
    for one in wanted:
        for joint, members in remaining:
            if all(joint.get(axis, n) == n for axis, n in one.items()):
                joint.update(one)
                members.append(one)
                break
        else:
            batches.append((dict(one), [one]))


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
