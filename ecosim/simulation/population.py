"""The animals' arrays. Each group has a stretch of rows, which grows with it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ecosim.engine.demonstrators.tiles import COPIES
from ecosim.engine.frame import ALIVE, CENSUS, FIELDS, GONE, GRAIN, TOP, VACANCIES, Animals
from ecosim.engine.life import SURVIVES

from .frames import Frames

Shapes = Mapping[str, tuple[int, ...]]


def _as_slice(rows: np.ndarray) -> slice | None:
    """A new generation lies side by side already, and is then moved at a fraction of the cost."""
    return slice(rows.item(0), rows.item(-1) + 1) if len(rows) and (rows[1:] - rows[:-1] == 1).all() else None


class Population(Animals):
    """Has an attribute for each field of `Animals`. They are replaced when storage grows, so hold none."""

    def __init__(self, frames: Frames, rooms: Sequence[int], shapes: Shapes, dense: bool, nodes: int) -> None:
        """`shapes` gives the further axes of arrays that have any, and names those of the rules."""
        self.frames, self.dense = frames, dense
        self.shapes = {name: () for name, field in FIELDS.items() if field.per_animal} | dict(shapes)
        self.census = np.zeros((frames.groups, CENSUS), np.int64)
        self.counters = np.zeros(2, np.int64)
        self.node_row = np.full(nodes, -1, np.int32)
        self.arrays: dict[str, np.ndarray] = {}
        self.version = 0
        """Changes whenever animals change rows or arrays are replaced."""
        frames.put(census=self.census, counters=self.counters, node_row=self.node_row)
        frames.put(node_standing=np.full(nodes, -np.inf, np.float32))
        self.lay_out(rooms)
        self.census[:, TOP] = self.starts
        for name in self.shapes:
            self._adopt(name, self._blank(name))

    def lay_out(self, rooms: Sequence[int]) -> None:
        self.rooms = [max(1, -(-room // GRAIN)) * GRAIN for room in rooms]
        self.starts = np.cumsum([0, *self.rooms[:-1]]).tolist()
        self.capacity = sum(self.rooms)
        self.vacant = np.zeros(self.capacity, np.int32)
        near = COPIES * self.capacity + GRAIN
        self.frames.put(vacant=self.vacant, near_standing=np.empty(near, np.float32))
        self.frames.put(**{name: np.empty(near, np.int32) for name in ("near", "near_x", "near_y")})
        for group, (start, room) in enumerate(zip(self.starts, self.rooms, strict=True)):
            self.frames.put(of=group, group=group, start=start, room=room)

    def _blank(self, name: str) -> np.ndarray:
        """Rows that are never used cost no memory, as the system hands out zeroed pages on first use."""
        dtype, shape = FIELDS[name].dtype if name in FIELDS else np.float32, self.shapes[name]
        if name == "v" and self.dense:
            return np.zeros((self.capacity, *shape[::-1]), dtype).transpose(0, 2, 1)
        return np.zeros((self.capacity, *shape), dtype)

    def _adopt(self, name: str, array: np.ndarray) -> None:
        self.arrays[name] = array
        self.version += 1
        if name in FIELDS:
            setattr(self, name, array)
            self.frames.put(**{name: array})

    def rows(self, group: int | None = None) -> np.ndarray:
        """Those of the living, in the order of storage."""
        if group is None:
            return np.concatenate([self.rows(group) for group in range(len(self.starts))])
        start = self.starts[group]
        return start + (self.role[start : self.census.item(group, TOP)] != GONE).nonzero()[0]

    def by_id(self, rows: np.ndarray) -> np.ndarray:
        return rows[np.argsort(self.id[rows], kind="stable")]

    def group_of(self, rows: Any) -> Any:
        return np.searchsorted(self.starts, rows, side="right") - 1

    def alive(self) -> list[int]:
        return self.census[:, ALIVE].tolist()

    def is_sparse(self) -> bool:
        """Whether the dead have left more holes than there are living."""
        return bool(self.census[:, VACANCIES].sum() > self.census[:, ALIVE].sum() + GRAIN)

    def widen(self, shapes: Shapes) -> None:
        """Makes room for more elements or behaviours, say."""
        for name, wanted in shapes.items():
            old, shape = self.arrays[name], tuple(map(max, wanted, self.shapes[name]))
            if shape != self.shapes[name]:
                self.shapes[name], rows = shape, self.rows()
                new = self._blank(name)
                corner: Any = (rows, *map(slice, old.shape[1:]))
                new[corner] = old[rows]
                self._adopt(name, new)

    def rearrange(self, orders: Sequence[np.ndarray], rooms: Sequence[int] | None = None) -> None:
        """Packs each group's living rows in the order given."""
        moved = np.full(self.capacity + 1, -1, np.int32)  # old rows' new ones; the last maps -1 to itself
        tops = self.census[:, TOP].tolist()
        if rooms:
            self.lay_out(rooms)
        moves = [
            (slice(start, start + len(order)), order, _as_slice(order))
            for start, order in zip(self.starts, orders, strict=True)
        ]
        for name, old in list(self.arrays.items()):
            new = self._blank(name) if rooms else old
            for target, order, stretch in moves if old.size else ():
                if stretch or not old.flags.c_contiguous:
                    new[target] = old[stretch or order]
                else:
                    new[target] = old.take(order, axis=0)
            if rooms:
                self._adopt(name, new)
        for group, (target, order, _) in enumerate(moves):
            moved[order] = np.arange(target.start, target.stop)
            self.census[group, TOP], self.census[group, VACANCIES] = target.stop, 0
            if not rooms:
                left = slice(target.stop, tops[group])
                self.role[left], self.fate[left] = GONE, SURVIVES
        for target, _, _ in moves:
            for links in (self.rearer_row, self.partner_row):
                links[target] = moved.take(links[target])
        self.node_row[:] = moved.take(self.node_row)
        self.version += 1
