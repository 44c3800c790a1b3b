"""Who is alive when: in each generation, or at chosen ticks where lives overlap."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ecosim.records import Results

from .tables import Data, batches, grouped, head, in_order, numbers, run_keys, total
from .treatments import scenarios_of

LIFE = ["generation", "born", "died"]
POINTS = 101


@dataclass(frozen=True)
class Clock:
    """The times of a census. `name` is `generation` or `tick`."""

    name: str
    times: np.ndarray

    def span(self, animals: pd.DataFrame, since: str = "born") -> tuple[np.ndarray, np.ndarray]:
        """For each animal, the first census that counts it, and the first after that which does not."""
        if self.name == "generation":
            first = animals["generation"].to_numpy(dtype=np.int64)
            return first, first + 1
        return self.index(animals[since]), self.index(animals["died"])

    def index(self, ticks: pd.Series) -> np.ndarray:
        """The first census at or after each tick. A missing tick comes after them all."""
        return np.searchsorted(self.times, numbers(ticks, np.inf))


def clock_for(data: Data, ticks: ArrayLike | None = None, events: Sequence[str] = ()) -> Clock:
    """These ticks; or else each generation if there are several; or else ticks spread over the run."""
    if ticks is not None:
        return Clock("tick", np.unique(ticks))
    generation = _largest(data, "animals", ["generation"])
    if generation > 0 or (isinstance(data, Results) and any(each.evolution for each in scenarios_of(data))):
        return Clock("generation", np.arange(generation + 1))
    if isinstance(data, Results) and "summary" in data.tables:
        end = _largest(data, "summary", ["tick"])
    else:
        end = _largest(data, "animals", ["born", "died", *events])
    return Clock("tick", np.unique(np.linspace(0, end, POINTS).round().astype(np.int64)))


def census(
    data: Data,
    clock: Clock,
    columns: Sequence[str],
    count: Callable[[pd.DataFrame], pd.DataFrame],
    by: Sequence[str] = (),
    since: str = "born",
) -> pd.DataFrame:
    """Sums over the living, for each run, group and time at which any are alive, in flat memory.

    `count` makes of some animals, with these `columns`, a row each of numbers to add and of the keys `by`.
    The number `alive` is added too. An animal counts from the tick in its column `since`, if it has one.
    """
    known = [*run_keys(head(data, "animals")), "group"]
    keys = [*known, *by]

    def changes(animals: pd.DataFrame) -> pd.DataFrame:
        animals = animals.dropna(subset=since)
        first, stop = clock.span(animals, since)
        rows = pd.concat([animals[known], count(animals)], axis=1).assign(alive=1, census=first)
        if clock.name == "generation":
            return rows
        gone = rows.assign(**{name: -rows[name] for name in rows if name not in keys}).assign(census=stop)
        return pd.concat([rows[first < stop], gone[first < stop]])

    sums = total(map(changes, batches(data, "animals", [*LIFE, since, *columns])), [*keys, "census"])
    sums = in_order(sums, keys, "census")
    if clock.name == "tick":
        sums = _running(sums, keys)
    sums[clock.name] = clock.times[sums.pop("census").to_numpy(dtype=np.int64)]
    return sums[list(dict.fromkeys([*keys, clock.name, *sums]))]


def _running(changes: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """Adds changes up, and repeats each sum until the next change."""
    amounts = [name for name in changes if name not in (*keys, "census")]
    groups = grouped(changes, keys)
    lasts = (groups["census"].shift(-1) - changes["census"]).fillna(0)
    sums = changes.assign(**groups[amounts].cumsum())
    sums = sums.loc[sums.index.repeat(lasts.where(sums["alive"] > 0, 0).astype(np.int64))]
    sums["census"] += sums.groupby(level=0).cumcount().to_numpy()
    return sums.reset_index(drop=True)


def _largest(data: Data, name: str, columns: list[str]) -> int:
    pieces = batches(data, name, columns)
    return int(max(numbers(piece[column], 0).max(initial=0) for piece in pieces for column in columns))
