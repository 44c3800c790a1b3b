"""The text of tables and maps, as rows of cells."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator

from ..faults import Fault, Place

DELIMITERS = "\t;,| "
KEYBOARD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x2212: 0x2D}  # full width, and minus

Row = tuple[int, list[str]]
"""A line number and the cells."""


def text_of(content: bytes, file: str, place: Place) -> str:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Fault(place, f"{file} is a workbook or an archive. Save the sheet as CSV UTF-8.")
    try:
        return unicodedata.normalize("NFC", content.decode(json.detect_encoding(content)))
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Fault(place, f"{file}, line {line}: this is not UTF-8 text. Save it as CSV UTF-8.") from None


def rows_of(text: str, delimiter: str) -> Iterator[Row]:
    """The rows that are not blank, without stray spaces."""
    lines = io.StringIO(text.rstrip("\x1a\0").replace("\ufeff", "").replace("\u200b", ""), newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        cells = list(map(str.strip, row))
        if any(cells):
            yield reader.line_num, cells


def as_typed(text: str) -> str:
    """With the digits, signs, letters and spaces of a Latin keyboard in place of their look-alikes."""
    if text.isascii():
        return text
    return re.sub(r"\s", " ", re.sub(r"\d", lambda digit: str(int(digit[0])), text.translate(KEYBOARD)))


def roughly(text: str) -> str:
    """The same for two spellings that may be meant as one."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".,;:")


def label(text: str) -> str:
    """One spelling for a name that may be a number: 1.0 and 1 are the same class. So are TRUE and true."""
    text = as_typed(text)
    if re.fullmatch(r"-?(0|[1-9][0-9]*)([.,][0-9]+([eE][-+]?[0-9]{1,2})?|[eE][-+][0-9]{1,2})", text):
        return repr(float(text.replace(",", ".")) + 0.0).removesuffix(".0")
    return text.lower() if text in ("TRUE", "True", "FALSE", "False") else text
