"""The scenario as it stood in a phase and a generation, and who met which task."""

import json
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from ecosim.measures.tables import pick, table
from ecosim.measures.treatments import runs_of
from ecosim.records import Results
from ecosim.scenario import Scenario
from ecosim.scenario.variables import options

from .canvas import NothingToDraw
from .selection import select, selected, unselected


def in_phase(scenario: Scenario, phase: str, variables: Mapping[str, Any]) -> Scenario:
    """The scenario as a phase finds it. The young watch their elders before the first."""
    names, changes, given = [each.name for each in scenario.phases], dict[str, Any](), {}
    for each in scenario.phases[: names.index(phase) + 1 if phase in names else 0]:
        changes, given = each.after(changes), each.given
    return scenario.under({**variables, **given}, changes) if variables or given or changes else scenario


class History:
    """The values that changing variables took in each run."""

    def __init__(self, results: Results) -> None:
        self.results = results

    @cached_property
    def _runs(self) -> dict[Any, pd.DataFrame]:
        whole = unselected(self.results)  # a value may have been drawn before the selected rows
        rows = table(select(whole, run=runs_of(self.results)["run"]), "variables")
        return dict(iter(rows.groupby("run"))) if "run" in rows else {0: rows}

    def values(self, scenario: Scenario, run: int, generation: int) -> dict[str, Any]:
        """Those at the end of a generation."""
        if not scenario.variables:
            return {}
        rows = self._runs[run]
        rows = rows[rows["generation"] <= generation].drop_duplicates("variable", keep="last")
        return {
            name: text if text in options(scenario.variables[name]) else json.loads(text)
            for name, text in zip(rows["variable"], rows["value"], strict=True)
        }


def meetings(source: Results | Scenario) -> dict[tuple[str, str], str]:
    """Each task and group that does or watches it, with the last phase in which they meet."""
    scenario, met = _scenario(source), list[tuple[str, str, str]]()
    for phase in scenario.phases:
        if phase.task is None and scenario.world:
            tasks = [resource.task for resource in scenario.world.resources.values()]
            met += [(task, group, phase.name) for task in tasks for group in scenario.groups]
        doing = phase.task or {}
        doing = doing | {observer: doing[other] for observer, other in phase.watch.items() if other in doing}
        met += [(task, group, phase.name) for group, task in doing.items()]
    return {
        (task, group): phase
        for task, group, phase in met
        if selected(source, task=task, group=group, phase=phase)
    }


def first_task(source: Results | Scenario, task: str | None) -> str:
    """The given task, which must exist, or the first that anybody meets."""
    known = _scenario(source).tasks
    if task is None and not known:
        raise NothingToDraw("The scenario has no task.")
    met = [task for task, _ in meetings(source)]
    return pick("task", task or [*met, *known][0], known)


def _scenario(source: Results | Scenario) -> Scenario:
    return source if isinstance(source, Scenario) else source.scenario
