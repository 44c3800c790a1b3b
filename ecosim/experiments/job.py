"""A worker's share of a sweep: some runs in a row, whose tables come back as one piece."""

import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa

from ecosim.engine.rules import Rule
from ecosim.model import Ecosystem
from ecosim.records import MemorySink, Results
from ecosim.records.info import Info
from ecosim.records.results import TEXT
from ecosim.running import final_population, run_to_end, single_use, subclass_name
from ecosim.scenario import Scenario, load

from .pieces import Piece, pack
from .plan import Plan, replicate_seed

Measure = Callable[[Results], Any]
Tables = dict[str, list[pa.Table]]

PIECE_BYTES = 50_000_000
COUNTS = ("ticks", "generations", "animals", "steps", "moves", "attempts", "births", "deaths")
RUNS = pa.schema(
    {"status": TEXT, "seed": pa.int64(), "extinct": TEXT, "error": pa.string()}
    | dict.fromkeys(COUNTS, pa.int64())
)


@dataclass
class Job:
    plan: Plan
    seed: int
    measure: Measure | None
    model: type[Ecosystem]
    rules: Sequence[Rule]
    """The user's own, which a worker on another machine does not know."""
    memory: float
    """The bytes that the largest run needs."""
    _last: tuple[int, Scenario] | None = None

    def description(self) -> Info:
        return {"model": subclass_name(self.model), "sweep": self.plan.layout.model_dump()}

    def work(self, runs: range, seconds: float) -> Piece:
        """Does the first of these runs, and more until the time is up."""
        deadline, size = time.monotonic() + seconds, 0
        done: list[Tables] = []
        for run in runs:
            done.append(self._run(run))
            size += sum(part.get_total_buffer_size() for parts in done[-1].values() for part in parts)
            if size > PIECE_BYTES or time.monotonic() > deadline:
                break
        return pack(runs.start, done)

    def failure(self, run: int, cause: str) -> Piece:
        return pack(run, [{"runs": [_row({"status": "failed", "seed": self._seed(run), "error": cause})]}])

    def _seed(self, run: int) -> int:
        return replicate_seed(self.seed, run % self.plan.layout.replicates)

    def _scenario(self, run: int) -> Scenario:
        """A cell's replicates follow each other, so its scenario is resolved once for all of them."""
        cell, last = run // self.plan.layout.replicates, self._last
        if last is None or last[0] != cell:
            self._last = last = cell, self.plan.scenario(cell)
        return load(last[1], seed=self._seed(run))

    def _run(self, run: int) -> Tables:
        sink, tables, measures = MemorySink(), {}, {}
        row: dict[str, Any] = {"seed": self._seed(run)}
        try:
            with single_use(self.model(self._scenario(run), sink=sink)) as ecosystem:
                ending = run_to_end(ecosystem)
                population = None if self.measure is None else final_population(ecosystem)
                setup = ecosystem.setup
            row |= ending["counts"] | {
                "status": ending["status"],
                "extinct": ", ".join(ending["extinct"]) or None,
            }
            kept = sink.parts if self.plan.layout.tables is None else self.plan.layout.tables
            tables = {
                name: [part.table() for part in sink.parts[name]] for name in sink.parts if name in kept
            }
            if self.measure is not None:
                measures = _measured(self.measure(sink.results(setup, ending, population)))
        except Exception as error:
            row |= {"status": "failed", "error": "".join(traceback.format_exception_only(error)).strip()}
        return tables | {"runs": [_row(row, measures)]}


def _row(row: Mapping[str, Any], measures: Mapping[str, pa.Array] | None = None) -> pa.Table:
    table = pa.Table.from_pylist([row], RUNS)
    for name, column in (measures or {}).items():
        table = table.append_column(f"measure.{name}" if name in RUNS.names else name, column)
    return table


def _measured(value: Any) -> dict[str, pa.Array]:
    named = dict(value.items()) if hasattr(value, "items") else {"measure": value}
    return {str(name): _cell(name, item) for name, item in named.items()}


def _cell(name: str, value: Any) -> pa.Array:
    if isinstance(value, Real | np.bool_):
        return pa.array([float(value)])
    if isinstance(value, str) or value is None:
        return pa.array([value])
    raise TypeError(f"the measure {name!r} must be a number, text or None, not a {type(value).__name__}")
