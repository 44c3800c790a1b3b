"""Cells, neighbourhoods and distances."""

from typing import Any

from .frame import Frame
from .native import inline, load_word, outlined, prefetch
from .native.vectors import load_quarters

NINE = 9  # a cell and those around it, line by line; 4 is the cell itself
SMALL_MAP = 2**18  # cells, up to which the map stays in the cache
ROW_BITS = 31  # the low bits of a bid, which hold the bidder's row


@inline
def cell(s: Frame, x: int, y: int) -> Any:
    return y * (s.world_width + 1) + x


@inline
def cell_of(s: Frame, a: int) -> Any:
    return cell(s, s.x[a], s.y[a])


@inline
def around(s: Frame, a: int, option: int) -> Any:
    """(x, y) of one of the nine cells."""
    line = (option * 11) >> 5  # option // 3
    return s.columns[s.x[a] + option - 3 * line], s.lines[s.y[a] + line]


@inline
def _line_at_edge(s: Frame, a: int, line: int) -> Any:
    word = 0
    for column in range(3):
        word |= s.on_view[cell(s, *around(s, a, 3 * line + column))] << 16 * column
    return word


@inline
def _surroundings(s: Frame, a: int) -> Any:
    """What is on view in the nine cells, as a word for each line. Bits above the 48th mean nothing."""
    x, y, pitch = s.x[a], s.y[a], s.world_width + 1
    if (x > 0) & (y > 0) & (x < s.world_width - 1) & (y < s.world_height - 1):
        left = cell(s, x - 1, y)
        return (
            load_word(s.on_view, left - pitch),
            load_word(s.on_view, left),
            load_word(s.on_view, left + pitch),
        )
    return _line_at_edge(s, a, 0), _line_at_edge(s, a, 1), _line_at_edge(s, a, 2)


@outlined
def look_around(s: Frame, free: int) -> None:
    """Fills `sight` for each free animal, for `seen` to read."""
    for k in range(free if s.on_view.shape[0] > SMALL_MAP else 0):  # so that trips to memory overlap
        for line in range(3):
            prefetch(s.on_view, cell(s, s.x[s.free[k]], s.lines[s.y[s.free[k]] + line]))
    for k in range(free):
        s.sight[0, k], s.sight[1, k], s.sight[2, k] = _surroundings(s, s.free[k])


@inline
def seen(s: Frame, option: int, lane: int) -> Any:
    """What is on view in one of the nine cells, for a vector of lanes."""
    return load_quarters(s.sight, (option // 3, lane), option % 3)


@inline
def handler_of(s: Frame, site: int) -> Any:
    return s.claim[site] & ((1 << ROW_BITS) - 1)


@inline
def _offset(difference: int, side: int, torus: int) -> Any:
    return difference - side * torus * ((2 * difference > side) - (2 * difference < -side))


@inline
def offsets(s: Frame, a: int, other: int) -> Any:
    """(dx, dy) of the shortest way from one animal to another."""
    dx = _offset(s.x[other] - s.x[a], s.world_width, s.torus[0])
    return dx, _offset(s.y[other] - s.y[a], s.world_height, s.torus[1])


@inline
def _apart(difference: int, side: int, torus: int) -> Any:
    return min(abs(difference), (side << 1 - torus) - abs(difference))


@inline
def distance(s: Frame, a: int, x: int, y: int) -> Any:
    """From an animal to a cell, in moves."""
    across = _apart(x - s.x[a], s.world_width, s.torus[0])
    return max(across, _apart(y - s.y[a], s.world_height, s.torus[1]))
