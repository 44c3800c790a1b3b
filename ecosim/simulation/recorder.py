"""Collects rows of numbers from the engine's logs and the tallies, and hands them on as tables."""

import json
from collections import Counter, defaultdict
from typing import Any

import numpy as np

from ecosim.engine import recording as tally
from ecosim.engine.frame import Frames
from ecosim.engine.recording import HEAD, LOGS
from ecosim.records import Sink
from ecosim.scenario import Scenario

from .batches import Batches
from .rows import Label
from .tables import SOURCES
from .vocabulary import Numbering, Situation, Vocabulary

FIRST_ROWS = 4096
BUFFER = 1_000_000  # numbers that a log grows to hold, unless a tick needs more
PENDING = 60_000  # rows of tallies that may wait
LOG_NUMBER = {name: n for n, name in enumerate(LOGS)}
TOTALS = ("steps", "moves", "attempts", "births", "deaths")
SUMMED = (tally.MOVES, tally.ATTEMPTS, tally.WATCHED, tally.BIRTHS, tally.DEATHS)


class Recorder:
    def __init__(self, scenario: Scenario, vocabulary: Vocabulary, frames: Frames, sink: Sink) -> None:
        self.scenario, self.vocabulary, self.frames, self.sink = scenario, vocabulary, frames, sink
        self._texts: Numbering[str] = Numbering()
        self._batches = Batches(scenario, vocabulary, self._texts)
        self.totals: Counter[str] = Counter()
        self.logs: dict[str, np.ndarray] = {}
        self.logged = np.zeros(len(LOGS), np.int64)
        self.labels: list[Label] = []
        self._pending: dict[str, list[Any]] = defaultdict(list)
        self._pending_rows = 0
        self._animals, self._sizes = 0, vocabulary.sizes
        self._introduced = False
        self._kept: list[str] = []
        wanted = set[str](scenario.record.tables)
        self.usual = {"phases", "animals", *(wanted & {"steps", "attempts", "watching"})}
        self.usual |= {"intervals"} if wanted & {"values", "tracks"} else set()
        frames.put(logged=self.logged, logs_values="values" in wanted)

    def fit(self, animals: int) -> None:
        """Sizes the logs for this many animals, and for the vocabulary as it is."""
        if (animals, self.vocabulary.sizes) != (self._animals, self._sizes):
            if self.logged.any():
                self.flush()
            if self.vocabulary.sizes != self._sizes:
                self._batches = Batches(self.scenario, self.vocabulary, self._texts)
            self._animals, self._sizes = animals, self.vocabulary.sizes
            for name in LOGS:
                self._allocate(name, FIRST_ROWS)
            self.keep(self.usual)

    def _allocate(self, name: str, rows: int) -> None:
        _, elements, behaviours = self._sizes
        further = {
            "intervals": elements * (1 + behaviours) * ("values" in self.scenario.record.tables),
            "animals": len(self.vocabulary.genes) + len(self.scenario.skills),
        }
        width = len(HEAD + LOGS[name]) + further.get(name, 0)
        # An odd number, so that columns miss each other in the cache.
        rows = max(2 * self._animals, min(rows, BUFFER // width)) | 1
        needed = name in self.usual or name == "attempts"  # which probes use
        self.logs[name] = np.empty((rows * needed, width), order="C" if name == "intervals" else "F")

    def keep(self, names: set[str]) -> None:
        self._kept = [name for name in LOGS if name in names]
        logs = {f"{name}_log": log if name in names else log[:0] for name, log in self.logs.items()}
        self.frames.put(**logs)

    def label(self, label: Label) -> None:
        """Names what follows, and keeps it after all that came before."""
        self.frames.put(session=len(self.labels))
        self.labels.append(label)

    def make_room(self, animals: int, every: int = 1, mortal: bool = True) -> int:
        """Makes room for at least one tick of this many animals, and says for how many ticks there is."""
        filling = [name for name in self._kept if mortal or name not in ("animals", "phases")]
        if self._pending_rows > PENDING or any(self._is_well_filled(name) for name in filling):
            self.flush()
        logged, ticks = self.logged.tolist(), 2**62
        for name in filling:
            each = (len(self.logs[name]) - logged[LOG_NUMBER[name]]) // max(1, animals)
            ticks = min(ticks, max(each, (each - 2) * every) if name == "intervals" else each)
        return ticks

    def _is_well_filled(self, name: str) -> bool:
        """A log has two rows for every animal, so one that is at most half full has room for a tick."""
        return 2 * self.logged.item(LOG_NUMBER[name]) > len(self.logs[name])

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

    def latest(self, name: str) -> np.ndarray:
        return self.logs[name][: self.logged[LOG_NUMBER[name]]]

    def _take(self, name: str) -> np.ndarray:
        """A log's rows, to keep. Logs start small, since fresh memory costs more than a short run does."""
        rows = self.latest(name)
        if not self._is_well_filled(name):
            return rows.copy("K")
        self._allocate(name, 8 * len(self.logs[name]))
        self.frames.put(**{f"{name}_log": self.logs[name][: None if name in self._kept else 0]})
        return rows

    def discard(self) -> None:
        self.logged[:], self._pending_rows = 0, 0
        self._pending.clear()
        if self.labels:
            last = self.labels[-1]
            self.labels.clear()
            self.label(last)

    def flush(self) -> None:
        rows = {name: self._take(name) for name in LOGS}
        rows |= {name: np.concatenate(parts, dtype=float) for name, parts in self._pending.items()}
        for name, batch in self._batches.of(rows, self.labels, even_empty=not self._introduced):
            self.sink.write(name, batch)
        if "summary" in rows:
            sums = dict(zip(SOURCES["summary"], rows["summary"].sum(axis=0), strict=True))
            self.totals.update({name: int(sums[name]) for name in TOTALS})
        self._introduced = True
        self.discard()
