"""Reliance on watching falls as the world changes faster."""

import pandas as pd
from matplotlib.figure import Figure

from ecosim import measures
from ecosim.views import style

from ._drift import beside_drift, outcome, with_twins
from ._figures import show


def evolve(replicates: int = 20, generations: int = 100, changes: tuple = (0.1, 0.5, 0.9)) -> pd.DataFrame:
    length = {"evolution.generations": generations}
    results = with_twins("social-learning", replicates, length, {"change": changes})
    return measures.against_drift(results)


def figure() -> Figure:
    course = evolve()
    show("watch_v in the last generation", outcome(course, "change"))

    figure, ax = style.subplots()
    beside_drift(ax, course.assign(world=course["change"].map("change {:g}".format)), "world")
    ax.set(title="Imitation of elders in a changing world", ylabel="mean watch_v")
    return figure
