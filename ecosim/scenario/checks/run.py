"""Checks a scenario in every form that it can take in a run, so that no run fails halfway."""

import json
from collections.abc import Mapping
from typing import Any

from ..document import Document
from ..faults import Fault, dotted, listed, require, shown
from ..forms.phases import free
from ..forms.resolving import resolve
from ..paths import has_chain
from ..phases import Phase
from ..schema import Description
from ..variables import references
from .fixed import fixed
from .founders import check_founders
from .moments import batches
from .parts import Parts
from .variables import check_variables


def check(scenario: Description, document: Document, stored: bool) -> None:
    """A run that is `stored` must open, even if it never met some combination that is a mistake."""
    _check_changes(scenario, document)
    check_variables(scenario, document)
    forms = Forms(scenario, document)
    for name, group in scenario.groups.items():
        check_founders(group, scenario.world, ("groups", name))
    if stored and len(scenario.variables) > 1:
        return forms.walk({})
    for batch in batches(scenario, document.source):
        try:
            forms.walk({name: value for values in batch for name, value in values.items()})
        except Fault:
            for values in batch:  # so that the message names only the variables that matter
                Forms(scenario, document).walk(values)
            raise
    forms.parts.check_across(forms.found.values(), scenario.skills)


class Forms:
    """The forms that a scenario takes, each checked as it is found."""

    def __init__(self, scenario: Description, document: Document) -> None:
        self.scenario, self.document = scenario, document
        self.fixed, self.parts = fixed(scenario), Parts()
        self.parts.check(scenario)
        self.found = {json.dumps([{}, {}]): scenario}
        rest = [part for key, part in document.source.items() if key != "phases"]
        self.shaping = {*references(rest), *free(document.source["phases"])}
        """The variables that can make a new form. Others matter only to the phase that gives them."""

    def walk(self, values: Mapping[str, Any]) -> None:
        """Goes through the phases of a generation in which the variables have these values."""
        changes: dict[str, Any] = {}
        for index, phase in enumerate(self.scenario.phases):
            changes, now = phase.after(changes), {**values, **phase.given}
            try:
                form = self.form(now, changes)
                self.parts.check_phase(form, form.phases[index])
            except Fault as fault:
                raise self.explained(fault, self.scenario.phases[: index + 1], now, changes) from None

    def explained(
        self, fault: Fault, begun: list[Phase], values: dict[str, Any], changes: dict[str, Any]
    ) -> Fault:
        """Adds to a fault when it arises, and moves it to the `set` that caused it."""
        when = [f"${name} is {shown(value)}" for name, value in values.items()]
        cause = fault.cause + (f" This is when {listed(when)}." if when else "")
        if path := self.document.cause_among(changes, fault.place):
            setter = next(phase for phase in reversed(begun) if path in phase.set)
            inner = f"{dotted(fault.place)}: " if dotted(fault.place) not in ("", path) else ""
            return Fault((*setter.place_in_source, "set", path), inner + cause)
        if changes and fault.place[:1] != ("phases",):
            cause += f" This is in the phase {begun[-1].name!r}, after its own or an earlier `set`."
        return Fault(fault.place, cause)

    def form(self, values: Mapping[str, Any], changes: Mapping[str, Any]) -> Description:
        values = {name: value for name, value in values.items() if name in self.shaping}
        key = json.dumps([values, changes])
        if key not in self.found:
            document = self.document.changed(changes)
            form = resolve(type(self.scenario), document, values)
            self.check_unchanged(form)
            self.parts.check(form)
            _check_changes(form, document)
            self.found[key] = form
        return self.found[key]

    def check_unchanged(self, form: Description) -> None:
        now = fixed(form)
        for place, value in self.fixed.items():
            if now.get(place) is not value and now.get(place) != value:
                cause = "this cannot change during a run. Compare its values with a sweep instead."
                raise Fault(place, cause)
        if self.parts.is_new("phases", form.phases) and _outline(form) != _outline(self.scenario):
            cause = "their number, names, groups, `set` and `given` cannot change during a run."
            raise Fault(("phases",), cause)


def _outline(scenario: Description) -> list[Any]:
    return [(p.name, p.task and list(p.task), p.watch, p.set, p.given) for p in scenario.phases]


def _check_changes(scenario: Description, document: Document) -> None:
    """A dotted path to something that nothing uses is a mistake."""
    for place in document.changes:
        if len(place) > 2 and place[0] == "behaviours" and has_chain(document.source):
            used = {b: 0 for task in scenario.tasks.values() for s in task.states.values() for b in s.next}
            require("behaviour", place[1], used, place[:2])
