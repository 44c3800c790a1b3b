"""Which choices were the best ones, for the task as it stood when they were made."""

import json
from typing import Any

import numpy as np
import pandas as pd

from ecosim.measures.theory.innate import Innate
from ecosim.measures.theory.optimum import optimal_values
from ecosim.measures.theory.process import Process
from ecosim.measures.treatments import scenario_of
from ecosim.scenario import Scenario
from ecosim.scenario.variables import options

from .canvas import NothingToDraw
from .settings import History, in_phase
from .timeline import Timeline

type Best = frozenset[tuple[str, str]]  # pairs of a state and a behaviour


def best_choices(scenario: Scenario, task: str, group: str) -> Best:
    """The optimal behaviours of each state in which some behaviour is not optimal."""
    process = Process(scenario, task, Innate(scenario.groups[group], []))
    actions = process.actions.assign(best=process.best(optimal_values(process)))
    actions = actions[actions["best"] & ~actions.groupby("at")["best"].transform("all")]
    return frozenset(
        zip([process.situations[at][1] for at in actions["at"]], actions["behaviour"], strict=True)
    )


class Judge:
    """Scores batches of `choices` for `Timeline.sums`: how many were `judged`, and how many `optimal`."""

    def __init__(self, timeline: Timeline, task: str) -> None:
        self.task, self.stages, self.history = task, timeline.stages, History(timeline.results)
        self.results = timeline.results
        self.known: dict[str, Best] = {}

    def __call__(self, choices: pd.DataFrame) -> dict[str, Any]:
        alike: dict[Best, list[np.ndarray]] = {}
        for (stage, group), rows in choices.groupby(["stage", "group"], observed=True).indices.items():
            alike.setdefault(self._best(self.stages.iloc[stage], group), []).append(rows)
        judged, optimal = np.zeros((2, len(choices)), bool)
        for best, stretches in alike.items():
            rows = np.concatenate(stretches)
            made = choices[["state", "behaviour"]].take(rows)
            judged[rows] = made["state"].isin({state for state, _ in best})
            optimal[rows] = pd.MultiIndex.from_frame(made).isin(best) if best else False
        return {"judged": choices["count"] * judged, "optimal": choices["count"] * optimal}

    def _best(self, stage: pd.Series, group: str) -> Best:
        scenario = scenario_of(self.results, stage["cell"])
        values = self.history.values(scenario, stage["run"], stage["generation"])
        key = json.dumps([int(stage["cell"]), stage["phase"], group, values])
        if key not in self.known:
            self.known[key] = self._throughout(scenario, stage["phase"], group, values)
        return self.known[key]

    def _throughout(self, scenario: Scenario, phase: str, group: str, values: dict[str, Any]) -> Best:
        def best(changed: dict[str, Any]) -> Best:
            return best_choices(in_phase(scenario, phase, values | changed), self.task, group)

        found = best({})
        for name, variable in scenario.variables.items():
            timed = variable.every != "generation" and (variable.cycle or variable.every != "run")
            if timed and any(best({name: value}) != found for value in options(variable)):
                raise NothingToDraw(
                    f"The best behaviour changes with `{name}` within a phase, so the choices are not judged."
                )
        return found
