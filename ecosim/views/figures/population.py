"""Numbers and energy over a whole run: by tick or, under evolution, at the end of each generation."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ecosim.measures import mean_interval
from ecosim.measures.tables import grouped, numbers
from ecosim.measures.treatments import runs_of
from ecosim.records import Results

from .canvas import NothingToDraw, canvas, curves, label, legend, whole_numbers
from .selection import figure, pieces
from .timeline import mark_phases

POINTS = 400


@figure
def population_size(results: Results, *, ax: Axes | None = None) -> Axes:
    """The number alive in each group. A run that has died out counts as 0 from then on."""
    clock, rows = _sampled(results, "summary", "group", ["alive", "births", "deaths"])
    if clock == "tick":
        first = grouped(rows[rows["first"]], ["run", "group"]).head(1)
        founders = first["alive"] - first["births"] + first["deaths"]
        rows = pd.concat([first.assign(alive=founders, time=0), rows])
    return _counting(_draw(results, rows, clock, "group", "alive", "Animals alive", ax))


@figure
def energy_curve(results: Results, *, ax: Axes | None = None) -> Axes:
    """The mean energy of the living."""
    clock, rows = _sampled(results, "summary", "group", ["energy"])
    return _draw(results, rows, clock, "group", "energy", "Mean energy of the living", ax)


@figure
def resource_stock(results: Results, *, ax: Axes | None = None) -> Axes:
    """The items that lie in the world. Unlimited resources have no curve."""
    clock, rows = _sampled(results, "resources", "resource", ["stock"])
    return _counting(_draw(results, rows, clock, "resource", "stock", "Items in the world", ax))


def _counting(ax: Axes) -> Axes:
    ax.set_ylim(0, 1.05 * max(ax.dataLim.ymax, 1))
    whole_numbers(ax.yaxis)
    return ax


def clock_of(results: Results) -> str:
    evolution = results.scenario.evolution
    return "generation" if evolution and evolution.generations > 1 else "tick"


def _sampled(results: Results, name: str, key: str, columns: list[str]) -> tuple[str, pd.DataFrame]:
    """The last row in each of a few hundred bins of time, and each run's `first`."""
    clock = clock_of(results)
    end = max(piece[clock].to_numpy().max(initial=0) for piece in results.batches(name, [clock]))
    width, series = max(1, -(-end // POINTS)), ["run", key]
    kept = pd.DataFrame()
    for piece in pieces(results, name, [key, "phase", clock, *columns]):
        rows = pd.concat([kept, piece.assign(time=piece[clock], bin=-(-piece[clock] // width))])
        rows["first"] = ~rows.duplicated(series) & (clock == "tick")
        kept = rows[rows["first"] | ~rows.duplicated([*series, "bin"], keep="last")]
    return clock, kept.reset_index(drop=True).merge(runs_of(results), on="run")


def _aligned(rows: pd.DataFrame, key: str, column: str) -> pd.DataFrame:
    """Replicates at the times of the longest. The animals of one that has ended stay as they ended."""
    longest = rows["run"].isin(rows.loc[rows.groupby("cell")["time"].idxmax(), "run"])
    times = rows[longest].groupby("cell")["time"].unique()
    cell, time, value = rows["cell"].to_numpy(), numbers(rows["time"]), numbers(rows[column])
    series = sorted(grouped(rows, ["run", key]).indices.values(), key=lambda own: own[0])
    after = np.nan if key == "resource" else None
    ats = [times[cell[own[0]]] for own in series]
    values = [np.interp(at, time[own], value[own], right=after) for at, own in zip(ats, series, strict=True)]
    firsts = np.repeat([own[0] for own in series], [len(at) for at in ats])
    return (
        rows[["run", key]].take(firsts).assign(time=np.concatenate(ats), **{column: np.concatenate(values)})
    )


def _draw(
    results: Results, rows: pd.DataFrame, clock: str, key: str, column: str, title: str, ax: Axes | None
) -> Axes:
    if rows[column].isna().all():
        raise NothingToDraw(f"No `{column}` was recorded.")
    runs = _aligned(rows.reset_index(drop=True), key, column).merge(runs_of(results), on="run")
    means = mean_interval(runs, column, [*results.varied, key, "time"])
    with canvas(ax) as ax:
        legend(ax, curves(ax, results, means, "time", [key]))
        label(ax, clock.capitalize(), title)
        if clock == "tick" and rows["run"].nunique() == 1:
            ends = grouped(rows, ["phase"])["time"].max()
            starts = dict(zip(ends.index, np.append(0, ends)[:-1], strict=True))
            mark_phases(ax, starts)
    return ax
