"""What a learning rule is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from ..chance import WATCHING, bits, mix, uniform
from ..frame import Frame
from ..native import Field, digest_of, inline
from . import chaining

FUNCTIONS = ("prefer", "worth", "value", "error", "learn", "watch", "start")


class RuleFrame(Frame):
    """For type checkers: a frame that also has the rule's own arrays and parameters."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name)


@inline
def chance(s: Frame, a: int, n: int) -> Any:
    """The animal's `n`th random number of this tick, between 0 and 1. The engine uses none of them."""
    return uniform(mix(mix(bits(s, a, WATCHING), 0), n))


@inline
def value_error(s: Frame, step: chaining.Step) -> Any:
    return step.error


@inline
def start_blank(s: Frame, a: int) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Rule:
    """A rule is its arrays and a few functions marked `@inline`. Those that it leaves out are chaining's."""

    name: str
    prefer: Callable[..., Any] = chaining.prefer
    """(s, a, state, b): the log of the behaviour's weight in the choice."""
    worth: Callable[..., Any] = chaining.worth
    """(s, a, state): W, which enters the target and guides moves."""
    value: Callable[..., Any] = chaining.value
    """(s, a, state, b): V(B), against which a step's error is measured."""
    error: Callable[..., Any] = value_error
    """(s, step): what the `steps` table records as the step's error."""
    learn: Callable[..., None] = chaining.learn
    """(s, step): learns from the animal's own step."""
    watch: Callable[..., None] = chaining.watch
    """(s, step, lane): learns from a step that it watched."""
    start: Callable[..., None] = start_blank
    """(s, a): sets a newborn's `arrays`, which are otherwise 0."""
    arrays: Mapping[str, tuple[Literal["element", "behaviour"] | int, ...]] = field(default_factory=dict)
    """What else each animal keeps, by name and axes: `s.name[a, ...]`, in single precision."""
    parameters: Mapping[str, float] = field(default_factory=dict)
    """Names and defaults for `learner.parameters`: `trait(s, a, s.name)`. Each may be a gene."""
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """The lowest and highest value that a scenario may give a parameter."""
    tables: Mapping[str, Field] = field(default_factory=dict)
    """For a built-in rule: further fields, which the group's description fills."""
    has_w: bool = True
    """Whether `w` means anything under this rule."""

    @property
    def functions(self) -> dict[str, Callable[..., Any]]:
        return {name: getattr(self, name) for name in FUNCTIONS}

    @property
    def fields(self) -> dict[str, Field]:
        """What it adds to a frame."""
        arrays = {
            name: Field("float32", 1 + len(axes), per_animal=True) for name, axes in self.arrays.items()
        }
        return arrays | dict.fromkeys(self.parameters, Field()) | dict(self.tables)

    @cached_property
    def digest(self) -> str:
        """Changes with any edit to its functions, or to what they name."""
        return digest_of(self.functions.values())
