"""The arrays into which the engine logs events. Each has at least two rows for every animal."""

from collections.abc import Mapping
from operator import gt

import numpy as np

from ecosim.engine.recording import HEAD, LOGS, WEIGHTS_AT

from .frames import Frames

FIRST_ROWS = 4096  # logs that are stored by column start small, since even a few rows touch all of them
BY_ROW = "intervals"  # the one log that is not
BUFFER = 1_000_000  # numbers that a log grows to hold, unless a tick needs more
NUMBER = {name: n for n, name in enumerate(LOGS)}


class Logs:
    def __init__(self, frames: Frames, tables: set[str]) -> None:
        """`tables` are the optional ones that the scenario records."""
        self.frames = frames
        self.usual = {"animals", "phases", *(tables & {"steps", "attempts", "watching"})}
        self.usual |= {"intervals"} if tables & {"values", "tracks"} else set()
        self.logged = np.zeros(len(LOGS), np.int64)
        self._limits = np.zeros(len(LOGS), np.int64)
        self._arrays: dict[str, np.ndarray] = {}
        self._kept, self._animals = self.usual, 0
        frames.put(logged=self.logged, log_limits=self._limits, logs_values="values" in tables)

    def lay_out(self, animals: int, further: Mapping[str, int]) -> None:
        """Makes empty logs. Some have `further` columns, beyond those with names."""
        self._animals = animals
        for name, columns in LOGS.items():
            self._allocate(
                name, BUFFER if name == BY_ROW else FIRST_ROWS, len(HEAD + columns) + further.get(name, 0)
            )

    def _allocate(self, name: str, rows: int, width: int) -> None:
        # An odd number, so that columns miss each other in the cache.
        rows = max(2 * self._animals, min(rows, BUFFER // width)) | 1
        needed = name in self.usual or name == "attempts"  # which probes use
        self._arrays[name] = np.empty((rows * needed, width), order="C" if name == BY_ROW else "F")
        self._offer(name)

    def _offer(self, name: str) -> None:
        log = self._arrays[name] if name in self._kept else self._arrays[name][:0]
        self.frames.put(**{f"{name}_log": log})
        self._limits[NUMBER[name]] = (
            len(log) - max(self._animals, len(log) // 4) if name in self._kept else len(self._arrays[name])
        )
        if name == "intervals":
            self.frames.put(weights_log=log[:, WEIGHTS_AT:].view(np.float32))

    def keep(self, names: set[str]) -> None:
        """Switches these logs on, and the others off."""
        changed, self._kept = self._kept ^ names, names
        for name in changed:
            self._offer(name)

    def are_filling(self) -> bool:
        """If not, there is room for at least one tick."""
        return any(map(gt, self.logged.tolist(), self._limits.tolist()))

    def ticks_left(self, animals: int, every: int) -> int:
        """For when animals run apart, and so cannot stop together once a log fills. None dies then."""
        ticks = 2**62
        for name in self._kept - {"animals", "phases"}:
            each = (len(self._arrays[name]) - self.logged.item(NUMBER[name])) // max(1, animals)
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
