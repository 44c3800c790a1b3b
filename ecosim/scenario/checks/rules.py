"""Checks of predispositions: what Table 2 allows, and that each can match."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from ..faults import Fault, Place, require
from ..groups import CONDITIONS, MAY_DEPEND_ON, Group, Predisposition
from ..tasks import State, Task

Node = tuple[str, str]
"""The names of a task and of one of its states."""


class Rules:
    """Judges rules against every form that the tasks take in a run."""

    def __init__(self, tasks: Iterable[tuple[str, Task]], behaviours: Collection[str]) -> None:
        self.behaviours = behaviours
        self.forms: dict[Node, dict[int, State]] = defaultdict(dict)
        self.showing: dict[str | None, set[Node]] = defaultdict(set)
        self.leads: dict[str | None, dict[str, set[Node]]] = {}
        for name, task in tasks:
            for key, state in task.states.items():
                self.forms[name, key][id(state)] = state
        for node, forms in self.forms.items():
            for element in (None, *(element for state in forms.values() for element in state.shows)):
                self.showing[element].add(node)
        self.elements = dict.fromkeys(element for element in self.showing if element is not None)

    def check(self, rule: Predisposition, group: Group, place: Place) -> None:
        parameters = _check_dependence(rule, place)
        known: tuple[Collection[str], ...] = (self.elements, self.behaviours, self.elements, group.drives)
        for key, kind, names in zip(
            CONDITIONS, ("element", "behaviour", "element", "drive"), known, strict=True
        ):
            if getattr(rule, key) is not None:
                require(kind, getattr(rule, key), names, (*place, key))
        for index, behaviour in enumerate(rule.repertoire or []):
            require("behaviour", behaviour, self.behaviours, (*place, "repertoire", index))
        if "u" in parameters and not self.match(None, None, rule.stimulus or rule.outcome):
            cause = f"no behaviour leads to a state that shows {rule.stimulus or rule.outcome!r}"
            raise Fault(place, f"this rule can never match: {cause}, and `u` is felt only on arriving.")
        if parameters != ["u"] and not self.match(rule.stimulus, rule.behaviour, rule.outcome):
            raise Fault(place, f"this rule can never match: {self.why_never(rule)}.")

    def match(self, stimulus: str | None, behaviour: str | None, outcome: str | None) -> bool:
        """Whether there is such a step. `None` stands for any."""
        if stimulus not in self.leads:
            leads = self.leads[stimulus] = defaultdict(set)
            for task, key in self.showing[stimulus]:
                for state in self.forms[task, key].values():
                    for taken, targets in state.next.items():
                        leads[taken].update((task, target) for target in targets)
        return any(
            behaviour in (None, taken) and not self.showing[outcome].isdisjoint(targets)
            for taken, targets in self.leads[stimulus].items()
        )

    def why_never(self, rule: Predisposition) -> str:
        where = f" where {rule.stimulus!r} is shown" if rule.stimulus else ""
        if not self.match(rule.stimulus, None, None):
            return f"only end states show {rule.stimulus!r}, and nothing is chosen or learned there"
        if not self.match(rule.stimulus, rule.behaviour, None):
            return f"{rule.behaviour!r} is never available{where}"
        doing = f"{rule.behaviour!r} never leads" if rule.behaviour else "no behaviour leads"
        return f"{doing} straight to {rule.outcome!r}{where}"


def _check_dependence(rule: Predisposition, place: Place) -> list[str]:
    """Gives the parameters that the rule sets."""
    parameters = [key for key in MAY_DEPEND_ON if getattr(rule, key) is not None]
    if not parameters:
        raise Fault(place, f"this rule sets nothing. Give any of: {', '.join(MAY_DEPEND_ON)}.")
    for key in parameters:
        for condition in CONDITIONS:
            if getattr(rule, condition) is not None and condition not in MAY_DEPEND_ON[key]:
                allowed = ", ".join(MAY_DEPEND_ON[key])
                raise Fault((*place, key), f"`{key}` cannot depend on the {condition}, only on: {allowed}.")
    if rule.u is not None and (rule.stimulus is None) == (rule.outcome is None):
        raise Fault((*place, "u"), "`u` belongs to one element. Name it with either `stimulus` or `outcome`.")
    return parameters


def check_repertoire(group: Group, name: str, task: Task, place: Place) -> None:
    """In each state of a task that it meets, an animal must be able to do something."""
    by_stimulus: dict[str | None, list[int]] = defaultdict(list)
    for index, rule in enumerate(group.predispositions):
        if rule.repertoire is not None:
            by_stimulus[rule.stimulus].append(index)
    for key, state in task.states.items() if by_stimulus else ():
        shown = [None, *(element for element, x in state.shows.items() if x)] if state.next else []
        overridden: set[str | None] = set()
        for index in sorted((n for element in shown for n in by_stimulus.get(element, ())), reverse=True):
            rule = group.predispositions[index]
            if overridden & {None, rule.drive}:
                continue
            overridden.add(rule.drive)
            if state.next.keys().isdisjoint(rule.repertoire or ()):
                cause = f"this leaves nothing to do in the state {key!r} of {name!r}, which offers"
                raise Fault(
                    (*place, "predispositions", index, "repertoire"), f"{cause}: {', '.join(state.next)}."
                )
