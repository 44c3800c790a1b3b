"""Finds those that step near a cell, in a time that does not grow with the radius.

The grid is cut into tiles that are wider than the widest radius. Each tile lists the animals that
step in it or in the eight around it.
"""

from typing import Any

from ..frame import LANES, TOP, Frame, open_frame
from ..native import inline, outlined
from ..stepping import list_busy


@inline
def _tile_of(s: Frame, a: int) -> Any:
    column = int((s.x[a] + 0.5) * (s.tile_columns / s.world_width))
    return column, int((s.y[a] + 0.5) * (s.tile_lines / s.world_height))


@inline
def near_rows(s: Frame, a: int) -> Any:
    """The stretch of `near` that holds all whom the animal might see."""
    column, line = _tile_of(s, a)
    tile = line * s.tile_columns + column
    return s.first_near[tile], s.first_near[tile + 1]


@inline
def _enter(s: Frame, a: int, counting: bool) -> None:
    column, line = _tile_of(s, a)
    for dy in range(min(3, s.tile_lines)):
        y = _wrapped(line + dy - 1, s.tile_lines)
        for dx in range(min(3, s.tile_columns)):
            tile = y * s.tile_columns + _wrapped(column + dx - 1, s.tile_columns)
            s.first_near[tile] += 1 if counting else -1
            if not counting:
                n = s.first_near[tile]
                s.near[n], s.near_x[n], s.near_y[n], s.near_standing[n] = a, s.x[a], s.y[a], s.standing[a]


@inline
def _wrapped(tile: int, tiles: int) -> Any:
    return tile + tiles * ((tile < 0) - (tile >= tiles))


@inline
def _enter_all(leader: Frame, counting: bool) -> None:
    for group in range(leader.siblings.shape[0]):
        s = open_frame(leader.siblings[group])
        for first in range(s.start, s.census[group, TOP], LANES):
            for k in range(list_busy(s, first, min(first + LANES, s.census[group, TOP]))):
                _enter(s, s.busy[k], counting)


@outlined
def list_by_tile(s: Frame) -> None:
    """A counting sort."""
    tiles = s.tile_columns * s.tile_lines
    for tile in range(tiles + 1):
        s.first_near[tile] = 0
    _enter_all(s, True)
    for tile in range(tiles):
        s.first_near[tile + 1] += s.first_near[tile]
    _enter_all(s, False)
