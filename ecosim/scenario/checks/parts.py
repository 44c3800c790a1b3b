"""Checks of the parts of a scenario against each other. Forms of a scenario share most of their parts."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from .. import limits
from ..faults import Fault, Place, require
from ..groups import Group
from ..phases import Phase
from ..schema import Description
from ..tasks import Criterion, Task
from .founders import check_network
from .groups import check_group, span
from .logistic import check_learner, check_trials
from .phases import check_phase, tasks_met
from .rules import Rules, check_repertoire
from .tasks import check_criterion, check_tasks


class Parts:
    def __init__(self) -> None:
        self.seen: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        self.ends: dict[int, list[str]] = {}
        self.ending: dict[int, set[str]] = defaultdict(set)  # entries from which an end can be reached

    def is_new(self, what: Any, *parts: Any) -> bool:
        """Parts that have not changed are the same objects, and need no second check."""
        key = (what, *map(id, parts))
        return key not in self.seen and bool(self.seen.setdefault(key, parts))

    def check(self, form: Description) -> None:
        animals = sum(group.count for group in form.groups.values())
        limits.at_most(limits.ANIMALS, animals, "animals", ("groups", list(form.groups)[-1], "count"))
        if not animals:
            raise Fault(("groups", next(iter(form.groups)), "count"), "there must be at least one animal.")
        if self.is_new("tasks", *(task.states for task in form.tasks.values())):
            check_tasks(form.tasks)
        for name, resource in form.world.resources.items() if form.world else ():
            require("task", resource.task, form.tasks, ("world", "resources", name, "task"))
        for name, group in form.groups.items():
            self.check_group(form, group, ("groups", name))

    def check_group(self, form: Description, group: Group, place: Place) -> None:
        social = group.social
        if self.is_new("group", group):
            check_group(group, place)
            check_learner(group, form.world is not None, place)
        if social.network and self.is_new("network", social.network.edges):
            check_network(form, social.network, (*place, "social", "network"))
        if social.task:
            require("task", social.task, form.tasks, (*place, "social", "task"))
        if social.watch == "elders" and form.evolution is None:
            raise Fault((*place, "social", "watch"), "`elders` are the last generation: add `evolution`.")

    def check_phase(self, form: Description, phase: Phase) -> None:
        check_phase(form, phase)
        if phase.until and phase.task:
            judged = {name: self.ends_of(form.tasks[name]) for name in phase.task.values()}
            check_criterion(phase.until, (*phase.place_in_source, "until"), judged)
        for name in form.groups:
            for key in tasks_met(form, phase, name):
                self.check_meeting(form, name, key)

    def check_meeting(self, form: Description, name: str, key: str) -> None:
        """Whether the group `name` can do and learn the task `key`."""
        group, task = form.groups[name], form.tasks[key]
        if self.is_new("meeting", group, task.states):
            check_repertoire(group, key, task, ("groups", name))
            if group.learner.rule == "logistic":
                check_trials(name, key, form.tasks)
        undiscounted = span(group, group.learner.discount)[1] >= 1
        if undiscounted and self.is_new("end", task) and not self.can_end(task):
            raise Fault(
                ("tasks", key),
                "no end state can be reached, so values would grow without limit. Lead to a "
                f"state without `next`, or give {name!r} a `discount` below 1.",
            )

    def ends_of(self, task: Task) -> list[str]:
        if self.is_new("ends", task.states):
            self.ends[id(task.states)] = [name for name, state in task.states.items() if not state.next]
        return self.ends[id(task.states)]

    def can_end(self, task: Task) -> bool:
        """Each stage of backward chaining need only get as far as the entry of the one before."""
        known = self.ending[id(task.states)]
        found = any(name in known or not task.states[name].next for name in task.reached(task.entry))
        if found and len(task.entry) == 1:
            known.update(task.entry)
        return found

    def check_across(self, forms: Collection[Description], skills: dict[str, Criterion]) -> None:
        """A skill or a rule may be meant for a task as it is only later."""
        tasks = {id(t.states): (n, t) for form in forms for n, t in form.tasks.items()}.values()
        if skills:
            judged: dict[str, dict[str, None]] = defaultdict(dict)
            for name, task in tasks:
                judged[name] |= dict.fromkeys(self.ends_of(task))
            for name, skill in skills.items():
                check_criterion(skill, ("skills", name), judged)
        groups = {id(g): (n, g) for form in forms for n, g in form.groups.items() if g.predispositions}
        if groups:
            rules = Rules(tasks, dict.fromkeys(behaviour for form in forms for behaviour in form.behaviours))
            for name, group in groups.values():
                for index, rule in enumerate(group.predispositions):
                    rules.check(rule, group, ("groups", name, "predispositions", index))
