"""Figure 2 of the chaining paper: waiting struggles, and then wins."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, at, lines, show

ALPHA_W = "groups.pigeons.learner.alpha_w"


def choices(animals: int = 1000) -> pd.DataFrame:
    """What pigeons do at the small reward, with and without conditioned reinforcement."""
    size = {"groups.pigeons.count": animals, "record": {"every": 1}}
    results = ecosim.sweep("self-control", {ALPHA_W: [0.1, 0]}, set=size, workers=1)
    return measures.choice_curve(results, state="small").rename(columns={ALPHA_W: "alpha_w"})


def figure() -> Figure:
    curve = choices()
    show(
        "P(wait) by attempt",
        at(curve.query("behaviour == 'wait'"), "attempt", [10, 25, 50, 100, 200], "alpha_w"),
    )

    figure, axes = style.subplots(1, 2, sharey=True)
    for ax, alpha_w, title in zip(axes, (0.1, 0), ("a  Chaining", "b  Control: alpha_w = 0"), strict=True):
        lines(ax, curve[curve["alpha_w"] == alpha_w], "attempt", "behaviour")
        ax.set(title=title, xlabel="attempt", ylim=SHARE)
    axes[0].set(ylabel="share of choices at the small reward")
    return figure
