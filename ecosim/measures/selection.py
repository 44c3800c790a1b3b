"""Results that stand for a part of others."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ecosim.records import Results
from ecosim.scenario import Scenario

from .tables import names

COLUMNS = ("generation", "group", "phase", "task", "animal")

type Key = str | tuple[str, ...]  # a column, or several whose values go together


class Selection(Results):
    """Results whose tables keep only some rows. They have the scenario of the whole, unless given one."""

    def __init__(
        self, whole: Results, where: Mapping[Key, list[Any]], scenario: Callable[[], Scenario] | None = None
    ) -> None:
        scenario = scenario or (lambda: whole.scenario)
        super().__init__(
            whole.info, whole._tables, scenario, lambda: whole.population, whole.folder, whole._files
        )
        self.whole, self.where = whole, where

    @property
    def varied(self) -> list[str]:
        return self.whole.varied

    def columns(self, name: str) -> list[str]:
        return self.whole.columns(name)

    def batches(self, name: str, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
        wanted = list(self.columns(name) if columns is None else columns)
        keys, found = self._keys(name), False
        read = dict.fromkeys([*wanted, *(column for key in keys for column in names(key))])
        for piece in self.whole.batches(name, list(read)):
            kept = np.ones(len(piece), bool)
            for key in keys:
                kept &= _among(piece, key, self.where[key])
            if kept.any():
                found = True
                yield piece[wanted] if kept.all() else piece[wanted][kept].reset_index(drop=True)
        if not found:
            yield piece[wanted].iloc[:0]

    def rows(self, name: str) -> int:
        if not self._keys(name):
            return self.whole.rows(name)
        return sum(map(len, self.batches(name, self.columns(name)[:1])))

    def _keys(self, name: str) -> list[Key]:
        """Those that apply to a table. In `runs`, a column such as `generation` is a user's measure."""
        columns = set(self.columns(name)).difference(COLUMNS if name == "runs" else ())
        return [key for key in self.where if columns.issuperset(names(key))]

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_"):
            raise AttributeError(name)
        return pd.concat(self.batches(name), ignore_index=True)


def _among(piece: pd.DataFrame, key: Key, values: list[Any]) -> np.ndarray:
    column = piece[key] if isinstance(key, str) else pd.MultiIndex.from_frame(piece[list(key)])
    return np.asarray(column.isin(values))
