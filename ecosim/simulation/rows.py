"""Rows of numbers, as the engine logs them, and the kinds of column that are made from them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from .vocabulary import Numbering


class Label(NamedTuple):
    """What the rows of one session have in common."""

    generation: int
    phase: int
    """Its index, or one past the last for the elders'."""
    after: int = -1
    """For a probe: how far the phase had come."""
    tick: int = -1
    """For what takes no time: when it happened."""


class Rows:
    """Some rows of an array, in an order. Columns are fetched one at a time, while they fit in the cache."""

    def __init__(
        self, numbers: np.ndarray, names: Sequence[str], labels: np.ndarray, order: np.ndarray | None = None
    ) -> None:
        self.numbers, self.names, self.labels, self.order = numbers, names, labels, order

    def __len__(self) -> int:
        return len(self.numbers if self.order is None else self.order)

    def __getitem__(self, column: str | int) -> np.ndarray:
        values = self.numbers[:, self.names.index(column) if isinstance(column, str) else column]
        return values if self.order is None else values[self.order]

    def whole(self, column: str) -> np.ndarray:
        return self[column].astype(np.int64)

    def further(self) -> np.ndarray:
        """The columns after those that have names."""
        return self.numbers[slice(None) if self.order is None else self.order, len(self.names) :]

    @cached_property
    def _sessions(self) -> np.ndarray:
        return self.whole("session")

    def label(self, field: str) -> np.ndarray:
        return self.labels[:, Label._fields.index(field)][self._sessions]

    def only(self, which: np.ndarray | slice) -> "Rows":
        if self.order is None:
            return Rows(self.numbers[which], self.names, self.labels)
        return Rows(self.numbers, self.names, self.labels, self.order[which])

    @cached_property
    def in_order(self) -> "Rows":
        """By session, tick and animal, whichever thread or block logged first."""
        return Rows(self.numbers, self.names, self.labels, self._sorted() if len(self) > 1 else None)

    def _sorted(self) -> np.ndarray | None:
        keys = [self._sessions, self.whole("tick"), self.whole("animal"), np.arange(len(self))]
        keys = [key - key.min() for key in keys]
        widths = [int(key.max()).bit_length() for key in keys]
        if sum(widths) > 63:
            return np.lexsort(keys[::-1])
        packed = keys[0]  # sorting numbers is several times quicker than sorting by them
        for key, width in zip(keys[1:], widths[1:], strict=True):
            packed <<= width
            packed |= key
        if (packed[1:] > packed[:-1]).all():
            return None
        packed.sort()
        return packed & ((1 << widths[-1]) - 1)


def whole(numbers: np.ndarray, missing: np.ndarray | None = None) -> pa.Array:
    return pa.array(
        (numbers if missing is None else np.where(missing, 0, numbers)).astype(np.int64, copy=False),
        mask=missing,
    )


def real(numbers: np.ndarray) -> pa.Array:
    """NaN becomes a null. It is a copy, so that the log can be freed."""
    missing = np.isnan(numbers)
    return pa.array(np.require(numbers, requirements=["C", "O"]), mask=missing if missing.any() else None)


def repeated(column: pa.Array, times: int) -> pa.Array:
    """Each item that many times over. There must be no nulls."""
    if isinstance(column, pa.DictionaryArray):
        return pa.DictionaryArray.from_arrays(repeated(column.indices, times), column.dictionary, safe=False)
    return pa.array(np.repeat(column.to_numpy(), times))


class Names:
    """Makes a text column from numbers. There is a name for each number, and names may repeat."""

    def __init__(self, names: Iterable[str]) -> None:
        distinct: Numbering[str] = Numbering()
        self.codes = np.array([distinct[name] for name in names], np.int32)
        self.dictionary = pa.array(list(distinct), pa.string())

    def __call__(self, numbers: np.ndarray, missing: np.ndarray | None = None) -> pa.Array:
        codes = pa.array(self.codes[numbers.astype(np.int64, copy=False)], mask=missing)
        return pa.DictionaryArray.from_arrays(codes, self.dictionary, safe=False)

    def tiled(self, numbers: np.ndarray, times: int) -> pa.Array:
        codes = pa.array(np.tile(self.codes[numbers], times))
        return pa.DictionaryArray.from_arrays(codes, self.dictionary, safe=False)
