"""The inputs of the R package NBDA."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
from scipy import sparse

from ecosim.errors import UserError
from ecosim.records import Results

from .files import Files, csv_of, text_of
from .trials import trials

MOST_IN_MATRIX = 5000


def nbda(
    results: Results,
    skill: str | None = None,
    phase: str | None = None,
    demonstrators: str | list[str] | None = None,
    network: str | None = None,
) -> Files:
    """An association matrix and the order of acquisition, for the R package NBDA."""
    found = trials(results, skill, phase, demonstrators, network)
    animals, edges = found.animals, found.edges
    firsts = np.searchsorted(animals["trial"], np.arange(len(found.labels) + 1) + 1)
    if (most := np.diff(firsts).max()) > MOST_IN_MATRIX:
        raise UserError(
            f"A matrix of {most:,} animals is past the limit of {MOST_IN_MATRIX:,}. "
            "The `stbayes` export lists the edges instead."
        )
    links = sparse.csr_array((edges["weight"], (edges["focal"], edges["other"])), (len(animals),) * 2)
    individuals = pa.table(found.individuals().assign(demons=1 * (animals["time"] == 0)))
    time, born, died, end = (animals[name].to_numpy() for name in ("time", "born", "died", "end"))
    files: Files = {}
    for number, (first, stop) in enumerate(pairwise(firsts), 1):
        stem, own = f"nbda-{number}" if len(found.labels) > 1 else "nbda", slice(first, stop)
        ids, events = individuals["id"][own], _events(time[own], end[own])
        files |= {
            f"{stem}-association.csv": text_of(_association(ids, links[own, own])),
            f"{stem}-events.csv": csv_of([events]),
            f"{stem}-individuals.csv": csv_of([individuals[own]]),
            f"{stem}-presence.csv": text_of(_presence(ids, born[own], died[own], events["timeAcq"])),
        }
    return files


def _events(time: np.ndarray, end: np.ndarray) -> pa.Table:
    learners = np.flatnonzero(time > 0)
    order = learners[np.argsort(time[learners], kind="stable")]
    ticks = time[order].astype(np.int64)
    ties = 1 * (np.diff(ticks, prepend=0) == 0)
    return pa.table({"orderAcq": order + 1, "timeAcq": ticks, "ties": ties, "endTime": end[order]})


# The matrices are written a line at a time. As tables of thousands of columns they take many times as long.


def _association(ids: pa.ChunkedArray, links: sparse.csr_array) -> Iterator[str]:
    yield ",".join(f'"{name}"' for name in ids.to_pylist()) + "\n"
    others, weights = links.indices.tolist(), pa.array(links.data).cast(pa.string()).to_pylist()
    for first, stop in pairwise(links.indptr.tolist()):
        cells = ["0"] * len(ids)
        for edge in range(first, stop):
            cells[others[edge]] = weights[edge]
        yield ",".join(cells) + "\n"


def _presence(
    ids: pa.ChunkedArray, born: np.ndarray, died: np.ndarray, ticks: pa.ChunkedArray
) -> Iterator[str]:
    """Whether each animal was alive during the tick of each event."""
    yield '"id"' + "".join(f',"event_{index + 1}"' for index in range(len(ticks))) + "\n"
    firsts, stops = np.searchsorted(ticks.to_numpy(), [born, died], "right").tolist()  # NaN comes last
    for name, first, stop in zip(ids.to_pylist(), firsts, stops, strict=True):
        yield f'"{name}"' + ",0" * first + ",1" * (stop - first) + ",0" * (len(ticks) - stop) + "\n"
