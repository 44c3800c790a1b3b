"""Calls the compiled engine, on as many threads as are worth it."""

from concurrent.futures import ThreadPoolExecutor, wait
from functools import cached_property

import numpy as np

from ecosim.engine.commands import command
from ecosim.engine.frame import FIELDS, PITCH, Scratch
from ecosim.engine.grid import NINE
from ecosim.engine.native import WIDTH, yielder
from ecosim.engine.ticks import run_apart, run_block, run_together

from .alignment import aligned_zeros
from .chance import key
from .frames import Frames

ANIMALS_A_THREAD = 1024  # with fewer, waiting for each other costs more than sharing saves


def _scratch(name: str, *rows: int, length: int = PITCH) -> np.ndarray:
    return aligned_zeros((*rows, length), FIELDS[name].dtype)


class Machine:
    def __init__(self, threads: int, groups: int, seed: int) -> None:
        self.frames = Frames(threads, groups)
        self._arrivals = np.zeros(16, np.int64)
        self._allowed = 0, 0
        self._threads = 1
        self.frames.put(arrivals=self._arrivals, give_way=yielder(), seed=key(seed, "animals"), threads=1)
        self.frames.put(run_block=run_block.load().address)
        for thread in range(threads):
            lanes = {name: _scratch(name) for name in vars(Scratch).keys() & FIELDS}
            self.frames.put(
                None,
                thread,
                now=np.zeros(16, np.int64),
                sight=_scratch("sight", 3),
                lined_up=_scratch("lined_up", 2),
                cells_seen=_scratch("cells_seen", NINE),
                **lanes,
            )

    def allow(self, behaviours: int, edges: int) -> None:
        """Makes the scratch large enough for that many behaviours, and that many edges of a network."""
        if (behaviours, edges) != self._allowed:
            self._allowed = behaviours, edges
            options = -(-max(behaviours, NINE) // WIDTH) * WIDTH
            for thread in range(self.frames.threads):
                self.frames.put(
                    on_thread=thread,
                    z=_scratch("z", options),
                    z_by_lane=_scratch("z_by_lane", PITCH, length=options),
                    tie_edge=_scratch("tie_edge", length=edges + WIDTH),
                    tie_lane=np.empty(edges + WIDTH, np.int32),
                )

    def command(
        self, group: int, what: int, rows: np.ndarray, tick: int, value: int = 0, coming: bool = False
    ) -> np.ndarray:
        command(self.frames.address(group), what, rows, value, tick, coming)
        return rows

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self.frames.threads - 1)

    def run(self, tick: int, ticks: int, stages: int, animals: int, apart: bool) -> int:
        compiled = (run_apart if apart else run_together).load()
        threads = max(1, min(self.frames.threads, animals // ANIMALS_A_THREAD))
        if threads != self._threads:
            self._threads = threads
            self.frames.put(threads=threads)
        if threads == 1:
            return compiled(self.frames.address(), tick, ticks, stages)
        helpers = []
        self._arrivals[0] = 0
        try:
            for addresses in self.frames.addresses[1:threads]:
                helpers.append(self._pool.submit(compiled, addresses[0], tick, ticks, stages))
            return compiled(self.frames.address(), tick, ticks, stages)
        except BaseException:
            self._arrivals[0] = -(2**62)  # so that no thread waits for one that never started
            raise
        finally:
            wait(helpers)
