"""Section 3.3 of the chaining paper: what it gains and costs to remember two stimuli."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, at, lines, show

TITLES = {"reversed": "a  Cronin's reversed task", "distracting": "b  After a meaningless sound"}


def correct(animals: int = 1000) -> pd.DataFrame:
    """The share of pecks at red, which pays in both tasks."""
    size = {f"groups.{group}.count": animals for group in ("one_stimulus", "two_stimuli")}
    return measures.choice_curve(
        ecosim.run("memory", set=size), state=["keys", "panel"], behaviour="peck_red"
    )


def figure() -> Figure:
    curve = correct()
    figure, axes = style.subplots(1, 2, sharey=True)
    for ax, (task, title) in zip(axes, TITLES.items(), strict=True):
        rows = curve[curve["task"] == task]
        show(f"{task}: P(red) by attempt", at(rows, "attempt", [20, 100, 500]))
        lines(ax, rows, "attempt", "group")
        ax.set(title=title, xlabel="attempt", ylim=SHARE)
    axes[0].set(ylabel="P(red), the correct peck")
    return figure
