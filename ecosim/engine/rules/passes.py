"""Runs a rule's functions over a block of animals.

These are compiled once for each rule and variant, apart from the rest of the engine, which reaches them
through `ask`. So groups can follow different rules, and a new rule compiles in a few seconds.
"""

from typing import Any

import numpy as np

from ..busy import busy_row
from ..frame import Frame, open_frame
from ..native import call, clear_row, few, inline, prefetch, spans_or_range, transpose
from ..native.vectors import WIDTH, where
from ..options import option, unavailable, unless_barred
from ..softmax import BARRED, note_preference
from ..traits import maturity, reinforcement, trait
from .chaining import Step, learn, prefer, value, watch, worth
from .rule import start_blank as start
from .rule import value_error as error

F = np.float32
LINE = 16  # weights in a line of the cache
AHEAD = 16  # lanes. A processor drops requests if a long list of them comes at once.
FETCH, FETCH_STEPS, CHOICES, DEMONSTRATIONS, PROSPECTS, ERRORS, LEARN, WATCH, CLEAR, START = range(10)
ALL, BETTER, SUCCESSES = range(3)  # which steps teach


@inline
def ask(s: Frame, what: int, n: int) -> None:
    """Runs one pass of the group's rule on `n` lanes, or for CLEAR and START on row `n`."""
    call(s.rule, s.address, what, n, 0)


def dispatch(address: int, what: int, n: int, unused: int) -> int:
    s = open_frame(address)
    if what in (FETCH, FETCH_STEPS):
        for k in range(n):
            _fetch(s, s.busy[k], s.state[s.busy[k]])
        for k in range(n if what == FETCH_STEPS and not s.cheap_worth else 0):
            _fetch(s, s.busy[k], s.outcome[s.busy[k]])
    elif what == CHOICES:
        _weigh_choices(s, n)
    elif what == DEMONSTRATIONS:
        _weigh_demonstrations(s, n)
    elif what == PROSPECTS:
        _weigh_lures(s, n)
    elif what == LEARN:
        _learn(s, n)
    elif what == ERRORS:
        for k in range(n):
            s.error[s.busy[k]] = error(s, _perceive(s, s.busy[k], s.busy[k]))
    elif what == WATCH:
        _watch(s, n)
    elif what == CLEAR:
        clear_row(s, n)
    else:
        start(s, n)
    return 0


