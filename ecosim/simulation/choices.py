"""An animal's options, its chances of taking each, and Python's say in what it chooses."""

from typing import Any

import numpy as np

from ecosim.engine import commands
from ecosim.engine.frame import CLAIMED, FREE, STEPPING
from ecosim.engine.grid import NINE
from ecosim.errors import UserError
from ecosim.scenario.faults import unknown

from .access import STAY, Access, Place
from .vocabulary import Situation


class Choices:
    def __init__(self, access: Access) -> None:
        self.access, self.state, self.animals = access, access.state, access.animals

    def find_situation(self, state: str, task: str | None) -> Situation:
        tasks = self.state.setting.scenario.tasks
        if task is not None and task not in tasks:
            raise UserError(unknown("task", task, tasks))
        choices = [
            Situation(name, key)
            for name in ([task] if task else tasks)
            for key, described in tasks[name].states.items()
            if described.next
        ]
        found = [situation for situation in choices if situation.state == state]
        if not found:
            raise UserError(unknown("state with a choice", state, dict.fromkeys(s.state for s in choices)))
        if len(found) > 1:
            raise UserError(f"Several tasks have a state {state!r}. Name one, as `task`.")
        return found[0]

    def _context(self, row: int) -> int:
        """The drives that hold in this tick, or that will in the next."""
        animals, fields = self.animals, self.state.setting.descriptions[self.access.group_of(row)].fields
        if self.access.stage or not len(fields["drives"]):
            return animals.context.item(row)
        held = animals.context.item(row)
        self.state.command(self.access.group_of(row), commands.FEEL, np.array([row]))
        coming, animals.context[row] = animals.context.item(row), held
        return coming

    def _available(self, row: int, situation: Situation) -> np.ndarray:
        fields = self.state.setting.descriptions[self.access.group_of(row)].fields
        return fields["available"][self._context(row), self.state.vocabulary.situations[situation]]

    def options(self, row: int, situation: Situation) -> dict[str, int]:
        """The behaviours that are available to it there, with their numbers."""
        available = self._available(row, situation).tolist()
        return {name: b for name, b in self.state.vocabulary.behaviours.items() if available[b]}

    def probabilities(self, row: int, situation: Situation) -> dict[str, float]:
        names, address = self.state.vocabulary, self.state.frames.address(self.access.group_of(row))
        chances = np.empty(len(names.behaviours), np.float32)
        commands.choice_probabilities(address, row, names.situations[situation], self._context(row), chances)
        return {name: chances.item(b) for name, b in self.options(row, situation).items()}

    # The choices of the tick under way, between the stages "choose" and "act"

    def choosers(self, group: int) -> list[int]:
        """The ids of those that chose a behaviour or a cell."""
        rows = self.animals.rows(group)
        roles = self.animals.role[rows]
        return self.animals.id[rows[(roles == STEPPING) | (roles == FREE)]].tolist()

    def is_free(self, row: int) -> bool:
        return self.animals.role.item(row) in (FREE, CLAIMED)

    def chosen_behaviour(self, row: int) -> str:
        if self.access.stage != 1 or self.animals.role.item(row) != STEPPING:
            raise UserError(f"Animal {self.animals.id[row]} is not choosing a behaviour just now.")
        return list(self.state.vocabulary.behaviours)[self.animals.behaviour.item(row)]

    def choose_behaviour(self, row: int, behaviour: Any) -> None:
        situation = self.access.situation(row)
        assert situation
        b = self.state.vocabulary.behaviours.get(behaviour) if isinstance(behaviour, str) else None
        if b is None or not self._available(row, situation)[b]:
            options = self.options(row, situation)
            raise UserError(
                f"Animal {self.animals.id[row]} chose {behaviour!r}, which is not available to it in state "
                f"{situation.state!r} of task {situation.task!r}. Choose from: {', '.join(options)}."
            )
        self.animals.behaviour[row] = b

    def _reach(self, row: int, heading: int) -> Place:
        """Where a heading leads."""
        land, (line, column) = self.state.landscape, divmod(heading, 3)
        assert land
        x, y = self.animals.x.item(row), self.animals.y.item(row)
        return land.columns.item(x + column), land.lines.item(y + line)

    def chosen_place(self, row: int) -> Place:
        if self.access.stage != 1 or not self.is_free(row):
            raise UserError(f"Animal {self.animals.id[row]} is not choosing a cell just now.")
        return self._reach(row, self.animals.heading.item(row))

    def choose_place(self, row: int, place: Place) -> None:
        if place == self.chosen_place(row):
            return
        assert self.state.landscape
        around = [self._reach(row, heading) for heading in range(NINE)]
        if place not in around or not self.state.landscape.is_open(*place):
            raise UserError(
                f"Animal {self.animals.id[row]} chose the cell {place}, but from {around[STAY]} it can only "
                "stay or go to an open cell next to it."
            )
        self.animals.heading[row] = around.index(place)
