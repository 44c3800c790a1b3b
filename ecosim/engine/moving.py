"""How free animals choose a cell, move to it, and claim its item."""

from typing import Any

import numpy as np

from .chance import die, low
from .frame import CLAIMED, FIRST_STATE, GONE, HANDLED, WALL, Frame
from .grid import NINE, ROW_BITS, around, cell, cell_of, handler_of, look_around, offsets, seen
from .native import append_where, inline, prefetch
from .native.vectors import WIDTH, at_most, equal, load, maximum, splat, store, where
from .rules.passes import PROSPECTS, ask
from .sharing import raise_to
from .softmax import BARRED, luck, pick
from .traits import exact_trait, trait

F = np.float32


@inline
def mother_of(s: Frame, a: int) -> Any:
    """The row of the one that rears it, or -1 if she is gone."""
    row = s.rearer_row[a]
    return row if row >= 0 and s.id[row] == s.rearer[a] and s.role[row] != GONE else -1


@inline
def take_bearing(s: Frame, a: int) -> None:
    mother = mother_of(s, a)
    following = mother >= 0 and s.age[a] < exact_trait(s, a, s.follow_until)
    dx, dy = offsets(s, a, mother) if following else (0, 0)
    s.bearing[a] = (dx, dy, following)


@inline
def _add_lures(s: Frame, free: int) -> Any:
    """Adds a lane's `lure_value` to the cells with its `lure_item`, and goes on to the next kind in sight.

    Lists the lanes that have one, and returns their number.
    """
    tempted = 0
    for k in range(0, free, WIDTH):
        item, lure, following = load(s.lure_item, k), load(s.lure_value, k), splat(0)
        for option in range(NINE):
            there, preference = load(s.cells_seen, (option, k)), load(s.z, (option, k))
            # With `preference` inside `where`, this would become a masked store, which can be very slow.
            store(s.z, (option, k), preference + where(equal(there, item), lure, F(0)))
            following = maximum(following, where(at_most(item, there), splat(0), there))
        store(s.lure_item, k, where(at_most(FIRST_STATE, following), following, splat(-1)))
        tempted = append_where(s.listed, tempted, k, free, at_most(FIRST_STATE, following))
    return tempted


@inline
def choose_cells(s: Frame, free: int) -> None:
    """P ~ exp(beta * W(item on view) + attraction * [someone is handling it])."""
    look_around(s, free)
    for k in range(free):
        a = s.free[k]
        s.pull[k], s.luck[k] = trait(s, a, s.attraction), luck(die(s, a))
    for k in range(0, free, WIDTH):
        pull = load(s.pull, k)
        for option in range(NINE):
            there = seen(s, option, k)
            store(s.cells_seen, (option, k), there)
            store(s.z, (option, k), where(equal(there, WALL), BARRED, pull * equal(there, HANDLED)))
        store(s.lure_item, k, splat(2**16))  # kinds are taken from the highest state down
    tempted = _add_lures(s, free)
    while tempted:
        ask(s, PROSPECTS, tempted)
        tempted = _add_lures(s, free)
    for k in range(free if s.follows else 0):
        _follow(s, s.free[k], k)
    pick(s, NINE, free)
    for k in range(free):
        s.heading[s.free[k]] = np.int32(s.picked[k])


@inline
def _follow(s: Frame, a: int, lane: int) -> None:
    if s.bearing[a, 2]:
        for option in range(NINE):
            dx, dy = s.bearing[a, 0] - (option % 3 - 1), s.bearing[a, 1] - (option // 3 - 1)
            s.z[option, lane] -= trait(s, a, s.follow) * np.sqrt(F(dx * dx + dy * dy))


@inline
def _bid(s: Frame, a: int) -> Any:
    """A random draw, followed by the bidder's row."""
    return ((low(die(s, a)) | 1) << ROW_BITS) | a


@inline
def move(s: Frame, free: int) -> None:
    """Each moves, and bids for an item on view there."""
    for k in range(free):
        a = s.free[k]
        x, y = around(s, a, s.heading[a])
        s.x[a], s.y[a], s.site[a] = x, y, -1
        s.noted[k] = s.on_view[cell(s, x, y)]
    bidders = 0
    for k in range(free):
        s.listed[bidders] = s.free[k]
        bidders += s.noted[k] >= FIRST_STATE
    for k in range(bidders):
        s.site[s.listed[k]] = site = s.site_at[cell_of(s, s.listed[k])]
        prefetch(s.claim, site)
    for k in range(bidders):
        raise_to(s, s.claim, s.site[s.listed[k]], _bid(s, s.listed[k]))


@inline
def claim(s: Frame, free: int) -> None:
    """Once all have bid, the highest draw takes the item."""
    bidders = 0
    for k in range(free):
        s.listed[bidders] = s.free[k]
        bidders += s.site[s.free[k]] >= 0
    for k in range(bidders):
        a = s.listed[k]
        here = cell_of(s, a)
        if handler_of(s, s.site[a]) == a:
            s.role[a] = CLAIMED
            s.state[a] = s.entry[a] = s.on_view[here]
            s.on_view[here] = HANDLED
