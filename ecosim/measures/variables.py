"""How the names of a sweep's varied keys stay apart from a measure's columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import wraps
from typing import Any

import pandas as pd

from ecosim.records import Results

from .selection import Selection
from .tables import pooled, run_keys


def dotted(key: str) -> str:
    return key if "." in key else f"variables.{key}"


class Renamed(Selection):
    """Results whose varied keys go by other names."""

    def __init__(self, whole: Results, names: Mapping[str, str]) -> None:
        super().__init__(whole, {})
        self.names = names

    @property
    def varied(self) -> list[str]:
        return [self.names.get(key, key) for key in self.whole.varied]

    def columns(self, name: str) -> list[str]:
        return [self.names.get(column, column) for column in self.whole.columns(name)]

    def batches(self, name: str, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
        own = {new: old for old, new in self.names.items()}
        wanted = columns and [own.get(column, column) for column in columns]
        return (piece.rename(columns=self.names) for piece in self.whole.batches(name, wanted))


def measure[**P](function: Callable[P, pd.DataFrame]) -> Callable[P, pd.DataFrame]:
    """While the function works, a variable is `variables.NAME`. It gets its name back if that is free."""

    @wraps(function)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        names: dict[str, str] = {}

        def renamed(data: Any) -> Any:
            own = {key: dotted(key) for key in map(str, _varied(data)) if dotted(key) != key}
            names.update(own)
            if not own:
                return data
            return Renamed(data, own) if isinstance(data, Results) else data.rename(columns=own)

        frame = function(*map(renamed, args), **{name: renamed(value) for name, value in kwargs.items()})
        return frame.rename(columns={new: old for old, new in names.items() if old not in frame})

    return guarded


def _varied(data: Any) -> list[str]:
    if isinstance(data, pd.DataFrame):
        return pooled(run_keys(data))
    return data.varied if isinstance(data, Results) else []
