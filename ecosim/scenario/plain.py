"""Python objects as the plain data that YAML would give."""

import math
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from . import limits
from .faults import Fault, Place
from .files import STORED, Files
from .values import as_name


def walk(value: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Plain data and all within it, each with the key that it stands under."""
    yield key, value
    if isinstance(value, dict):
        for name, item in value.items():
            yield from walk(item, name)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from walk(item)


class Plain:
    """Makes values JSON-able. Tables and graphs become files."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.count = 0

    def __call__(self, value: Any, place: Place) -> Any:
        self.count += 1
        limits.at_most(limits.VALUES, self.count, "values", place[:1])
        limits.at_most(limits.NESTING, len(place), "levels of nesting", place[:1])
        if isinstance(value, np.generic):
            value = float(str(value)) if isinstance(value, np.floating) else value.item()  # 0.1 stays 0.1
        if isinstance(value, float) and not math.isfinite(value):
            raise Fault(place, f"expected a finite number, not {value}.")
        if isinstance(value, int) and abs(value) >= 10**40:
            raise Fault(place, "this number is too large.")
        if value is None or isinstance(value, int | float):
            return value
        if isinstance(value, str | PurePath):
            return _text(str(value), place)
        if isinstance(value, Mapping):
            return self.mapping(value, place)
        if isinstance(value, np.ndarray | pd.DataFrame) and "map" in place[-2:]:
            return self.file("map.csv", pd.DataFrame(value), header=False)
        if isinstance(value, pd.DataFrame):
            return self.file("table.csv", value.reset_index() if any(value.index.names) else value)
        if isinstance(value, nx.Graph) and not value.edges:
            return {"edges": []}
        if isinstance(value, nx.Graph):
            edges = pd.DataFrame(
                list(value.edges(data="weight", default=1)), columns=["from", "to", "weight"]
            )
            return {"file": self.file("network.csv", edges), "directed": value.is_directed()}
        if isinstance(value, np.ndarray) and value.ndim == 0:
            return self(value[()], place)
        if isinstance(value, list | tuple | range | np.ndarray | pd.Series | pd.Index):
            return [self(item, (*place, index)) for index, item in enumerate(value)]
        raise Fault(place, f"a scenario cannot hold a value of type {type(value).__name__}.")

    def mapping(self, value: Mapping[Any, Any], place: Place) -> dict[str, Any]:
        plain = {}
        for key, item in value.items():
            name = as_name(self(key, place))
            if not isinstance(name, str):
                raise Fault(place, f"a key must be a name, not {key!r}.")
            if name in plain:
                raise Fault((*place, name), f"the key {name!r} is repeated.")
            plain[name] = self(item, (*place, name))
        return plain

    def file(self, wish: str, table: pd.DataFrame, header: bool = True) -> str:
        key = self.files.free(STORED + wish)
        if not all(kind.kind in "iu" for kind in table.dtypes):
            table = table.convert_dtypes()  # an id of 3.0 is 3
        self.files.contents[key] = table.to_csv(index=False, header=header, lineterminator="\n").encode()
        return key


def _text(text: str, place: Place) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Fault(place, f"{text!a} is not valid Unicode.") from None
    return unicodedata.normalize("NFC", text)  # an accent can be typed in two ways
