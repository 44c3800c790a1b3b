"""Demonstrators within one cell. This is the usual case, and needs only a look at the map."""

from typing import Any

import numpy as np

from ..chance import WATCHING, below, bits
from ..frame import HANDLED, STEPPING, Frame
from ..grid import NINE, around, cell, handler_of, look_around, seen
from ..native import few, inline, list_flagged, prefetch, whole_vectors
from .allowed import bar_of, pair_up

# For each set of the nine cells, as bits: its members in order, and last their number.
MEMBERS = np.zeros((2**NINE, NINE + 1), np.int8)
for _cells, _row in enumerate(MEMBERS):
    _row[: _cells.bit_count()] = [option for option in range(NINE) if _cells >> option & 1]
    _row[NINE] = _cells.bit_count()


@inline
def _site_among(s: Frame, a: int, cells: int, n: int) -> Any:
    return s.site_at[cell(s, *around(s, a, MEMBERS[cells, n]))]


@inline
def _list_near_handlers(s: Frame, free: int) -> Any:
    """Lists the lanes that see an item being handled, each with the set of such cells in `sight[0]`."""
    look_around(s, free)
    for k in range(whole_vectors(free)):
        cells = 0
        for option in range(NINE):
            cells |= (seen(s, option, k) == HANDLED) << option
        s.sight[0, k], s.lane_flags[k] = cells, (cells != 0) & (k < free)
    return list_flagged(s.lane_flags, 0, free, 1, s.listed)


@inline
def find_neighbours(s: Frame, free: int) -> Any:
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
            allowed += (s.role[other] == STEPPING) & (s.standing[other] > bar_of(s, a))
        other = s.noted[below(bits(s, a, WATCHING), allowed)]
        found = pair_up(s, found, a, other if allowed else -1)
    return found
