"""The arrays into which the engine logs events. Each has at least two rows for every animal."""

from collections.abc import Mapping

import numpy as np

from ecosim.engine.recording import HEAD, LOGS, WEIGHTS_AT

from .frames import Frames

FIRST_ROWS = 4096  # logs start small, since fresh memory costs more than a short run does
BUFFER = 1_000_000  # numbers that a log grows to hold, unless a tick needs more
NUMBER = {name: n for n, name in enumerate(LOGS)}
ONCE_A_PHASE = ("animals", "phases")  # unless animals die


class Logs:
    def __init__(self, frames: Frames, tables: set[str]) -> None:
        """`tables` are the optional ones that the scenario records."""
        self.frames = frames
        self.usual = {*ONCE_A_PHASE, *(tables & {"steps", "attempts", "watching"})}
        self.usual |= {"intervals"} if tables & {"values", "tracks"} else set()
        self.logged = np.zeros(len(LOGS), np.int64)
        self._arrays: dict[str, np.ndarray] = {}
        self._kept, self._animals = self.usual, 0
        frames.put(logged=self.logged, logs_values="values" in tables)

    def lay_out(self, animals: int, further: Mapping[str, int]) -> None:
        """Makes empty logs. Some have `further` columns, beyond those with names."""
        self._animals = animals
        for name, columns in LOGS.items():
            self._allocate(name, FIRST_ROWS, len(HEAD + columns) + further.get(name, 0))

    def _allocate(self, name: str, rows: int, width: int) -> None:
        # An odd number, so that columns miss each other in the cache.
        rows = max(2 * self._animals, min(rows, BUFFER // width)) | 1
        needed = name in self.usual or name == "attempts"  # which probes use
        self._arrays[name] = np.empty((rows * needed, width), order="C" if name == "intervals" else "F")
        self._offer(name)

    def _offer(self, name: str) -> None:
        log = self._arrays[name] if name in self._kept else self._arrays[name][:0]
        self.frames.put(**{f"{name}_log": log})
        if name == "intervals":
            self.frames.put(weights_log=log[:, WEIGHTS_AT:].view(np.float32))

    def keep(self, names: set[str]) -> None:
        """Switches these logs on, and the others off."""
        changed, self._kept = self._kept ^ names, names
        for name in changed:
            self._offer(name)

    def _is_half_full(self, name: str) -> bool:
        return 2 * self.logged.item(NUMBER[name]) > len(self._arrays[name])

    def are_filling(self) -> bool:
        """If not, there is room for at least one tick."""
        return any(map(self._is_half_full, self._kept))

    def ticks_left(self, animals: int, every: int, mortal: bool) -> int:
        logged, ticks = self.logged.tolist(), 2**62
        for name in self._kept:
            if mortal or name not in ONCE_A_PHASE:
                each = (len(self._arrays[name]) - logged[NUMBER[name]]) // max(1, animals)
                ticks = min(ticks, max(each, (each - 2) * every) if name == "intervals" else each)
        return ticks

    def latest(self, name: str) -> np.ndarray:
        return self._arrays[name][: self.logged[NUMBER[name]]]

    def take(self, name: str) -> np.ndarray:
        """A log's rows, to keep. Where they fill much of it, the engine gets a new and larger one."""
        rows, (length, width) = self.latest(name), self._arrays[name].shape
        if 4 * len(rows) <= length:
            return rows.copy("K")
        self._allocate(name, 8 * length, width)
        return rows
