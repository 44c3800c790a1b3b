"""A step in a task: choosing a behaviour, doing it, and what it brings."""

from typing import Any

import numpy as np

from .chance import ENTERING, bits, die, draw, high, low
from .criteria import judge, note_skills
from .frame import ACTIVE, FREE, GONE, INTERVAL, LAST_ACTIVE, OCCUPIED, PAUSED, STEPPING, TICK, WAITING, Frame
from .native import atomic_add, atomic_max, inline, outlined
from .recording import ATTEMPTS, close_own_interval, log_attempt, log_step, tally
from .resources import release
from .rules.passes import CHOICES, ask
from .softmax import luck, pick
from .traits import option


@inline
def list_busy(s: Frame, first: int, last: int) -> Any:
    """Lists those of a block that step in this tick, without a branch, and returns their number."""
    busy = 0
    for a in range(first, last):
        s.busy[busy] = a
        busy += s.role[a] == STEPPING
    return busy


@inline
def choose_behaviours(s: Frame, busy: int) -> None:
    ask(s, CHOICES, busy)
    for k in range(busy):
        s.luck[k] = luck(die(s, s.busy[k]))
    pick(s, s.options, busy)
    for k in range(busy):
        a = s.busy[k]
        s.behaviour[a] = option(s, a, s.state[a], np.int32(s.picked[k]))


@inline
def persist(s: Frame, a: int) -> None:
    """A behaviour that lasts keeps the animal occupied, and becomes a step on its last tick."""
    if s.role[a] & (STEPPING | OCCUPIED):
        s.remaining[a] = (s.remaining[a] or s.duration[s.behaviour[a]]) - 1
        s.role[a] = OCCUPIED if s.remaining[a] else STEPPING


@inline
def act(s: Frame, busy: int) -> None:
    for k in range(busy):
        a = s.busy[k]
        s.outcome[a] = draw(s, s.leads[s.state[a], s.behaviour[a]], low(die(s, a)))


@inline
def conclude(s: Frame, busy: int) -> None:
    """Pays for each step, and moves its animal on to the next state or out of the attempt."""
    for k in range(busy if s.attempts_log.shape[0] else 0):
        s.gain[s.busy[k]] += s.payoff[s.outcome[s.busy[k]]]
    for k in range(busy if s.steps_log.shape[0] else 0):
        if s.sampled[s.busy[k]]:
            log_step(s, s.busy[k])
    ended = _pay(s, busy, True) if s.by_attempts else _pay(s, busy, False)
    _end_attempts(s, ended)
    if s.in_world:
        for k in range(ended):
            release(s, s.listed[k], s.noted[k])
            s.role[s.listed[k]] = FREE
    else:
        _go_on_in_lab(s, ended)


@inline
def _pay(s: Frame, busy: int, by_attempts: bool) -> Any:
    """Lists those whose attempt is over, and notes the state that each was last in."""
    ended, now = 0, s.now[INTERVAL]
    for k in range(busy):
        a = s.busy[k]
        state, b, outcome, length = s.state[a], s.behaviour[a], s.outcome[a], s.length[a] + 1
        s.choices[s.interval[a] if by_attempts else now, state, b] += 1
        s.energy[a] += s.payoff[outcome] - s.cost[b]
        s.state[a], s.length[a] = outcome, length
        s.listed[ended], s.noted[ended] = a, state
        ended += length >= s.limit[outcome]
    return ended


@inline
def _end_attempts(s: Frame, ended: int) -> None:
    for k in range(ended if s.attempts_log.shape[0] else 0):
        if s.sampled[s.listed[k]]:
            log_attempt(s, s.listed[k])
        s.gain[s.listed[k]] = 0
    for k in range(ended if s.skills else 0):
        note_skills(s, s.listed[k])
    for k in range(ended):
        a = s.listed[k]
        s.attempts[a] += 1
        s.steps[a] += s.length[a]
        s.length[a] = 0
    if s.by_attempts:
        for k in range(ended):
            tally(s, s.listed[k], ATTEMPTS)
    else:
        s.tallies[s.now[INTERVAL], ATTEMPTS] += ended


@inline
def _go_on_in_lab(s: Frame, ended: int) -> None:
    for k in range(ended):
        enter(s, s.listed[k], bits(s, s.listed[k], ENTERING))
    for k in range(ended if s.by_attempts or s.has_until else 0):
        a = s.listed[k]
        s.reached[a] = s.has_until and judge(s, a, s.skills)
        if s.reached[a] or s.attempts[a] == s.goal:
            finish(s, a)
        elif s.by_attempts:
            if s.attempts[a] == (s.interval[a] + 1) * s.every:
                close_own_interval(s, a)
            if s.attempts[a] == s.pause:
                stop(s, a, PAUSED)


@inline
def enter(s: Frame, a: int, word: Any) -> None:
    s.state[a] = s.entry[a] = draw(s, s.task_entry, high(word))


@outlined
def finish(s: Frame, a: int) -> None:
    """The phase is over for this animal, which waits for the others."""
    if s.by_attempts:
        close_own_interval(s, a)
    stop(s, a, WAITING)


@inline
def stop(s: Frame, a: int, role: int) -> None:
    s.role[a], s.stopped[a] = role, s.now[TICK]
    atomic_add(s.census, (s.group, ACTIVE), -1)
    atomic_max(s.counters, LAST_ACTIVE, s.now[TICK])


@inline
def keep_pace(s: Frame, a: int) -> None:
    """An observer's intervals and phase end with its partner's."""
    partner = s.partner_row[a]
    if s.role[partner] == WAITING or s.role[partner] == GONE:
        finish(s, a)
        return
    if s.interval[a] < s.interval[partner]:
        close_own_interval(s, a)
    if s.role[partner] == PAUSED:
        stop(s, a, PAUSED)
