"""Genes over time, against drift."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.patches import Patch

from ecosim import measures
from ecosim.errors import UserError
from ecosim.measures.tables import parts, pick
from ecosim.measures.treatments import runs_of, scenario_of
from ecosim.records import Results
from ecosim.scenario import Scenario
from ecosim.scenario.plain import walk

from .. import style
from .canvas import MOST_POINTS, Entry, NothingToDraw, canvas, curves, evenly, label, legend, swatch
from .selection import figure, guarded, one_treatment, select, selected


@figure
def gene_trajectory(
    results: Results,
    gene: str | None = None,
    group: str | None = None,
    *,
    twins: Results | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A gene's mean over time, and the range within which drift alone keeps it.

    Drift comes from `twins`; or from those of a sweep's runs in which nothing selects the gene; or from a
    neutral gene of the same group that starts and mutates alike.
    """
    gene, group = _carrier(results, gene, group)
    evolving, drift, marker = drift_for(results, gene, group, twins)
    means = measures.gene_trajectory(select(evolving, group=group), gene)
    if means.empty:
        raise NothingToDraw(f"Nobody of `{group}` was alive.")
    clock = _clock(means)
    with canvas(ax) as ax:
        entries = curves(ax, results, means, clock, [])
        if drift is not None:
            entries = entries or [(swatch(color=style.BLUE), gene if marker != gene else "with selection")]
            entries += _band(ax, measures.gene_means(select(drift, group=group), marker), clock, drift.varied)
        legend(ax, entries)
        label(ax, clock.capitalize(), f"Mean of {style.plain(gene, 28)}")
        ax.set_ylim(_widened(*ax.get_ylim(), results.scenario.groups[group].genes[gene].step))
    return ax


def drift_for(
    results: Results, gene: str, group: str, twins: Results | None = None
) -> tuple[Results, Results | None, str]:
    """The runs under selection, those that show drift, if any, and the gene that shows it in them."""
    if twins is not None:
        return results, guarded(twins), gene
    runs = runs_of(results)
    cells = [cell for cell in runs["cell"].unique() if _drifts(scenario_of(results, cell), gene, group)]
    drifts = runs["cell"].isin(cells)
    if drifts.all():
        return results, None, gene
    if drifts.any():
        return select(results, run=runs["run"][~drifts]), select(results, run=runs["run"][drifts]), gene
    marker = _marker(results.scenario, gene, group)
    return results, results if marker else None, marker or gene


@figure
def gene_distribution(
    results: Results, gene: str | None = None, group: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """The share of a group at each value of a gene, as a colour. Replicates are pooled."""
    results = one_treatment(results)
    gene, group = _carrier(results, gene, group)
    part = select(results, group=group)
    ends = pd.concat(piece[gene].agg(["min", "max"]) for piece in part.batches("animals", [gene])).dropna()
    if ends.empty:
        raise NothingToDraw(f"Nobody of `{group}` was alive.")
    step = results.scenario.groups[group].genes[gene].step
    edges = np.linspace(*_widened(ends.min(), ends.max(), 6 * step), 26)
    counts = measures.gene_distribution(part, gene, bins=edges)
    clock = _clock(counts)
    grid = counts.pivot_table("count", "low", clock, aggfunc="sum").reindex(edges[:-1])
    grid = grid[evenly(list(grid.columns), MOST_POINTS)]
    times = grid.columns.to_numpy(float)
    with canvas(ax, (4.4, 2.7)) as ax:
        sides = [times[0] - 0.5, *(times[1:] + times[:-1]) / 2, times[-1] + 0.5]
        scale = PowerNorm(0.5, 0, 1)  # so that rare values show
        mesh = ax.pcolormesh(sides, edges, grid / grid.sum(), norm=scale, cmap="Blues", rasterized=True)
        ax.figure.colorbar(mesh, ax=ax, label="Share of the group", ticks=[0, 0.05, 0.2, 0.5, 1])
        label(ax, clock.capitalize(), style.plain(gene, 36))
    return ax


def _widened(low: float, high: float, least: float) -> tuple[float, float]:
    """An axis so wide that a change far smaller than a mutation does not look large."""
    margin = max(least - (high - low), 0) / 2 or (0.5 if high == low else 0)
    return low - margin, high + margin


def _band(ax: Axes, means: pd.DataFrame, clock: str, varied: list[str]) -> list[Entry]:
    if means.empty:
        return []
    if clock not in means:
        raise UserError("Either the twins or the runs beside them have `evolution`, but not both.")
    most = 0
    for _, rows in parts(means, varied):
        band = rows.groupby(clock)["mean"].agg(["min", "mean", "max", "count"])
        band, most = band.iloc[evenly(range(len(band)), MOST_POINTS)], max(most, band["count"].max())
        ax.fill_between(band.index, band["min"], band["max"], color=style.PALE, linewidth=0, zorder=0)
        ax.plot(band.index, band["mean"], color=style.GREY, linewidth=0.8, zorder=1, label="drift")
    if most == 1:
        return [(swatch(color=style.GREY, linewidth=0.8), "drift, one run")]
    return [(Patch(color=style.PALE), f"drift, range of {most} runs")]


def _clock(rows: pd.DataFrame) -> str:
    return "generation" if "generation" in rows else "tick"


def _carrier(results: Results, gene: str | None, group: str | None) -> tuple[str, str]:
    groups = results.scenario.groups
    among = (
        [pick("group", group, groups)]
        if group
        else [name for name in groups if selected(results, group=name)]
    )
    carriers = {name: owner for owner in among[::-1] for name in groups[owner].genes}
    if not carriers:
        raise UserError("There are no `genes`.")
    gene = pick("gene", gene or next(name for owner in among for name in groups[owner].genes), carriers)
    return gene, carriers[gene]


def _drifts(scenario: Scenario, gene: str, group: str) -> bool:
    genes = scenario.groups[group].genes if group in scenario.groups else {}
    unselected = scenario.evolution is not None and scenario.evolution.selection == "none"
    return unselected or (gene in genes and genes[gene].neutral)


def _marker(scenario: Scenario, gene: str, group: str) -> str | None:
    """A gene that is neutral, or that nothing uses, and that is otherwise the same."""
    animals = scenario.groups[group]
    traits, changes = animals.model_dump(exclude={"genes", "origin"}), [each.set for each in scenario.phases]
    variables = [variable.model_dump() for variable in scenario.variables.values()]
    used = {value for _, value in walk([traits, changes, variables]) if isinstance(value, str)}
    own = animals.genes[gene].model_dump(exclude={"neutral"})
    for name, other in animals.genes.items():
        idle = other.neutral or name not in used
        if name != gene and idle and other.model_dump(exclude={"neutral"}) == own:
            return name
    return None
