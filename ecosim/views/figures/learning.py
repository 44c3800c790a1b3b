"""Learning curves. Under evolution they show the first generation and the last; probes, only the last."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ecosim import measures
from ecosim.errors import UserError
from ecosim.measures.criteria import ends_named
from ecosim.measures.tables import grouped, listed, names, pick, total
from ecosim.records import Results

from .. import style
from .canvas import NothingToDraw, canvas, curves, label, legend, name_rows
from .optimum import Judge
from .selection import figure, latest, one_treatment, select, selected
from .settings import first_task
from .timeline import Timeline, mark_phases

MOST_BEHAVIOURS = 6
CHOICE = ["state", "behaviour", "count"]


@figure
def learning_curve(
    results: Results,
    task: str | None = None,
    *,
    end: str | Iterable[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The share of choices that were optimal; or, from `attempts`, the share of attempts that reach `end`."""
    task = first_task(results, task)
    timeline = Timeline(results, task=task)
    if ends := ends_named(results, names(end), task):
        sums = timeline.sums("attempts", ["end"], [], lambda piece: {"hits": piece["end"].isin(ends)})
        share = sums["hits"] / sums["rows"]
        title = f"Share of attempts ending in\n{style.plain(listed(ends))}"
    else:
        sums = _judged(timeline, task, [])
        share, title = sums["optimal"] / sums["judged"], "Share of choices that are optimal"
    with canvas(ax) as ax:
        timeline.draw(ax, timeline.means(sums, share), title)
    return ax


@figure
def payoff_curve(results: Results, task: str | None = None, *, ax: Axes | None = None) -> Axes:
    """The mean payoff of an attempt, from `attempts`."""
    timeline = Timeline(results, task=first_task(results, task))
    sums = timeline.sums("attempts", ["payoff"], [], lambda piece: {"payoff": piece["payoff"].astype(float)})
    with canvas(ax) as ax:
        means = timeline.means(sums, sums["payoff"] / sums["rows"])
        timeline.draw(ax, means, "Payoff per attempt", share=False)
    return ax


