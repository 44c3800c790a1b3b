"""alpha_w evolves from 0 only where food takes a sequence."""

import pandas as pd
from matplotlib.figure import Figure

from ecosim import measures
from ecosim.views import style

from ._drift import beside_drift, outcome, with_twins
from ._figures import show


def evolve(replicates: int = 20, generations: int = 100) -> pd.DataFrame:
    changes = {"evolution.generations": generations}
    results = with_twins("origin-of-chaining", replicates, changes, {"length": [3, 1]})
    course = measures.against_drift(results)
    return course.assign(food=course["length"].map({3: "three steps", 1: "one step"}))


def figure() -> Figure:
    course = evolve()
    show("alpha_w in the last generation", outcome(course, "food"))

    figure, ax = style.subplots()
    beside_drift(ax, course, "food")
    ax.set(title="The origin of chaining", ylabel="mean alpha_w")
    return figure
