"""Tables kept in memory."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa

from ecosim.scenario import Scenario

from .batch import Batch
from .info import Info, describe
from .results import BATCH_ROWS, Results


class MemoryTable:
    def __init__(self, parts: Sequence[Batch]) -> None:
        self.parts = tuple(parts)
        self.rows = sum(map(len, parts))

    @property
    def names(self) -> list[str]:
        return self.parts[0].table().column_names

    def whole(self) -> pa.Table:
        return pa.concat_tables(part.table() for part in self.parts).unify_dictionaries()

    def batches(self, columns: Sequence[str] | None) -> Iterator[pa.Table]:
        table = self.whole() if columns is None else self.whole().select(columns)
        for start in range(0, max(len(table), 1), BATCH_ROWS):
            yield table.slice(start, BATCH_ROWS)


class MemorySink:
    """Keeps what a simulation records."""

    def __init__(self) -> None:
        self.parts: dict[str, list[Batch]] = {}

    def write(self, name: str, batch: Batch) -> None:
        self.parts.setdefault(name, []).append(batch)

    def results(
        self,
        scenario: Scenario,
        outcome: Info,
        population: Mapping[str, np.ndarray] | None = None,
        files: Mapping[str, bytes] | None = None,
    ) -> Results:
        """What has been written so far. `outcome` is the simulation's, and `files` are a sweep's."""
        tables = {name: MemoryTable(parts) for name, parts in self.parts.items()}
        return Results(
            describe(scenario) | outcome,
            tables,
            lambda: scenario,
            lambda: population,
            files=lambda: dict(files or {}),
        )
