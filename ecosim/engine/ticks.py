"""A tick: the six stages, over every block of animals."""

from typing import Any

from .busy import list_busy
from .chance import roll
from .demonstrators.network import end_show
from .demonstrators.tiles import list_by_tile
from .frame import (
    ACTIVE,
    ALIVE,
    CLOSING,
    FREE,
    GRAIN,
    INTERVAL,
    LANES,
    OBSERVING,
    TOP,
    Frame,
    open_frame,
)
from .life import deaths_then_births, grow_older, mark_fates
from .moving import choose_cells, claim, move, take_bearing
from .native import call, callback, entry, few, inline, list_flagged, meet, outlined
from .recording import MOVES, close_interval, set_clock
from .resources import regrow
from .rules import passes
from .stepping import act, choose_behaviours, conclude, keep_pace, persist
from .traits import feel_drives
from .watching import PARTNER, go_on_show, watch

ORIENT, CHOOSE, ACT, CLAIM, WATCH, LEARN, LIVE, GROW = (1 << n for n in range(8))
STAGES = {
    "choose": ORIENT | CHOOSE,
    "act": ACT | CLAIM,
    "watch": WATCH,
    "learn": LEARN,
    "live": LIVE,
    "grow": GROW,
}
WHOLE_TICK = sum(STAGES.values())


@callback
def run_block(address: int, first: int, last: int, stages: int) -> Any:
    """Runs some stages on one block, and says whether anyone in it took a step."""
    s = open_frame(address)
    if stages == GROW:
        _end_block(s, first, last)
        return 0
    busy = list_busy(s, first, last)
    free = list_flagged(s.role, first, last, FREE, s.free) if s.in_world else 0
    if stages & ORIENT and s.follows:
        for k in range(free):
            take_bearing(s, s.free[k])
    if stages & (CHOOSE | ACT):
        roll(s, first, last)
    if stages & CHOOSE:
        if s.drives.shape[0]:
            feel_drives(s, first, last)
        if s.in_world or s.behaviours >= passes.LINE:  # their weights arrive while the free choose
            passes.ask(s, passes.FETCH, busy)
        if free:
            choose_cells(s, free)
        if busy:
            choose_behaviours(s, busy)
    if stages & ACT:
        if s.lasting:
            persist(s, first, last)
            busy = list_busy(s, first, last)
        act(s, busy)
        move(s, free)
        if s.watched:
            go_on_show(s, busy)
    if stages & LEARN and s.in_world:
        passes.ask(s, passes.FETCH_STEPS, busy)
    if stages & CLAIM:
        claim(s, free)
    if stages & WATCH and s.watches:
        watch(s, first, last, free)
    if stages & LEARN and busy:
        if s.steps_log.shape[0]:
            passes.ask(s, passes.ERRORS, busy)
        if s.learning:
            passes.ask(s, passes.LEARN, busy)
    if stages & LIVE:
        s.tallies[s.now[INTERVAL], MOVES] += free
        grow_older(s, first, last)
        conclude(s, busy)
        if s.mortal:
            mark_fates(s, first, last)
    if stages & GROW and s.now[CLOSING]:
        _end_block(s, first, last)
    return busy


@outlined
def _end_block(s: Frame, first: int, last: int) -> None:
    for a in range(first, last if s.watches == PARTNER else first):
        if s.role[a] == OBSERVING:
            keep_pace(s, a)
    if s.now[CLOSING]:
        close_interval(s, first, last)


@inline
def _share(s: Frame) -> Any:
    """This thread's rows of the group: whole grains, side by side."""
    top = s.census[s.group, TOP]
    grains = (top - s.start + GRAIN - 1) // GRAIN
    first, last = grains * s.thread // s.threads, grains * (s.thread + 1) // s.threads
    return s.start + first * GRAIN, min(top, s.start + last * GRAIN)


@outlined
def _sweep(leader: Frame, stages: int) -> None:
    """Takes all animals through some stages, and waits until the other threads have too."""
    if stages:
        for group in range(leader.siblings.shape[0]):
            s = open_frame(leader.siblings[group])
            start, stop = _share(s)
            for first in range(start, stop, LANES):
                call(s.run_block, s.address, first, min(first + LANES, stop), stages)
        meet(leader.arrivals, leader.threads, leader.give_way)


@inline
def _can_go_on(leader: Frame) -> Any:
    """Someone is active, and there is room for everyone to be logged and to give birth."""
    for log in few(leader.logged.shape[0]):
        if leader.logged[log] > leader.log_limits[log]:
            return False
    active = 0
    for group in range(leader.siblings.shape[0]):
        s = open_frame(leader.siblings[group])
        active += s.census[group, ACTIVE]
        if s.breeds and 2 * s.census[group, ALIVE] > s.room:
            return False
    return active > 0 and leader.arrivals[0] >= 0


@entry("int64(int64, int64, int64, int64)")
def run_together(address: int, tick: int, ticks: int, stages: int) -> Any:
    """Runs stages of up to that many ticks after `tick`, and returns how many.

    Within a sweep no animal changes what another reads, so all act on the same picture of the world.
    """
    s = open_frame(address)
    for done in range(1, ticks + 1):
        set_clock(s, tick + done)
        _sweep(s, stages & ORIENT if s.follows else 0)
        _sweep(s, stages & (CHOOSE | ACT))
        if stages & WATCH and s.tile_columns:
            if s.thread == 0:
                list_by_tile(s)
            meet(s.arrivals, s.threads, s.give_way)
        _sweep(s, stages & (CLAIM | WATCH | LEARN))
        if stages & LIVE and s.networked:
            end_show(s)
        _sweep(s, stages & LIVE)
        if stages & LIVE and s.lives:
            if s.thread == 0:
                deaths_then_births(s)
            meet(s.arrivals, s.threads, s.give_way)
        if stages & GROW and s.in_world:
            for calendar in range(s.thread, s.calendar.shape[0], s.threads):
                regrow(s, calendar)
        _sweep(s, stages & GROW)
        if not _can_go_on(s):
            return done
    return ticks


@entry("int64(int64, int64, int64, int64)")
def run_apart(address: int, tick: int, ticks: int, stages: int) -> Any:
    """Where animals do not meet, each small block runs all its ticks while it is in the cache."""
    leader = open_frame(address)
    for group in range(leader.siblings.shape[0]):
        s = open_frame(leader.siblings[group])
        start, stop = _share(s)
        for first in range(start, stop, GRAIN):
            last = min(first + GRAIN, stop)
            for done in range(1, ticks + 1):
                set_clock(s, tick + done)
                stepped = call(s.run_block, s.address, first, last, stages)
                if s.by_attempts and not stepped and not s.lasting:
                    break
    return ticks
