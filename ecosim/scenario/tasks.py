"""Behaviours and tasks."""

from collections.abc import Iterable, Iterator

import networkx as nx
from pydantic import Field

from .values import Amount, Chances, Count, Name, Number, Strict

CUT_OFF = "cut_off"  # the end of an attempt that reached `max_steps`
SAME = "same"  # in `leaves`: the state that the animal gave up in


class Behaviour(Strict):
    cost: Number = 0
    """Energy that the behaviour takes each time. The animal feels it too."""
    ticks: Count = 1
    """How long it lasts. Its outcome arrives on the last tick."""


class State(Strict):
    payoff: Number = 0
    """Energy received on arriving by a behaviour."""
    shows: dict[Name, Number]
    """The stimulus: each element and its intensity. The default is the state's own name."""
    renditions: list[list[float]] | None = Field(None, exclude=True, repr=False)
    """From a table of stimuli: each rendition's intensities, in the order of `shows`, which is their mean."""
    next: dict[Name, Chances] = Field(default_factory=dict)
    """Where each available behaviour, or `otherwise`, leads. A state without it ends the attempt."""
    leaves: Chances = Field(default_factory=dict)
    """The state in which an end leaves the item, or `same`. With the remaining probability it is used up."""


class Task(Strict):
    entry: Chances
    """The state that an attempt starts in."""
    states: dict[Name, State]
    """Beside a shorthand, these go over the states that it makes."""
    max_steps: Count = 10_000
    """An attempt is cut off after this many steps."""
    shown_by_name: list[str] = Field(
        default_factory=list, exclude=True, repr=False
    )  # choices without `shows`

    def reached(self, starts: Iterable[str]) -> Iterator[str]:
        """These states and all that they can lead to, by behaviours or as leftovers, the nearest first."""
        queue = list(starts)
        seen = set(queue)
        for name in queue:
            yield name
            state = self.states[name]
            found = {to for tos in (*state.next.values(), state.leaves) for to in tos if to in self.states}
            queue += found - seen
            seen |= found

    def graph(self) -> nx.MultiDiGraph:
        """A node for each state, and an edge for each outcome of a behaviour, which is its key."""
        graph = nx.MultiDiGraph()
        for name, state in self.states.items():
            graph.add_node(name, payoff=state.payoff, entry=self.entry.get(name, 0.0), end=not state.next)
        for name, state in self.states.items():
            for behaviour, outcomes in state.next.items():
                for target, chance in outcomes.items():
                    graph.add_edge(name, target, behaviour, behaviour=behaviour, probability=chance)
        return graph


class Criterion(Strict):
    """Met once `hits` of the last `of` attempts, or bins of attempts, were successes."""

    end: list[Name] = Field(default_factory=list)
    """The end states that count as a success."""
    discriminate: "Discrimination | None" = None
    """In place of `end`: a success is a bin of attempts in which the animal told two classes apart."""
    task: Name | None = None
    """Only attempts at this task count. By default, those at any task that has one of the end states."""
    hits: Count
    """The successes needed."""
    of: Count
    """The window. It must be full before the criterion can be met."""


class Discrimination(Strict):
    """The finch paper's z-test on dPesc. Each list names end states."""

    hit: list[Name]
    """Escaped on a puffed trial."""
    miss: list[Name]
    """Stayed on a puffed trial."""
    false_alarm: list[Name]
    """Escaped on an unpuffed trial."""
    correct_rejection: list[Name]
    """Stayed on an unpuffed trial."""
    bin: Count = 100
    """Attempts in a bin."""
    z: Amount = 2.576
    """A bin is a success when its z exceeds this."""