@figure
def choice_curves(
    results: Results,
    task: str | None = None,
    state: str | None = None,
    *,
    behaviour: str | Iterable[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each behaviour's share of the choices in a state, by default the task's first.

    Of many behaviours it shows the commonest, and where curves are many, the one whose share varies most.
    """
    task = first_task(results, task)
    states = {name: each for name, each in results.scenario.tasks[task].states.items() if each.next}
    state = pick("state with a choice", state or next(iter(states)), states)
    timeline = Timeline(results, task=task, state=state)
    sums = timeline.sums("choices", ["behaviour", "count"], ["behaviour"], lambda piece: piece[["count"]])
    sums = sums[sums["behaviour"].isin(sums.loc[sums["count"] > 0, "behaviour"]) | bool(behaviour)]
    sums = sums.assign(made=grouped(sums, ["stage", "bin", "group"])["count"].transform("sum"))
    sums = sums[sums["made"] > 0].astype({"behaviour": str})
    if sums.empty:
        raise NothingToDraw(f"Nobody made a choice in `{state}`.")
    if behaviour:
        wanted = [pick("behaviour", name, list(sums["behaviour"].unique())) for name in names(behaviour)]
        sums = sums[sums["behaviour"].isin(wanted)]
    else:
        sums = _readable(sums, timeline)
    shown = sums["behaviour"].unique()
    chosen = f"Share choosing {style.plain(shown[0], 24)}" if len(shown) == 1 else "Share of choices"
    with canvas(ax) as ax:
        means = timeline.means(sums, sums["count"] / sums["made"], ["behaviour"])
        timeline.draw(ax, means, f"{chosen}\nin {style.plain(state, 32)}", ["behaviour"])
    return ax


def _readable(sums: pd.DataFrame, timeline: Timeline) -> pd.DataFrame:
    """Few enough behaviours for their curves to be told apart."""
    each = len(sums.join(timeline.stages, on="stage")[["cell", "generation", "group"]].drop_duplicates())
    mean_share = grouped(sums.assign(share=sums["count"] / sums["made"]), ["behaviour"])["share"]
    crowded = each > 1 and each * mean_share.ngroups > MOST_BEHAVIOURS
    if crowded or timeline.runs["cell"].nunique() > 1:
        # Of two behaviours, each varies as much as the other, so the commoner is taken.
        return sums[sums["behaviour"] == (mean_share.std().fillna(0) + 1e-6 * mean_share.mean()).idxmax()]
    if mean_share.ngroups <= MOST_BEHAVIOURS:
        return sums
    top = mean_share.mean().nlargest(MOST_BEHAVIOURS - 1)
    common = sums["behaviour"].isin(top.index[top >= min(top.max(), 1.5 / mean_share.ngroups)])
    keys = ["stage", "bin", "group", "made"]
    others = total([sums[~common].drop(columns="behaviour")], keys)
    return pd.concat([sums[common], others.assign(behaviour="(all others together)")], ignore_index=True)


@figure
def learning_by_state(
    results: Results, task: str | None = None, group: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """The share of optimal choices in each state, as a colour, for one group in the last generation."""
    results = one_treatment(results)
    task = first_task(results, task)
    group = group and pick("group", group, results.scenario.groups)
    timeline = Timeline(select(results, group=group), task=task)
    sums = _judged(timeline, task, ["state"])
    generation = sums.join(timeline.stages, on="stage")["generation"]
    sums = sums[generation == generation.max()]
    sums = sums[sums["group"] == sums.groupby("group", observed=True)["judged"].sum().idxmax()]
    means = timeline.means(sums, sums["optimal"] / sums["judged"], ["state"])
    states = list(dict.fromkeys([*results.scenario.tasks[task].states, *means["state"]]))
    means["x"] = grouped(means, ["phase", "bin"])["x"].transform("max")
    shares = means.astype({"state": str}).pivot_table("mean", "state", "x")
    shares = shares.loc[[state for state in states if state in shares.index]]
    with canvas(ax, (5, float(np.clip(1 + 0.2 * len(shares), 2, 4)))) as ax:
        first = means.attrs["starts"][means.loc[means["x"].idxmin(), "phase"]]
        edges = [first, *shares.columns], np.arange(len(shares) + 1) - 0.5
        mesh = ax.pcolormesh(*edges, shares.to_numpy(), vmin=0, vmax=1, rasterized=True)
        ax.figure.colorbar(mesh, ax=ax, label="Share of choices\nthat are optimal")
        name_rows(ax, list(shares.index), 20)
        label(ax, timeline.title(means), f"State, for {style.plain(means['group'].iloc[0], 24)}")
        mark_phases(ax, means.attrs["starts"])
    return ax


@figure
def probe_curve(
    results: Results,
    phase: str | None = None,
    *,
    end: str | Iterable[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The mean payoff of probes, or the share that reach `end`, in a phase: by default the first probed."""
    probed = {each.name: each for each in results.scenario.phases if each.probe}
    if not probed:
        raise UserError("No phase has a `probe`.")
    first = next((name for name in probed if selected(results, phase=name)), None)
    phase = pick("phase with a probe", phase or first, probed)
    means = measures.learning_curve(latest(select(results, phase=phase), "probes"), end, table="probes")
    with canvas(ax) as ax:
        legend(ax, curves(ax, results, means, "after", ["group"]))
        title = f"Share of probes ending in\n{style.plain(listed(names(end)))}" if end else "Payoff per probe"
        unit = "Attempts" if probed[phase].attempts else "Ticks"
        label(ax, f"{unit} of {style.plain(phase)} before the probe", title, share=bool(end))
    return ax


def _judged(timeline: Timeline, task: str, by: list[str]) -> pd.DataFrame:
    sums = timeline.sums("choices", CHOICE, by, Judge(timeline, task))
    if not sums["judged"].any():
        raise NothingToDraw(f"No choice was made in `{task}` in which one behaviour is better than another.")
    return sums[sums["judged"] > 0]
