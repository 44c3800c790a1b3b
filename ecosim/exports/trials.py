"""The spread of a skill as network-based diffusion analysis sees it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ecosim.errors import UserError
from ecosim.measures import acquisition
from ecosim.measures.tables import batches, grouped, in_order, keys_of, names, numbers, pick, table, total
from ecosim.records import Results

from .sweeps import ids, making_way, require_fixed

EDGE = ["animal", "demonstrator"]
SHAPE_OF_NETWORK = ("count", "from", "social.network")


class Trials(NamedTuple):
    """A trial is one diffusion: a generation of a run. Trials count from 1, and times from their start."""

    labels: pd.DataFrame
    """A row for each trial, with the columns that name its run and generation."""
    animals: pd.DataFrame
    """In order of `trial`, with `id`, `born`, `died`, the trial's `end`, and the `time` of acquisition,
    which is 0 for a demonstrator and missing for a non-learner."""
    edges: pd.DataFrame
    """`weight` is the pull of the animal in the row `other` on that in the row `focal`."""

    def individuals(self) -> pd.DataFrame:
        """Who each animal is."""
        own = self.animals[["id", "animal", "group", "born", "died", "trial"]]
        labels = self.labels.iloc[own["trial"] - 1].set_axis(own.index)
        return own.join(making_way(labels, *own, "demons"))


def trials(
    results: Results,
    skill: str | None,
    phase: str | None,
    demonstrators: str | list[str] | None,
    network: str | None,
) -> Trials:
    animals = acquisition(results, skill)
    seeded = [pick("group", name, results.scenario.groups) for name in names(demonstrators)]
    animals.loc[animals["group"].isin(seeded), "acquired"] = 0
    summary = table(results, "summary", ["tick", "watched"])
    phase = pick("phase", phase or _first_phase(results, summary), list(summary["phase"].unique()))
    keys = [key for key in ("run", "generation") if key in animals]
    given = [name for name, group in results.scenario.groups.items() if group.social.network]
    if pick("network", network or ("given" if given else "watching"), ["given", "watching"]) == "given":
        pairs = _given(results, keys, animals, given)
    else:
        pairs = _watched(results, keys, summary, phase)
    spans = _spans(summary, keys, phase)
    labels = summary.loc[spans.index, keys_of(summary, ["generation"])].reset_index(drop=True)
    present = _present(animals, spans, keys)
    return Trials(labels, present, _edges(present, pairs, keys))


def _first_phase(results: Results, summary: pd.DataFrame) -> str:
    """The first in which anyone watched, or else the first in the world, or else the last."""
    watched, ran = set(summary.loc[summary["watched"] > 0, "phase"]), list(summary["phase"].unique())
    outdoors = {phase.name for phase in results.scenario.phases if not phase.task}
    return next((name for wanted in (watched, outdoors) for name in ran if name in wanted), ran[-1])


def _spans(summary: pd.DataFrame, keys: list[str], phase: str) -> pd.DataFrame:
    """At each `trial`'s first row: the tick before the phase (`start`), and the ticks to its `end`."""
    start = grouped(summary, keys[:-1])["tick"].shift(fill_value=0)
    end = grouped(summary, keys)["tick"].transform("max") - start
    spans = summary[keys].assign(start=start, end=end)[summary["phase"] == phase].drop_duplicates(keys)
    return spans.assign(trial=np.arange(len(spans)) + 1)


def _present(animals: pd.DataFrame, spans: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Those that live in a trial, with its times."""
    rows = spans.merge(animals[[*keys, "animal", "group", "born", "died", "acquired"]], on=keys)
    rows = in_order(rows[numbers(rows["died"], np.inf) > rows["start"]], ["trial"], "animal")
    times = rows[["born", "died", "acquired"]].astype(float).sub(rows["start"], axis=0).clip(0)
    return rows.assign(id=ids(rows), **times).rename(columns={"acquired": "time"})


def _edges(animals: pd.DataFrame, pairs: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    rows = pd.MultiIndex.from_frame(animals[[*keys, "animal"]])
    focal, other = (rows.get_indexer(pd.MultiIndex.from_frame(pairs[[*keys, name]])) for name in EDGE)
    edges = pd.DataFrame({"focal": focal, "other": other, "weight": numbers(pairs["weight"])})
    return edges[(focal >= 0) & (other >= 0) & (focal != other)]


def _watched(results: Results, keys: list[str], summary: pd.DataFrame, phase: str) -> pd.DataFrame:
    """How many steps each animal watched each other take, from the phase on."""
    if results.scenario.record.sample:
        raise UserError("`record.sample` left observers out of `watching`, so the network would have holes.")
    order = list(summary["phase"].unique())
    counts = (
        steps.loc[steps["phase"].isin(order[order.index(phase) :]), [*keys, *EDGE]].assign(weight=1)
        for steps in batches(results, "watching", EDGE)
    )
    return total(counts, [*keys, *EDGE])


def _given(results: Results, keys: list[str], animals: pd.DataFrame, groups: list[str]) -> pd.DataFrame:
    """The scenario's own networks, among those who start each generation."""
    from ecosim.simulation.networks import edges_of, first_nodes

    scenario = results.scenario
    if not groups:
        raise UserError("No group has a `social.network`. Take the network from `watching`.")
    for name in scenario.groups:
        require_fixed(results, *(f"groups.{name}.{part}" for part in SHAPE_OF_NETWORK))
    first_born = animals["born"] == grouped(animals, keys)["born"].transform("min")
    founders = animals[first_born].sort_values("animal")
    first = founders["group"].astype(str).map(dict(zip(scenario.groups, first_nodes(scenario), strict=False)))
    nodes = founders[[*keys, "animal"]].assign(node=first + grouped(founders, [*keys, "group"]).cumcount())
    others = nodes.rename(columns={"animal": "demonstrator", "node": "shown"})
    pairs = []
    for name in groups:
        seeing, shown, weights = edges_of(scenario, scenario.groups[name].social.network)
        edges = pd.DataFrame({"node": seeing, "shown": shown, "weight": weights})
        observers = nodes[founders["group"] == name].merge(edges, on="node")
        pairs.append(observers.merge(others, on=[*keys, "shown"])[[*keys, *EDGE, "weight"]])
    return total(pairs, [*keys, *EDGE])
