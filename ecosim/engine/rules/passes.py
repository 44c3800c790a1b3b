"""Runs a rule's functions over a block of animals.

These are compiled once for each rule and variant, apart from the rest of the engine, which reaches them
through `ask`. So groups can follow different rules, and a new rule compiles in a few seconds.
"""

import hashlib
import inspect
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from ..frame import FIELDS, FIRST_STATE, NOTHING, Frame, open_frame
from ..grid import NINE, seen
from ..native import Field, FrameType, call, clear_row, compile_callback, few, inline, prefetch
from ..softmax import BARRED
from ..traits import available, maturity, option, reinforcement, trait, unless_repeated
from .chaining import Step, learn, prefer, value, watch, worth
from .rule import Rule
from .rule import start_blank as start
from .rule import value_error as error

F = np.float32
LINE = 16  # weights in a line of the cache
CHOICES, DEMONSTRATIONS, CELLS, ERRORS, LEARN, WATCH, CLEAR, START = range(8)
ALL, BETTER, SUCCESSES = range(3)  # which steps teach
FUNCTIONS = ("prefer", "worth", "value", "error", "learn", "watch", "start")


@inline
def ask(s: Frame, what: int, n: int) -> None:
    """Runs one pass of the group's rule on `n` lanes, or for CLEAR and START on row `n`."""
    call(s.rule, s.address, what, n, 0)


def _dispatch(address: int, what: int, n: int, unused: int) -> int:
    s = open_frame(address)
    if what == CHOICES:
        for k in range(n if s.in_world or s.behaviours >= LINE else 0):
            _fetch(s, s.busy[k], s.state[s.busy[k]])
        for k in range(n if s.restricted else 0):
            _weigh_options(s, s.busy[k], s.state[s.busy[k]], k)
        for k in range(0 if s.restricted else n):
            _weigh(s, s.busy[k], s.state[s.busy[k]], k)
    elif what == DEMONSTRATIONS:
        for k in range(n):
            _fetch(s, s.listed[k], s.state[s.demonstrator[k]])
        for k in range(n):
            _weigh(s, s.listed[k], s.state[s.demonstrator[k]], k)
    elif what == CELLS:
        for k in range(n):
            _weigh_cells(s, s.free[s.listed[k]], s.listed[k])
    elif what == LEARN:
        for k in range(n):
            _learn(s, s.busy[k])
    elif what == ERRORS:
        for k in range(n):
            s.error[s.busy[k]] = error(s, _perceive(s, s.busy[k], s.busy[k]))
    elif what == WATCH:
        for k in range(n):
            _watch(s, s.listed[k], k)
    elif what == CLEAR:
        clear_row(s, n)
    else:
        start(s, n)
    return 0


def _fetch(s: Frame, a: int, state: int) -> None:
    """Asking for a whole block's weights first lets their trips from memory overlap."""
    for j in range(s.width):
        for b in range(0, s.behaviours + LINE - 1, LINE):
            prefetch(s.v, (a, s.element[state, j], min(b, s.behaviours - 1)))


def _weigh_options(s: Frame, a: int, state: int, lane: int) -> None:
    for j in few(s.options):
        s.z[j, lane] = unless_repeated(s, a, state, j, F(prefer(s, a, state, option(s, a, state, j))))


def _weigh(s: Frame, a: int, state: int, lane: int) -> None:
    if s.restricted:
        for b in range(s.behaviours):
            s.z[b, lane] = prefer(s, a, state, b) if available(s, a, state, b) else BARRED
    else:
        for b in range(s.behaviours):
            s.z[b, lane] = prefer(s, a, state, b)


def _prospect(s: Frame, a: int, state: int) -> Any:
    """W, or 0 where there is nothing to do."""
    if s.cheap_worth:
        return worth(s, a, state) * s.continues[state]
    return F(worth(s, a, state)) if s.continues[state] else F(0)


def _weigh_cells(s: Frame, a: int, lane: int) -> None:
    own_beta = trait(s, a, s.beta) + maturity(s, a)
    known, prospect = NOTHING, F(0)
    for way in range(NINE):
        item = seen(s, way, lane)
        if s.cheap_worth or (item >= FIRST_STATE and item != known):
            known, prospect = item, _prospect(s, a, item)
        s.z[way, lane] += own_beta * prospect * F(item == known)


