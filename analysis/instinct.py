"""Inborn values come to encode a stable chain, but not a changing one."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._drift import beside_drift, outcome, with_twins
from ._figures import show

BEHAVIOURS, STEPS = ("bite", "pull", "push", "turn"), (1, 2, 3, 4)
NICHES = {
    "stable": {"change": 0, "alpha": 0.2},
    "changing": {"change": 0.75, "alpha": 0.2},
    "stable, no learning": {"change": 0, "alpha": 0},
}


def with_instinct(results: ecosim.Results) -> pd.DataFrame:
    """Each animal, with its inborn v of the behaviours that are correct in its time, less that of others."""
    chains = results.variables.pivot(index=["run", "generation"], columns="variable", values="value")
    animals = results.animals.join(chains, on=["run", "generation"])
    weights = {True: 1, False: -1 / (len(BEHAVIOURS) - 1)}
    total = sum(
        animals[f"{behaviour}_{step}"] * (animals[f"food_{step}"] == behaviour).map(weights)
        for behaviour in BEHAVIOURS
        for step in STEPS
    )
    return animals.assign(instinct=total / len(STEPS))


def evolve(niche: str, replicates: int = 20, generations: int = 80) -> pd.DataFrame:
    changes = {f"variables.{name}": value for name, value in NICHES[niche].items()}
    changes["evolution.generations"] = generations
    results = with_twins("instinct", replicates, changes, tables=["variables"])
    return measures.against_drift(with_instinct(results), genes="instinct").assign(niche=niche)


def figure() -> Figure:
    course = pd.concat(map(evolve, NICHES))
    show("Inborn v, correct less wrong, in the last generation", outcome(course, "niche"))

    figure, ax = style.subplots()
    beside_drift(ax, course, "niche")
    ax.set(title="Instinct for a chain of four steps", ylabel="inborn v, correct less wrong")
    return figure
