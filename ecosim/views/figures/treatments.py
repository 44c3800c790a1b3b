"""How a sweep's treatments differ in what their runs came to."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ecosim.errors import UserError
from ecosim.measures import mean_interval
from ecosim.measures.tables import grouped, parts, pick, total
from ecosim.measures.treatments import runs_of
from ecosim.measures.variables import dotted
from ecosim.records import Results

from .. import style
from .canvas import MOST_ENTRIES, Entry, NothingToDraw, as_text, canvas, described, legend, short, swatch
from .selection import figure, pieces

MOST_SERIES = 8
STATUS = ("status", "seed", "extinct", "error")
COUNTS = ("ticks", "generations", "animals", "steps", "moves", "attempts", "births", "deaths")


def outcomes(results: Results) -> pd.DataFrame:
    """For each run of a sweep, `outcome` and `group`: its `value` and a `title` for it.

    Outcomes are the sweep's own measures and, of the animals alive at the end, their number (`alive`),
    `energy`, genes and skills.
    """
    if "sweep" not in results.info:
        raise UserError("Only a sweep has treatments.")
    runs = pd.concat(results.batches("runs"), ignore_index=True)
    runs = runs[runs["status"] != "failed"].set_index("run")
    own = runs.drop(columns=[*results.varied, "replicate", *STATUS, *COUNTS], errors="ignore")
    own = own.select_dtypes(["number", "bool"]).astype(float).rename_axis(columns="outcome")
    found = own.stack().rename("value").reset_index()
    found = found.assign(group="", title=found["outcome"])
    if "animals" in results.tables:
        survivors = _survivors(results)
        found = pd.concat([found, survivors[~survivors["outcome"].isin(own.columns)]], ignore_index=True)
    return found[np.isfinite(found["value"].astype(float))].merge(runs_of(results), on="run")


def _survivors(results: Results) -> pd.DataFrame:
    scenario, columns = results.scenario, results.columns("animals")
    genes = [gene for group in scenario.groups.values() for gene in group.genes if gene in columns]
    skills = {f"acquired_{skill}": skill for skill in scenario.skills if f"acquired_{skill}" in columns}
    titles = {column: f"Share with {skill} at the end" for column, skill in skills.items()}
    titles |= {gene: f"Mean of {gene} at the end" for gene in genes} | {"energy": "Mean energy at the end"}

    def scored(animals: pd.DataFrame) -> pd.DataFrame:
        scores = animals[list(titles)].astype(float).assign(**{c: animals[c].notna() * 1.0 for c in skills})
        scores = scores.where(animals["died"].isna(), axis=0)
        both = pd.concat([scores, scores.notna().add_prefix("n of ")], axis=1)
        return both.assign(run=animals["run"], group=animals["group"].astype(str))

    sums = total(map(scored, pieces(results, "animals", ["group", "died", *titles])), ["run", "group"])
    values = {column: sums[column] / sums[f"n of {column}"] for column in titles}
    values, titles = values | {"alive": sums["n of energy"]}, titles | {"alive": "Animals alive at the end"}
    return pd.concat(
        sums[["run", "group"]].assign(outcome=skills.get(column, column), title=titles[column], value=value)
        for column, value in values.items()
    )


@figure
def treatment_effects(
    results: Results, outcome: str | None = None, key: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """An outcome against a varied key: a dot for each run, and each treatment's mean with its interval.

    `outcome` is a measure of the sweep, a gene, a skill, `energy` or `alive`. Both default to the first.
    """
    return draw_effects(outcomes(results), results.varied, outcome, key and dotted(key), ax)


def draw_effects(
    rows: pd.DataFrame, varied: list[str], outcome: str | None, key: str | None, ax: Axes | None
) -> Axes:
    if rows.empty or not varied:
        raise NothingToDraw("The sweep varied nothing, or no run has an outcome.")
    known = list(rows["outcome"].unique())
    rows = rows[rows["outcome"] == pick("outcome", outcome or known[0], known)]
    key = pick("varied key", key or varied[0], varied)
    levels = rows[key].drop_duplicates()
    numeric, grid = pd.api.types.is_numeric_dtype(levels), crossed(rows, key, varied)
    levels = levels.sort_values() if numeric else levels
    to_scale = numeric and len(levels) > MOST_SERIES and levels.notna().all()
    rows = rows.assign(x=rows[key] if to_scale else pd.Index(levels).get_indexer(rows[key]))
    apart = [*varied, "group"] if grid else ["group"]
    series = list(
        parts(rows, [name for name in apart if name != key and rows[name].nunique(dropna=False) > 1])
    )
    with canvas(ax) as ax:
        entries: list[Entry] = []
        room = 0 if to_scale else 0.5 / len(series)
        for n, ((name, runs), colour) in enumerate(zip(series, style.colours(len(series)), strict=True)):
            look: dict[str, Any] = {"color": colour, "marker": style.MARKERS[n % len(style.MARKERS)]}
            runs = runs.assign(x=runs["x"] + room * (n - (len(series) - 1) / 2))
            _dots(ax, runs["x"] + min(0.06, 0.4 * room), runs["value"], look)
            if grid:  # runs of unlike treatments have no mean
                _means(ax, runs, look | {"linestyle": "-" if numeric else ""})
            entries += [(swatch(linestyle="", **look), described(name))] * bool(name)
        legend(ax, entries[:MOST_ENTRIES])
        if not to_scale:
            _name_levels(ax, [style.plain(as_text(level), 24) for level in levels])
        ax.set(xlabel=style.plain(short(key, varied)), ylabel=style.plain(rows["title"].iloc[0], 40))
    return ax


def crossed(rows: pd.DataFrame, key: str, varied: list[str]) -> bool:
    """Whether the other keys have few enough values for a series each, as in a small grid."""
    return grouped(rows, [name for name in varied if name != key]).ngroups <= MOST_SERIES


def _dots(ax: Axes, x: pd.Series, y: pd.Series, look: dict[str, Any]) -> None:
    ax.plot(x, y, linestyle="", markersize=3, alpha=0.45, markeredgewidth=0, rasterized=len(x) > 2000, **look)


def _means(ax: Axes, runs: pd.DataFrame, look: dict[str, Any]) -> None:
    means = mean_interval(runs, "value", ["x"]).sort_values("x")
    ax.errorbar(means["x"], means["mean"], means["high"] - means["mean"], linewidth=1, elinewidth=1, **look)


def _name_levels(ax: Axes, names: list[str]) -> None:
    slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if len(names) * max(map(len, names)) > 44 else {}
    ax.set_xticks(range(len(names)), names, **slant)
    ax.set_xlim(-0.5, len(names) - 0.5)