def _fetch(s: Frame, a: int, state: int) -> None:
    """Asking for weights before they are needed lets their trips from memory overlap."""
    if s.has_genes:
        prefetch(s.genes, (a, 0))
        prefetch(s.genes, (a, s.genes.shape[1] - 1))
    if s.cheap_worth and not s.unit:
        prefetch(s.w, (a, s.element[state, 0]))
        prefetch(s.w, (a, s.element[state, s.width - 1]))
    last = s.one_span - 1 if s.one_span else (s.behaviours - 1) | (WIDTH - 1) * s.spanned  # as a mask reaches
    for j in range(s.width):
        prefetch(s.v, (a, s.element[state, j], 0))
        for line in few(0 if s.one_span else last // LINE):
            prefetch(s.v, (a, s.element[state, j], (line + 1) * LINE))
        prefetch(s.v, (a, s.element[state, j], last))


def _weigh_choices(s: Frame, busy: int) -> None:
    for k in few(0 if s.by_menu else busy):  # vectorised, it would gather, which is slower
        _weigh(s, busy_row(s, k), s.state[busy_row(s, k)], k)
    for k in range(busy if s.by_menu else 0):
        _weigh_options(s, s.busy[k], s.state[s.busy[k]], k)
    transpose(s.z_by_lane, s.z, busy if s.spanned and not s.by_menu else 0, s.behaviours)


def _weigh_demonstrations(s: Frame, watchers: int) -> None:
    for k in range(watchers):
        s.noted[k] = s.state[s.demonstrator[k]]
    for k in range(-AHEAD, watchers):
        if k + AHEAD < watchers:
            _fetch(s, s.listed[k + AHEAD], s.noted[k + AHEAD])
        if k >= 0:
            _weigh(s, s.listed[k], s.noted[k], k)
    transpose(s.z_by_lane, s.z, watchers if s.spanned else 0, s.behaviours)


def _weigh_lures(s: Frame, tempted: int) -> None:
    for k in range(0 if s.cheap_worth else -AHEAD, tempted):
        if not s.cheap_worth and k + AHEAD < tempted:
            _fetch(s, s.free[s.listed[k + AHEAD]], int(s.lure_item[s.listed[k + AHEAD]]))
        if k >= 0:
            s.lure_value[s.listed[k]] = _lure(s, s.free[s.listed[k]], int(s.lure_item[s.listed[k]]))


def _weigh_options(s: Frame, a: int, state: int, lane: int) -> None:
    for j in few(s.menu_width):
        s.z[j, lane] = unless_barred(s, a, state, j, F(prefer(s, a, state, option(s, a, state, j))))


def _weigh(s: Frame, a: int, state: int, lane: int) -> None:
    for b in spans_or_range(s, s.behaviours):
        note_preference(s, b, lane, where(unavailable(s, a, state, b), BARRED, prefer(s, a, state, b)))


def _prospect(s: Frame, a: int, state: int) -> Any:
    """W, or 0 where there is nothing to do."""
    if s.cheap_worth:
        return worth(s, a, state) * s.continues[state]
    return F(worth(s, a, state)) if s.continues[state] else F(0)


def _lure(s: Frame, a: int, item: int) -> Any:
    """beta * W."""
    return (trait(s, a, s.beta) + maturity(s, a)) * _prospect(s, a, item)


def _perceive(s: Frame, a: int, actor: int) -> Step:
    return _step(s, a, actor, _prospect(s, a, s.outcome[actor]))


def _step(s: Frame, a: int, actor: int, prospect: Any) -> Step:
    state, b, outcome = s.state[actor], s.behaviour[actor], s.outcome[actor]
    felt = reinforcement(s, a, b, outcome)
    target = felt + trait(s, a, s.discount) * prospect
    return Step(a, state, b, outcome, felt, target, target - F(value(s, a, state, b)))


def _look_ahead(s: Frame, busy: int) -> None:
    """W' in a loop of its own, over only those that have one."""
    going_on = 0
    for k in range(busy):
        s.listed[going_on], s.worth_by_lane[k] = k, 0
        going_on += s.continues[s.outcome[s.busy[k]]] > 0
    for n in range(going_on):
        a = s.busy[s.listed[n]]
        s.worth_by_lane[s.listed[n]] = worth(s, a, s.outcome[a])


def _learn(s: Frame, busy: int) -> None:
    if not s.cheap_worth:
        _look_ahead(s, busy)
    for k in range(busy):
        a = busy_row(s, k)
        step = _perceive(s, a, a) if s.cheap_worth else _step(s, a, a, s.worth_by_lane[k])
        learn(s, step)
        s.last_error[a] = step.error
        s.recent[a] += F(0.01) * (step.reinforcement - s.recent[a])


def _is_success(s: Frame, a: int, actor: int) -> Any:
    step = _perceive(s, a, actor)
    return step.target > worth(s, a, step.state)


def _watch(s: Frame, watchers: int) -> None:
    transpose(s.z, s.z_by_lane, s.behaviours if s.spanned else 0, watchers)
    for k in range(watchers if s.copying == SUCCESSES else 0):
        s.copied[k] &= _is_success(s, s.listed[k], s.demonstrator[k])
    for k in range(watchers):
        s.copied[k] &= s.learning != 0
        if s.copied[k]:  # W' is worked out only if the rule's `watch` asks for the target
            watch(s, _perceive(s, s.listed[k], s.demonstrator[k]), k)


LOOPS = _weigh_choices, _weigh_demonstrations, _weigh_lures, _learn, _watch  # LLVM does better on each alone
PARTS = _fetch, _weigh_options, _weigh, _prospect, _lure, _perceive, _step, _look_ahead, _is_success
