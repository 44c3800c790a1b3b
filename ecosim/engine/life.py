"""Energy, ageing, deaths and births."""

from typing import Any

import numpy as np

from .chance import FOSTERING, STRIDE, U, bits, mix
from .frame import (
    ACTIVE,
    ADULTS,
    ALIVE,
    CLAIMED,
    DUE,
    FREE,
    GONE,
    HOLDING,
    LANES,
    NEXT_ID,
    STEPPING,
    TICK,
    TO_SAMPLE,
    TOP,
    VACANCIES,
    WAITING,
    Frame,
    open_frame,
)
from .heredity import endow, inherit, random_adult
from .native import inline, list_flagged, outlined
from .recording import BIRTHS, DEATHS, LATEST, interval_of, log_animal, log_phase, tally
from .resources import use_up
from .rules.passes import CLEAR, START, ask
from .sharing import add
from .stepping import stop
from .traits import age_of, exact_trait, line_up

SURVIVES, STARVATION, AGE, REMOVED, REPLACED, BREEDS = range(6)
CAUSES = ("starvation", "age", "removed", "replaced")  # of death, from 1
CRUMB = 1e-9  # less energy than this is rounding error: 1 - 10 * 0.1 must count as nothing


@inline
def grow_older(s: Frame, first: int, last: int) -> None:
    for a in range(first, last):
        active = s.role[a] > WAITING
        s.age[a] += active
        s.key[a] += STRIDE if active else U(0)
    if s.mortal:
        line_up(s, first, last, s.metabolism, 0)
        for k in range(last - first):
            s.energy[first + k] -= s.lined_up[0, k] if s.role[first + k] > WAITING else 0.0
    for a in range(first, last if s.in_world else first):
        s.role[a] = STEPPING if s.role[a] == CLAIMED else s.role[a]


@inline
def mark_fates(s: Frame, first: int, last: int) -> None:
    line_up(s, first, last, s.breed_at, 0)
    line_up(s, first, last, s.max_age, 1)
    due = 0
    for k in range(last - first):
        a, breed_at, max_age = first + k, s.lined_up[0, k], s.lined_up[1, k]
        fate = BREEDS if (s.breeds != 0) & (s.energy[a] + CRUMB >= breed_at) else SURVIVES
        fate = AGE if age_of(s, a) >= max_age else fate
        fate = STARVATION if s.energy[a] <= CRUMB else fate
        s.fate[a] = fate if s.role[a] != GONE else SURVIVES
        due += s.fate[a] != SURVIVES
    if due:
        add(s, s.census, (s.group, DUE), due)


@inline
def let_go(s: Frame, a: int) -> None:
    """Drops the attempt under way. In a world its item is used up."""
    if s.in_world and s.role[a] & HOLDING:
        use_up(s, s.site[a])
        s.role[a] = FREE
    s.steps[a] += s.length[a]
    s.length[a], s.gain[a], s.remaining[a] = 0, 0, 0


@outlined
def vacate(s: Frame, a: int, cause: int) -> None:
    log_animal(s, a, cause)
    s.role[a] = GONE
    if 0 <= s.node[a] < s.node_row.shape[0] and s.node_row[s.node[a]] == a:
        s.node_row[s.node[a]], s.node_standing[s.node[a]] = -1, -np.inf
    s.vacant[s.start + s.census[s.group, VACANCIES]] = a
    s.census[s.group, VACANCIES] += 1
    s.census[s.group, ALIVE] -= 1


@outlined
def die(s: Frame, a: int, cause: int) -> None:
    tally(s, a, DEATHS)
    s.tallies[interval_of(s, a), LATEST] = max(s.tallies[interval_of(s, a), LATEST], s.now[TICK])
    let_go(s, a)
    if s.role[a] > WAITING:
        stop(s, a, WAITING)
    if not s.in_world and s.phases_log.shape[0]:
        log_phase(s, a)
    vacate(s, a, cause)


