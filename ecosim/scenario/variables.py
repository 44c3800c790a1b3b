"""`$name`: which variables there are, and putting their values in."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from . import limits
from .building import build, mapping, name
from .faults import Fault, Place, unknown
from .memory import Memory
from .phases import Variable
from .plain import walk

REFERENCE = re.compile(r"\$([^\W\d][\w-]*)")


def referred(value: Any) -> str | None:
    """The variable that a value stands for, if it does."""
    found = isinstance(value, str) and value[:1] == "$" and REFERENCE.fullmatch(value)
    return found[1] if found else None


def references(value: Any) -> Iterator[str]:
    return (variable for pair in walk(value) for part in pair if (variable := referred(part)))


def is_changing(declared: Any) -> bool:
    return isinstance(declared, dict) and not declared.keys().isdisjoint(("draw", "cycle", "every", "change"))


def options(variable: Variable) -> list[Any]:
    """The values that a changing variable can take."""
    return variable.draw or [value for _, value in variable.cycle or []]


def _variable(data: Any, place: Place) -> Variable:
    variable = build(Variable, data, place)
    if (variable.draw is None) == (variable.cycle is None) or not options(variable):
        raise Fault(place, "give either `draw` or `cycle`, with at least one value.")
    if variable.cycle and variable.change is not None:
        raise Fault((*place, "change"), "`change` belongs to `draw`. A cycle follows its durations.")
    if variable.cycle and "every" in variable.model_fields_set and variable.every != "generation":
        raise Fault((*place, "every"), "a cycle counts ticks, or generations with `every: generation`.")
    if variable.change is not None and "every" not in variable.model_fields_set:
        raise Fault((*place, "change"), "it is drawn only once. Give `every`, or leave `change` out.")
    return variable


class Values:
    """The variables' values at one moment. One variable may be given in terms of others."""

    def __init__(self, declared: Any, given: Mapping[str, Any], memory: Memory) -> None:
        self.declared = mapping(declared, ("variables",))
        self.given, self.memory = given, memory
        self.known: dict[str, tuple[Any, int]] = {}
        self.open: list[str] = []
        self.written = 0

    def where(self, given: Mapping[str, Any]) -> "Values":
        return Values(self.declared, {**self.given, **given}, self.memory)

    def changing(self) -> dict[str, Variable]:
        for key in self.declared:
            if not referred(f"${key}"):
                cause = (
                    "a variable's name is a letter, then letters, digits, _ or -. Declare it without the $."
                )
                raise Fault(("variables", key), cause)
            self.of(key, ("variables", key))
        return {key: self.variable(key) for key, value in self.declared.items() if is_changing(value)}

    def variable(self, key: str) -> Variable:
        place = ("variables", key)
        data = self.fill(self.declared[key], place)
        return self.memory.remember([place, data], lambda: _variable(data, place))

    def of(self, key: str, place: Place) -> Any:
        if key not in self.known:
            before = self.written
            self.known[key] = (self.work_out(key, place), self.written - before)
        else:
            self.written += self.known[key][1]
        limits.at_most(limits.VALUES, self.written, "values, with variables written out,", place)
        return self.known[key][0]

    def work_out(self, key: str, place: Place) -> Any:
        if key in self.given:
            return self.given[key]
        if key not in self.declared:
            raise Fault(
                place, unknown("variable", f"${key}", [f"${k}" for k in {**self.declared, **self.given}])
            )
        if key in self.open:
            raise Fault(place, f"${key} is given in terms of itself.")
        limits.at_most(limits.NESTING, len(self.open), "variables within variables", place)
        self.open.append(key)
        declared = self.declared[key]
        value = (
            options(self.variable(key))[0]
            if is_changing(declared)
            else self.fill(declared, ("variables", key))
        )
        self.open.pop()
        return value

    def fill(self, value: Any, place: Place, only: Mapping[str, Any] | None = None) -> Any:
        """`value` with each `$name`, or each of those in `only`, replaced."""
        if (part := self.memory.parts.get(id(value))) and part.constant:
            self.written += part.size
            return value
        self.written += 1
        if isinstance(value, list):
            return [self.fill(item, (*place, index), only) for index, item in enumerate(value)]
        if isinstance(value, dict):
            filled = {}
            for key, item in value.items():
                here = (*place, key)
                text = name(self.fill(key, here, only), here) if key[:1] == "$" else key
                if text in filled:
                    raise Fault(here, f"the key {text!r} is repeated once variables are put in.")
                filled[text] = self.fill(item, here, only)
            return filled
        variable = referred(value)
        return self.of(variable, place) if variable and (only is None or variable in only) else value