def _perceive(s: Frame, a: int, actor: int) -> Step:
    state, b, outcome = s.state[actor], s.behaviour[actor], s.outcome[actor]
    felt = reinforcement(s, a, b, outcome)
    target = felt + trait(s, a, s.discount) * _prospect(s, a, outcome)
    return Step(a, state, b, outcome, felt, target, target - F(value(s, a, state, b)))


def _learn(s: Frame, a: int) -> None:
    step = _perceive(s, a, a)
    learn(s, step)
    s.last_error[a] = step.error
    s.recent[a] += F(0.01) * (step.reinforcement - s.recent[a])


def _watch(s: Frame, a: int, lane: int) -> None:
    step = _perceive(s, a, s.demonstrator[lane])
    teaches = s.copying != SUCCESSES or step.target > worth(s, a, step.state)
    s.copied[lane] = s.copied[lane] and teaches and s.learning
    if s.copied[lane]:
        watch(s, step, lane)


def rule_fields(rule: Rule) -> dict[str, Field]:
    arrays = {name: Field("float32", 1 + len(axes), per_animal=True) for name, axes in rule.arrays.items()}
    return arrays | dict.fromkeys(rule.parameters, Field()) | dict(rule.tables)


@cache
def _source_digest(rule: Rule) -> str:
    """Covers the files that define the rule's functions, and the functions and numbers that those name."""
    digest, seen = hashlib.sha256(), set()
    waiting: list[Any] = [getattr(rule, name) for name in FUNCTIONS]
    while waiting:
        part = waiting.pop()
        part = getattr(part, "py_func", part)
        if isinstance(part, np.ndarray):
            digest.update(part.tobytes())
        elif isinstance(part, int | float | tuple | np.generic):
            digest.update(repr(part).encode())
        elif isinstance(part, FunctionType) and part not in seen:
            seen.add(part)
            digest.update(f"{part.__module__}.{part.__qualname__}".encode())
            if not Path(part.__code__.co_filename).is_relative_to(Path(__file__).parents[1]):
                code, names = part.__code__, inspect.getclosurevars(part)
                digest.update(
                    code.co_code + repr((code.co_consts, code.co_names, part.__defaults__)).encode()
                )
                named = [*names.nonlocals.values(), *names.globals.values()]
                modules = filter(inspect.ismodule, named)
                waiting += named + [vars(module).get(name) for module in modules for name in code.co_names]
    return digest.hexdigest()


@cache
def _compile(rule: Rule, variant: tuple[tuple[str, int], ...]) -> tuple[FrameType, Any]:
    fixed = dict(variant)
    fields = FIELDS | rule_fields(rule)
    fields["v"] = replace(fields["v"], contiguous=1 if fixed["dense"] else 2)
    fields |= {name: replace(fields[name], pitch=fixed["width"] or None) for name in ("element", "intensity")}
    identity = repr((_source_digest(rule), variant, rule_fields(rule)))
    layout = FrameType(f"Frame_{hashlib.sha256(identity.encode()).hexdigest()[:16]}", fields, fixed)
    # Copy this file's functions into a namespace in which the rule's own stand in for chaining's.
    names = globals() | {name: getattr(rule, name) for name in FUNCTIONS}
    names["open_frame"] = layout.opener()
    for function in (_fetch, _weigh_options, _weigh, _prospect, _weigh_cells, _perceive, _learn, _watch):
        names[function.__name__] = inline(FunctionType(function.__code__, names))
    return layout, compile_callback(_dispatch, identity, names)


def compile_rule(rule: Rule, variant: Mapping[str, int]) -> tuple[FrameType, int]:
    """The layout of a frame with the rule's own fields, and the address that `ask` calls."""
    cheap = bool(variant["width"]) and rule.worth is worth
    layout, compiled = _compile(rule, tuple({**variant, "cheap_worth": cheap}.items()))
    return layout, compiled.address
