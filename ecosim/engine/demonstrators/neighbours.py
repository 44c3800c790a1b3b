"""Demonstrators within one cell. This is the usual case, and needs only a look at the map."""

from typing import Any

import numpy as np

from ..chance import WATCHING, below, bits
from ..frame import HANDLED, STEPPING, Frame
from ..grid import NINE, around, cell, handler_of, look_around, seen
from ..native import WIDTH, append_where, inline
from ..native.vectors import equal, load, splat, store, where
from .allowed import bar_of, pair_up

F = np.float32
# For each set of the nine cells, as bits: its members in order, and last their number.
MEMBERS = np.zeros((2**NINE, NINE + 1), np.int8)
for _cells, _row in enumerate(MEMBERS):
    _row[: _cells.bit_count()] = [option for option in range(NINE) if _cells >> option & 1]
    _row[NINE] = _cells.bit_count()
# Such sets in `cells_seen`: the cells whose handlers are yet to be looked at, and those who may be watched.
UNSEEN, ALLOWED = range(2)


@inline
def _site_among(s: Frame, a: int, cells: int, n: int) -> Any:
    return s.site_at[cell(s, *around(s, a, MEMBERS[cells, n]))]


@inline
def _list_near_handlers(s: Frame, free: int) -> Any:
    """Lists the lanes that see an item being handled."""
    look_around(s, free)
    near = 0
    for k in range(0, free, WIDTH):
        cells = splat(0)
        for option in range(NINE):
            cells = cells + where(equal(seen(s, option, k), HANDLED), F(1 << option), F(0))
        store(s.cells_seen, (UNSEEN, k), cells)
        store(s.cells_seen, (ALLOWED, k), splat(0))
        near = append_where(s.listed, near, k, free, cells)
    return near


@inline
def _look_at_next(s: Frame, near: int) -> Any:
    """Each listed lane looks at one more handler. Those that have yet another stay on the list."""
    # Three trips to memory lead from a cell to its handler. In short loops, those of many animals overlap.
    for k in range(near):
        s.noted[k] = _site_among(s, s.free[s.listed[k]], int(s.cells_seen[UNSEEN, s.listed[k]]), 0)
    for k in range(near):
        s.noted[k] = handler_of(s, s.noted[k])
    left = 0
    for k in range(near):
        lane, other, cells = s.listed[k], s.noted[k], int(s.cells_seen[UNSEEN, s.listed[k]])
        allowed = (s.role[other] == STEPPING) & (s.standing[other] > bar_of(s, s.free[lane]))
        others = cells & (cells - 1)
        s.cells_seen[ALLOWED, lane] += F((cells - others) * allowed)
        s.cells_seen[UNSEEN, lane], s.listed[left] = others, lane
        left += others != 0
    return left


@inline
def find_neighbours(s: Frame, free: int) -> Any:
    near = _list_near_handlers(s, free)
    while near:
        near = _look_at_next(s, near)
    found = 0
    for k in range(0, free, WIDTH):
        found = append_where(s.listed, found, k, free, load(s.cells_seen, (ALLOWED, k)))
    for k in range(found):
        a, cells = s.free[s.listed[k]], int(s.cells_seen[ALLOWED, s.listed[k]])
        site = _site_among(s, a, cells, below(bits(s, a, WATCHING), MEMBERS[cells, NINE]))
        pair_up(s, k, a, handler_of(s, site))
    return found
