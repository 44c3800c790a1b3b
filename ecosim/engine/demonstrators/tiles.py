"""Finds those that step near a cell, in a time that does not grow with the radius.

The grid is cut into tiles that are wider than the widest radius, or else into three. Each tile lists the
animals that step in it, above it or below it, so three lists that lie side by side hold all within sight.
For that, each line of tiles starts with a copy of its last, and ends with a copy of its first.
"""

from typing import Any

from ..busy import list_busy
from ..frame import LANES, TOP, Frame, open_frame
from ..native import inline, outlined

COPIES = 6  # the most lists that hold one animal


@inline
def _tile_of(s: Frame, a: int) -> Any:
    column = int((s.x[a] + 0.5) * (s.tile_columns / s.world_width))
    return column, int((s.y[a] + 0.5) * (s.tile_lines / s.world_height))


@inline
def _tile(s: Frame, column: int, line: int) -> Any:
    return line * (s.tile_columns + 2) + column + 1


@inline
def near_rows(s: Frame, a: int) -> Any:
    """The stretch of `near` that holds all whom the animal might see."""
    column, line = _tile_of(s, a)
    return s.first_near[_tile(s, column - 1, line)], s.first_near[_tile(s, column + 2, line)]


@inline
def _enter(s: Frame, a: int, column: int, line: int, counting: bool) -> None:
    last = s.tile_lines - 1
    for y in (line - 1 if line else last, line, line + 1 if line < last else 0):
        tile = _tile(s, column, y)
        s.first_near[tile] += 1 if counting else -1
        if not counting:
            n = s.first_near[tile]
            s.near[n], s.near_x[n], s.near_y[n], s.near_standing[n] = a, s.x[a], s.y[a], s.standing[a]


@inline
def _enter_all(leader: Frame, counting: bool) -> None:
    for group in range(leader.siblings.shape[0]):
        s = open_frame(leader.siblings[group])
        for first in range(s.start, s.census[group, TOP], LANES):
            for k in range(list_busy(s, first, min(first + LANES, s.census[group, TOP]))):
                column, line = _tile_of(s, s.busy[k])
                _enter(s, s.busy[k], column, line, counting)
                if (column == 0) | (column == s.tile_columns - 1):
                    _enter(s, s.busy[k], -1 if column else s.tile_columns, line, counting)


@outlined
def list_by_tile(s: Frame) -> None:
    """A counting sort."""
    tiles = s.first_near.shape[0] - 1
    for tile in range(tiles + 1):
        s.first_near[tile] = 0
    _enter_all(s, True)
    for tile in range(tiles):
        s.first_near[tile + 1] += s.first_near[tile]
    _enter_all(s, False)
