"""Python's side of the engine's frames: it fills them, and keeps their arrays alive."""

from typing import Any

import numpy as np

from ecosim.engine.frame import LAYOUT
from ecosim.engine.native.frames import FRAME_WORDS


class Frames:
    def __init__(self, threads: int, groups: int) -> None:
        self.threads, self.groups = threads, groups
        self._words = np.zeros((threads, groups, FRAME_WORDS), np.int64)
        places = 8 * FRAME_WORDS * np.arange(threads * groups).reshape(threads, groups)
        self._words[:, :, 0] = addresses = self._words.ctypes.data + places
        self.addresses: list[list[int]] = addresses.tolist()
        self._bytes = self._words.data
        self._places: list[list[int]] = places.tolist()
        self._held: dict[tuple[str, int | None, int | None], Any] = {}
        for thread in range(threads):
            self.put(on_thread=thread, thread=thread, siblings=addresses[thread])
            for group in range(groups):
                self.put(group, thread, address=self.addresses[thread][group])

    def put(self, of: Any = None, on_thread: Any = None, layout: Any = LAYOUT, **values: Any) -> None:
        """Sets fields, for all groups and threads unless one is named. Always set a field in the same way."""
        places = [place for row in _one_or_all(self._places, on_thread) for place in _one_or_all(row, of)]
        for name, value in values.items():
            if self._held.get(key := (name, on_thread, of)) is not value:
                field, offset = layout.fields[name], 8 * layout.offsets[name]
                words = field.words(value)
                for place in places:
                    field.packing.pack_into(self._bytes, place + offset, *words)
                self._held[key] = value

    def address(self, group: int = 0) -> int:
        return self.addresses[0][group]


def _one_or_all[T](items: list[T], index: int | None) -> list[T]:
    return items if index is None else [items[index]]
