"""What the animals learned, beside what theory expects."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ecosim import measures
from ecosim.errors import UserError
from ecosim.measures.tables import grouped, pick, total
from ecosim.records import Results
from ecosim.scenario import Scenario

from .. import style
from .canvas import NothingToDraw, canvas, legend, name_rows, swatch
from .selection import (
    figure,
    first_run,
    last_generation,
    one_treatment,
    pieces,
    runs_of,
    select,
    selected,
    unselected,
)
from .settings import History, first_task, in_phase, meetings

MOST_ROWS, MOST_ELEMENTS = 26, 15
W = ""  # stands for `w` among behaviours
SOLVED = ("chaining", "q_learning", "expected_sarsa")
MARKS: dict[str, dict[str, Any]] = {
    "optimal": {"marker": "|", "color": style.BLACK, "markersize": 9, "markeredgewidth": 1.2},
    "settled": {"marker": "D", "color": style.VERMILION, "markerfacecolor": "none", "markersize": 5},
    "mean": {"marker": "o", "color": style.BLUE, "markersize": 3.5},
}
LEGEND = {"mean": "learned", "settled": "settled, in theory", "optimal": "optimal"}


@figure
def learned_values(
    results: Results, task: str | None = None, group: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """A group's mean value of each behaviour in each state, beside the optimal and the settled one.

    Where variables change, replicates meet different tasks, so it shows the first run.
    """
    results = one_treatment(results)
    results = first_run(results) if results.scenario.variables else results
    task, group, phase = _meeting(results, task, group)
    if (rule := results.scenario.groups[group].learner.rule) not in SOLVED:
        raise NothingToDraw(f"The weights of `{rule}` are not values that have an optimum.")
    weights, generation = _weights(results, group, phase)
    variables = History(results).values(results.scenario, runs_of(results)["run"].iloc[0], generation)
    theory, shows = _theory(in_phase(results.scenario, phase, variables), task, group)
    learned = weights.merge(shows, on="element")
    learned["value"] *= learned["intensity"]
    learned = learned.groupby(["replicate", "state", "behaviour"])["value"].sum().reset_index()
    rows = _readable(theory).merge(learned, on=["state", "behaviour"])
    if rows.empty:
        raise NothingToDraw(f"`{group}` has no values for `{task}`.")
    runs = grouped(rows, ["name", "replicate"])["value"].mean().reset_index()
    means = measures.mean_interval(runs, "value", ["name"])
    means = means.join(grouped(rows, ["name"])[["settled", "optimal"]].mean(), on="name")
    return _dots(ax, means.replace([np.inf, -np.inf], np.nan), "Value", "State: behaviour")


@figure
def element_weights(
    results: Results, task: str | None = None, group: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """The elements that weigh most in a group's choices: by the range of `v`, or a neuron's `w`."""
    results = one_treatment(results)
    task, group, phase = _meeting(results, task, group)
    weights, _ = _weights(results, group, phase)
    states = [state for state in results.scenario.tasks[task].states.values() if state.next]
    weights = weights[weights["element"].isin({element for state in states for element in state.shows})]
    weights = weights.rename(columns={"element": "name"})
    if results.scenario.groups[group].learner.rule == "logistic":
        weights, x = weights[weights["behaviour"] == W], "Mean weight w"
    else:
        weights = weights[weights["behaviour"].isin({name for state in states for name in state.next})]
        v = weights.groupby(["replicate", "name"])["value"]
        weights, x = (v.max() - v.min()).reset_index(), "Largest less smallest mean v"
    if not weights["value"].any():
        raise NothingToDraw(f"No element of `{task}` weighs in the choices of `{group}`.")
    means = measures.mean_interval(weights, "value", ["name"]).sort_values("mean", key=abs, ascending=False)
    cut = len(means) > MOST_ELEMENTS
    y = f"The {MOST_ELEMENTS} weightiest of {len(means):,} elements" if cut else "Element"
    return _dots(ax, means.head(MOST_ELEMENTS), x, y)


def _meeting(results: Results, task: str | None, group: str | None) -> tuple[str, str, str]:
    task = first_task(results, task)
    phases = {who: phase for (what, who), phase in meetings(results).items() if what == task}
    group = pick(f"group at `{task}`", group or next(iter(phases), None), phases)
    return task, group, phases[group]


def _weights(results: Results, group: str, phase: str) -> tuple[pd.DataFrame, int]:
    """The mean `value` by `replicate`, `element` and `behaviour`, and the generation that had it."""
    if "values" in results.tables:
        part = select(results, group=group, phase=phase)
        generation = last_generation(part, "values")
        return _recorded(select(part, generation=generation), phase), generation
    saved, final = results.population, results.scenario.phases[-1].name
    generation = 0 if saved is None else last_generation(unselected(results), "summary")
    if saved is None or not selected(results, generation=generation, phase=final):
        raise UserError(
            "No values were kept. Add `record: {tables: [values]}` to the scenario, and run it again."
        )
    return _at_the_end(results, saved, group), generation


def _at_the_end(results: Results, saved: Mapping[str, np.ndarray], group: str) -> pd.DataFrame:
    own = saved["groups"][saved["group"]] == group
    own &= selected(results, animal=saved["animal"])
    if not own.any():
        raise NothingToDraw(f"Nobody of `{group}` was alive at the end.")
    v = saved["v"].mean(axis=0, dtype=float, where=own[:, None, None])
    w = saved["w"].mean(axis=0, dtype=float, where=own[:, None])
    elements, behaviours = saved["elements"].tolist(), saved["behaviours"].tolist()
    values = np.column_stack([v[: len(elements), : len(behaviours)], w[: len(elements)]]).ravel()
    index = pd.MultiIndex.from_product([elements, [*behaviours, W]], names=["element", "behaviour"])
    return pd.DataFrame({"value": values, "replicate": 0}, index).reset_index()


def _recorded(results: Results, phase: str) -> pd.DataFrame:
    """From each animal's last record in the lab, and from the last record of all in the world."""
    in_lab = any(each.task for each in results.scenario.phases if each.name == phase)
    who = ["run", "animal"] if in_lab else ["run"]
    ends = pd.DataFrame()
    for piece in pieces(results, "values", ["animal", "tick"]):
        ends = pd.concat([ends, piece[[*who, "tick"]]]).groupby(who, as_index=False)["tick"].max()
    keys, earliest = ["run", "element", "behaviour"], ends["tick"].min()
    batches = pieces(results, "values", ["animal", "tick", "element", "behaviour", "v", "w"])
    last = (piece[piece["tick"] >= earliest].merge(ends)[[*keys, "v", "w"]] for piece in batches)
    sums = total((rows.astype({"v": float, "w": float}).assign(n=1) for rows in last), keys)
    sums = sums.astype({"element": str, "behaviour": str}).merge(runs_of(results)[["run", "replicate"]])
    w = sums.drop_duplicates(["run", "element"])
    return pd.concat([sums.assign(value=sums["v"] / sums["n"]), w.assign(value=w["w"] / w["n"], behaviour=W)])


