"""Checks of a phase against the scenario as it then stands."""

from ..faults import Fault, Place, require
from ..phases import Phase
from ..schema import Description


def check_phase(scenario: Description, phase: Phase) -> None:
    place = phase.place_in_source
    if phase.task is None:
        _check_in_world(scenario, phase, place)
    else:
        _check_in_lab(scenario, phase, phase.task, place)
    if phase.name == "elders" and any(group.social.watch == "elders" for group in scenario.groups.values()):
        raise Fault((*place, "name"), "the tables use this name for watching elders. Choose another.")
    if phase.probe:
        require("task", phase.probe.task, scenario.tasks, (*place, "probe", "task"))
    for index, removal in enumerate(phase.remove):
        if removal.group:
            require("group", removal.group, scenario.groups, (*place, "remove", index, "group"))
        if removal.skill:
            require("skill", removal.skill, scenario.skills, (*place, "remove", index, "skill"))
        if not removal.model_fields_set:
            raise Fault((*place, "remove"), "say whom to remove: a `group`, a `skill` or a `share`.")


def _check_in_world(scenario: Description, phase: Phase, place: Place) -> None:
    if scenario.world is None:
        raise Fault(
            place, "a phase without a `task` takes place in the world. Give it a `task`, or add a `world`."
        )
    for key in ("attempts", "until", "watch"):
        if getattr(phase, key):
            cause = (
                f"`{key}` belongs to a lab phase, which has a `task`. A phase in the world lasts for `ticks`."
            )
            raise Fault((*place, key), cause)
    if phase.ticks is None:
        raise Fault(place, "say how long the phase lasts, in `ticks`.")
    _require_groups(scenario, phase.foster, (*place, "foster"))
    for young in phase.foster:
        life = scenario.groups[young].life
        if life is None or life.breed_at is None:
            raise Fault((*place, "foster", young), f"{young!r} has no young, as it has no `life.breed_at`.")


def _check_in_lab(scenario: Description, phase: Phase, tasks: dict[str, str], place: Place) -> None:
    if phase.attempts is None and phase.ticks is None:
        advice = " With `until`, this is the limit." if phase.until else ""
        raise Fault(place, f"say how long the phase lasts, in either `attempts` or `ticks`.{advice}")
    if phase.foster:
        raise Fault((*place, "foster"), "young are born only in the world, in a phase without a `task`.")
    _require_groups(scenario, phase.watch, (*place, "watch"))
    for group, task in tasks.items():
        require("group", group, scenario.groups, (*place, "task", group))
        require("task", task, scenario.tasks, (*place, "task", group))
    for observers, partners in phase.watch.items():
        here = (*place, "watch", observers)
        if observers in tasks:
            raise Fault(here, f"observers only watch, so {observers!r} cannot have a task in this phase.")
        if partners not in tasks:
            raise Fault(here, f"{partners!r} has no task in this phase, so there is nothing to watch.")
        counts = scenario.groups[observers].count, scenario.groups[partners].count
        if counts[0] and counts[0] != counts[1]:
            cause = f"pairs need equal counts, but the groups have {counts[0]} and {counts[1]} animals."
            raise Fault(here, cause)
    if not tasks:
        raise Fault((*place, "task"), "no group has a task.")


def _require_groups(scenario: Description, pairs: dict[str, str], place: Place) -> None:
    for first, second in pairs.items():
        require("group", first, scenario.groups, (*place, first))
        require("group", second, scenario.groups, (*place, first))


def tasks_met(scenario: Description, phase: Phase, group: str) -> list[str]:
    """Those that a group works on, watches or is probed on."""
    if phase.task is None:
        met = [resource.task for resource in scenario.world.resources.values()] if scenario.world else []
    else:
        worker = phase.watch.get(group, group)
        met = [phase.task[worker]] if worker in phase.task else []
    others = [phase.probe.task if phase.probe and met else None, scenario.groups[group].social.task]
    return met + [task for task in others if task]
