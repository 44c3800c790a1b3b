"""A step in a task: choosing a behaviour, doing it, and what it brings."""

from typing import Any

import numpy as np

from .busy import busy_row
from .chance import ENTERING, bits, die, draw, high, low
from .criteria import SUCCESSES, judge, note_skills
from .frame import ACTIVE, FREE, GONE, INTERVAL, LAST_ACTIVE, OCCUPIED, PAUSED, STEPPING, TICK, WAITING, Frame
from .native import inline, list_flagged, outlined, prefetch
from .options import option
from .recording import ATTEMPTS, close_own_interval, log_attempt, log_step
from .resources import release
from .rules.passes import CHOICES, ask
from .sharing import add, raise_to
from .softmax import luck, pick


@outlined
def choose_behaviours(s: Frame, busy: int) -> None:
    ask(s, CHOICES, busy)
    for k in range(busy):
        s.luck[k] = luck(die(s, busy_row(s, k)))
    pick(s, s.menu_width if s.by_menu else s.behaviours, busy)
    for k in range(busy):
        s.behaviour[busy_row(s, k)] = np.int32(s.picked[k])
    for k in range(busy if s.by_menu else 0):
        a = s.busy[k]
        s.behaviour[a] = option(s, a, s.state[a], s.behaviour[a])


@inline
def persist(s: Frame, first: int, last: int) -> None:
    """A behaviour that lasts keeps the animal occupied, and becomes a step on its last tick."""
    for k in range(list_flagged(s.role, first, last, STEPPING | OCCUPIED, s.listed)):
        a = s.listed[k]
        s.remaining[a] += s.duration[s.behaviour[a]] * (s.remaining[a] == 0) - 1
        s.role[a] = OCCUPIED if s.remaining[a] else STEPPING


@outlined
def act(s: Frame, busy: int) -> None:
    for k in range(busy):
        a = busy_row(s, k)
        s.outcome[a] = draw(s, s.leads[s.state[a], s.behaviour[a]], low(die(s, a)))


@inline
def conclude(s: Frame, busy: int) -> None:
    """Pays for each step, and moves its animal on to the next state or out of the attempt."""
    for k in range(busy if s.attempts_log.shape[0] else 0):
        s.gain[s.busy[k]] += s.payoff[s.outcome[s.busy[k]]]
    for k in range(busy if s.steps_log.shape[0] else 0):
        if s.sampled[s.busy[k]]:
            log_step(s, s.busy[k])
    ended = _pay(s, busy)
    for k in range(ended if s.in_world else 0):
        prefetch(s.stock, s.site[s.listed[k]])
    _note_attempts(s, ended)
    if not s.by_attempts:
        s.tallies[s.now[INTERVAL], ATTEMPTS] += ended
    if s.in_world:
        _leave_items(s, ended)
    elif ended:
        _review(s, _enter_again(s, ended, True) if s.by_attempts else _enter_again(s, ended, False))


@outlined
def _pay(s: Frame, busy: int) -> Any:
    """Lists those whose attempt is over, and notes the state that each was last in."""
    ended, now = 0, s.now[INTERVAL]
    for k in range(busy):
        a = busy_row(s, k)
        s.choices[s.interval[a] if s.by_attempts else now, s.state[a], s.behaviour[a]] += 1
        s.energy[a] += s.payoff[s.outcome[a]] - s.cost[s.behaviour[a]]
    for k in range(busy):
        a = busy_row(s, k)
        state, outcome, length = s.state[a], s.outcome[a], s.length[a] + 1
        s.state[a], s.length[a] = outcome, length
        s.listed[ended], s.noted[ended] = a, state
        ended += length >= s.limit[outcome]
    return ended


@inline
def _note_attempts(s: Frame, ended: int) -> None:
    for k in range(ended if s.attempts_log.shape[0] else 0):
        if s.sampled[s.listed[k]]:
            log_attempt(s, s.listed[k])
        s.gain[s.listed[k]] = 0
    for k in range(ended if s.skills else 0):
        prefetch(s.score, (s.listed[k], 0, SUCCESSES))
        prefetch(s.window, (s.listed[k], 0))
    for k in range(ended if s.skills else 0):
        note_skills(s, s.listed[k])


@inline
def _count_attempt(s: Frame, a: int) -> None:
    s.attempts[a] += 1
    s.steps[a] += s.length[a]
    s.length[a] = 0


@inline
def _leave_items(s: Frame, ended: int) -> None:
    for k in range(ended):
        _count_attempt(s, s.listed[k])
    for k in range(ended):
        release(s, s.listed[k], s.noted[k])
        s.role[s.listed[k]] = FREE


@inline
def _enter_again(s: Frame, ended: int, by_attempts: bool) -> Any:
    """Starts their next attempts, and lists those that may have come to the end of something."""
    due = 0
    for k in range(ended):
        a = s.listed[k]
        _count_attempt(s, a)
        enter(s, a, bits(s, a, ENTERING))
        if by_attempts:
            s.tallies[s.interval[a], ATTEMPTS] += 1
        s.listed[due] = a
        due += (s.has_until != 0) | (by_attempts and _at_milestone(s, a))
    return due


@inline
def _at_milestone(s: Frame, a: int) -> Any:
    done = s.attempts[a]
    return (done == (s.interval[a] + 1) * s.every) | (done == s.goal) | (done == s.pause)


@inline
def _review(s: Frame, due: int) -> None:
    for k in range(due):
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
    add(s, s.census, (s.group, ACTIVE), -1)
    raise_to(s, s.counters, LAST_ACTIVE, s.now[TICK])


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
