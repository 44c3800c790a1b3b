"""Opening a finished run's folder."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as csv
import pyarrow.parquet as pq
from numpy.lib.npyio import NpzFile

from ecosim.errors import UserError

from .folder import POPULATION, RunFolder
from .info import Columns
from .results import BATCH_ROWS, TEXT, Results


def read(folder: str | Path) -> Results:
    """The results in a run's or a sweep's folder. Each table is read when it is first used."""
    run = RunFolder.at(Path(folder).expanduser().absolute())
    info = run.info()
    if info["status"] == "running":
        raise UserError(f"The run in {folder} has not finished. If it was stopped: ecosim resume {folder}")
    kind = ParquetTable if info["format"] == "parquet" else CsvTable
    tables = {
        name: kind(run.file(f"{name}.{info['format']}"), table["rows"], table["columns"])
        for name, table in info.get("tables", {}).items()
    }
    scenario, files = partial(run.scenario, info), cache(partial(run.inputs, info))
    return Results(info, tables, scenario, partial(_population, run), run.path, files)


def _population(run: RunFolder) -> "SavedArrays | None":
    return SavedArrays(run.file(POPULATION)) if run.file(POPULATION).exists() else None


class SavedArrays(Mapping[str, np.ndarray]):
    """Reads an array when it is first used, and keeps no file open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._opened() as saved:
            self.arrays: dict[str, np.ndarray | None] = dict.fromkeys(saved)

    @contextmanager
    def _opened(self) -> Iterator[NpzFile]:
        with _reading(self.path), self.path.open("rb") as file, NpzFile(file, allow_pickle=False) as saved:
            yield saved

    def __getitem__(self, name: str) -> np.ndarray:
        array = self.arrays[name]
        if array is None:
            with self._opened() as saved:
                array = self.arrays[name] = saved[name]
        return array

    def __contains__(self, name: object) -> bool:
        return name in self.arrays

    def __iter__(self) -> Iterator[str]:
        return iter(self.arrays)

    def __len__(self) -> int:
        return len(self.arrays)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    if not path.is_file():
        raise UserError(f"{path} is missing.")
    try:
        yield
    except (ValueError, KeyError, OSError, EOFError, BadZipFile) as error:
        raise UserError(f"{path} is damaged: {error}") from None


class FileTable:
    """Text gets the categories that `run.json` lists, so they are the same in every batch and format."""

    def __init__(self, path: Path, rows: int, columns: Columns) -> None:
        self.path = path
        self.rows = rows
        self.columns = columns
        self.names = list(columns)

    def whole(self) -> pa.Table:
        return pa.concat_tables(self.batches(None))

    def batches(self, columns: Sequence[str] | None) -> Iterator[pa.Table]:
        names, rows = list(self.columns if columns is None else columns), 0
        with _reading(self.path):
            types = {name: _type(self.columns[name]) for name in names}
            batches = self._read(types) if self.rows else [pa.schema(types).empty_table()]
            tables = (
                pa.table({name: _typed(batch[name], self.columns[name]) for name in names})
                for batch in batches
            )
            for table in _joined(tables):
                rows += len(table)
                yield table
            if rows != self.rows:
                raise ValueError(f"it has {rows:,} rows, and the run wrote {self.rows:,}.")

    def _read(self, types: dict[str, pa.DataType]) -> Iterator[pa.RecordBatch]:
        raise NotImplementedError


class ParquetTable(FileTable):
    def _read(self, types: dict[str, pa.DataType]) -> Iterator[pa.RecordBatch]:
        with pq.ParquetFile(self.path) as file:
            for group in range(file.num_row_groups):
                yield from file.read_row_group(group, columns=list(types)).to_batches(BATCH_ROWS)


class CsvTable(FileTable):
    def _read(self, types: dict[str, pa.DataType]) -> Iterator[pa.RecordBatch]:
        # Text is always quoted, so only an empty, unquoted field is missing.
        convert = csv.ConvertOptions(
            column_types=types,
            include_columns=list(types),
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        )
        parse = csv.ParseOptions(newlines_in_values=True)
        with csv.open_csv(self.path, csv.ReadOptions(block_size=4 << 20), parse, convert) as reader:
            yield from reader


def _joined(tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
    """Readers pay for each piece, so small ones are put together."""
    waiting: list[pa.Table] = []
    for table in tables:
        if waiting and sum(map(len, waiting)) + len(table) > BATCH_ROWS // 2:
            yield pa.concat_tables(waiting)
            waiting = []
        waiting.append(table)
    if waiting:
        yield pa.concat_tables(waiting)


def _type(kind: str | list[str]) -> pa.DataType:
    return TEXT if isinstance(kind, list) else pa.type_for_alias(kind)


def _typed(column: pa.Array | pa.ChunkedArray, kind: str | list[str]) -> pa.Array:
    if not isinstance(kind, list):
        return column
    words = pa.array(kind, pa.string())
    if len(column) == 0:
        return pa.DictionaryArray.from_arrays(pa.array([], pa.int32()), words)
    if column.dictionary.equals(words):
        return column
    codes = pc.index_in(column.dictionary, words)
    if codes.null_count:
        raise ValueError("it holds text that the run did not write.")
    return pa.DictionaryArray.from_arrays(codes.take(column.indices), words)
