"""Section 3.1 of the chaining paper: an easy prey blocks a better, harder one."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, at, lines, show

YOUTH = 500  # attempts


def hunting(animals: int = 500) -> pd.DataFrame:
    """The share of attempts that end in a hare, and the mean `payoff`, through life."""
    size = {f"groups.raised_{mice}_mice.count": animals for mice in ("with", "without")}
    results = ecosim.run("easy-prey", set=size)
    curve = measures.learning_curve(results, "hare", bin=20)
    curve["payoff"] = measures.learning_curve(results, bin=20)["mean"]
    curve["attempt"] += YOUTH * (curve["phase"] == "adulthood")
    return curve.sort_values("attempt", kind="stable")


def figure() -> Figure:
    curve = hunting()
    payoffs = curve[["group", "attempt"]].assign(mean=curve["payoff"])
    show("Share of attempts that end in a hare", at(curve, "attempt", [100, 500, 1000]))
    show("Payoff an attempt", at(payoffs, "attempt", [100, 500, 1000]))

    figure, (a, b) = style.subplots(1, 2)
    lines(a, curve, "attempt", "group")
    lines(b, payoffs, "attempt", "group")
    a.set(title="a  Hares", ylabel="share of attempts", ylim=SHARE)
    b.set(title="b  Food", ylabel="payoff an attempt")
    for ax in (a, b):
        ax.axvspan(YOUTH, 2 * YOUTH, color=style.PALE, alpha=0.5, lw=0, zorder=0)
        ax.set(xlabel="attempt (shaded: both prey for all)")
    return figure
