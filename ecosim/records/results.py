"""The results of a run or a sweep, wherever their tables are kept."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from ecosim.errors import UserError
from ecosim.scenario import Scenario

from .info import Info, headline

BATCH_ROWS = 500_000
TEXT = pa.dictionary(pa.int32(), pa.string())

OPTIONAL = ("attempts", "steps", "values", "watching", "tracks")
HOW_TO_RECORD = {
    name: f"Add `record: {{tables: [{name}]}}` to the scenario, and run it again." for name in OPTIONAL
} | {
    "phases": "Only a phase in the lab writes it.",
    "probes": "Only a phase with a `probe` writes it.",
    "resources": "Only a scenario with a `world` writes it.",
    "variables": "Only a scenario whose `variables` change writes it.",
    "runs": "Only a sweep writes it.",
}


class NotRecorded(UserError, AttributeError):
    """A table that these results do not have."""


class StoredTable(Protocol):
    rows: int

    @property
    def names(self) -> list[str]: ...

    def whole(self) -> pa.Table: ...

    def batches(self, columns: Sequence[str] | None) -> Iterator[pa.Table]: ...


class Results:
    """Each table is an attribute: a pandas DataFrame, read when it is first used."""

    def __init__(
        self,
        info: Info,
        tables: Mapping[str, StoredTable],
        scenario: Callable[[], Scenario],
        population: Callable[[], Mapping[str, np.ndarray] | None] = lambda: None,
        folder: Path | None = None,
        files: Callable[[], dict[str, bytes]] = dict,
    ) -> None:
        self.info = info
        self.folder = folder
        self._tables = tables
        self._scenario = scenario
        self._population = population
        self._files = files  # of a sweep's scenario and of all its treatments

    @property
    def tables(self) -> list[str]:
        return sorted(self._tables)

    @property
    def varied(self) -> list[str]:
        """The keys that a sweep varied. Each is a column of every table."""
        return list(self.info.get("sweep", {}).get("varied", []))

    @cached_property
    def scenario(self) -> Scenario:
        return self._scenario()

    @cached_property
    def population(self) -> Mapping[str, np.ndarray] | None:
        """The animals alive at the end, and the resource cells, if they were saved."""
        return self._population()

    def batches(self, name: str, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
        """A table in pieces, for one too large for memory. There is at least one, which may be empty."""
        table = self._stored(name)
        for column in columns or ():
            if column not in table.names:
                raise UserError(f"`{name}` has no column `{column}`, only {', '.join(table.names)}.")
        return (batch.to_pandas() for batch in table.batches(columns))

    def columns(self, name: str) -> list[str]:
        """A table's columns, without reading it."""
        return self._stored(name).names

    def rows(self, name: str) -> int:
        """A table's length, without reading it."""
        return self._stored(name).rows

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_"):
            raise AttributeError(name)
        frame = self.__dict__[name] = self._stored(name).whole().to_pandas()
        return frame

    def _stored(self, name: str) -> StoredTable:
        if name in self._tables:
            return self._tables[name]
        advice = HOW_TO_RECORD.get(name, "")
        if self.info.get("sweep", {}).get("tables") is not None:
            advice = "This sweep kept only the `tables` that it was given."
        raise NotRecorded(f"There is no table `{name}`, only {', '.join(self.tables)}. {advice}".strip())

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._tables]

    def __repr__(self) -> str:
        return f"<Results of {self.info['name']!r}, {self.info['status']}: {', '.join(self.tables)}>"

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><th>{escape(name)}</th><td>{self.rows(name):,}</td>"
            f'<td style="text-align: left">{escape(", ".join(self.columns(name)))}</td></tr>'
            for name in self.tables
        )
        return (
            f"<p><b>{escape(self.info['name'])}</b>: {escape(headline(self.info))}</p><table>"
            f'<tr><th>table</th><th>rows</th><th style="text-align: left">columns</th></tr>{rows}</table>'
        )
