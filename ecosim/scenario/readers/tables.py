"""The one reader for tables of features, founders, edges and places, as spreadsheets and R save them."""

import csv
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..faults import Fault, Place, listed, shown, unknown
from ..values import LARGEST
from .text import DELIMITERS, Row, as_typed, rows_of, text_of

TOP_ROWS = 30  # the header is among these
UNNAMED = {"", "NA", "#N/A"}
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "."}
SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}
MINUS = "\u2212"
NUMBER = re.compile(rf"[-+{MINUS}]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
QUANTITY = re.compile(r"[-+<>~$€£]? ?[0-9][0-9.,' ]*(?:%| [^ 0-9]{1,5})?")  # 2 400, 0.3 s
THOUSANDS = re.compile(rf"[-+{MINUS}]?[1-9][0-9]{{0,2}},[0-9]{{3}}")
CODE = re.compile(r"0[0-9]+|\+.*|-?[0-9]{16,}|[0-9]+[eE][0-9]+")  # reading it as a number would change it


def heading(text: str) -> str:
    """Headers are known whatever their letter case and spacing."""
    return " ".join(text.lower().split())


@dataclass(frozen=True)
class Table:
    cells: pd.DataFrame
    """Text, indexed by line number."""
    delimiter: str
    file: str
    place: Place

    def fault(self, line: object, cause: str) -> Fault:
        return Fault(self.place, f"{self.file}, line {line}: {cause}" if line else f"{self.file}: {cause}")

    def refuse(self, column: str, wrong: Any, cause: str) -> None:
        """Raises a fault for the first row that is `wrong`, if there is one."""
        for row in np.flatnonzero(wrong)[:1]:
            cell = shown(self.cells[column].iloc[row])
            raise self.fault(self.cells.index[row], f"`{column}` is {cell}: {cause}")

    def column(self, name: str) -> pd.Series:
        if heading(name) not in self.cells:
            raise self.fault(None, unknown("column", name, list(self.cells)))
        return self.cells[heading(name)]

    def missing(self, name: str) -> np.ndarray:
        return np.array([cell.lower() in MISSING for cell in self.column(name).tolist()])

    def numeric(self, name: str) -> np.ndarray:
        return self._matching(NUMBER, name)

    def has_quantities(self, name: str) -> bool:
        """Whether a column is meant to hold numbers, however badly they are written."""
        cells = (unicodedata.normalize("NFKC", cell) for cell in self.column(name).tolist())
        return any(NUMBER.fullmatch(cell) or QUANTITY.fullmatch(cell) for cell in cells)

    def names(self, name: str) -> pd.Series:
        names = self.column(name)
        self.refuse(heading(name), [cell in UNNAMED for cell in names.tolist()], "the value is missing.")
        return names

    def numbers(
        self, name: str, low: float = -LARGEST, high: float = LARGEST, whole: bool = False
    ) -> pd.Series:
        key, numeric = heading(name), self.numeric(name)
        if not numeric.all():
            if not (typed := self.cells[key].map(as_typed).astype(object)).equals(self.cells[key]):
                return replace(self, cells=self.cells.assign(**{key: typed})).numbers(name, low, high, whole)
            self.refuse(key, self.missing(name), "the value is missing. Fill it in, or remove the row.")
            self.refuse(key, ~numeric, "expected a plain number, with no unit or thousands separator.")
        values = self._parsed(key, numeric)
        self.refuse(
            key, (values < low) | (values > high), f"expected a number from {low:,.10g} to {high:,.10g}."
        )
        self.refuse(key, whole & (values != values.round()), "expected a whole number.")
        return pd.Series(values.astype(np.int64) if whole else values, self.cells.index)

    def passed_through(self, name: str) -> pd.Series:
        """A column that the model does not read: numbers if that loses nothing, or else text."""
        numeric = self.numeric(name)
        numbers = numeric.all() or (numeric.any() and (numeric | self.missing(name)).all())
        if not numbers or self._matching(CODE, name).any():
            texts = [None if cell in UNNAMED else cell for cell in self.column(name).tolist()]
            return pd.Series(texts, self.cells.index, object)
        values = self._parsed(heading(name), numeric)
        whole = (values == values.round()).all() and np.abs(values).max() < 2**53
        return pd.Series(values.astype(np.int64) if whole else values, self.cells.index)

    def _matching(self, pattern: re.Pattern[str], name: str) -> np.ndarray:
        return np.fromiter(map(bool, map(pattern.fullmatch, self.column(name).tolist())), bool)

    def _parsed(self, key: str, numeric: np.ndarray) -> np.ndarray:
        cells = np.where(numeric, self.cells[key].to_numpy(), "nan").tolist()
        text = "\n".join(cells)
        if "," in text and not self._decimal_comma:
            cause = "is the comma a decimal mark? Write numbers with a point, and no thousands separator."
            self.refuse(key, ["," in cell for cell in cells], cause)
        if "." in text and self._decimal_comma:
            cause = "other numbers have a decimal comma. Use one decimal mark, and no thousands separator."
            self.refuse(key, ["." in cell for cell in cells], cause)
        return np.array(text.replace(",", ".").replace(MINUS, "-").split("\n"), float)

    @cached_property
    def _decimal_comma(self) -> bool:
        """1,234 alone could be either, unless semicolons show that commas are decimal marks."""
        cells = self.cells.to_numpy().ravel().tolist()
        commas = [cell for cell in cells if "," in cell and NUMBER.fullmatch(cell)]
        if not commas or not all(map(THOUSANDS.fullmatch, commas)):
            return bool(commas)
        return self.delimiter == ";" and not any("." in cell and NUMBER.fullmatch(cell) for cell in cells)


def read_table(content: bytes, file: str, place: Place, expected: Collection[str]) -> Table:
    """`expected` are columns that it may have. They tell the header from a title above it."""
    text = text_of(content, file, place)
    try:
        delimiter, start = _find_header(text, {heading(name) for name in expected})
        rows = list(islice(rows_of(text, delimiter), start, None))
    except csv.Error as error:
        raise Fault(place, f"{file} cannot be read as CSV: {error}.") from None
    table = Table(pd.DataFrame(), delimiter, file, place)
    rows[1:] = [row for row in rows[1:] if row[1] != rows[0][1]]  # files that were joined repeat their header
    if len(rows) < 2:
        raise table.fault(None, "expected a header, and at least one row below it.")
    return Table(_frame(table, rows[0], rows[1:]), delimiter, file, place)


def _find_header(text: str, expected: set[str]) -> tuple[str, int]:
    """The first row, under any delimiter, with the most expected columns and then the most words."""
    best, found = (0, 0, 0), (",", 0)
    for delimiter in DELIMITERS:
        for index, (_, cells) in enumerate(islice(rows_of(text[:1_000_000], delimiter), TOP_ROWS)):
            known = len(expected & {heading(cell) for cell in cells})
            words = sum(bool(cell) and not NUMBER.fullmatch(cell) for cell in cells)
            score = (known, words, -index)
            if score > best and (delimiter != " " or known > max(1, best[0])):
                best, found = score, (delimiter, index)
    return found


def _frame(table: Table, header: Row, rows: list[Row]) -> pd.DataFrame:
    top, columns = header[0], [heading(cell) for cell in header[1]]
    while not columns[-1]:
        columns.pop()
    _check_rows(table, columns, rows)
    named: dict[str, list[str]] = {}
    for index, column in enumerate(columns):
        cells = [row[index] for _, row in rows]
        if column in named:
            raise table.fault(top, f"there are two columns named {column!r}.")
        if column:
            named[column] = cells
        elif any(cells) and named:  # R and pandas put row names first
            raise table.fault(top, f"column {index + 1} has values but no name.")
    return pd.DataFrame(named, np.array([line for line, _ in rows]), dtype=object)


def _check_rows(table: Table, columns: list[str], rows: list[Row]) -> None:
    width, before = len(columns), 0
    for line, cells in rows:
        if len(cells) != width and (len(cells) < width or any(cells[width:])):
            cause = f"the header has {width} cells ({listed(columns)}), but this row has {len(cells)}."
            raise table.fault(line, cause)
        if line > before + 1 and any(
            "\n" in cell and cell.count(table.delimiter) >= width - 1 for cell in cells
        ):
            raise table.fault(line, "a quotation mark above this line is not closed.")
        before = line
    if rows[-1][1][0].lower().rstrip(":") in SUMMARIES:
        raise table.fault(before, "this looks like a row of totals. Remove it.")
