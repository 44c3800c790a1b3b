"""The chaining learner as an observer of nut cracking: whom it pays to watch."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, dots, show

WATCH_W = "variables.watch_w"


def study(apes: int = 200, limit: int = 5000) -> pd.DataFrame:
    """Each ape's `success` straight after watching, and then its `attempts` to 40 nuts in 50."""
    size = {"variables.apes": apes, "phases.practice.attempts": limit}
    runs = []
    for watch_w in (0.1, 0):
        results = ecosim.run("finch-tutors", set=size | {WATCH_W: watch_w, "record.tables": ["attempts"]})
        test = results.attempts.query("phase == 'test'")
        success = (test["end"] == "ate").groupby(test["animal"]).mean()
        rows = results.phases.query("phase == 'practice'").sort_values("animal").astype({"reached": bool})
        runs.append(rows.assign(watch_w=watch_w, success=rows["animal"].map(success)))
    return pd.concat(runs)[["watch_w", "generation", "group", "phase", "attempts", "reached", "success"]]


def figure() -> Figure:
    apes = study()
    show("Success after watching", apes.pivot_table("success", "group", "watch_w", observed=True))
    show("Attempts to 40 of 50", measures.median_time(apes).drop(columns=["generation", "phase"]))

    figure, (a, b) = style.subplots(1, 2, width_ratios=(1, 1.1))
    dots(a, apes[apes["watch_w"] > 0], "group", "success")
    a.set(title="a  After watching 20 attempts", xlabel="share of nuts cracked", xlim=SHARE)
    pupils = {"experts": ("experts", 0.1), "experts, no watch_w": ("experts", 0), "novices": ("novices", 0.1)}
    for label, (tutors, watch_w) in pupils.items():
        rows = apes[(apes["group"] == f"pupils_of_{tutors}") & (apes["watch_w"] == watch_w)]
        curve = measures.kaplan_meier(rows)
        b.step(
            [30, *curve["attempts"], 5000],
            [0, *curve["mean"], curve["mean"].max()],
            where="post",
            label=label,
        )
    b.set(title="b  Then practising", xlabel="attempts", ylabel="share at 40 of 50", xscale="log", ylim=SHARE)
    figure.legend(title="pupils of", loc="outside lower right", ncols=3)
    return figure
