"""Collects rows of numbers from the engine's logs and the tallies, and hands them on as tables."""

import json
from collections import Counter, defaultdict
from math import ceil
from typing import Any

import numpy as np

from ecosim.engine import recording as tally
from ecosim.engine.recording import LOGS
from ecosim.records import Sink
from ecosim.scenario import Scenario

from .batches import Batches
from .frames import Frames
from .logs import Logs
from .rows import Label
from .tables import SOURCES
from .vocabulary import Numbering, Situation, Vocabulary

PENDING = 60_000  # rows of tallies that may wait
TOTALS = ("steps", "moves", "attempts", "births", "deaths")
SUMMED = (tally.MOVES, tally.ATTEMPTS, tally.WATCHED, tally.BIRTHS, tally.DEATHS)


class Recorder:
    def __init__(self, scenario: Scenario, vocabulary: Vocabulary, frames: Frames, sink: Sink) -> None:
        self.scenario, self.vocabulary, self.frames, self.sink = scenario, vocabulary, frames, sink
        self._texts: Numbering[str] = Numbering()
        self._batches = Batches(scenario, vocabulary, self._texts)
        self.totals: Counter[str] = Counter()
        self.logs = Logs(frames, set(scenario.record.tables))
        self.labels: list[Label] = []
        self._pending: dict[str, list[Any]] = defaultdict(list)
        self._pending_rows = 0
        self._animals, self._sizes = 0, vocabulary.sizes
        self._introduced = False

    def fit(self, animals: int) -> None:
        """Sizes the logs for this many animals, and for the vocabulary as it is."""
        _, elements, behaviours = sizes = self.vocabulary.sizes
        if (animals, sizes) != (self._animals, self._sizes):
            if self.logs.logged.any():
                self.flush()
            if sizes != self._sizes:
                self._batches = Batches(self.scenario, self.vocabulary, self._texts)
            self._animals, self._sizes = animals, sizes
            weights = elements * (1 + behaviours) if "values" in self.scenario.record.tables else 0
            genes_and_skills = len(self.vocabulary.genes) + len(self.scenario.skills)
            self.logs.lay_out(animals, {"intervals": ceil(weights / 2), "animals": genes_and_skills})

    def label(self, label: Label) -> None:
        """Names what follows, and keeps it after all that came before."""
        self.frames.put(session=len(self.labels))
        self.labels.append(label)

    def make_room(self) -> None:
        """For a row of every animal, in each log."""
        if self._pending_rows > PENDING or self.logs.are_filling():
            self.flush()

    def _add(self, name: str, *columns: Any) -> None:
        rows = np.empty((*np.broadcast(*columns).shape, 1 + len(columns)))
        for n, column in enumerate((len(self.labels) - 1, *columns)):
            rows[..., n] = column
        self._pending[name].append(rows.reshape(-1, 1 + len(columns)))
        self._pending_rows += len(self._pending[name][-1]) + 20

    def add_summary(
        self, times: np.ndarray, counts: np.ndarray, steps: np.ndarray, energy: np.ndarray
    ) -> None:
        """`times` is [interval, (tick, number, attempt)], and the others are [group, interval]."""
        counts = counts.T
        alive, groups = counts[tally.PRESENT], np.arange(len(steps))
        mean = np.divide(energy.T, alive, out=np.full(alive.shape, np.nan), where=alive > 0)
        self._add(
            "summary",
            groups,
            *times.T[..., None],
            alive,
            counts[tally.TAKING_PART],
            steps.T,
            *counts[SUMMED, :],
            mean,
        )

    def add_choices(self, times: np.ndarray, counts: np.ndarray, in_play: np.ndarray) -> None:
        if self.vocabulary.remembers:  # the table is of states, whatever came before them
            numbers = self.vocabulary.situations
            plain = [numbers[Situation(task, state)] for task, state, _ in list(numbers)[: counts.shape[2]]]
            counts, paired = np.zeros_like(counts), counts
            np.add.at(counts.swapaxes(0, 2), plain, paired.swapaxes(0, 2))
            in_play = in_play & (np.arange(len(plain)) == plain)[:, None]
        counts = counts.swapaxes(0, 1)
        interval, group, state, behaviour = where = np.nonzero(in_play | (counts > 0))
        self._add("choices", group, *times[interval].T, state, behaviour, counts[where])

    def add_resources(
        self, ticks: np.ndarray, intervals: np.ndarray, stock: np.ndarray, harvest: np.ndarray
    ) -> None:
        flows = (harvest[..., column] for column in (tally.GROWN, tally.USED, tally.LOST))
        self._add("resources", ticks[:, None], intervals[:, None], np.arange(stock.shape[1]), stock, *flows)

    def add_variable(self, tick: int, name: str, value: Any) -> None:
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        self._pending["variables"].append(
            [(len(self.labels) - 1, tick, self._texts[name], self._texts[text])]
        )
        self._pending_rows += 20

    def discard(self) -> None:
        self.logs.logged[:], self._pending_rows = 0, 0
        self._pending.clear()
        if self.labels:
            last = self.labels[-1]
            self.labels.clear()
            self.label(last)

    def flush(self) -> None:
        rows = {name: self.logs.take(name) for name in LOGS}
        rows |= {name: np.concatenate(parts, dtype=float) for name, parts in self._pending.items()}
        for name, batch in self._batches.of(rows, self.labels, even_empty=not self._introduced):
            self.sink.write(name, batch)
        if "summary" in rows:
            sums = dict(zip(SOURCES["summary"], rows["summary"].sum(axis=0), strict=True))
            self.totals.update({name: int(sums[name]) for name in TOTALS})
        self._introduced = True
        self.discard()
