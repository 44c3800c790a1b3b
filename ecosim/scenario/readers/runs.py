"""Founders from the folder of an earlier run. What is needed of it is copied into the scenario's files."""

import io
import json
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .. import limits
from ..faults import Fault, Place, require
from ..files import Files, read_bytes
from ..groups import Origin
from ..memory import Memory
from ..variables import Values

POPULATION = "population.npz"
DAMAGE = (OSError, ValueError, KeyError, IndexError, TypeError, AttributeError, EOFError, zipfile.BadZipFile)


def ancestors(origin: Origin, place: Place, files: Files) -> pd.DataFrame:
    """A founders' table. `place` is that of a group's `from`."""
    name = f"{origin.group or place[1]}-{'learned' if origin.learned else origin.generation}.csv"
    content = _part(
        origin, name, place, files, lambda run: _table(run, origin, place).to_csv(index=False).encode()
    )
    with _reading(origin, place):
        table = pd.read_csv(io.BytesIO(content), engine="pyarrow")
        if table.empty or "ancestor" not in table or not np.isfinite(table.to_numpy(float)).all():
            raise ValueError("values are missing")
    return table


def saved_population(origin: Origin, place: Place, files: Files) -> bytes:
    return _part(origin, POPULATION, place, files, lambda run: _population(run, place))


def declarations(origin: Origin, place: Place, files: Files) -> dict[str, Any]:
    """The ancestors' `genes`, as their scenario has them."""
    content = _part(
        origin, "genes.json", place, files, lambda run: json.dumps(_genes(_finished(run, place))).encode()
    )
    with _reading(origin, place):
        genes = json.loads(content)
        return dict(genes[_group(origin, place, list(genes))])


def _part(origin: Origin, name: str, place: Place, files: Files, make: Callable[[Path], bytes]) -> bytes:
    with _reading(origin, place):
        return files.part(str(origin.run), name, (*place, "run"), make)


@contextmanager
def _reading(origin: Origin, place: Place) -> Iterator[None]:
    try:
        yield
    except Fault:
        raise
    except (*DAMAGE, RecursionError) as error:
        raise Fault((*place, "run"), f"the run in {origin.run} is damaged ({error!r}).") from None


def _group(origin: Origin, place: Place, groups: list[str]) -> str:
    group = origin.group or (groups[0] if len(groups) == 1 else str(place[1]))
    require("group of that run", group, groups, (*place, "group"))
    return group


def _table(folder: Path, origin: Origin, place: Place) -> pd.DataFrame:
    info = _finished(folder, place)
    genes = _genes(info)
    group = _group(origin, place, list(genes))
    if origin.generation == "last" and (origin.learned or (folder / POPULATION).exists()):
        animals = _saved_animals(_population(folder, place), place)
    else:
        animals = _recorded_animals(_dataset(folder, info, genes[group]), genes[group], origin, place)
    animals = animals[animals["group"] == group]
    if animals.empty:
        raise Fault(
            place, f"no animal of {group!r} was alive then in {folder}. Give an earlier `generation`."
        )
    state = ["age", "energy", *(["x", "y"] if info["scenario"].get("world") else [])]
    columns = ["animal", *(state if origin.learned else []), *genes[group]]
    return animals[columns].rename(columns={"animal": "ancestor"})


def _finished(folder: Path, at: Place) -> dict[str, Any]:
    place = (*at, "run")
    if not (folder / "run.json").is_file():
        raise Fault(place, f"{folder} is not a run's folder: it has no run.json.")
    info = json.loads(read_bytes(folder / "run.json", limits.FILE_BYTES, place))
    if info.get("sweep"):
        raise Fault(place, f"{folder} holds a sweep. Founders come from a single run.")
    if info["status"] == "running":
        raise Fault(place, f"the run in {folder} is unfinished. Finish it with `ecosim resume {folder}`.")
    return info


def _genes(info: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each group's `genes`. Only `run.json`'s own list has those that it took from a still earlier run."""
    if "genes" in info:
        return info["genes"]
    values = Values(info["scenario"].get("variables"), {}, Memory())
    groups = values.fill(info["scenario"]["groups"], (), only=values.declared)
    return {name: group.get("genes") or {} for name, group in groups.items()}


def _population(folder: Path, place: Place) -> bytes:
    if not (folder / POPULATION).exists():
        raise Fault((*place, "learned"), f"{folder} has no {POPULATION}. That run needs `record.population`.")
    return read_bytes(folder / POPULATION, limits.SAVED_BYTES, place)


def _saved_animals(content: bytes, place: Place) -> pd.DataFrame:
    with np.load(io.BytesIO(content), allow_pickle=False) as saved:
        size = sum(member.file_size for member in saved.zip.infolist())
        limits.at_most(limits.SAVED_BYTES, size, f"bytes in {POPULATION}", place)
        groups, names = saved["groups"].tolist(), saved["gene_names"].tolist()
        columns = {key: saved[key] for key in ("animal", "x", "y", "age", "energy")}
        columns["group"] = np.array(groups, object)[saved["group"]]
        genes = saved["genes"].astype(np.float64)
    return pd.DataFrame(columns | {name: genes[:, index] for index, name in enumerate(names)})


def _dataset(folder: Path, info: dict[str, Any], genes: Collection[str]) -> Any:
    import pyarrow.csv
    import pyarrow.dataset

    if info["format"] != "csv":
        return pyarrow.dataset.dataset(folder / "animals.parquet", format="parquet")
    # A column that starts with blanks has no type to infer.
    types = {"group": "string", "cause": "string"} | dict.fromkeys(genes, "float64")
    text = pyarrow.csv.ConvertOptions(column_types=types, strings_can_be_null=True, null_values=[""])
    format = pyarrow.dataset.CsvFileFormat(convert_options=text)
    return pyarrow.dataset.dataset(folder / "animals.csv", format=format)


def _recorded_animals(table: Any, genes: Collection[str], origin: Origin, place: Place) -> pd.DataFrame:
    """All that lived in a numbered generation, or those alive at the end. The table is read in batches."""
    from pyarrow.dataset import field

    last = max(batch[0].to_numpy().max(initial=0) for batch in table.to_batches(columns=["generation"]))
    generation = int(last) if origin.generation == "last" else origin.generation
    if generation > last:
        raise Fault((*place, "generation"), f"the last generation of that run is {last}. They count from 0.")
    wanted = field("generation") == generation
    if origin.generation == "last":
        wanted &= field("cause").is_null()
    animals = table.to_table(["group", "animal", *genes], filter=wanted).to_pandas()
    return animals.sort_values("animal").astype(dict.fromkeys(genes, np.float64))
