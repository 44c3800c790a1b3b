"""Checks of tasks against each other, and of criteria against tasks."""

from collections.abc import Iterable, Mapping

from .. import limits
from ..faults import Fault, Place, require
from ..tasks import CUT_OFF, Criterion, Task

OUTCOMES = ("hit", "miss", "false_alarm", "correct_rejection")


def check_tasks(tasks: Mapping[str, Task]) -> None:
    limits.at_most(limits.STATES, sum(len(task.states) for task in tasks.values()), "states", ("tasks",))
    elements = {
        element for task in tasks.values() for state in task.states.values() for element in state.shows
    }
    limits.at_most(limits.ELEMENTS, len(elements), "elements", ("tasks",))
    owners: dict[str, str] = {}
    for name, task in tasks.items():
        for state in task.shown_by_name:
            if owners.setdefault(state, name) != name:
                raise Fault(
                    ("tasks", name, "states", state),
                    f"the task {owners[state]!r} also has a choice state named {state!r}, so `shows` is "
                    f"required. Write `shows: {state}` in both if they look alike, or give other elements.",
                )


def check_criterion(criterion: Criterion, place: Place, tasks: Mapping[str, Iterable[str]]) -> None:
    """`tasks` has the end states of each task that it may be judged on."""
    if bool(criterion.end) == bool(criterion.discriminate):
        raise Fault(place, "give either `end`, the end states that count as a success, or `discriminate`.")
    if criterion.hits > criterion.of:
        raise Fault((*place, "hits"), f"{criterion.hits} hits cannot be had in {criterion.of} tries.")
    limits.at_most(limits.WINDOW, criterion.of, "attempts or bins in a window", (*place, "of"))
    if criterion.task:
        require("task here", criterion.task, tasks, (*place, "task"))
    ending = [end for name, own in tasks.items() if criterion.task in (None, name) for end in own]
    lists: dict[Place, list[str]] = {("end",): criterion.end}
    if criterion.discriminate:
        lists = {("discriminate", key): getattr(criterion.discriminate, key) for key in OUTCOMES}
    known, seen = dict.fromkeys([*ending, CUT_OFF]), set()
    for inner, states in lists.items():
        if not states:
            raise Fault((*place, *inner), "name at least one end state.")
        for index, state in enumerate(states):
            require("end state", state, known, (*place, *inner, index))
            if state in seen:
                raise Fault((*place, *inner, index), f"{state!r} is listed twice.")
            seen.add(state)
