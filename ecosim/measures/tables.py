"""Reading tables, and the columns that keep runs, generations, groups and phases apart."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ecosim.errors import UserError
from ecosim.records import Results

type Data = Results | pd.DataFrame
type Columns = pd.DataFrame | Mapping[str, np.ndarray]  # arrays are quicker to make for each of many runs

REPLICATE = "replicate"
WITHIN_RUN = ("generation", "group", "phase")


def run_keys(frame: pd.DataFrame) -> list[str]:
    """The columns that name a run of a sweep: `replicate`, and all that stand before `generation`."""
    columns = list(frame.columns)
    front = columns[: columns.index("generation")] if "generation" in columns else []
    return [name for name in front if name != REPLICATE] + [REPLICATE] * (REPLICATE in columns)


def keys_of(frame: pd.DataFrame, within: Sequence[str] = WITHIN_RUN) -> list[str]:
    return run_keys(frame) + [name for name in within if name in frame]


def without(keys: Iterable[str], *names: str) -> list[str]:
    return [key for key in keys if key not in names]


def pooled(keys: Iterable[str]) -> list[str]:
    """The keys that are left once replicates are taken together."""
    return without(keys, "run", REPLICATE)


def batches(data: Data, name: str, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
    """A table in pieces, each with its keys and these columns. A DataFrame is one piece."""
    first = head(data, name)
    if missing := [column for column in columns or () if column not in first]:
        raise UserError(f"The `{name}` table has no column `{missing[0]}`, only {listed(first.columns)}.")
    wanted = list(first if columns is None else dict.fromkeys([*keys_of(first), *columns]))
    pieces = [data] if isinstance(data, pd.DataFrame) else data.batches(name, wanted)
    return (piece[wanted] for piece in pieces)


def head(data: Data, name: str) -> pd.DataFrame:
    """A table's columns, with no rows."""
    if isinstance(data, pd.DataFrame):
        return data.iloc[:0]
    return pd.DataFrame(columns=data.columns(name))


def table(data: Data, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
    return pd.concat(batches(data, name, columns), ignore_index=True)


def grouped(frame: pd.DataFrame, keys: Sequence[str]) -> Any:
    """Groups in order of appearance. A missing key is a value like any other, and no keys make one group."""
    by = list(keys) or np.zeros(len(frame), dtype=int)
    return frame.groupby(by, observed=True, sort=False, dropna=False)


def flat(aggregate: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    return aggregate.reset_index(drop=not keys)


def parts(frame: pd.DataFrame, keys: Sequence[str]) -> Iterator[tuple[dict[str, Hashable], pd.DataFrame]]:
    """Each group, with the values of its keys."""
    for label, rows in grouped(frame, keys):
        yield (dict(zip(keys, label, strict=True)) if keys else {}), rows


def stack(
    pieces: Iterable[tuple[Mapping[str, Hashable], Columns]], keys: Sequence[str], columns: Sequence[str]
) -> pd.DataFrame:
    """Undoes `parts`."""
    if not (found := list(pieces)):
        return pd.DataFrame(columns=[*keys, *columns])
    labels = pd.DataFrame([label for label, _ in found], range(len(found)), keys)
    labels = labels.loc[labels.index.repeat([len(piece[columns[0]]) for _, piece in found])]
    values = {name: np.concatenate([piece[name] for _, piece in found]) for name in columns}
    return labels.reset_index(drop=True).assign(**values)


def total(pieces: Iterable[pd.DataFrame], keys: Sequence[str]) -> pd.DataFrame:
    """The sum of every other column by keys, in memory that follows the size of the answer."""

    def add(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
        return flat(grouped(pd.concat(frames, ignore_index=True), keys).sum(), keys)

    sums: list[pd.DataFrame] = []
    for piece in pieces:
        sums.append(add([piece]))
        if sum(map(len, sums)) > 2 * len(sums[0]):
            sums = [add(sums)]
    return add(sums)


def in_order(frame: pd.DataFrame, keys: Sequence[str], column: str) -> pd.DataFrame:
    """Each group's rows together, sorted by a column."""
    order = np.lexsort((numbers(frame[column]), grouped(frame, keys).ngroup()))
    return frame.iloc[order].reset_index(drop=True)


def numbers(column: pd.Series, missing: float = np.nan) -> np.ndarray:
    return column.to_numpy(float, na_value=missing)


def names(given: str | Iterable[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else [] if given is None else list(given)


def listed(items: Iterable[object], most: int = 12) -> str:
    words = [str(item) for item in items]
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return (", ".join(words[:most]) or "none") + more


def pick(kind: str, name: str | None, known: Collection[str]) -> str:
    """A name that must be known. It can be left out where there is just one."""
    if name is None and len(known) == 1:
        return next(iter(known))
    if name is None:
        raise UserError(f"Say which {kind}: {listed(known)}." if known else f"There is no {kind}.")
    if name not in known:
        raise UserError(f"There is no {kind} `{name}`. Known: {listed(known)}.")
    return name
