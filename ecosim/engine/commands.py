"""What the simulation does to animals between ticks."""

from typing import Any

from .chance import ARRIVING, bits
from .frame import ACTIVE, INTERVAL, NEXT_ID, OBSERVING, STEPPING, TICK, WAITING, Frame, open_frame
from .heredity import endow
from .life import admit, bear, develop, die, let_go, vacate
from .native import entry, inline
from .recording import close_interval, close_own_interval, count_heads, log_animal, log_phase, set_clock
from .resources import restock
from .rules.passes import DEMONSTRATIONS, ask
from .softmax import softmax
from .stepping import enter
from .traits import feel_drives

ADMIT, DEVELOP, ENDOW, BEAR, REMOVE, VACATE, LIST = range(7)
LET_GO, BEGIN, RESUME, COUNT, END, FEEL, RESTOCK = range(7, 14)


@inline
def _begin(s: Frame, a: int, role: int) -> None:
    s.earlier_attempts[a] += s.attempts[a]
    s.attempts[a] = s.steps[a] = s.interval[a] = s.reached[a] = 0
    s.stopped[a] = s.now[TICK]
    if role != OBSERVING:
        s.partner_row[a] = -1
    if s.role[a] == WAITING and role != WAITING:
        s.role[a] = role
        s.census[s.group, ACTIVE] += 1
        if role == STEPPING:
            enter(s, a, bits(s, a, ARRIVING))


@inline
def _end(s: Frame, a: int, stays: bool) -> None:
    """Records the last, shorter interval, and then sets the animal waiting unless it stays in the world."""
    if not s.by_attempts:
        if (s.now[TICK] - s.began) % s.every or s.now[TICK] == s.began:
            close_interval(s, a, a + 1)
    elif s.role[a] > WAITING:
        counted = s.partner_row[a] if s.partner_row[a] >= 0 else a
        if s.length[counted] or s.attempts[counted] > s.interval[a] * s.every:
            close_own_interval(s, a)
    if s.role[a] > WAITING and not stays:
        let_go(s, a)
        s.role[a], s.stopped[a] = WAITING, s.now[TICK]
        s.census[s.group, ACTIVE] -= 1
    if not s.in_world and s.phases_log.shape[0]:
        log_phase(s, a)


@entry("void(int64, int64, int64[::1], int64, int64, boolean)")
def command(address: int, what: int, rows: Any, value: int, tick: int, coming: bool) -> None:
    """Does one thing to each of a group's rows, after `tick`. ADMIT and BEAR write the new rows into `rows`.

    With `coming`, it is tallied in the interval of the next tick.
    """
    s = open_frame(address)
    set_clock(s, tick + coming)
    s.now[TICK] = tick
    newest = s.counters[NEXT_ID]
    for k in range(len(rows)):
        a = rows[k]
        if what == ADMIT:
            rows[k] = admit(s)
        elif what == DEVELOP:
            develop(s, a)
        elif what == ENDOW:
            endow(s, a)
        elif what == BEAR:
            rows[k] = bear(s, a, newest)
        elif what == REMOVE:
            die(s, a, value)
        elif what == VACATE:
            vacate(s, a, value)
        elif what == LIST:
            log_animal(s, a, value)
        elif what == LET_GO:
            let_go(s, a)
            if not s.in_world:
                s.role[a] = STEPPING if s.role[a] > WAITING else s.role[a]
                enter(s, a, bits(s, a, ARRIVING))
        elif what == BEGIN:
            _begin(s, a, value)
        elif what == RESUME:
            s.role[a] = OBSERVING if s.partner_row[a] >= 0 else STEPPING
            s.census[s.group, ACTIVE] += 1
        elif what == COUNT:
            count_heads(s, s.now[INTERVAL], a, a + 1)
        elif what == END:
            _end(s, a, value != 0)
        elif what == FEEL:
            feel_drives(s, a, a + 1)
        else:
            restock(s, a)


@entry("void(int64, int64, int64, int64, float32[::1])")
def choice_probabilities(address: int, a: int, state: int, context: int, out: Any) -> None:
    s = open_frame(address)
    held = s.state[a], s.context[a]
    s.state[a], s.context[a], s.listed[0], s.demonstrator[0] = state, context, a, a
    ask(s, DEMONSTRATIONS, 1)
    softmax(s, s.behaviours, 1)
    s.state[a], s.context[a] = held
    for b in range(s.behaviours):
        out[b] = s.z[b, 0] if s.z[b, 0] > 1e-26 else 0
