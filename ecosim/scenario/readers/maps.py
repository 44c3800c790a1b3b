"""Grids of land classes: ESRI ASCII, CSV and PNG."""

import csv
import io
import re
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from .. import limits
from ..faults import Fault, Place
from .text import DELIMITERS, Row, label, rows_of, text_of

NO_DATA = "nodata"
ESRI_HEADER = re.compile(
    r"\s*(ncols|nrows|[xy]llcorner|[xy]llcenter|cellsize|d[xy]|nodata_value)[ \t]+(\S+)", re.IGNORECASE
)
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")

Grid = tuple[list[str], np.ndarray]
"""The classes, and each cell's index into them. The first row is the northmost."""


def read_map(content: bytes, file: str, place: Place) -> tuple[list[str], pd.DataFrame]:
    """The classes, and the cells by y and x."""
    if content.startswith(b"\x89PNG"):
        classes, cells = _picture(content, file, place)
    else:
        text = text_of(content, file, place)
        classes, cells = (_esri if ESRI_HEADER.match(text) else _delimited)(text, file, place)
    return classes, pd.DataFrame(np.ascontiguousarray(cells[::-1], dtype=np.int16), copy=False)


def _coded(cells: np.ndarray, place: Place) -> tuple[list, np.ndarray]:
    codes, values = pd.factorize(cells.ravel(), sort=True, use_na_sentinel=False)
    limits.at_most(limits.CLASSES, len(values), "land classes", place)
    return values.tolist(), codes.reshape(cells.shape)


def _picture(content: bytes, file: str, place: Place) -> Grid:
    """Classes are grey levels, such as 255, or else colours, such as #00ff00."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(content), formats=["PNG"])
            limits.at_most(limits.CELLS, image.width * image.height, "cells", place)
            grey = image.mode in ("1", "L", "I", "I;16") and not image.has_transparency_data
            pixels = np.asarray(image.convert("I" if grey else "RGBA"))
    except Fault:
        raise
    except Image.DecompressionBombError:
        raise Fault(place, f"{file} has more cells than the limit of {limits.CELLS:,}.") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise Fault(place, f"{file} is a damaged PNG file: {error}.") from None
    if grey:
        levels, cells = _coded(pixels, place)
        return [str(level) for level in levels], cells
    packed = np.where(pixels[..., 3] == 0, -1, (pixels.view(">u4")[..., 0] >> 8).astype(np.int32))
    colours, cells = _coded(packed, place)
    return [NO_DATA if colour < 0 else f"#{colour:06x}" for colour in colours], cells


def _esri(text: str, file: str, place: Place) -> Grid:
    header, start = {}, 0
    while found := ESRI_HEADER.match(text, start):
        header[found[1].lower()], start = found[2], found.end()
    try:
        width, height = int(header["ncols"]), int(header["nrows"])
        blank = float(header.get("nodata_value", "-9999").replace(",", "."))
    except (KeyError, ValueError):
        raise Fault(place, f"{file}: the header needs whole numbers `ncols` and `nrows`.") from None
    limits.at_most(limits.CELLS, width * height, "cells", place)
    try:
        lines = io.StringIO(text[start:].replace(",", "."), newline=None)
        numbers = np.concatenate([np.array(line.split(), float) for line in lines] or [np.empty(0)])
    except ValueError as error:
        raise Fault(place, f"{file}: every cell must be a number ({error}).") from None
    if min(width, height) < 1 or len(numbers) != width * height:
        raise Fault(place, f"{file} has {len(numbers):,} cells, but its header says {width} by {height}.")
    numbers[numbers == blank] = np.nan
    values, cells = _coded(numbers.reshape(height, width), place)
    return [NO_DATA if np.isnan(value) else label(repr(value + 0.0)) for value in values], cells


def _delimited(text: str, file: str, place: Place) -> Grid:
    classes: dict[str, int] = {}
    spellings: dict[str, int] = {}
    rows: list[np.ndarray] = []
    for line, cells in _rows(text, file, place):
        if not all(cells) or not cells or (rows and len(cells) != len(rows[0])):
            cause = "every row needs a class in each cell, as many as the first. A map has no title."
            raise Fault(place, f"{file}, line {line}: {cause}")
        for cell in [cell for cell in dict.fromkeys(cells) if cell not in spellings]:
            if SPREADSHEET_ERROR.fullmatch(cell):
                raise Fault(place, f"{file}, line {line}: {cell} is not a land class.")
            name = NO_DATA if cell.lower() in ("na", "nan", "n/a", "#n/a") else label(cell)
            spellings[cell] = classes.setdefault(name, len(classes))
        limits.at_most(limits.CLASSES, len(classes), "land classes", place)
        limits.at_most(limits.CELLS, (len(rows) + 1) * len(cells), "cells", place)
        rows.append(np.fromiter(map(spellings.get, cells), np.int16))
    if not rows:
        raise Fault(place, f"{file} is empty.")
    return list(classes), np.array(rows)


def _rows(text: str, file: str, place: Place) -> Iterator[Row]:
    """Without a header, row names or empty columns on the right."""
    last = text.rstrip("\x1a\0 \r\n")[-100_000:].splitlines()[-1:]
    delimiter = next((mark for mark in DELIMITERS if last and mark in last[0]), ",")
    numbered = False
    try:
        for index, (line, cells) in enumerate(rows_of(text, delimiter)):
            if index == 0 and _is_header(cells):
                numbered = not cells[0]
                continue
            while not cells[-1]:
                cells.pop()
            yield line, cells[numbered:]
    except csv.Error as error:
        raise Fault(place, f"{file} cannot be read as CSV: {error}.") from None


def _is_header(cells: list[str]) -> bool:
    """R writes V1, V2 ... above a matrix. An empty corner stands above row names, in pandas too."""
    names = cells if cells[0] else cells[1:]
    styles = [("V", 1), ("X", 1)] + ([] if cells[0] else [("", 0), ("", 1)])
    return any(names == [f"{mark}{n + first}" for n in range(len(names))] for mark, first in styles)
