"""Figure 5 of the chaining paper: depositing rises, and then keeping takes over."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, at, lines, show

TITLES = {"raccoons": "a  Beta 3 for keeping", "equal_beta": "b  Control: equal beta"}


def choices(animals: int = 1000) -> pd.DataFrame:
    """What raccoons do with the token."""
    size = {f"groups.{group}.count": animals for group in TITLES}
    return measures.choice_curve(ecosim.run("raccoon", set=size), state="token")


def figure() -> Figure:
    curve = choices()
    for behaviour in ("deposit", "keep"):
        rows = curve[curve["behaviour"] == behaviour]
        show(f"P({behaviour}) by attempt", at(rows, "attempt", [1, 5, 10, 25, 100]))

    figure, axes = style.subplots(1, 2, sharey=True)
    for ax, (group, title) in zip(axes, TITLES.items(), strict=True):
        lines(ax, curve[curve["group"] == group], "attempt", "behaviour")
        ax.set(title=title, xlabel="attempt", ylim=SHARE)
    axes[0].set(ylabel="share of choices with the token")
    return figure
