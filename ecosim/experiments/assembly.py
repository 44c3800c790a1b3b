"""Joining a sweep's pieces into one set of tables, with the varied values as columns."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from ecosim.records import Batch, FolderSink, MemorySink
from ecosim.records.info import Info
from ecosim.records.results import TEXT

from .pieces import RUN, Shelf, conformed, united
from .plan import Layout
from .treatments import shown

OWN = ("run", "replicate")
MEASURED = ("n", "mean", "low", "high", "sd")  # the columns that nearly every measure adds


def assemble(shelf: Shelf, layout: Layout, sink: FolderSink | MemorySink) -> Info:
    """Writes the tables in the order of the runs, and gives what `run.json` says of the finished sweep."""
    schemas = _schemas(shelf)
    columns = (column for schema in schemas.values() for column in schema.names)
    varied = _varied(layout, {*OWN, *MEASURED, *columns})
    statuses: Counter[str] = Counter()
    for piece in shelf:
        for name, stream in piece.tables.items():
            for batch in pa.ipc.open_stream(stream):
                table = conformed(pa.Table.from_batches([batch]), schemas[name])
                sink.write(name, Batch.of(_labelled(name, table, varied, layout.replicates)))
                if name == "runs":
                    statuses.update(table["status"].to_pylist())
    counts = {"runs": statuses.total()} | {
        s: statuses[s] for s in ("finished", "extinct", "stopped", "failed")
    }
    return {"status": "finished", "counts": counts, "sweep": {"varied": list(varied)} | layout.model_dump()}


def _schemas(shelf: Shelf) -> dict[str, pa.Schema]:
    found: dict[str, dict[pa.Schema, None]] = {}
    for piece in shelf:
        for name, stream in piece.tables.items():
            found.setdefault(name, {})[pa.ipc.open_stream(stream).schema] = None
    return {name: united(schemas) for name, schemas in found.items()}


def _varied(layout: Layout, taken: set[str]) -> dict[str, pa.Array]:
    """Each varied key's value by cell. A variable called `payoff`, say, must not hide that column."""
    columns = {}
    for index, (key, path) in enumerate(layout.keys.items()):
        name = next(name for name in (key, path, f"scenario.{path}") if name not in taken)
        columns[name] = _column([cell.values[index] for cell in layout.cells])
    return columns


def _column(values: Sequence[Any]) -> pa.Array:
    kinds = {type(value) for value in values if value is not None}
    if kinds == {bool} or (kinds == {int} and all(abs(value or 0) < 2**63 for value in values)):
        return pa.array(values)
    if kinds <= {int, float}:
        return pa.array([None if value is None else float(value) for value in values], pa.float64())
    return pa.array([shown(value) for value in values], TEXT)


def _labelled(name: str, table: pa.Table, varied: dict[str, pa.Array], replicates: int) -> pa.Table:
    runs = table[RUN].to_numpy()
    cells = pa.array(runs // replicates)
    front = {"run": runs} | {key: values.take(cells) for key, values in varied.items()}
    rest = {
        f"{name}.{column}" if column in OWN else column: table[column] for column in table.column_names[1:]
    }
    return pa.table(front | {"replicate": runs % replicates} | rest)
