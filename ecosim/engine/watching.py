"""Whom an animal watches: at most one other that took a step in this tick, at random among those allowed."""

from typing import Any

import numpy as np

from .chance import WATCHING, below, bits, die, mix, roll
from .frame import FREE, HANDLED, OBSERVING, OCCUPIED, STEPPING, Frame
from .grid import (
    NINE,
    around,
    cell,
    distance,
    handler_of,
    look_around,
    seen,
)
from .moving import mother_of
from .native import WIDTH, append_where, few, inline, list_flagged, load_wholes, outlined, prefetch
from .native.vectors import at_most, exceeds, load, look_up, where
from .recording import WATCHED, log_watching, tally_listed
from .rules.passes import BETTER, DEMONSTRATIONS, WATCH, ask
from .softmax import luck, softmax
from .tiles import near_rows
from .traits import exact_trait, trait

F = np.float32
NOBODY, NEIGHBOURS, NEARBY, MOTHER, NETWORK, PARTNER = range(6)

# For each set of the nine cells, as bits: its members in order, and last their number.
MEMBERS = np.zeros((2**NINE, NINE + 1), np.int8)
for _cells, _row in enumerate(MEMBERS):
    _row[: _cells.bit_count()] = [option for option in range(NINE) if _cells >> option & 1]
    _row[NINE] = _cells.bit_count()


@inline
def go_on_show(s: Frame, busy: int) -> None:
    for k in range(busy):
        s.standing[s.busy[k]] = s.recent[s.busy[k]]
    for k in range(busy if s.networked else 0):
        if s.node[s.busy[k]] >= 0:
            s.node_standing[s.node[s.busy[k]]] = s.recent[s.busy[k]]