def _theory(scenario: Scenario, task: str, group: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`settled` and `optimal` by `state` and `behaviour`, and each state's elements and their intensities."""
    solution, learner = measures.solve(scenario, task, group), scenario.groups[group].learner
    if learner.memory == 2:  # each remembered pair is an element of its own
        v = solution.values.rename(columns={"element": "state", "v": "settled", "optimal_v": "optimal"})
        w = v.drop_duplicates("state").assign(settled=v["w"], optimal=v["optimal_w"])
        shows = [(name, name, 1.0) for name in w["state"]]
    else:
        v = solution.policy.assign(settled=solution.policy["v"], optimal=solution.policy["optimal_value"])
        w = solution.states.assign(settled=solution.states["w"], optimal=solution.states["optimal_value"])
        states = scenario.tasks[task].states
        shows = [(name, *shown) for name in w["state"] for shown in states[name].shows.items()]
    theory = pd.concat([v, w.assign(behaviour=W)] if learner.rule == "chaining" else [v], ignore_index=True)
    order = {name: n for n, name in enumerate(dict.fromkeys([*scenario.tasks[task].states, *w["state"]]))}
    theory["is_w"] = theory["behaviour"] == W
    theory = theory.sort_values(["is_w", "optimal"], ascending=[True, False])
    theory = theory.sort_values("state", key=lambda names: names.map(order), kind="stable")
    columns = ["state", "behaviour", "settled", "optimal"]
    return theory[columns], pd.DataFrame(shows, columns=["state", "element", "intensity"])


def _readable(theory: pd.DataFrame) -> pd.DataFrame:
    """Gives each row a `name`. Alike behaviours share one, and in a large task only the best are left."""
    is_w = theory["behaviour"] == W
    alike = grouped(theory.assign(is_w=is_w).round(6), ["state", "is_w", "settled", "optimal"])["behaviour"]
    size = alike.transform("size")
    pooled = alike.transform("first") + " and " + (size - 1).astype(str) + " alike"
    theory = theory.assign(
        name=theory["state"] + ": " + theory["behaviour"].mask(is_w, "W").mask(size > 2, pooled)
    )
    if theory["name"].nunique() > MOST_ROWS:
        theory = theory[~is_w]
    if theory["name"].nunique() > MOST_ROWS:
        worth = theory["optimal"].fillna(theory["settled"]).fillna(0)
        theory = theory[worth == worth.groupby(theory["state"]).transform("max")]
    return theory


def _dots(ax: Axes | None, rows: pd.DataFrame, x: str, y: str) -> Axes:
    shown = [column for column in MARKS if column in rows and rows[column].notna().any()]
    with canvas(ax, (4.2, 0.9 + 0.16 * min(max(len(rows), 5), MOST_ROWS))) as ax:
        heights = np.arange(len(rows))
        ax.hlines(heights, rows["low"], rows["high"], color=style.BLUE, linewidth=1)
        ax.axvline(0, color=style.PALE, linewidth=0.7, zorder=0)
        for column in shown:
            ax.plot(rows[column], heights, linestyle="", label=LEGEND[column], clip_on=False, **MARKS[column])
        if len(shown) > 1:
            legend(ax, [(swatch(linestyle="", **MARKS[column]), LEGEND[column]) for column in shown[::-1]])
        name_rows(ax, list(rows["name"]), MOST_ROWS)
        ax.grid(axis="y", color="#F0F0F0", linewidth=0.6)
        ax.set(xlabel=x, ylabel=y, axisbelow=True)
    return ax
