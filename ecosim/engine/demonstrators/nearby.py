"""Demonstrators within any radius."""

from typing import Any

import numpy as np

from ..chance import WATCHING, below, bits, mix
from ..frame import Frame
from ..grid import distance
from ..native import WIDTH, bits_of, count_bits, few, inline, lowest, nth_bit, outlined
from ..native.vectors import at_most, exceeds, load, where
from .allowed import bar_of, pair_up, radius_of
from .tiles import near_rows

F = np.float32
STRETCH = 2 * WIDTH  # places that are looked at together


@inline
def _is_allowed(s: Frame, a: int, radius: int, bar: Any, x: Any, y: Any, standing: Any) -> Any:
    """1 or 0, for one demonstrator or for a vector of them."""
    return where(at_most(distance(s, a, x, y) - radius, 0), exceeds(standing, bar), F(0))


@inline
def _allowed_among(s: Frame, a: int, radius: int, bar: Any, first: int, last: int) -> Any:
    """A bit for each of a stretch of places in `near`."""
    allowed = 0
    for half in range(0, STRETCH, WIDTH):
        n = first + half
        flags = _is_allowed(s, a, radius, bar, load(s.near_x, n), load(s.near_y, n), load(s.near_standing, n))
        allowed |= bits_of(flags) << half
    return lowest(allowed, last - first)


@inline
def _narrow_down(s: Frame, a: int, first: int, last: int) -> Any:
    """A stretch of `near` and those allowed in it, as bits. It is drawn in proportion to their number."""
    radius, bar = radius_of(s, a), bar_of(s, a)
    # A lucky glance is as fair as a full count, and in a crowd far quicker.
    for glance in few((last - first) // 64):
        n = first + below(mix(bits(s, a, WATCHING), -1 - glance), last - first)
        if _is_allowed(s, a, radius, bar, s.near_x[n], s.near_y[n], s.near_standing[n]):
            return n, 1
    start, allowed = first, _allowed_among(s, a, radius, bar, first, last)
    total = count_bits(allowed)
    for turn in few((last - first - 1) // STRETCH):  # most need none, which is foreseen
        n = first + (turn + 1) * STRETCH
        more = _allowed_among(s, a, radius, bar, n, last)
        total += count_bits(more)
        if below(mix(bits(s, a, WATCHING), turn), total) < count_bits(more):
            start, allowed = n, more
    return start, allowed


@outlined
def find_nearby(s: Frame, free: int) -> Any:
    for k in range(free):
        s.sight[0, k], s.sight[1, k] = near_rows(s, s.free[k])
    for k in range(free):
        s.sight[0, k], s.sight[1, k] = _narrow_down(s, s.free[k], s.sight[0, k], s.sight[1, k])
    found = 0
    for k in range(free):
        s.listed[found] = k
        found += s.sight[1, k] != 0
    for k in range(found):
        a, start, allowed = s.free[s.listed[k]], s.sight[0, s.listed[k]], s.sight[1, s.listed[k]]
        drawn = nth_bit(allowed, below(bits(s, a, WATCHING), count_bits(allowed)))
        pair_up(s, k, a, s.near[start + drawn])
    return found
