"""How experimenters, observers and mixtures of them fare in a world whose stimuli drift."""

from collections.abc import Iterable, Iterator
from itertools import product

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, lines, show
from ._finches import joined, replicates

DAYS = {"never": 10**9, "every 100 ticks": 100}
NO_EXPERIMENTERS = {"variables.experimenters": 0, "variables.observers": 120}
ACTIONS = {"variables.cue": "action"}
WORLDS = {
    "experimenters": {"variables.experimenters": 120, "variables.observers": 0},
    "observers of puffs": NO_EXPERIMENTERS,
    "observers of actions": NO_EXPERIMENTERS | ACTIONS,
    "mixed, puffs": {},
    "mixed, actions": ACTIONS,
    "mixed, actions, shrinking": ACTIONS | {"groups.observers.learner.watch_shrink": 0.013},
}


def census(
    worlds: Iterable[str] = WORLDS, drifts: Iterable[str] = DAYS, sets: int = 6, ticks: int = 4000
) -> pd.DataFrame:
    """For each run, over time: how many are `alive`, and the `share` of them that are observers."""
    length = {"phases.life.ticks": ticks, "record.every": 200}

    def runs(base: ecosim.Scenario) -> Iterator[pd.DataFrame]:
        for world, drift in product(worlds, drifts):
            scenario = ecosim.load(base, set=WORLDS[world] | {"variables.hours": DAYS[drift]})
            yield _heads(scenario, ticks).assign(world=world, drift=drift)

    return joined(pd.concat(runs(base)) for base in replicates("finch-drift", sets, length, days=10))


def _heads(scenario: ecosim.Scenario, ticks: int) -> pd.DataFrame:
    """A run that dies out ends early, so its later counts are filled in."""
    alive = ecosim.run(scenario).summary.pivot(index="tick", columns="group", values="alive")
    alive = alive.reindex(range(200, ticks + 1, 200), fill_value=0)
    total = alive.sum(axis=1)
    return pd.DataFrame({"alive": total, "share": alive["observers"] / total}).reset_index()


def figure() -> Figure:
    counts = census()
    late, last = counts[counts["tick"] > 1000], counts[counts["tick"] == counts["tick"].max()]
    sizes = measures.mean_interval(late, "alive", ["world", "drift"])
    show("Birds alive, after the first lifetime", sizes)
    shares = last[last["world"].str.startswith("mixed")].groupby(["world", "drift"], sort=False)["share"]
    show("The observers' share at the end", shares.agg(["mean", "min", "max"]))

    figure, ((a, b), (c, d)) = style.subplots(2, 2)
    for n, (world, marker) in enumerate(zip(list(WORLDS)[:3], style.MARKERS, strict=False)):
        rows = sizes[sizes["world"] == world].set_index("drift").loc[list(DAYS)]
        places = [place + 0.03 * (n - 1) for place in range(len(DAYS))]
        look = {"marker": marker, "color": style.PALETTE[3 + n], "label": world}
        a.errorbar(places, rows["mean"], rows["high"] - rows["mean"], **look)
    a.set_xticks(range(len(DAYS)), list(DAYS))
    a.set(title="a  Each kind alone", xlabel="the syllables change", ylabel="birds alive", xlim=(-0.3, 1.3))
    a.legend(loc="center")
    titles = (
        "b  Mixed: observers see puffs",
        "c  They see only actions",
        "d  As c, but their weights shrink",
    )
    for ax, world, title in zip((b, c, d), list(WORLDS)[3:], titles, strict=True):
        curves = measures.mean_interval(counts[counts["world"] == world], "share", ["drift", "tick"])
        lines(ax, pd.concat(curves[curves["drift"] == drift] for drift in DAYS), "tick", "drift")
        ax.axhline(0.5, color=style.GREY, linestyle="dotted")
        ax.set(title=title, xlabel="tick", ylabel="share of observers", ylim=SHARE)
        ax.legend(title="the syllables change", loc="upper left")
    return figure
