"""Logging, checkpoints, exports and the report."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pyarrow.csv
import pyarrow.parquet as pq

import ecosim
from ecosim.exports import KINDS, export
from ecosim.records.checkpoints import Checkpoints
from ecosim.scenario import Scenario
from ecosim.simulation import warm_up

from .measuring import Bench, Row, peak_megabytes, yardstick


def stream(scenario: Scenario, bench: Bench) -> Path:
    return ecosim.run(scenario, out=bench.new_folder()).folder


def logging(bench: Bench) -> Iterator[Row]:
    for name, ticks in (("lab-3", 500), ("field", 1500)):
        plain = yardstick(name, bench.size(10_000), ticks)
        scenario = ecosim.load(plain, set={"record.tables": ["steps"]})
        table = pq.read_table(stream(scenario, bench) / "steps.parquet")
        times = bench.race(
            {
                "logged": partial(stream, scenario, bench),
                "unlogged": partial(stream, plain, bench),
                "pyarrow": partial(pq.write_table, table, bench.folder / "alone.parquet"),
            }
        )
        logged, unlogged, theirs = (len(table) / 1e6 / timed.seconds for timed in times.values())
        what, versus = (
            f"{name}, simulating and logging {len(table):,} steps",
            "pyarrow writing the finished table",
        )
        yield Row(what, "million rows/s", logged, versus, theirs, "≥ 0.5")
        yield Row(what, "million rows/s", logged, "the same run, logging none", unlogged)


def checkpoints(bench: Bench) -> Iterator[Row]:
    """The cost is below the noise between two runs, so it is timed inside one."""
    scenario, costs, save = (
        yardstick("field", 10_000, 12_000 if bench.quick else 25_000),
        [],
        Checkpoints.save,
    )

    def timed_save(*arguments: object) -> None:
        start = bench.clock()
        save(*arguments)
        costs.append(bench.clock() - start)

    warm_up(scenario)
    with patch.object(Checkpoints, "save", timed_save):
        whole = bench.race({"run": partial(stream, scenario, bench)}, repeats=1)["run"].seconds
    yield Row(f"Saving {len(costs)} checkpoints of field", "s", sum(costs), "the whole run", whole, "≤ 0.02")


def exports(bench: Bench) -> Iterator[Row]:
    changes = {
        "skills": {"cracking": {"task": "nut", "end": ["fed"], "hits": 2, "of": 4}},
        "record.tables": ["attempts", "tracks", "watching"],
    }
    results = ecosim.read(stream(yardstick("field", bench.size(2000), 2000, **changes), bench))
    tables = [pq.read_table(results.folder / f"{name}.parquet") for name in results.tables]

    def write_every_table() -> None:
        for table in tables:
            pyarrow.csv.write_csv(table, bench.folder / "alone.csv")

    def write(kind: str) -> None:
        export(ecosim.read(results.folder), kind, bench.new_folder())

    times = bench.race(
        {kind: partial(write, kind) for kind in KINDS} | {"pyarrow": write_every_table}, repeats=1
    )
    versus = f"pyarrow writing the run's {sum(map(len, tables)):,} rows as CSV"
    for kind in KINDS:
        yield Row(f"Export of `{kind}`", "s", times[kind].seconds, versus, times["pyarrow"].seconds)


def report(steps: int, bench: Bench) -> Iterator[Row]:
    animals = bench.size(steps // 5000)
    scenario = yardstick("lab-3", animals, 5000, **{"record.tables": ["steps", "attempts", "values"]})
    seconds, folder = bench.race({"run": partial(stream, scenario, bench)}, repeats=1)["run"]
    code = f"import sys, ecosim.cli; sys.argv[1:] = ['report', {str(folder)!r}]; ecosim.cli.main()"
    made = bench.race({"report": partial(peak_megabytes, code)}, repeats=1)["report"]
    what = f"A report on {animals * 5000:,} logged steps"
    yield Row(what, "peak MB", made.result, "the limit", 1000, "≤ 1")
    yield Row(what, "s", made.seconds, "the run", seconds)


BENCHMARKS = {
    "logging": logging,
    "checkpoints": checkpoints,
    "exports": exports,
    "report": partial(report, 5_000_000),
    "huge-report": partial(report, 100_000_000),
}
