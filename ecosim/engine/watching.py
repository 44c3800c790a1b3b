"""An animal watches at most one other that took a step in this tick, at random among those allowed."""

from typing import Any

from .demonstrators.allowed import bar_of, in_sight
from .demonstrators.nearby import find_nearby
from .demonstrators.neighbours import find_neighbours
from .demonstrators.network import find_associates
from .frame import FREE, OBSERVING, OCCUPIED, STEPPING, Frame
from .moving import mother_of
from .native import inline, list_flagged
from .recording import WATCHED, log_watching, tally_listed
from .rules.passes import DEMONSTRATIONS, WATCH, ask
from .softmax import softmax
from .traits import exact_trait

NOBODY, NEIGHBOURS, NEARBY, MOTHER, NETWORK, PARTNER = range(6)


@inline
def go_on_show(s: Frame, busy: int) -> None:
    for k in range(busy):
        s.standing[s.busy[k]] = s.recent[s.busy[k]]
    for k in range(busy if s.networked else 0):
        if s.node[s.busy[k]] >= 0:
            s.node_standing[s.node[s.busy[k]]] = s.recent[s.busy[k]]


@inline
def _find_companions(s: Frame, watchers: int) -> Any:
    """A mother or a partner. A partner is seen even when it is no better, but then teaches nothing."""
    found = 0
    for k in range(watchers):
        a = s.listed[k]
        other = s.partner_row[a] if s.watches == PARTNER else mother_of(s, a)
        if in_sight(s, a, other):
            s.listed[found], s.demonstrator[found], s.copied[found] = (
                a,
                other,
                s.standing[other] > bar_of(s, a),
            )
            found += s.copied[found] or s.watches == PARTNER
    return found


@inline
def _find_demonstrators(s: Frame, first: int, last: int, free: int) -> Any:
    """Lists those that watch, each with its demonstrator, and returns their number."""
    if s.watches == NEIGHBOURS:
        return find_neighbours(s, free)
    if s.watches == NEARBY:
        return find_nearby(s, free)
    able = list_flagged(
        s.role, first, last, FREE if s.in_world else STEPPING | OCCUPIED | OBSERVING, s.listed
    )
    return find_associates(s, able) if s.watches == NETWORK else _find_companions(s, able)


@inline
def watch(s: Frame, first: int, last: int, free: int) -> None:
    found = _find_demonstrators(s, first, last, free)
    if found:
        ask(s, DEMONSTRATIONS, found)
        softmax(s, s.behaviours, found)
        ask(s, WATCH, found)
    for k in range(found):
        s.energy[s.listed[k]] -= exact_trait(s, s.listed[k], s.watch_cost)
    tally_listed(s, found, WATCHED)
    for k in range(found if s.watching_log.shape[0] else 0):
        if s.sampled[s.listed[k]]:
            log_watching(s, s.listed[k], s.demonstrator[k], s.copied[k])
