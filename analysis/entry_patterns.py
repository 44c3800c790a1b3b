"""Figure 3 and Table 1 of the chaining paper: learning time against the length of a sequence."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import at, lines, show

RANDOM_ENTRY = {"start": 0, "mixed": 0.1, "random": 1}
IDEAL = {"alpha_v": 1, "alpha_w": 1, "beta": 50}  # one reward teaches a step, as in the paper's appendix
TRAINERS = ("backward-chaining", "forward-chaining")


def to_first_reward(p: float, unknown: int, length: int, q: float = 1 / 2) -> float:
    """Equation A20, for an animal that has yet to learn the first `unknown` steps."""
    return 1 / ((1 - p) * q**unknown + p / length * q * (1 - q**unknown) / (1 - q))


def _alone(lengths: Sequence[int], animals: int, changes: dict[str, object]) -> ecosim.Results:
    size = {f"groups.{group}.count": animals for group in RANDOM_ENTRY}
    return ecosim.sweep("entry-patterns", {"length": lengths}, set=size | changes, workers=1)


def ideal_learners(lengths: Sequence[int], animals: int = 200) -> pd.DataFrame:
    """The attempts until each learned its `first` step and its `last`, beside what theory expects."""
    changes: dict[str, object] = {"variables.learner": IDEAL, "record.tables": ["steps"]}
    changes |= {"phases.training.until.hits": 200, "phases.training.until.of": 200}
    steps = _alone(lengths, animals, changes).steps
    lessons = steps[steps["error"] > 0].groupby(["length", "group", "animal"], observed=True)["attempt"]
    times = lessons.agg(first="min", last="max").reset_index()
    cases = list(zip(times["group"].map(RANDOM_ENTRY), times["length"], strict=True))
    return times.assign(
        expected_first=[to_first_reward(p, n, n) for p, n in cases],
        expected_last=[sum(to_first_reward(p, k + 1, n) for k in range(n)) for p, n in cases],
    )


def gradual_learners(lengths: Sequence[int], animals: int = 200) -> pd.DataFrame:
    """The `attempts` until each made its last mistake before 100 without one."""
    times = _alone(lengths, animals, {}).phases
    return times.assign(attempts=times["attempts"] - 100)[["length", "group", "attempts", "reached"]]


def trained(lengths: Sequence[int], animals: int = 200, beta: float = 5, hits: int = 18) -> pd.DataFrame:
    """Each pupil's `attempts` over all stages, and its `success` at the whole sequence afterwards."""
    changes = {"groups.pupils.count": animals, "groups.pupils.learner.beta": beta}
    changes |= {"phases.stage.until.hits": hits, "phases.stage.until.of": hits + 2}
    tables = []
    for trainer in TRAINERS:
        results = ecosim.sweep(trainer, {"length": lengths}, set=changes, workers=1)
        stages = measures.time_to_criterion(results).groupby(["length", "animal"])
        test = results.attempts.query("phase == 'test'")
        success = (test["end"] == "reward").groupby([test["length"], test["animal"]]).mean()
        pupils = stages.agg(attempts=("attempts", "sum"), reached=("reached", "all"))
        tables.append(pupils.assign(success=success, group=trainer.removesuffix("-chaining")).reset_index())
    return pd.concat(tables, ignore_index=True)


def _mean(times: pd.DataFrame, column: str) -> pd.DataFrame:
    return measures.mean_interval(times, column, ["group", "length"])


def figure() -> Figure:
    lengths = [1, 2, 4, 6, 8, 10]
    ideal, gradual = ideal_learners(lengths), gradual_learners(lengths)
    taught, hurried = trained([1, 2, 4, 8, 12, 16]), trained([4, 8, 12], beta=2, hits=8)
    show("Ideal learners", ideal.drop(columns="animal").groupby(["group", "length"], observed=True).mean())
    show("Gradual learners: attempts to the last mistake", at(_mean(gradual, "attempts"), "length", lengths))
    print(f"{gradual['reached'].mean():.1%} of them met the criterion.\n")
    for title, pupils in (("Trained", taught), ("Trained with beta 2, to 8 of 10", hurried)):
        summary = {"attempts": "median", "reached": "mean", "success": "mean"}
        show(f"{title}: median attempts", pupils.groupby(["group", "length"]).agg(summary))

    figure, ((a, b), (c, d)) = style.subplots(2, 2)
    for ax, column in ((a, "first"), (b, "last")):
        lines(ax, _mean(ideal, f"expected_{column}"), "length", "group")
        ax.set_prop_cycle(None)
        for _, rows in _mean(ideal, column).groupby("group", observed=True, sort=False):
            ax.plot(rows["length"], rows["mean"], "o")
    lines(c, _mean(gradual, "attempts"), "length", "group", marker="o")
    medians = taught.groupby(["group", "length"], as_index=False)["attempts"].median()
    lines(d, medians, "length", "group", "attempts", marker="o")
    d.lines[0].set(color=style.BLACK)
    d.lines[1].set(color=style.ORANGE, linestyle="dashed", markersize=2)
    d.legend()
    a.set(title="a  Ideal learner (dots) and formula", ylabel="attempts to the first reward", yscale="log")
    b.set(title="b  The same, to the end", ylabel="attempts to learn every step", yscale="log")
    c.set(title="c  Gradual learner", ylabel="attempts to the last mistake", yscale="log")
    d.set(title="d  With a trainer", ylabel="median attempts in all stages", xticks=range(0, 17, 4))
    for ax in (a, b, c, d):
        ax.set(xlabel="length of the sequence")
    return figure