@outlined
def admit(s: Frame) -> Any:
    """A blank animal in a free row."""
    if s.census[s.group, VACANCIES]:
        s.census[s.group, VACANCIES] -= 1
        a = s.vacant[s.start + s.census[s.group, VACANCIES]]
    else:
        a = s.census[s.group, TOP]
        s.census[s.group, TOP] += 1
    ask(s, CLEAR, a)
    s.id[a] = s.counters[NEXT_ID]
    s.counters[NEXT_ID] += 1
    s.census[s.group, ALIVE] += 1
    s.key[a] = mix(s.seed[0], s.id[a])
    s.role[a], s.born[a] = WAITING, s.now[TICK]
    s.parent[a] = s.rearer[a] = s.rearer_row[a] = s.partner_row[a] = s.node[a] = -1
    for skill in range(s.acquired.shape[1]):
        s.acquired[a, skill] = -1
    s.sampled[a] = s.census[s.group, TO_SAMPLE] > 0
    s.census[s.group, TO_SAMPLE] -= s.sampled[a]
    return a


@outlined
def develop(s: Frame, a: int) -> None:
    """Turns its genes into a naive learner."""
    endow(s, a)
    s.shrinkage[a] = exact_trait(s, a, s.shrink)
    s.energy[a] = exact_trait(s, a, s.start_energy)
    ask(s, START, a)


@outlined
def bear(s: Frame, mother: int, newest: int) -> Any:
    a = admit(s)
    s.parent[a] = s.rearer[a] = s.id[mother]
    inherit(s, a, mother, newest)
    develop(s, a)
    return a


@inline
def _foster_mother(s: Frame, newest: int, word: Any) -> Any:
    """A random member that is past following her own mother, unless many tries find none."""
    for attempt in range(64):
        row = random_adult(s, newest, mix(word, attempt))
        if s.age[row] >= exact_trait(s, row, s.follow_until):
            break
    return row


@inline
def _give_birth(s: Frame, mother: int, newest: int, foster_mothers: int) -> None:
    a = bear(s, mother, newest)
    gift = exact_trait(s, mother, s.offspring_energy)
    s.energy[a] = min(gift if gift >= 0 else exact_trait(s, mother, s.breed_at) / 2, s.energy[mother])
    s.energy[mother] -= s.energy[a]
    rearer = mother
    if foster_mothers:
        rearer = _foster_mother(open_frame(s.siblings[s.foster]), newest, bits(s, a, FOSTERING))
    s.rearer[a], s.rearer_row[a], s.x[a], s.y[a] = s.id[rearer], rearer, s.x[rearer], s.y[rearer]
    s.role[a] = FREE
    s.census[s.group, ACTIVE] += 1
    tally(s, a, BIRTHS)


@inline
def _list_fated(s: Frame, first: int) -> Any:
    return list_flagged(s.fate, first, min(first + LANES, s.census[s.group, TOP]), 255, s.listed)


@inline
def _fated_blocks(s: Frame) -> Any:
    return range(s.start, s.census[s.group, TOP] if s.census[s.group, DUE] else 0, LANES)


@inline
def _deaths(s: Frame) -> None:
    for first in _fated_blocks(s):
        for k in range(_list_fated(s, first)):
            if s.fate[s.listed[k]] != BREEDS:
                die(s, s.listed[k], s.fate[s.listed[k]])


@inline
def _births(s: Frame, newest: int) -> None:
    for first in _fated_blocks(s):
        for k in range(_list_fated(s, first)):
            if s.fate[s.listed[k]] == BREEDS:
                _give_birth(s, s.listed[k], newest, s.census[s.foster, ADULTS] if s.foster >= 0 else 0)


@outlined
def deaths_then_births(leader: Frame) -> None:
    groups, newest = leader.siblings.shape[0], leader.counters[NEXT_ID]
    for group in range(groups):
        _deaths(open_frame(leader.siblings[group]))
        leader.census[group, ADULTS] = leader.census[group, ALIVE]
    for group in range(groups):
        _births(open_frame(leader.siblings[group]), newest)
        leader.census[group, DUE] = 0
