"""A sweep's varied keys: what they change, and how their names stay apart from a measure's columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import wraps
from typing import Any

import pandas as pd

from ecosim.records import Results
from ecosim.scenario.variables import references, referred

from .tables import pooled, run_keys


def varying(results: Results, path: str) -> list[str]:
    """The varied keys that change a dotted path of the scenario, directly or through variables."""
    paths = results.info.get("sweep", {}).get("keys", {}).values()
    sources = [f"{each}." for each in _sources(results.scenario.source, path)]
    return [
        key
        for key, varied in zip(results.varied, paths, strict=True)
        if any(f"{varied}.".startswith(each) or each.startswith(f"{varied}.") for each in sources)
    ]


def _sources(source: dict[str, Any], path: str) -> Iterator[str]:
    """A path, and those in `variables` that give its value, at any remove."""
    yield path
    written: Any = source
    steps = path.split(".")
    while steps and isinstance(written, dict):
        written = written.get(steps.pop(0))
    if name := referred(written):
        yield from _sources(source, ".".join(["variables", name, *steps]))
    else:
        for name in set(references(written)):
            yield from _sources(source, f"variables.{name}")


class Renamed(Results):
    """Results whose varied keys go by other names."""

    def __init__(self, whole: Results, names: Mapping[str, str]) -> None:
        super().__init__(whole.info, whole._tables, lambda: whole.scenario)
        self.whole, self.names = whole, names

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

        def dotted(data: Any) -> Any:
            own = {key: f"variables.{key}" for key in _varied(data) if "." not in str(key)}
            names.update(own)
            if not own:
                return data
            return Renamed(data, own) if isinstance(data, Results) else data.rename(columns=own)

        frame = function(*map(dotted, args), **{name: dotted(value) for name, value in kwargs.items()})
        return frame.rename(columns={new: old for old, new in names.items() if old not in frame})

    return guarded


def _varied(data: Any) -> list[str]:
    if isinstance(data, pd.DataFrame):
        return pooled(run_keys(data))
    return data.varied if isinstance(data, Results) else []
