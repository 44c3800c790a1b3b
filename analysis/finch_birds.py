"""The finch paper's seven groups of birds: trials to criterion, beside the paper's."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import show
from ._finches import joined, replicates

PAPER = pd.DataFrame(
    {"mean": [4.8, 1.8, 1.1, 4.9, 6.3, 8.0, 1.7], "sd": [2.9, 1.7, 0.5, 4.0, 6.3, 2.5, 1.8]},
    ["EXP", "OBS", "GENEXP", "GENOBS", "PL", "VL", "-TCOM"],
)
SLOWER = {("EXP", "OBS"): 1.22, ("GENOBS", "GENEXP"): 1.3, ("PL", "OBS"): 1.04, ("VL", "OBS"): 3.11}  # its d


def times(sets: int = 20, birds: int = 2, limit: int = 20_000, **learner: Any) -> pd.DataFrame:
    """Each bird's thousands of `trials`: in training for EXP, else in the test. Some run out at `limit`."""
    changes = {"variables.birds": birds, "phases.training.attempts": limit, "phases.test.attempts": limit}
    changes |= {f"variables.bird.{key}": value for key, value in learner.items()}
    rows = joined(ecosim.run(scenario).phases for scenario in replicates("finch-birds", sets, changes))
    rows = rows[rows["group"].isin(PAPER.index) & ((rows["phase"] == "training") == (rows["group"] == "EXP"))]
    rows = rows[rows["attempts"] > 0].astype({"group": str, "reached": bool})
    return rows.assign(trials=rows["attempts"] / 1000)[["replicate", "group", "trials", "reached"]]


def contrasts(birds: pd.DataFrame) -> pd.DataFrame:
    """The paper's one-sided tests, on the means of replicates."""
    means = birds.pivot_table("trials", "replicate", "group")
    rows = {
        f"{a} > {b}": (
            measures.rank_sum(means[a], means[b], "greater").p,
            measures.cohens_d(means[a], means[b]),
            d,
        )
        for (a, b), d in SLOWER.items()
    }
    return pd.DataFrame(rows, ["p", "d", "paper's d"]).T


def figure() -> Figure:
    birds, control = times(), times(10, 1, watch_exempt=0)
    groups = birds.groupby("group")
    ours = groups["trials"].agg(["mean", "std", "median"]).assign(reached=groups["reached"].mean())
    ours["without exemption"] = control.groupby("group")["trials"].mean()
    show("Thousands of trials to criterion", PAPER.add_prefix("paper's ").join(ours))
    show("Contrasts", contrasts(birds))

    figure, ax = style.subplots(size=(style.PAGE, 3))
    places = np.arange(len(PAPER))
    ax.bar(places - 0.2, PAPER["mean"], 0.38, yerr=PAPER["sd"], color=style.PALE, label="paper: mean and SD")
    ax.bar(places + 0.2, ours["mean"][PAPER.index], 0.38, color=style.SKY, label="model: mean")
    x = PAPER.index.get_indexer(birds["group"]) + 0.05 + 0.3 * groups.cumcount() / groups.size().max()
    for reached, marker, label in ((True, ".", "a bird"), (False, "^", "a bird that ran out")):
        chosen = birds["reached"] == reached
        ax.plot(x[chosen], birds["trials"][chosen], marker, color=style.BLUE, ms=3, label=label)
    ax.set_xticks(places, PAPER.index)
    ax.set(ylabel="thousands of trials to criterion", ylim=(0, None))
    figure.legend(loc="outside upper center", ncols=4)
    return figure
