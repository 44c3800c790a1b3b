"""Genes over time, and the band within which drift alone keeps them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ecosim.errors import UserError
from ecosim.records import Results

from .census import Clock, census, clock_for
from .statistics import mean_interval, replicated
from .tables import (
    Data,
    batches,
    grouped,
    head,
    in_order,
    names,
    numbers,
    parts,
    pick,
    pooled,
    run_keys,
    without,
)
from .treatments import scenarios_of
from .variables import measure

type Genes = str | Iterable[str] | None

SELECTION = "evolution.selection"


@measure
def gene_means(data: Data, genes: Genes = None, *, ticks: ArrayLike | None = None) -> pd.DataFrame:
    """Each run's `mean` and `sd` of each gene, and the number `alive`, by group and generation or tick."""
    return _means(data, genes_of(data, genes), clock_for(data, ticks))


@measure
def gene_trajectory(
    data: Data, genes: Genes = None, *, ticks: ArrayLike | None = None, level: float = 0.95
) -> pd.DataFrame:
    """`gene_means` averaged over replicates, with an interval across them. `sd` is that within a run."""
    return _trajectory(gene_means(data, genes, ticks=ticks), level)


@measure
def gene_distribution(
    data: Data, gene: str | None = None, *, bins: int | ArrayLike = 20, ticks: ArrayLike | None = None
) -> pd.DataFrame:
    """A histogram for each run, group and time: the `count` and `share` from `low` to `high`.

    `bins` is their number, or their edges. Empty bins have no row.
    """
    gene = one_gene(data, gene)
    ends = [piece[gene].agg(["min", "max"]) for piece in batches(data, "animals", [gene])]
    edges = np.histogram_bin_edges(numbers(pd.concat(ends).dropna()), np.asarray(bins))

    def binned(animals: pd.DataFrame) -> pd.DataFrame:
        inside = animals[gene].between(edges[0], edges[-1])
        index = np.searchsorted(edges[1:-1], numbers(animals[gene]), side="right")
        return pd.DataFrame({"bin": np.where(inside, index, -1)}, index=animals.index)

    clock = clock_for(data, ticks)
    rows = census(data, clock, [gene], binned, by=["bin"]).rename(columns={"alive": "count"})
    when = [*without(rows, "bin", "count")]
    rows["share"] = rows["count"] / grouped(rows, when)["count"].transform("sum")
    rows = in_order(rows[rows["bin"] >= 0], when, "bin")
    index = rows["bin"].to_numpy(dtype=np.int64)
    return rows.assign(low=edges[index], high=edges[index + 1])[[*when, "low", "high", "count", "share"]]


@measure
def drift_band(
    twins: Data, genes: Genes = None, *, ticks: ArrayLike | None = None, level: float = 1
) -> pd.DataFrame:
    """The range of the mean gene over replicates without selection, or its central share `level`."""
    return _band(gene_means(twins, genes, ticks=ticks), level)


@measure
def against_drift(
    data: Data,
    twins: Data | None = None,
    genes: Genes = None,
    *,
    marker: str | None = None,
    ticks: ArrayLike | None = None,
    level: float = 1,
) -> pd.DataFrame:
    """`gene_trajectory` beside the drift band, with the share of replicates `above` and `below` the band.

    Drift comes from `twins`; or from a neutral `marker` gene of the same runs; or from those runs of a
    sweep that have `evolution.selection` at `none`, or that gene's `neutral` at `true`. A gene that drifts in
    none of them has no rows.
    """
    clock = clock_for(data, ticks)
    means = _means(data, without(genes_of(data, genes), marker or ""), clock)
    if marker:
        drift = _means(data if twins is None else twins, genes_of(data, marker), clock).drop(columns="gene")
    elif twins is not None:
        drift = _means(twins, genes_of(data, genes), clock)
        drift = drift.drop(columns=[key for key in _switches(drift) if drift[key].nunique() == 1])
    else:
        return _against_own_twins(means, level)
    return _beside(means, drift, level)


