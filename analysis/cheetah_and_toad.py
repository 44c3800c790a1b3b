"""Inborn patience evolves where prey stays, in generations and on a grid."""

import pandas as pd
from matplotlib.figure import Figure

from ecosim import measures
from ecosim.views import style

from ._drift import beside_drift, outcome, with_twins
from ._figures import show

PREY = {"cheetahs": {"near": 0.9, "gone": 0.1}, "toads": {"near": 0.1, "gone": 0.9}}


def patience(scenario: str, replicates: int, changes: dict, ticks: range | None = None) -> pd.DataFrame:
    results = with_twins(scenario, replicates, changes)
    animals = results.animals.eval("patience = wait - take")
    twins = animals["run"] >= replicates  # the second row of the design
    return measures.against_drift(animals[~twins], animals[twins], "patience", ticks=ticks)


def in_generations(replicates: int = 20, generations: int = 100) -> pd.DataFrame:
    return patience("cheetah-and-toad", replicates, {"evolution.generations": generations})


def on_a_grid(replicates: int = 20, ticks: int = 10000) -> pd.DataFrame:
    censuses = range(0, ticks + 1, ticks // 100)
    courses = []
    for hunters, waiting in PREY.items():
        changes = {"variables.waiting": waiting, "phases.life.ticks": ticks}
        courses.append(
            patience("cheetah-and-toad-world", replicates, changes, censuses).assign(group=hunters)
        )
    return pd.concat(courses)


def figure() -> Figure:
    courses = {"a  In generations": in_generations(), "b  On a grid, with overlapping lives": on_a_grid()}
    figure, axes = style.subplots(1, 2, sharey=True)
    for ax, (title, course) in zip(axes, courses.items(), strict=True):
        show(f"{title}: inborn v(wait) - v(take) at the end", outcome(course, "group"))
        beside_drift(ax, course, "group")
        ax.set(title=title)
    axes[0].set(ylabel="inborn v(wait) - v(take)")
    return figure
