"""Where animals went, for the tools of movement ecology."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from ecosim.errors import UserError
from ecosim.measures.tables import batches, grouped, keys_of
from ecosim.records import Results

from .files import Files, csv_of
from .sweeps import ids, making_way, require_fixed


def tracks(results: Results) -> Files:
    """Tracks (x, y, t, id), unwrapped on a torus."""
    world = results.scenario.world
    if world is None:
        raise UserError("The scenario has no `world`, so its animals leave no tracks.")
    require_fixed(results, "world.torus", *["world.size", "world.map"] * world.torus)
    pieces: Iterable[pd.DataFrame] = (piece.dropna(subset="x") for piece in batches(results, "tracks"))
    if world.torus:
        pieces = unwrapped(pieces, world.size)
    return {"tracks-xyt.csv": csv_of(map(_arranged, pieces))}


def unwrapped(pieces: Iterable[pd.DataFrame], size: tuple[int, int]) -> Iterator[pd.DataFrame]:
    """Lets x and y run on past the edges. An animal moves at most one cell a tick along each."""
    last = pd.DataFrame()
    for piece in pieces:
        rows = pd.concat([last, piece], ignore_index=True) if len(last) else piece.reset_index(drop=True)
        cohort = keys_of(rows, ["generation"])
        animal = grouped(rows, [*cohort, "animal"]).ngroup()
        elapsed = rows["tick"].groupby(animal).diff()
        for axis, length in zip("xy", size, strict=True):
            place = rows[axis].astype(np.int64)
            step = (place.groupby(animal).diff() + length // 2) % length - length // 2
            if (doubtful := length - step.abs() <= elapsed).any():
                raise UserError(
                    f"In the {elapsed[doubtful].max():,.0f} ticks between two records, an animal could go "
                    f"either way round a torus of {length} cells. " + _advice(min(size))
                )
            rows[axis] = step.fillna(place).groupby(animal).cumsum().astype(np.int64)
        yield rows.iloc[len(last) :]
        if len(rows):
            cohorts = grouped(rows, cohort).ngroup()  # only the latest goes on in the next piece
            last = rows[(cohorts == cohorts.iloc[-1]) & ~animal.duplicated(keep="last")]


def _advice(length: int) -> str:
    every = (length - 1) // 2
    return f"Set `record.every` to {every} or less, and run it again." if every else "Use a larger world."


def _arranged(rows: pd.DataFrame) -> pd.DataFrame:
    rows = making_way(rows, "t", "id").rename(columns={"tick": "t"}).assign(id=ids(rows))
    return rows[list(dict.fromkeys(["x", "y", "t", "id", *rows]))]
