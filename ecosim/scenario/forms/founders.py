"""Founders from a table or from an earlier run."""

from typing import Any

import numpy as np
import pandas as pd

from .. import limits
from ..building import build, mapping
from ..faults import Fault, Place, listed
from ..files import Files
from ..groups import ANIMAL_COLUMNS, FOUNDER_COLUMNS, Gene, Origin
from ..readers.runs import ancestors, declarations, saved_population
from ..readers.tables import Table, heading, read_table


def origin_of(value: Any, place: Place) -> Origin:
    """Where founders come from, with no table as yet."""
    data = {"file": value} if isinstance(value, str) else mapping(value, place)
    written = build(Origin, data, place, table=pd.DataFrame())
    if (written.file is None) == (written.run is None):
        raise Fault(place, "give either a `file` of founders or the folder of a `run`.")
    for key in ("group", "generation", "learned"):
        if written.file and key in data:
            raise Fault((*place, key), f"`{key}` belongs to founders from a `run`.")
    if written.learned and written.generation != "last":
        raise Fault((*place, "learned"), "only the `last` generation's learning is saved.")
    return written


def inherited_genes(origin: Origin, place: Place, declared: dict[str, Any], files: Files) -> dict[str, Any]:
    """Those that a run's animals have and the group does not declare, as that run declared them."""
    if origin.run is None:
        return {}
    missing = [name for name in _genes_in(_ancestors(origin, place, files)) if name not in declared]
    theirs = declarations(origin, place, files)
    if lost := [name for name in missing if name not in theirs]:
        cause = f"those animals have genes that would be lost: {listed(lost)}. Declare them under `genes`."
        raise Fault(place, cause)
    return {name: mapping(theirs[name], place) | {"mutants": None} for name in missing}


def with_founders(
    written: Origin, place: Place, genes: dict[str, Gene], count: int | None, files: Files
) -> Origin:
    """`origin.table` has a row for each founder."""
    ranges = tuple((name, gene.range) for name, gene in genes.items())
    if written.file is None:
        identity = place, written.model_dump_json(), count, ranges
        return files.parsed(identity, lambda: _from_run(written, place, genes, count, files))
    file, content = written.file, files.read(written.file, place)
    read = files.parsed(("founders", content, ranges), lambda: _from_file(content, file, place, genes))
    if count not in (None, len(read["table"])):
        raise Fault((*place[:-1], "count"), f"{file} has {len(read['table'])} founders. Leave `count` out.")
    return written.model_copy(update=read)


def _from_file(content: bytes, file: str, place: Place, genes: dict[str, Gene]) -> dict[str, Any]:
    table = read_table(content, file, place, [*FOUNDER_COLUMNS, *genes])
    limits.at_most(limits.ANIMALS, len(table.cells), "animals", place)
    if ("x" in table.cells) != ("y" in table.cells):
        raise table.fault(None, "a place needs both `x` and `y`.")
    spelt = {heading(name): name for name in genes}
    columns = {spelt.get(key, key): _column(table, key, genes.get(spelt.get(key, ""))) for key in table.cells}
    return {"table": pd.DataFrame(columns).reset_index(drop=True), "lines": table.cells.index.tolist()}


def _column(table: Table, key: str, gene: Gene | None) -> pd.Series:
    if gene:
        return table.numbers(key, *gene.range)
    if key == "name":
        names = table.names(key)
        table.refuse(key, names.duplicated(), "another founder has that name.")
        return names.astype(str)
    if key == "age":
        return table.numbers(key, low=0, whole=True)
    if key in FOUNDER_COLUMNS:
        return table.numbers(key, whole=key != "energy")
    if key in ANIMAL_COLUMNS or key.startswith("acquired_"):
        raise table.fault(None, f"the `animals` table has a column `{key}` of its own. Rename this one.")
    return table.passed_through(key)


def _ancestors(origin: Origin, place: Place, files: Files) -> pd.DataFrame:
    return files.parsed((place, origin.model_dump_json()), lambda: ancestors(origin, place, files))


def _genes_in(ancestors: pd.DataFrame) -> pd.Index:
    return ancestors.columns.drop(["ancestor", *FOUNDER_COLUMNS], errors="ignore")


def _from_run(
    written: Origin, place: Place, genes: dict[str, Gene], count: int | None, files: Files
) -> Origin:
    table = _ancestors(written, place, files).copy()
    saved = saved_population(written, place, files) if written.learned else None
    for name in _genes_in(table):
        low, high = genes[name].range
        if not table[name].astype(np.float32).between(np.float32(low), np.float32(high)).all():
            cause = f"those animals' values go from {table[name].min():.6g} to {table[name].max():.6g}."
            raise Fault((*place[:-1], "genes", name, "range"), f"{cause} Widen the range.")
        table[name] = table[name].clip(low, high)  # single precision may round past an end
    if count is not None:
        limits.at_most(limits.ANIMALS, count, "animals", place)
        table = table.iloc[np.arange(count) * len(table) // max(count, 1)].reset_index(drop=True)
    return written.model_copy(update={"table": table, "saved": saved})
