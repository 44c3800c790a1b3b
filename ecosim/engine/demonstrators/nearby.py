"""Demonstrators within any radius."""

from typing import Any

import numpy as np

from ..chance import below, die, mix
from ..frame import Frame
from ..grid import distance
from ..native import WIDTH, append_where, few, inline, outlined
from ..native.vectors import at_most, exceeds, load, where
from .allowed import bar_of, pair_up, radius_of
from .tiles import near_rows

F = np.float32


@inline
def _is_allowed(s: Frame, a: int, radius: int, bar: Any, x: Any, y: Any, standing: Any) -> Any:
    """1 or 0, for one demonstrator or for a vector of them."""
    return where(at_most(distance(s, a, x, y) - radius, 0), exceeds(standing, bar), F(0))


@inline
def _pick_nearby(s: Frame, a: int, first: int, last: int) -> Any:
    """A place in `near`, or -1."""
    word, radius, bar = die(s, a), radius_of(s, a), bar_of(s, a)
    # A lucky glance is as fair as a full count, and in a crowd far quicker.
    for glance in few((last - first) // 64):
        n = first + below(mix(word, -1 - glance), last - first)
        if _is_allowed(s, a, radius, bar, s.near_x[n], s.near_y[n], s.near_standing[n]):
            return n
    allowed = 0
    for pair in few((last - first + 2 * WIDTH - 1) // (2 * WIDTH)):  # most need one turn, which is foreseen
        for half in range(2):
            n = first + (2 * pair + half) * WIDTH
            flags = _is_allowed(
                s, a, radius, bar, load(s.near_x, n), load(s.near_y, n), load(s.near_standing, n)
            )
            allowed = append_where(s.watch_pool, allowed, n, last, flags)
    return (s.watch_pool[below(word, allowed)] + 1) * (allowed > 0) - 1


@outlined
def find_nearby(s: Frame, free: int) -> Any:
    found = 0
    for k in range(free):
        s.sight[0, k], s.sight[1, k] = near_rows(s, s.free[k])
    for k in range(free):
        s.noted[k] = _pick_nearby(s, s.free[k], s.sight[0, k], s.sight[1, k])
    for k in range(free):
        found = pair_up(s, found, s.free[k], s.noted[k])
    for k in range(found):
        s.demonstrator[k] = s.near[s.demonstrator[k]]
    return found
