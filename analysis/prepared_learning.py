"""The learning rate evolves upwards for the reliable cue only."""

import pandas as pd
from matplotlib.figure import Figure

from ecosim import measures
from ecosim.views import style

from ._drift import beside_drift, outcome, with_twins
from ._figures import show


def evolve(replicates: int = 20, generations: int = 150) -> pd.DataFrame:
    results = with_twins("prepared-learning", replicates, {"evolution.generations": generations})
    return measures.against_drift(results)


def figure() -> Figure:
    course = evolve()
    show("alpha_v in the last generation", outcome(course, "gene"))

    figure, ax = style.subplots()
    beside_drift(ax, course, "gene")
    ax.set(title="Prepared learning: flavour is the reliable cue", ylabel="mean alpha_v")
    return figure
