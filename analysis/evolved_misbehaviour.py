"""A beta that pays in the wild makes the raccoon fail in the lab."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.experiments import common_garden
from ecosim.views import style

from ._drift import beside_drift, outcome, with_twins
from ._figures import dots, show

SCENARIO, SELECTION = "evolved-misbehaviour", "evolution.selection"
STOCKS = {"tournament": "selected", "none": "drifted"}


def performance(test: ecosim.Results) -> dict:
    held = test.choices[test.choices["state"].isin(["in_paws", "token"])]
    return {
        "keep": held.loc[held["behaviour"] == "keep", "count"].sum() / held["count"].sum(),
        "energy": test.animals["energy"].mean(),
    }


def evolve(replicates: int = 20, generations: int = 100) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The gene against drift, and how each run's last generation fares, naive, in the wild and in the lab."""
    results = with_twins(SCENARIO, replicates, {"evolution.generations": generations})
    places = [[phase] for phase in results.scenario.source["phases"]]
    tests = pd.concat(
        common_garden(
            results, SCENARIO, measure=performance, set={"evolution": None, "phases": phases}
        ).assign(place=phases[0]["name"])
        for phases in places
    )
    return measures.against_drift(results), tests.assign(stock=tests[SELECTION].map(STOCKS))


def figure() -> Figure:
    course, tests = evolve()
    show("beta(keep) in the last generation", outcome(course, "gene"))
    for value in ("keep", "energy"):
        show(f"Common garden: {value}", measures.mean_interval(tests, value, ["place", "stock"]))

    figure, (gene, wild, lab) = style.subplots(1, 3, width_ratios=[3, 2, 2])
    beside_drift(gene, course.assign(stock="selected"), "stock")
    gene.set(title="a  Evolution in the wild", ylabel="mean beta for keeping")
    dots(wild, tests.query("place == 'wild'"), "stock", "energy")
    wild.set(title="b  Tested in the wild", xlabel="energy gained")
    dots(lab, tests.query("place == 'lab'"), "stock", "keep")
    lab.set(title="c  Tested in the lab", xlabel="P(keep the token)", xlim=(0, 1))
    return figure
