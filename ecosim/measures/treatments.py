"""A sweep's treatments, whose scenarios can differ from the one that it was given."""

import json
from collections.abc import Callable, Iterator
from functools import wraps
from itertools import groupby
from numbers import Real
from operator import itemgetter
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

import pandas as pd

from ecosim.records import Results
from ecosim.scenario import Scenario
from ecosim.scenario.variables import references, referred

from .selection import Selection


class Kind(NamedTuple):
    """Treatments that are alike for some purpose: the scenario of one of them, and the runs of all."""

    scenario: Scenario
    runs: list[int]


def remembered[F: Callable[..., Any]](find: F) -> F:
    """Keeps the answers for as long as the results live, since each figure of a report asks the same."""
    answers: WeakKeyDictionary[Results, dict[Any, Any]] = WeakKeyDictionary()

    @wraps(find)
    def recalled(results: Results, *more: Any) -> Any:
        known = answers.setdefault(results, {})
        if more not in known:
            known[more] = find(results, *more)
        return known[more]

    return cast(F, recalled)


@remembered
def runs_of(results: Results) -> pd.DataFrame:
    """Each `run` with its varied keys, `replicate` and `cell`, the number of its treatment."""
    if "sweep" not in results.info:
        return pd.DataFrame({"run": [0], "replicate": 0, "cell": 0})
    runs = pd.concat(results.batches("runs", ["run", *results.varied, "replicate"]), ignore_index=True)
    return runs.assign(cell=runs["run"] // results.info["sweep"]["replicates"])


@remembered
def scenario_of(results: Results, cell: int) -> Scenario:
    """A treatment's scenario."""
    if isinstance(results, Selection):
        return scenario_of(results.whole, cell)
    if not results.varied:
        return results.scenario
    from ecosim.experiments.plan import Layout, Plan

    sweep = results.info["sweep"]
    layout = Layout.model_validate(sweep | {"cells": [sweep["cells"][cell]]})
    return Plan(results.info["scenario"], results._files(), layout).scenario(0)


@remembered
def kinds_of(results: Results, *paths: str) -> list[Kind]:
    """Treatments of a kind differ only in numbers, and in none under these paths. So they share all names."""
    runs = runs_of(results)
    if not results.varied:
        return [Kind(results.scenario, runs["run"].tolist())]
    telling = [results.varied.index(key) for path in paths for key in varying(results, path)]
    kinds: dict[str, Kind] = {}
    for number, own in groupby(zip(runs["cell"].tolist(), runs["run"].tolist(), strict=True), itemgetter(0)):
        cell = results.info["sweep"]["cells"][number]
        edits = [edit for edit in cell["edits"] if not isinstance(edit[1], Real)]
        key = json.dumps([edits, cell["files"], [cell["values"][index] for index in telling]])
        if key not in kinds:
            kinds[key] = Kind(scenario_of(results, number), [])
        kinds[key].runs.extend(run for _, run in own)
    return list(kinds.values())


def scenarios_of(results: Results, *paths: str) -> list[Scenario]:
    return [kind.scenario for kind in kinds_of(results, *paths)]


def split[T](results: Results, read: Callable[[Scenario], T], *paths: str) -> list[tuple[T, Results]]:
    """Each thing that `read` finds, by names or under these paths, with the runs that it finds it in."""
    found: dict[str, tuple[T, Kind]] = {}
    for scenario, runs in kinds_of(results, *paths):
        value = read(scenario)
        found.setdefault(repr(value), (value, Kind(scenario, [])))[1].runs.extend(runs)
    return [(value, _only(results, kind)) for value, kind in found.values()]


def having(results: Results, holds: Callable[[Scenario], bool]) -> Results:
    """The treatments that have something named, such as a gene, with a scenario that has it too."""
    parts = dict(split(results, holds))
    return results if True not in parts or (len(parts) == 1 and holds(results.scenario)) else parts[True]


def _only(results: Results, kind: Kind) -> Results:
    return Selection(results, {"run": kind.runs}, lambda: kind.scenario) if results.varied else results


def varying(results: Results, path: str) -> list[str]:
    """The varied keys that change a dotted path of the scenario, directly or through variables."""
    paths = results.info.get("sweep", {}).get("keys", {}).values()
    sources = [f"{each}." for each in _sources(results.scenario.source, path)]
    return [
        key
        for key, varied in zip(results.varied, paths, strict=True)
        if any(f"{varied}.".startswith(each) or each.startswith(f"{varied}.") for each in sources)
    ]


def _sources(source: dict[str, Any], path: str) -> Iterator[str]:
    """A path, and those in `variables` that give its value, at any remove."""
    yield path
    written: Any = source
    steps = path.split(".")
    while steps and isinstance(written, dict):
        written = written.get(steps.pop(0))
    if name := referred(written):
        yield from _sources(source, ".".join(["variables", name, *steps]))
    else:
        for name in set(references(written)):
            yield from _sources(source, f"variables.{name}")
