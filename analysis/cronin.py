"""Figure 7 of the chaining paper: Cronin's pigeons choose at chance, rightly and wrongly."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, at, lines, show

PIGEONS = {"same": 0.5, "differential": 0.95, "reversed": 0.1}  # P(red), as the chaining paper reports it


def experiment(animals: int = 1000) -> tuple[pd.DataFrame, pd.DataFrame]:
    """P(red) in each group, and the `w` of each light in the reversed group."""
    results = ecosim.run("cronin", set={f"groups.{group}.count": animals for group in PIGEONS})
    lights = results.values.query(
        "group == 'reversed' and behaviour == 'wait' and element in ['blue', 'yellow']"
    )
    return measures.choice_curve(results, state="keys", behaviour="peck_red"), lights


def figure() -> Figure:
    red, lights = experiment()
    show("P(red) by attempt", at(red, "attempt", [100, 500]).assign(pigeons=pd.Series(PIGEONS)))
    last = lights.query("attempt == 500").groupby("element", observed=True)["w"]
    show("Reversed group: w at the end, across animals", last.agg(["mean", "std"]))

    figure, (a, b) = style.subplots(1, 2)
    for light, colour in (("blue", style.BLUE), ("yellow", style.ORANGE)):
        w = lights[lights["element"] == light].pivot(index="attempt", columns="animal", values="w")
        a.plot(w.iloc[:, :5], color=colour, lw=0.5, alpha=0.5)
        a.plot(w.mean(axis=1), color=colour, lw=2, label=light)
    a.legend(loc="upper right", ncols=2)
    a.set(title="a  Reversed group: the mean, and five animals", xlabel="attempt", ylabel="w")
    lines(b, red, "attempt", "group")
    b.scatter([520] * 3, list(PIGEONS.values()), c=style.colours(3), marker="<")
    b.legend(loc="center right", bbox_to_anchor=(0.9, 0.73))
    b.set(title="b  The model, and Cronin's pigeons (arrows)", xlabel="attempt", ylabel="P(red)", ylim=SHARE)
    return figure
