"""Tables streamed to a run's folder."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa

from ecosim.errors import UserError

from .batch import Batch
from .folder import POPULATION, WORK, RunFolder, sync
from .info import Info
from .spools import SPOOLS, Mark, Spool

# Small batches wait until they make a row group worth its footer entry. Larger ones would leave more
# to write once the simulation is over.
WAITING_ROWS = 65_000
WAITING_BATCHES = 500


class FolderSink:
    """Writes what a simulation records. The tables get their own names only when all are complete."""

    def __init__(self, folder: RunFolder, format: str = "parquet") -> None:
        if format not in SPOOLS:
            raise UserError(f"The format must be {' or '.join(SPOOLS)}, not {format!r}.")
        self.folder = folder
        self.format = format
        self.spools: dict[str, Spool] = {}
        self._waiting: dict[str, list[Batch]] = {}
        self._writer: ThreadPoolExecutor | None = None
        self._writing: Future[None] | None = None

    @contextmanager
    def opened(self, marks: Mapping[str, Mark] | None = None) -> Iterator[None]:
        """Nothing reaches the disk outside this. With `marks`, the tables go on from an earlier pause."""
        if marks:
            self._waiting.clear()
            self.spools = {name: self._spool(name, mark) for name, mark in marks.items()}
        try:
            with ThreadPoolExecutor(1) as self._writer:  # encodes one batch while the next is simulated
                yield
        finally:
            for spool in self.spools.values():
                spool.abandon()

    def write(self, name: str, batch: Batch) -> None:
        waiting = self._waiting.setdefault(name, [])
        waiting.append(batch)
        if self._writer and (len(waiting) >= WAITING_BATCHES or sum(map(len, waiting)) >= WAITING_ROWS):
            self._drain(name)

    def pause(self) -> dict[str, Mark]:
        """Writes all that waits, and says how far each table has come."""
        for name in list(self._waiting):
            self._drain(name)
        self._settle()
        return {name: spool.pause() for name, spool in self.spools.items()}

    def finish(self, info: Info, population: Mapping[str, np.ndarray] | None = None) -> None:
        self.pause()
        tables = {
            name: self.spools[name].finish().model_dump(exclude={"ends"}) for name in sorted(self.spools)
        }
        if population is not None:
            with self._part(POPULATION).open("wb") as file:
                np.savez(file, allow_pickle=False, **population)
            sync(self._part(POPULATION))
        for spool in self.spools.values():
            sync(spool.path)
        self.folder.finish(info | {"tables": tables})

    def _drain(self, name: str) -> None:
        if name not in self.spools:
            self.spools[name] = self._spool(name)
        assert self._writer, "the sink has not been opened"
        batches = self._waiting.pop(name)
        for batch in batches:
            if self._writing and not self._writing.done():  # rather than stand idle, help the writer
                batch.table()
        self._settle()
        self._writing = self._writer.submit(_write, self.spools[name], batches)

    def _settle(self) -> None:
        if self._writing is not None:
            self._writing.result()

    def _spool(self, name: str, mark: Mark | None = None) -> Spool:
        return SPOOLS[self.format](self._part(f"{name}.{self.format}"), mark)

    def _part(self, name: str) -> Path:
        return self.folder.file(WORK, f"{name}.part")


def _write(spool: Spool, batches: list[Batch]) -> None:
    spool.write(pa.concat_tables(batch.table() for batch in batches))
