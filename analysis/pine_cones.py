"""The pine-cone rats: a skill passes from mother to young through leftovers alone."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, at, dots, lines, show

LIFETIME = 10_000
TREATMENTS: dict[str, dict[str, float]] = {
    "leftovers": {},
    "no_leftovers": {"variables.leftovers": 0},
    "no_following": {"variables.follow": 0},
    "no_skilled_founders": {"variables.training": False},
}
MOTHERS = {
    "skilled": "born to skilled,\nreared by her",
    "naive_swapped": "born to naive,\nreared by skilled",
    "skilled_swapped": "born to skilled,\nreared by naive",
    "naive": "born to naive,\nreared by her",
}


def tradition(replicates: int = 10, lifetimes: int = 8) -> pd.DataFrame:
    """In each run: of the rats that died in each `lifetime`, the share that had become `skilled`."""
    tables = []
    for treatment, changes in TREATMENTS.items():
        changes = changes | {"phases.life.ticks": lifetimes * LIFETIME}
        results = ecosim.sweep("pine-cones", replicates=replicates, set=changes, tables=["animals"])
        rats = results.animals.dropna(subset="died").copy()
        released = results.scenario.phases[0].ticks
        rats["lifetime"] = ((rats["died"] - released - 1) // LIFETIME + 1).clip(lower=1).astype(int)
        rats["skilled"] = rats["acquired_stripping"].notna()
        shares = rats.groupby(["replicate", "lifetime"], as_index=False)["skilled"].mean()
        tables.append(shares.assign(treatment=treatment))
    return pd.concat(tables, ignore_index=True)


def fostering(replicates: int = 20) -> pd.DataFrame:
    """In each run: the share of each group's pups that became `skilled`."""
    rats = ecosim.sweep("pine-cones-fostering", replicates=replicates, tables=["animals"]).animals
    pups = rats.assign(skilled=rats["acquired_stripping"].notna()).dropna(subset="parent")
    return pups.groupby(["replicate", "group"], as_index=False, observed=True)["skilled"].mean()


def figure() -> Figure:
    runs, pups = tradition(), fostering()
    curve = measures.mean_interval(runs, "skilled", ["treatment", "lifetime"])
    show("Share skilled, by lifetime", at(curve, "lifetime", [1, 2, 4, 8], "treatment"))
    show(
        "In the last lifetime",
        runs.query("lifetime == 8").groupby("treatment")["skilled"].agg(["min", "max"]),
    )
    show("Share of pups skilled", measures.mean_interval(pups, "skilled", ["group"]))

    figure, (a, b) = style.subplots(1, 2)
    lines(a, curve, "lifetime", "treatment", marker="o")
    a.legend(loc="lower right", bbox_to_anchor=(1, 0.08))
    a.set(title="a  The tradition", xlabel="lifetimes", ylabel="share that learned in life", ylim=SHARE)
    rows = pd.concat(pups[pups["group"] == group].assign(group=label) for group, label in MOTHERS.items())
    dots(b, rows, "group", "skilled")
    b.set(title="b  Cross-fostering (a dot is a run)", xlabel="share of pups that learned", xlim=SHARE)
    return figure
