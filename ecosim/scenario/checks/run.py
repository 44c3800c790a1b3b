"""Checks a scenario in every form that it can take in a run, so that no run fails halfway."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from .. import limits
from ..document import Document
from ..faults import Fault, Place, dotted, listed, require, shown
from ..forms.phases import free
from ..forms.resolving import resolve
from ..groups import Group
from ..paths import has_chain
from ..phases import Phase
from ..schema import Description
from ..tasks import Task
from ..variables import references
from .fixed import fixed
from .founders import check_founders, check_network
from .groups import check_group, span
from .logistic import check_learner, check_trials
from .moments import Moments
from .phases import check_phase, tasks_met
from .rules import Rules, check_repertoire
from .tasks import check_criterion, check_tasks, ends
from .variables import check_variables
from .world import check_spellings


def check(scenario: Description, document: Document, stored: bool) -> None:
    """What is `stored` must open, so it is spared the checks that release 0.1.0 did not make."""
    _check_changes(scenario, document)
    check_variables(scenario, document)
    checker, moments = Checker(scenario, document), Moments(scenario, document.source)
    checker.check_parts(scenario)
    if not stored:
        check_spellings(scenario.world)
    elif not moments.few:
        return checker.walk({})
    for batch in moments.batches():
        try:
            checker.walk({name: value for values in batch for name, value in values.items()})
        except Fault:
            for values in batch:  # so that the message names only the variables that matter
                Checker(scenario, document).walk(values)
            raise
    checker.check_across_forms()


class Checker:
    def __init__(self, scenario: Description, document: Document) -> None:
        self.scenario, self.document = scenario, document
        self.fixed = fixed(scenario)
        self.forms = {json.dumps([{}, {}]): scenario}
        self.seen: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        self.ends: dict[int, list[str]] = {}
        self.ending: dict[int, set[str]] = defaultdict(set)  # entries from which an end can be reached
        source = document.source
        self.shaping = {
            *references([source[key] for key in source if key != "phases"]),
            *free(source["phases"]),
        }

    def is_new(self, what: Any, *parts: Any) -> bool:
        """Parts that have not changed are the same objects, and need no second check."""
        key = (what, *map(id, parts))
        return key not in self.seen and bool(self.seen.setdefault(key, parts))

    def walk(self, values: Mapping[str, Any]) -> None:
        """Goes through the phases of a generation in which the variables have these values."""
        changes: dict[str, Any] = {}
        setters: dict[str, Place] = {}
        for index, phase in enumerate(self.scenario.phases):
            changes = phase.after(changes)
            setters |= dict.fromkeys(phase.set, (*phase.place_in_source, "set"))
            now = {**values, **phase.given}
            try:
                form = self.form(now, changes)
                self.check_phase(form, form.phases[index])
            except Fault as fault:
                raise self.explained(fault, phase, now, changes, setters) from None

    def explained(
        self,
        fault: Fault,
        phase: Phase,
        values: dict[str, Any],
        changes: dict[str, Any],
        setters: dict[str, Place],
    ) -> Fault:
        """Adds to a fault when it arises, and moves it to the `set` that caused it."""
        when = [f"${name} is {shown(value)}" for name, value in values.items()]
        cause = fault.cause + (f" This is when {listed(when)}." if when else "")
        if path := self.document.cause_among(changes, fault.place):
            inner = f"{dotted(fault.place)}: " if dotted(fault.place) not in ("", path) else ""
            return Fault((*setters[path], path), inner + cause)
        if changes and fault.place[:1] != ("phases",):
            cause += f" This is in the phase {phase.name!r}, after its own or an earlier `set`."
        return Fault(fault.place, cause)

    def form(self, values: Mapping[str, Any], changes: Mapping[str, Any]) -> Description:
        values = {name: value for name, value in values.items() if name in self.shaping}
        key = json.dumps([values, changes])
        if key not in self.forms:
            document = self.document.changed(changes)
            form = resolve(type(self.scenario), document, values)
            self.check_unchanged(form)
            self.check_parts(form)
            _check_changes(form, document)
            self.forms[key] = form
        return self.forms[key]

    def check_unchanged(self, form: Description) -> None:
        now = fixed(form)
        for place, value in self.fixed.items():
            if now.get(place) is not value and now.get(place) != value:
                raise Fault(
                    place, "this cannot change during a run. Compare its values with a sweep instead."
                )
        if self.is_new("phases", form.phases) and _outline(form) != _outline(self.scenario):
            cause = "their number, names, groups, `set` and `given` cannot change during a run."
            raise Fault(("phases",), cause)

    def check_parts(self, form: Description) -> None:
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
        if form is self.scenario:
            check_founders(group, form.world, place)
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
        if (
            span(group, group.learner.discount)[1] >= 1
            and self.is_new("end", task)
            and not self.can_end(task)
        ):
            raise Fault(
                ("tasks", key),
                "no end state can be reached, so values would grow without limit. Lead to a "
                f"state without `next`, or give {name!r} a `discount` below 1.",
            )

    def ends_of(self, task: Task) -> list[str]:
        if self.is_new("ends", task.states):
            self.ends[id(task.states)] = ends(task)
        return self.ends[id(task.states)]

    def can_end(self, task: Task) -> bool:
        """Each stage of backward chaining need only get as far as the entry of the one before."""
        known = self.ending[id(task.states)]
        found = any(name in known or not task.states[name].next for name in task.reached(task.entry))
        if found and len(task.entry) == 1:
            known.update(task.entry)
        return found

    def check_across_forms(self) -> None:
        """A skill or a rule may be meant for a task as it is only later."""
        forms = self.forms.values()
        tasks = {id(t.states): (n, t) for form in forms for n, t in form.tasks.items()}.values()
        if self.scenario.skills:
            judged: dict[str, dict[str, None]] = defaultdict(dict)
            for name, task in tasks:
                judged[name] |= dict.fromkeys(self.ends_of(task))
            for name, skill in self.scenario.skills.items():
                check_criterion(skill, ("skills", name), judged)
        groups = {id(g): (n, g) for form in forms for n, g in form.groups.items() if g.predispositions}
        if groups:
            rules = Rules(tasks, dict.fromkeys(behaviour for form in forms for behaviour in form.behaviours))
            for name, group in groups.values():
                for index, rule in enumerate(group.predispositions):
                    rules.check(rule, group, ("groups", name, "predispositions", index))


def _outline(scenario: Description) -> list[Any]:
    return [(p.name, p.task and list(p.task), p.watch, p.set, p.given) for p in scenario.phases]


def _check_changes(scenario: Description, document: Document) -> None:
    """A dotted path to something that nothing uses is a mistake."""
    for place in document.changes:
        if len(place) > 2 and place[0] == "behaviours" and has_chain(document.source):
            used = {b: 0 for task in scenario.tasks.values() for s in task.states.values() for b in s.next}
            require("behaviour", place[1], used, place[:2])
