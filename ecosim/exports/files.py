"""Writing an export's files. Its CSV is safe to open in a spreadsheet."""

import codecs
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ecosim.measures.tables import names
from ecosim.records import Results

type Files = dict[str, Callable[[Path], None]]  # each file's name, and what writes it

FORMULA = r"^(\s*[=+\-@\x{FF1D}\x{FF0B}\x{FF0D}\x{FF20}]|[\t\r\n\x00])"
NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


def csv(results: Results, tables: str | Iterable[str] | None = None) -> Files:
    """Each table as CSV that is safe to open in a spreadsheet."""
    wanted = [name.strip() for given in names(tables) for name in given.split(",")] or results.tables
    # Without a byte-order mark, Excel misreads accents.
    return {f"{name}.csv": csv_of(results.batches(name), start=codecs.BOM_UTF8) for name in wanted}


def csv_of(pieces: Iterable[pd.DataFrame | pa.Table], start: bytes = b"") -> Callable[[Path], None]:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            file.write(start)
            for index, piece in enumerate(pieces):
                options = pyarrow.csv.WriteOptions(include_header=index == 0, batch_size=8192)
                pyarrow.csv.write_csv(_inert_table(piece), file, options)

    return write


def text_of(lines: Iterable[str]) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(lines)

    return write


def _inert_table(piece: pd.DataFrame | pa.Table) -> pa.Table:
    table = pa.Table.from_pandas(piece, preserve_index=False) if isinstance(piece, pd.DataFrame) else piece
    header = _inert(pa.array(table.column_names)).to_pylist()
    return pa.table([_inert(column.combine_chunks()) for column in table.columns], header)


def _inert(column: pa.Array) -> pa.Array:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    if pa.types.is_dictionary(column.type):
        return pa.DictionaryArray.from_arrays(column.indices, _inert(column.dictionary))
    if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
        return column
    if not pc.any(formula := pc.match_substring_regex(column, FORMULA)).as_py():
        return column
    risky = pc.and_not(formula, pc.match_substring_regex(column, NUMBER))
    return pc.if_else(risky, pc.utf8_replace_slice(column, 0, 0, "'"), column)
