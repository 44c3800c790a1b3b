"""Cuts rows of numbers into the batches of each table."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from ecosim.engine.recording import LOGS
from ecosim.records import Batch
from ecosim.scenario import Scenario

from .descriptions import rule_of
from .rows import Label, Rows
from .tables import SOURCES, Tables, tables_of
from .vocabulary import Numbering, Vocabulary

MOST_ROWS = 1_000_000
MADE_FROM = {"values": "intervals", "tracks": "intervals", "probes": "attempts"}  # others: their namesake


class Batches:
    """A batch may become a table long after the run, so all that it needs is set aside here."""

    def __init__(self, scenario: Scenario, vocabulary: Vocabulary, texts: Numbering[str]) -> None:
        self._scenario, self._vocabulary, self._texts = scenario, vocabulary.copy(), texts
        self._has_w = [rule_of(scenario, group).has_w for group in scenario.groups]
        self._written = tables_of(scenario)

    @cached_property
    def _tables(self) -> Tables:
        return Tables(self._scenario, self._vocabulary, self._texts, self._has_w)

    def of(
        self, numbers: Mapping[str, np.ndarray], labels: list[Label], even_empty: bool
    ) -> Iterator[tuple[str, Batch]]:
        """Each with its table's name. The numbers must not change afterwards."""
        sessions = np.array(labels, np.int64).reshape(-1, len(Label._fields))
        _, elements, behaviours = self._vocabulary.sizes
        for name in self._written:
            source = MADE_FROM.get(name, name)
            found = numbers.get(source, np.empty((0, len(SOURCES[source]))))
            if not (len(found) or even_empty):
                continue
            rows = Rows(found, SOURCES[source], sessions)
            if source == "attempts" and "probes" in self._written:
                rows = rows.only((rows.label("after") >= 0) == (name == "probes"))
            each = elements * behaviours if name == "values" else 1
            step = max(1, MOST_ROWS // each)
            for first in range(0, max(len(rows), even_empty), step):
                make = partial(self._table, name, rows, slice(first, first + step))
                yield name, Batch(each * min(step, len(rows) - first), make)

    def _table(self, name: str, rows: Rows, part: slice) -> pa.Table:
        ordered = rows.in_order if MADE_FROM.get(name, name) in LOGS else rows
        return pa.table(getattr(self._tables, name)(ordered.only(part)))
