"""What exports must know to keep a sweep's runs apart."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ecosim.errors import UserError
from ecosim.measures.tables import run_keys
from ecosim.measures.treatments import varying
from ecosim.measures.variables import dotted
from ecosim.records import Results


def ids(rows: pd.DataFrame, column: str = "animal") -> pd.Series:
    """`a12` for animal 12, or `r3_a12` in run 3 of a sweep. Some tools read an id of 0 as missing."""

    def digits(name: str) -> pa.Array:
        return pa.array(rows[name], pa.int64()).cast(pa.string())

    parts = ["r", digits("run"), "_a", digits(column)] if "run" in rows else ["a", digits(column)]
    return pd.Series(pc.binary_join_element_wise(*parts, ""), rows.index, pd.ArrowDtype(pa.string()))


def making_way(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """Renames a sweep's variables that are named like these columns, which an export is about to add."""
    return rows.rename(columns={name: dotted(name) for name in columns if name in run_keys(rows)})


def require_fixed(results: Results, *paths: str) -> None:
    """Refuses a sweep whose runs differ at these dotted paths, since only one scenario is at hand."""
    for path in paths:
        if keys := varying(results, path):
            raise UserError(
                f"This export needs `{path}` to be the same in all runs, but the sweep varies `{keys[0]}`. "
                "Run each of its values on its own, and export those."
            )
