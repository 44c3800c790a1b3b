"""The origin of chaining on a grid, where alpha_w can also pay by guiding moves."""

import pandas as pd
from matplotlib.figure import Figure

from ecosim import measures
from ecosim.views import style

from ._drift import beside_drift, outcome, with_twins
from ._figures import show

ONE_STEP = {"variables.length": 1, "world.size": [20, 20]}  # easy food feeds many more on each cell
FOODS = {
    "three steps": {},
    "one step": ONE_STEP,
    "one step, guiding moves": ONE_STEP | {"variables.first_rate": "chaining"},
}


def evolve(food: str, replicates: int = 20, ticks: int = 15000) -> pd.DataFrame:
    changes = FOODS[food] | {"phases.life.ticks": ticks}
    results = with_twins("origin-of-chaining-world", replicates, changes, tables=["summary"])
    return measures.against_drift(results).assign(food=food)


def figure() -> Figure:
    course = pd.concat(map(evolve, FOODS))
    show("alpha_w at the end", outcome(course, "food"))

    figure, ax = style.subplots()
    beside_drift(ax, course, "food")
    ax.set(title="The origin of chaining, on a grid", ylabel="mean alpha_w")
    return figure
