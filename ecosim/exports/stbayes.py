"""The inputs of the R package STbayes."""

import logging

import numpy as np
import pandas as pd

from ecosim.records import Results

from .files import Files, csv_of
from .trials import Trials, trials


def stbayes(
    results: Results,
    skill: str | None = None,
    phase: str | None = None,
    demonstrators: str | list[str] | None = None,
    network: str | None = None,
) -> Files:
    """Events and edges for diffusion analysis with the R package STbayes."""
    found = trials(results, skill, phase, demonstrators, network)
    animals = found.animals
    if ((animals["born"] > 0) | (animals["died"] < animals["end"])).any():
        logging.getLogger("ecosim").warning(
            "Animals were born or died during the diffusion, but STbayes takes all to be there throughout. "
            "stbayes-individuals.csv has those times, and the `nbda` export has a matrix of presence."
        )
    time = animals["time"].fillna(animals["end"] + 1).astype(np.int64)
    return {
        "stbayes-events.csv": csv_of([animals[["id", "trial"]].assign(time=time, t_end=animals["end"])]),
        "stbayes-edges.csv": csv_of([_edges(found)]),
        "stbayes-individuals.csv": csv_of([found.individuals()]),
    }


def _edges(found: Trials) -> pd.DataFrame:
    animals, edges = found.animals, found.edges
    # STbayes refuses an animal that no edge names, so a loner gets one of weight 0 to itself.
    loners = animals.index[~(animals.index.isin(edges["focal"]) | animals.index.isin(edges["other"]))]
    edges = pd.concat([edges, pd.DataFrame({"focal": loners, "other": loners, "weight": 0.0})])
    ends = {end: animals["id"].array.take(edges[end]) for end in ("focal", "other")}
    edges = edges.assign(trial=animals["trial"].to_numpy()[edges["focal"]], **ends)
    return edges[["trial", "focal", "other", "weight"]].sort_values("trial", kind="stable")
