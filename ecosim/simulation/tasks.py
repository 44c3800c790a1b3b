"""Tasks and criteria as arrays."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ecosim.engine import criteria
from ecosim.engine.chance import Lotteries
from ecosim.engine.frame import NOTHING, SAME
from ecosim.scenario import Scenario
from ecosim.scenario.tasks import SAME as SAME_STATE
from ecosim.scenario.tasks import Criterion, State

from .vocabulary import Situation, Vocabulary

MOST_SITUATIONS = 2**16


class TaskTables:
    def __init__(self, scenario: Scenario, vocabulary: Vocabulary) -> None:
        self.scenario, self.vocabulary = scenario, vocabulary
        situations, _, behaviours = vocabulary.sizes
        if situations > MOST_SITUATIONS:
            cause = f"there are {situations:,} states, counting each pair under `memory: 2`."
            raise scenario.error(("tasks",), f"{cause} The limit is {MOST_SITUATIONS:,}.")
        self.states: dict[Situation, State] = {
            situation: task.states[situation.state]
            for name, task in scenario.tasks.items()
            for situation in vocabulary.situations_of(scenario, name)
        }
        self._lotteries = Lotteries()
        entries = {name: self._numbered(name, task.entry) for name, task in scenario.tasks.items()}
        self.entries = {name: self._lotteries.add(chances) for name, chances in entries.items()}
        self.task_of = [situation.task for situation in vocabulary.situations]
        self.fields: dict[str, Any] = {
            "behaviours": behaviours,
            "cost": np.zeros(behaviours),
            "duration": np.ones(behaviours, np.int32),
            "lasting": any(behaviour.ticks > 1 for behaviour in scenario.behaviours.values()),
            "payoff": np.zeros(situations),
            "continues": np.zeros(situations, np.float32),
            "limit": np.zeros(situations, np.int32),
            "fresh": np.zeros(situations, np.uint16),
            "leads": np.zeros((situations, behaviours), np.int64),
            "leaves": np.zeros(situations, np.int64),
        }
        for name, behaviour in scenario.behaviours.items():
            b = vocabulary.behaviours[name]
            self.fields["cost"][b], self.fields["duration"][b] = behaviour.cost, behaviour.ticks
        for situation, state in self.states.items():
            self._add(situation, state)
        self.fields["tickets"] = np.array(self._lotteries.tickets, np.int64)
        self.offered: np.ndarray = self.fields["leads"] != 0  # [situation, behaviour]

    def _numbered(self, task: str, chances: Mapping[str, float]) -> dict[int, float]:
        return {self.vocabulary.situations[Situation(task, to)]: p for to, p in chances.items()}

    def _leftovers(self, task: str, leaves: Mapping[str, float]) -> dict[int, float]:
        outcomes: dict[int, float] = {}
        for to, p in leaves.items():
            outcomes |= {SAME: p} if to == SAME_STATE else self._numbered(task, {to: p})
        rest = 1 - sum(leaves.values())
        return outcomes | {NOTHING: rest if rest > 1e-9 else 0}

    def _add(self, situation: Situation, state: State) -> None:
        vocabulary, fields, task = self.vocabulary, self.fields, situation.task
        n = vocabulary.situations[situation]
        fields["payoff"][n] = state.payoff
        fields["fresh"][n] = vocabulary.situations[Situation(task, situation.state)]
        if state.next:
            fields["continues"][n], fields["limit"][n] = 1, self.scenario.tasks[task].max_steps
        if state.leaves:
            fields["leaves"][n] = self._lotteries.add(self._leftovers(task, state.leaves))
        previous, lottery = None, 0
        for behaviour, chances in state.next.items():
            if chances != previous:  # most behaviours share `otherwise`
                after = partial(vocabulary.after, self.scenario, task, situation.state)
                outcomes = {vocabulary.situations[after(to)]: p for to, p in chances.items()}
                previous, lottery = chances, self._lotteries.add(outcomes)
            fields["leads"][n, vocabulary.behaviours[behaviour]] = lottery

    def criteria(self, wanted: Sequence[Criterion]) -> dict[str, np.ndarray]:
        offsets = np.cumsum([0, *(criterion.of for criterion in wanted)])
        rows = [
            (c.hits, c.of, c.discriminate.bin if c.discriminate else 0, offsets[n])
            for n, c in enumerate(wanted)
        ]
        verdict = np.full((len(wanted), len(self.task_of)), criteria.IGNORED, np.int8)
        for row, criterion in zip(verdict, wanted, strict=True):
            self._judge(row, criterion)
        return {
            "criteria": np.array(rows, np.int64).reshape(-1, 4),
            "z_limit": np.array([c.discriminate.z if c.discriminate else 0.0 for c in wanted]),
            "verdict": verdict,
        }

    def _judge(self, verdict: np.ndarray, criterion: Criterion) -> None:
        named, other = dict.fromkeys(criterion.end, criteria.SUCCESS), criteria.FAILURE
        if classes := criterion.discriminate:
            ends = (classes.hit, classes.miss, classes.false_alarm, classes.correct_rejection)
            named = {end: column for column, names in enumerate(ends) for end in names}
            other = criteria.IGNORED
        with_ends = {name for name, task in self.scenario.tasks.items() if named.keys() & task.states}
        counted = {criterion.task} if criterion.task else with_ends
        for situation, state in self.states.items():
            if situation.task in counted:
                n = self.vocabulary.situations[situation]
                verdict[n] = other if state.next else named.get(situation.state, other)
