"""Section 3.2 of the chaining paper: forgiving mistakes speed learning."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, lines, show
from .entry_patterns import IDEAL

GROUPS = ("strict", "mild", "harmless")


def probes(animals: int = 200, ticks: int = 20_000) -> pd.DataFrame:
    """Success at the strict sequence, by the number of steps of practice."""
    size = {f"groups.{group}.count": animals for group in GROUPS} | {"phases.training.ticks": ticks}
    return measures.learning_curve(ecosim.run("exit-patterns", set=size), "reward", table="probes")


def ideal_steps(length: int, animals: int = 1000) -> pd.Series:
    """The steps that each ideal learner needs if mistakes cost nothing. It learns one step an attempt."""
    scenario = {
        "tasks": {"harmless": {"chain": {"steps": length, "behaviours": 5, "mistake": "stay"}}},
        "groups": {"ideal": {"count": animals, "learner": IDEAL}},
        "phases": [{"task": "harmless", "attempts": length}],
    }
    return ecosim.run(scenario, seed=1).phases["steps"]


def figure() -> Figure:
    curve = probes()
    show(
        "Steps until half of the probes succeed", curve[curve["mean"] >= 0.5].groupby("group")["after"].min()
    )
    print(
        f"An ideal learner with harmless mistakes, 5 steps, 5 behaviours: {ideal_steps(5).mean():.1f} steps\n"
    )

    figure, ax = style.subplots()
    lines(ax, curve, "after", "group")
    ax.legend(title="mistakes", loc="upper left")
    ax.set(xlabel="steps of practice", ylabel="success at the strict sequence", xscale="log", ylim=SHARE)
    return figure
