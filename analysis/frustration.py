"""Section 2.3 of the chaining paper: aggression follows an omitted reward."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, at, lines, show

REWARDED = 60  # attempts


def attacks(animals: int = 1000) -> pd.DataFrame:
    """P(attack) at each attempt, for each size of the `reward` that stops coming."""
    size = {f"groups.{group}.count": animals for group in ("pigeons", "no_surprise")}
    results = ecosim.sweep("frustration", {"reward": [0, 1, 2, 3, 4]}, set=size, workers=1)
    curve = measures.learning_curve(results, "attacked")
    curve["attempt"] += REWARDED * (curve["phase"] == "omitted")
    return curve.sort_values(["attempt", "reward"], kind="stable")


def figure() -> Figure:
    curve = attacks()
    usual, first = curve.query("reward == 3"), curve[curve["attempt"] == REWARDED + 1]
    show(
        "P(attack) by attempt, with a reward of 3 until attempt 60",
        at(usual, "attempt", [1, 60, 61, 70, 120]),
    )
    show("P(attack) at the first omission, by reward", at(first, "reward", [0, 1, 2, 3, 4]))

    figure, (a, b) = style.subplots(1, 2, sharey=True)
    lines(a, usual, "attempt", "group")
    a.axvspan(REWARDED + 0.5, 2 * REWARDED, color=style.PALE, alpha=0.5, lw=0, zorder=0)
    a.set(title="a  A reward of 3", xlabel="attempt (shaded: no reward)", ylabel="P(attack)", ylim=SHARE)
    lines(b, first, "reward", "group", marker="o")
    b.set(title="b  At the first omission", xlabel="the reward that was expected", xticks=range(5))
    return figure
