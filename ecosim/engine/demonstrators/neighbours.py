"""Demonstrators within one cell. This is the usual case, and needs only a look at the map."""

from typing import Any

import numpy as np

from ..chance import WATCHING, below, bits
from ..frame import HANDLED, STEPPING, Frame
from ..grid import NINE, around, cell, handler_of, look_around, seen
from ..native import inline, list_flagged, whole_vectors
from .allowed import bar_of, pair_up

# For each set of the nine cells, as bits: its members in order, and last their number.
MEMBERS = np.zeros((2**NINE, NINE + 1), np.int8)
for _cells, _row in enumerate(MEMBERS):
    _row[: _cells.bit_count()] = [option for option in range(NINE) if _cells >> option & 1]
    _row[NINE] = _cells.bit_count()
UNSEEN, ALLOWED = range(
    2
)  # such sets in `sight`: cells whose handlers are yet to be looked at, or may be watched


@inline
def _site_among(s: Frame, a: int, cells: int, n: int) -> Any:
    return s.site_at[cell(s, *around(s, a, MEMBERS[cells, n]))]


@inline
def _list_near_handlers(s: Frame, free: int) -> Any:
    """Lists the lanes that see an item being handled."""
    look_around(s, free)
    for k in range(whole_vectors(free)):
        cells = 0
        for option in range(NINE):
            cells |= (seen(s, option, k) == HANDLED) << option
        s.sight[UNSEEN, k], s.sight[ALLOWED, k], s.lane_flags[k] = cells, 0, (cells != 0) & (k < free)
    return list_flagged(s.lane_flags, 0, free, 1, s.listed)


@inline
def _look_at_next(s: Frame, near: int) -> Any:
    """Each listed lane looks at one more handler. Those that have yet another stay on the list."""
    # Three trips to memory lead from a cell to its handler. In short loops, those of many animals overlap.
    for k in range(near):
        s.noted[k] = _site_among(s, s.free[s.listed[k]], s.sight[UNSEEN, s.listed[k]], 0)
    for k in range(near):
        s.noted[k] = handler_of(s, s.noted[k])
    left = 0
    for k in range(near):
        lane, other, cells = s.listed[k], s.noted[k], s.sight[UNSEEN, s.listed[k]]
        allowed = (s.role[other] == STEPPING) & (s.standing[other] > bar_of(s, s.free[lane]))
        s.sight[ALLOWED, lane] |= (cells & -cells) * allowed
        s.sight[UNSEEN, lane], s.listed[left] = cells & (cells - 1), lane
        left += s.sight[UNSEEN, lane] != 0
    return left


@inline
def find_neighbours(s: Frame, free: int) -> Any:
    near = _list_near_handlers(s, free)
    while near:
        near = _look_at_next(s, near)
    for k in range(whole_vectors(free)):
        s.lane_flags[k] = s.sight[ALLOWED, k] != 0
    found = list_flagged(s.lane_flags, 0, free, 1, s.listed)
    for k in range(found):
        a, cells = s.free[s.listed[k]], s.sight[ALLOWED, s.listed[k]]
        site = _site_among(s, a, cells, below(bits(s, a, WATCHING), MEMBERS[cells, NINE]))
        pair_up(s, k, a, handler_of(s, site))
    return found