@inline
def end_show(s: Frame) -> None:
    """Each thread clears its share of the network."""
    nodes = s.node_standing.shape[0]
    for node in range(nodes * s.thread // s.threads, nodes * (s.thread + 1) // s.threads):
        s.node_standing[node] = -np.inf


@inline
def _bar(s: Frame, a: int) -> Any:
    """The standing that a demonstrator must exceed."""
    return s.recent[a] + trait(s, a, s.margin) if s.copying == BETTER else F(-3e38)


@inline
def _radius(s: Frame, a: int) -> Any:
    return int(min(exact_trait(s, a, s.radius), 2.0**30))


@inline
def _in_sight(s: Frame, a: int, other: int) -> Any:
    stepping = other >= 0 and s.role[other] == STEPPING
    return stepping and (not s.in_world or distance(s, a, s.x[other], s.y[other]) <= _radius(s, a))


@inline
def _site_among(s: Frame, a: int, cells: int, n: int) -> Any:
    return s.site_at[cell(s, *around(s, a, MEMBERS[cells, n]))]


@inline
def _list_near_handlers(s: Frame, free: int) -> Any:
    """Lists the lanes that see an item being handled, each with the set of such cells in `sight[0]`."""
    look_around(s, free)
    for k in range((free + 15) & -16):  # whole vectors
        cells = 0
        for option in range(NINE):
            cells |= (seen(s, option, k) == HANDLED) << option
        s.sight[0, k], s.lane_flags[k] = cells, (cells != 0) & (k < free)
    return list_flagged(s.lane_flags, 0, free, 1, s.listed)


@inline
def _find_neighbours(s: Frame, free: int) -> Any:
    """The usual case, a radius of 1, needs only a look at the map."""
    near, found = _list_near_handlers(s, free), 0
    # Three trips to memory lead from a cell to its handler. In short loops, those of many animals overlap.
    for k in range(near):
        s.noted[k] = _site_among(s, s.free[s.listed[k]], s.sight[0, s.listed[k]], 0)
    for k in range(near):
        prefetch(s.standing, handler_of(s, s.noted[k]))
    for k in range(near):
        a, cells, allowed = s.free[s.listed[k]], s.sight[0, s.listed[k]], 0
        for n in few(MEMBERS[cells, NINE]):
            other = handler_of(s, _site_among(s, a, cells, n))
            s.noted[allowed] = other
            allowed += (s.role[other] == STEPPING) & (s.standing[other] > _bar(s, a))
        other = s.noted[below(bits(s, a, WATCHING), allowed)]
        found = _pair_up(s, found, a, other if allowed else -1)
    return found


@inline
def _is_allowed(s: Frame, a: int, x: Any, y: Any, standing: Any) -> Any:
    """1 or 0, for one demonstrator or for a vector of them."""
    allowed = exceeds(standing, _bar(s, a))
    return where(at_most(distance(s, a, x, y) - _radius(s, a), 0), allowed, F(0))


@inline
def _pick_nearby(s: Frame, a: int, first: int, last: int) -> Any:
    """A place in `near`, or -1."""
    word = bits(s, a, WATCHING)
    # A lucky glance is as fair as a full count, and in a crowd far quicker.
    for glance in few((last - first) // 64):
        n = first + below(mix(word, -1 - glance), last - first)
        if _is_allowed(s, a, s.near_x[n], s.near_y[n], s.near_standing[n]):
            return n
    allowed = 0
    for pair in few((last - first + 2 * WIDTH - 1) // (2 * WIDTH)):  # most need one turn, which is foreseen
        for half in range(2):
            n = first + (2 * pair + half) * WIDTH
            x, y, standing = load_wholes(s.near_x, n), load_wholes(s.near_y, n), load(s.near_standing, n)
            allowed = append_where(s.candidates, allowed, n, last, _is_allowed(s, a, x, y, standing))
    return (s.candidates[below(word, allowed)] + 1) * (allowed > 0) - 1


@outlined
def _find_nearby(s: Frame, free: int) -> Any:
    found = 0
    for k in range(free):
        s.sight[0, k], s.sight[1, k] = near_rows(s, s.free[k])
    for k in range(free):
        found = _pair_up(s, found, s.free[k], _pick_nearby(s, s.free[k], s.sight[0, k], s.sight[1, k]))
    for k in range(found):
        s.demonstrator[k] = s.near[s.demonstrator[k]]
    return found


@inline
def _list_ties(s: Frame, watchers: int) -> Any:
    """Lists each edge to one who steps and stands high enough, with its watcher's lane."""
    ties, nodes = 0, s.first_edge.shape[0] - 1
    for k in range(watchers):
        node = s.node[s.listed[k]]
        first, last = (s.first_edge[node], s.first_edge[node + 1]) if 0 <= node < nodes else (0, 0)
        bar = _bar(s, s.listed[k])
        while first < last:
            for n in range(WIDTH):
                s.tie_lane[ties + n] = k
            standing = look_up(s.node_standing, s.edge_node, first)
            ties = append_where(s.candidates, ties, first, last, exceeds(standing, bar))
            first += WIDTH
    return ties


@inline
def _keep_in_sight(s: Frame, ties: int) -> Any:
    kept = 0
    for n in range(ties):
        s.candidates[kept], s.tie_lane[kept] = edge, k = s.candidates[n], s.tie_lane[n]
        kept += _in_sight(s, s.listed[k], s.node_row[s.edge_node[edge]])
    return kept


@inline
def _find_associates(s: Frame, watchers: int) -> Any:
    """In proportion to the weights of its edges."""
    ties, found = _list_ties(s, watchers), 0
    if s.in_world and (s.radius < 0 or s.constants[s.radius] < np.inf):
        ties = _keep_in_sight(s, ties)
    for k in range(watchers):
        s.total[k], s.noted[k] = 0, -1
    for n in range(ties):
        s.total[s.tie_lane[n]] += s.edge_weight[s.candidates[n]]
    for k in range(watchers):
        s.total[k] *= luck(die(s, s.listed[k]))
    for n in range(ties):
        edge, k = s.candidates[n], s.tie_lane[n]
        s.noted[k] = max(s.noted[k], (edge + 1) * (s.total[k] > 0) - 1)
        s.total[k] -= s.edge_weight[edge]
    for k in range(watchers):
        s.listed[found], s.noted[found] = s.listed[k], s.noted[k]
        found += s.noted[k] >= 0
    for k in range(found):
        _pair_up(s, k, s.listed[k], s.node_row[s.edge_node[s.noted[k]]])
    return found


@inline
def _pair_up(s: Frame, found: int, a: int, other: int) -> Any:
    s.listed[found], s.demonstrator[found], s.copied[found] = a, other, True
    return found + (other >= 0)


@inline
def _find_companions(s: Frame, watchers: int) -> Any:
    """A mother or a partner. A partner is seen even when it is no better, but then teaches nothing."""
    found = 0
    for k in range(watchers):
        a = s.listed[k]
        other = s.partner_row[a] if s.watches == PARTNER else mother_of(s, a)
        if _in_sight(s, a, other):
            s.listed[found], s.demonstrator[found], s.copied[found] = a, other, s.standing[other] > _bar(s, a)
            found += s.copied[found] or s.watches == PARTNER
    return found


@inline
def _find_demonstrators(s: Frame, first: int, last: int, free: int) -> Any:
    """Lists those that watch, each with its demonstrator, and returns their number."""
    if s.watches == NEIGHBOURS:
        return _find_neighbours(s, free)
    if s.watches == NEARBY:
        return _find_nearby(s, free)
    able = list_flagged(
        s.role, first, last, FREE if s.in_world else STEPPING | OCCUPIED | OBSERVING, s.listed
    )
    if s.watches != NETWORK:
        return _find_companions(s, able)
    roll(s, first, last, WATCHING)
    return _find_associates(s, able)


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
