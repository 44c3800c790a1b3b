"""Figure 5 of the finch paper: without shrinkage a neuron learns fast, and generalises badly."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import show
from ._finches import RIGHT, joined, replicates

TRIALS = (5, 10, 20, 50, 100, 200, 350, 500, 750, 1000, 1500, 2000)
TESTS = 30  # trials of each set, at each interruption
COLOURS = {"training": style.BLUE, "new": style.VERMILION}


def interrupted(trials: Sequence[int]) -> list[dict]:
    """The scenario's phases, with the learning stopped for its two tests after each of these trials."""
    learning, *tests = ecosim.load("finch-neuron").source["phases"]
    phases = []
    for done, more in zip(trials, np.diff([0, *trials]), strict=True):
        phases.append(learning | {"name": f"learning {done}", "attempts": more, "probe": None})
        phases += [test | {"name": f"{test['task']} {done}", "attempts": TESTS} for test in tests]
    return phases


def study(sets: int = 20, birds: int = 4, trials: Sequence[int] = TRIALS) -> dict[str, pd.DataFrame]:
    """For each replicate and group: `accuracy` and `shrinkage` over time, and the last `weights`."""
    record = {"tables": ["steps", "values"], "every": max(*trials, TESTS)}  # so values end each phase
    changes = {"variables.birds": birds, "phases": interrupted(trials), "record": record}
    runs = [_run(scenario) for scenario in replicates("finch-neuron", sets, changes)]
    return {name: joined(run[name] for run in runs) for name in runs[0]}


def _run(scenario: ecosim.Scenario) -> dict[str, pd.DataFrame]:
    results = ecosim.run(scenario)
    values = results.values.query("behaviour == 'leave' and phase.str.startswith('learning')")
    values = values.assign(trials=values["phase"].str.removeprefix("learning ").astype(int))
    shrinkage = values.groupby(["group", "trials"], observed=True)["shrinkage"].mean()
    last = values[values["trials"] == values["trials"].max()]
    squares = last["w"] ** 2
    last = last.assign(share=squares / squares.groupby(last["animal"]).transform("sum"))
    return {
        "accuracy": _accuracy(results.steps),
        "shrinkage": shrinkage.reset_index(name="lambda"),
        "weights": last.groupby(["group", "element"], observed=True)["share"].mean().reset_index(),
    }


def _accuracy(steps: pd.DataFrame) -> pd.DataFrame:
    """The share of right `votes`, and the `graded` output: the mean probability given to the right answer."""
    scores = steps.assign(votes=steps["next_state"].isin(RIGHT), graded=1 - steps["error"].abs())
    means = scores.groupby(["group", "phase"], observed=True)[["votes", "graded"]].mean().reset_index()
    means[["set", "trials"]] = means.pop("phase").str.split(expand=True)
    return means[means["set"] != "learning"].astype({"trials": int, "group": str})


def _band(ax: Axes, rows: pd.DataFrame, value: str, **look: object) -> None:
    curve = measures.mean_interval(rows, value, ["trials"])
    (line,) = ax.plot(curve["trials"], curve["mean"], **look)
    ax.fill_between(curve["trials"], curve["low"], curve["high"], color=line.get_color(), alpha=0.15, lw=0)


def _curves(ax: Axes, title: str, accuracy: pd.DataFrame, kinds: dict[str, tuple[str, str]]) -> None:
    """A kind of line for each pair of a group and a measure, and a colour for each set."""
    for (label, (group, value)), dashes in zip(kinds.items(), style.DASHES, strict=False):
        for name, colour in COLOURS.items():
            rows = accuracy[(accuracy["group"] == group) & (accuracy["set"] == name)]
            _band(ax, rows, value, color=colour, linestyle=dashes)
        ax.plot([], color=style.INK, linestyle=dashes, label=label)
    ax.set(title=title, xlabel="trials", ylabel="accuracy", xscale="log", ylim=(0.4, 1.02))
    ax.legend(loc="lower right", ncols=2)


def figure() -> Figure:
    accuracy, shrinkage, weights = study().values()
    for value in ("votes", "graded"):
        table = accuracy.query("trials in (50, 2000)").pivot_table(value, "group", ["trials", "set"])
        show(f"Accuracy: {value}", table)
    last = accuracy.query("trials == 2000 and set == 'new'").pivot_table("votes", "replicate", "group")
    ahead = last["experimenters"] > last["observers"]
    print(f"Experimenters generalise better than observers in {ahead.sum()} sets of {len(ahead)}.\n")
    shares = weights.pivot_table("share", "element", "group", sort=False)
    show("Duration's share of the squared weights", shares.loc["duration"])
    show(
        "Lambda at the end, in thousandths",
        shrinkage.query("trials == 2000").groupby("group")["lambda"].mean() * 1000,
    )

    figure, ((b, c, key), (d, e, f)) = style.subplots(2, 3, size=(style.PAGE + 1.5, 5))
    for ax, title, group in ((b, "B  Observer", "observers"), (c, "C  Experimenter", "experimenters")):
        _curves(ax, title, accuracy, {"votes": (group, "votes"), "graded": (group, "graded")})
    fixed = {"dynamic": ("experimenters", "votes"), "fixed at 0.013": ("fixed_lambda", "votes")}
    _curves(key, "C'  Dynamic and fixed lambda", accuracy, fixed)
    cues = {"puff": "observers", "30% wrong": "wrong_cues", "and shrinking": "regularised"}
    _curves(f, "F  Observer's cue", accuracy, {label: (group, "votes") for label, group in cues.items()})
    for group, colour in (("observers", style.PURPLE), ("experimenters", style.GREEN)):
        d.plot(range(1, len(shares) + 1), shares[group], ".", color=colour, label=group)
    d.set(title="D  Weights", xlabel="feature (1 is duration)", ylabel="share of squared weights")
    d.set(xscale="log", yscale="log")
    d.legend()
    _band(e, shrinkage[shrinkage["group"] == "experimenters"], "lambda", color=style.GREEN, label="ours")
    e.axhline(0.013, color=style.GREY, linestyle="dotted", label="the paper's")
    e.set(title="E  Experimenter's lambda", xlabel="trials", ylabel="lambda")
    e.legend(loc="center right")
    for height, (name, colour) in zip((0.8, 0.73), COLOURS.items(), strict=True):
        b.text(0.97, height, f"{name} set", color=colour, ha="right", transform=b.transAxes)
    return figure
