"""What a simulation hands to a sink."""

from collections.abc import Callable
from typing import Protocol, Self

import pyarrow as pa


class Batch:
    """Some rows of a table. Making their columns can take as long as simulating them did, so that waits
    until they are wanted, by a reader or by the thread that writes files.
    """

    def __init__(self, rows: int, source: Callable[[], pa.Table] | pa.Table) -> None:
        self._rows, self._source = rows, source

    @classmethod
    def of(cls, table: pa.Table) -> Self:
        return cls(len(table), table)

    def __len__(self) -> int:
        return self._rows

    def table(self) -> pa.Table:
        source = self._source
        if callable(source):
            source = self._source = source()
        return source


class Sink(Protocol):
    def write(self, name: str, batch: Batch) -> None: ...