def _beside(means: pd.DataFrame, drift: pd.DataFrame, level: float) -> pd.DataFrame:
    band = _band(drift, level)
    on = without(band, "mean", "low", "high", "n")
    if extra := without(on, *means):
        raise UserError(f"The twins vary `{extra[0]}`, and the runs beside them do not.")
    band = band.rename(columns=lambda name: name if name in on else f"drift_{name}")

    runs = means.merge(band, on=on, how="left")
    known = runs["drift_low"].notna()
    runs["above"] = (runs["mean"] > runs["drift_high"]).astype(float).where(known)
    runs["below"] = (runs["mean"] < runs["drift_low"]).astype(float).where(known)
    by = _keys(means)
    outside = grouped(runs, by)[[*without(band, *on), "above", "below"]].mean().reset_index()
    return _trajectory(means, 0.95).merge(outside, on=by)


def genes_of(data: Data, genes: Genes) -> list[str]:
    if isinstance(data, Results):
        groups = [group for scenario in scenarios_of(data) for group in scenario.groups.values()]
        known = list({gene: None for group in groups for gene in group.genes})
    elif genes is None:
        raise UserError("Say which columns of the table are the genes to measure.")
    else:
        known = list(data.columns)
    return known if genes is None else [pick("gene", gene, known) for gene in names(genes)]


def one_gene(data: Data, gene: str | None) -> str:
    return pick("gene", gene, genes_of(data, gene))


def _means(data: Data, genes: list[str], clock: Clock) -> pd.DataFrame:
    def moments(animals: pd.DataFrame) -> pd.DataFrame:
        z = {gene: animals[gene].astype("float64") for gene in genes}
        powers = {f"{gene}^{k}": z[gene] ** k if k else z[gene].notna() * 1 for gene in z for k in range(3)}
        return pd.DataFrame(powers, index=animals.index).fillna(0)

    keys = [*run_keys(head(data, "animals")), "group"]
    columns = [*keys, "gene", clock.name, "mean", "sd", "alive"]
    sums = census(data, clock, genes, moments)

    def of(gene: str) -> pd.DataFrame:
        rows = sums[sums[f"{gene}^0"] > 0]  # a group without this gene has no rows
        mean, square = (rows[f"{gene}^{k}"] / rows["alive"] for k in (1, 2))
        return rows.assign(gene=gene, mean=mean, sd=np.sqrt((square - mean**2).clip(lower=0)))[columns]

    return pd.concat(map(of, genes), ignore_index=True) if genes else pd.DataFrame(columns=columns)


def _keys(means: pd.DataFrame) -> list[str]:
    return pooled(without(means, "mean", "sd", "alive"))


def _trajectory(means: pd.DataFrame, level: float) -> pd.DataFrame:
    by = _keys(means)
    within = grouped(means, by)[["sd", "alive"]].mean().reset_index()
    return in_order(mean_interval(means, "mean", by, level).merge(within, on=by), by[:-1], by[-1])


def _band(means: pd.DataFrame, level: float) -> pd.DataFrame:
    if not replicated(means):
        raise UserError("A drift band needs several replicates of the runs without selection.")
    by = _keys(means)
    runs = grouped(means, by)["mean"]
    low, high = runs.quantile((1 - level) / 2), runs.quantile((1 + level) / 2)
    band = pd.DataFrame({"mean": runs.mean(), "low": low, "high": high, "n": runs.count()})
    return in_order(band.reset_index(), by[:-1], by[-1])


def _switches(means: pd.DataFrame) -> list[str]:
    """The varied keys that can turn selection off."""
    return [key for key in _keys(means) if key == SELECTION or key.endswith(".neutral")]


def _against_own_twins(means: pd.DataFrame, level: float) -> pd.DataFrame:
    """Gene by gene, since a run in which one gene is neutral may well select another."""
    switches, found = _switches(means), []
    for label, rows in parts(means, ["group", "gene"]):
        off = {SELECTION: "none", "groups.{group}.genes.{gene}.neutral".format(**label): "true"}
        drifts = pd.Series(False, rows.index)
        for key in off.keys() & switches:
            drifts |= rows[key].astype(str).str.lower() == off[key]
        if drifts.any() and not drifts.all():
            twins = rows[drifts]
            apart = [key for key in switches if key in off or twins[key].nunique() == 1]
            # Where a replicate drifts in several ways, it still counts once.
            twins = twins.drop_duplicates(without(twins, "run", "mean", "sd", "alive", *apart), keep="last")
            found.append(_beside(rows[~drifts], twins.drop(columns=apart), level))
    if not found:
        raise UserError(
            "There is no drift to compare with. Give `twins` or a `marker`, "
            f"or vary `{SELECTION}` to include `none`."
        )
    return pd.concat(found, ignore_index=True)
