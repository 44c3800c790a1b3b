"""The finch paper's trade-off in the chaining learner."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import show, words
from ._finches import RIGHT, joined, replicates

TREATMENTS: dict[str, dict[str, Any]] = {
    "With shrinkage": {},
    "Control: no shrinkage": {"variables.shrink": 0, "variables.shrink_rate": 0},
    "Payoffs of 0 and -1": {"variables.right": 0, "variables.wrong": -1},
}
GROUPS = ["experimenters", "observers", "observers_of_naive"]


def accuracy(treatment: str, sets: int = 20, birds: int = 5) -> pd.DataFrame:
    """Each replicate's share of `correct` trials in the two tests, by group."""
    changes = TREATMENTS[treatment] | {"variables.birds": birds, "record.tables": ["attempts"]}
    return joined(_scores(ecosim.run(scenario)) for scenario in replicates("finch-chaining", sets, changes))


def _scores(results: ecosim.Results) -> pd.DataFrame:
    tests = results.attempts.query("phase != 'learning' and group != 'naive'")
    correct = tests["end"].isin(RIGHT).rename("correct")
    return correct.groupby([tests["group"], tests["task"]], observed=True).mean().reset_index()


def figure() -> Figure:
    figure, axes = style.subplots(1, 3, sharey=True)
    for ax, treatment in zip(axes, TREATMENTS, strict=True):
        means = measures.mean_interval(accuracy(treatment), "correct", ["group", "task"])
        show(treatment, means)
        for offset, task in ((-0.2, "training"), (0.2, "new")):
            rows = means[means["task"] == task].set_index("group").loc[GROUPS]
            places = [n + offset for n in range(len(GROUPS))]
            ax.bar(places, rows["mean"], 0.38, yerr=rows["high"] - rows["mean"], label=f"{task} set")
        ax.axhline(0.5, color=style.GREY, linestyle="dotted")
        ax.set_xticks(range(len(GROUPS)), [words(group).replace(" of", "\nof") for group in GROUPS], size=7)
        ax.set(title=treatment, ylim=(0, 1))
    axes[0].set(ylabel="share of trials correct")
    axes[0].legend(loc="upper right")
    return figure
