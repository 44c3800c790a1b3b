"""Numbers for names. None changes its meaning, so what was learned outlasts changes to the tasks."""

from collections.abc import Hashable, Iterable
from copy import copy
from typing import Any, NamedTuple

from ecosim.engine.frame import FIRST_STATE
from ecosim.scenario import Scenario
from ecosim.scenario.tasks import State


class Numbering[T: Hashable](dict[T, int]):
    """Gives each new key the next number."""

    def __init__(self, keys: Iterable[T] = ()) -> None:
        super().__init__()
        self.extend(keys)

    def __missing__(self, key: T) -> int:
        self[key] = len(self)
        return self[key]

    def extend(self, keys: Iterable[T]) -> None:
        for key in keys:
            self.setdefault(key, len(self))


class Situation(NamedTuple):
    """What the engine calls a state: one of a task's, with the stimulus before it if anyone remembers."""

    task: str
    state: str
    previous: str = ""


class Element(NamedTuple):
    name: str
    previous: str = ""

    def __str__(self) -> str:
        return f"{self.previous}>{self.name}" if self.previous else self.name


def stimulus_name(name: str, state: State) -> str:
    """States that look alike have the same one. A row of a table of features goes by its own name."""
    if state.renditions:
        return name
    parts = (element if x == 1 else f"{element}:{x:g}" for element, x in sorted(state.shows.items()))
    return "+".join(parts) or "nothing"


class Vocabulary:
    def __init__(self, scenario: Scenario) -> None:
        self.remembers = any(group.learner.memory == 2 for group in scenario.groups.values())
        self.groups = Numbering(scenario.groups)
        self.genes = Numbering(gene for group in scenario.groups.values() for gene in group.genes)
        self.behaviours: Numbering[str] = Numbering()
        self.elements: Numbering[Element] = Numbering()
        """Only those that an animal can choose in have weights."""
        self.situations = Numbering(Situation("", str(code)) for code in range(FIRST_STATE))

    def situations_of(self, scenario: Scenario, task: str) -> list[Situation]:
        states = scenario.tasks[task].states
        found = [Situation(task, name) for name in states]
        for name, state in states.items() if self.remembers else ():
            found += (self.after(scenario, task, name, to) for tos in state.next.values() for to in tos)
        return list(dict.fromkeys(found))

    def after(self, scenario: Scenario, task: str, origin: str, target: str) -> Situation:
        states = scenario.tasks[task].states
        remembered = self.remembers and states[target].next
        return Situation(task, target, stimulus_name(origin, states[origin]) if remembered else "")

    def learn(self, scenario: Scenario) -> None:
        """Numbers whatever is new in the scenario as it stands."""
        self.behaviours.extend(scenario.behaviours)
        for name, task in scenario.tasks.items():
            for situation in self.situations_of(scenario, name):
                self.situations.extend([situation])
                if (state := task.states[situation.state]).next:
                    self.elements.extend(Element(shown, situation.previous) for shown in state.shows)

    @property
    def sizes(self) -> tuple[int, int, int]:
        """The numbers of situations, elements (at least one) and behaviours."""
        return len(self.situations), max(1, len(self.elements)), len(self.behaviours)

    def copy(self) -> "Vocabulary":
        other = copy(self)
        other.load(self.saved())
        return other

    def saved(self) -> dict[str, Any]:
        return {
            "behaviours": list(self.behaviours),
            "elements": list(self.elements),
            "situations": list(self.situations),
        }

    def load(self, saved: dict[str, Any]) -> None:
        self.behaviours = Numbering(saved["behaviours"])
        self.elements = Numbering(Element(*parts) for parts in saved["elements"])
        self.situations = Numbering(Situation(*parts) for parts in saved["situations"])
