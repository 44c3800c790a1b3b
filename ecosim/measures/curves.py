"""Learning curves."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ecosim.errors import UserError

from .criteria import ends_named
from .statistics import mean_interval, replicated, student
from .tables import (
    Data,
    batches,
    grouped,
    head,
    in_order,
    keys_of,
    names,
    pick,
    pooled,
    total,
    without,
)
from .variables import measure


@measure
def choice_curve(
    data: Data,
    *,
    state: str | Iterable[str] | None = None,
    behaviour: str | Iterable[str] | None = None,
    task: str | Iterable[str] | None = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Each behaviour's share of the choices made in a state, by interval, from the `choices` table.

    That table does not tell animals apart, so `low` and `high` need replicates.
    """
    keys = keys_of(head(data, "choices"))
    situation = [*keys, "interval", "task", "state"]
    wanted = {"task": names(task), "state": names(state), "behaviour": names(behaviour)}
    known: dict[str, dict[str, None]] = {column: {} for column in wanted}
    shares = []
    for piece in batches(data, "choices", [*situation, "attempt", "tick", "behaviour", "count"]):
        for column in wanted:
            known[column] |= dict.fromkeys(piece[column].unique())
        shares.append(_only(piece, task=wanted["task"], state=wanted["state"]))
    for column, given in wanted.items():
        for name in given:
            pick(column, name, known[column])

    rows = pd.concat(shares, ignore_index=True)
    rows["share"] = rows["count"] / grouped(rows, situation)["count"].transform("sum").replace(0, np.nan)
    rows = _only(rows, behaviour=wanted["behaviour"]).astype({"attempt": "float64", "tick": "float64"})
    by = pooled([*situation, "behaviour"])
    when = grouped(rows, by).agg(attempt=("attempt", "max"), tick=("tick", "mean"), count=("count", "sum"))
    curve = when.reset_index().merge(mean_interval(rows, "share", by, level), on=by)
    return in_order(curve, without(by, "interval"), "interval")


@measure
def learning_curve(
    data: Data,
    end: str | Iterable[str] | None = None,
    *,
    value: str = "payoff",
    task: str | None = None,
    bin: int = 1,
    table: str = "attempts",
    level: float = 0.95,
) -> pd.DataFrame:
    """The share of attempts that reach an `end`, or else their mean `value`, in bins of attempts.

    `attempt` is the bin's last. With `table="probes"`, or that table, the curve runs along `after`.
    Animals in one world are not independent, so there `low` and `high` need replicates.
    """
    if bin < 1:
        raise UserError(f"A bin holds at least one attempt, not {bin}.")
    columns = head(data, table)
    along = "after" if "after" in columns else "attempt"
    ends = ends_named(data, names(end), task)
    keys = [*keys_of(columns), "task", along]

    def scored(piece: pd.DataFrame) -> pd.DataFrame:
        piece = _only(piece, task=names(task))
        return piece[[*keys, "animal"]].assign(
            **{along: -(-piece[along] // bin) * bin},
            score=(piece["end"].isin(ends) if ends else piece[value]).astype("float64"),
            attempts=1,
            in_world=piece["x"].notna() if "x" in piece else False,
        )

    needed = [*keys, "animal", "end" if ends else value, *["x"] * ("x" in columns)]
    animals: Iterable[pd.DataFrame] = map(scored, batches(data, table, needed))
    if bin > 1 or along == "after":  # otherwise each row is one animal's already
        animals = [total(animals, [*keys, "animal"])]
    return in_order(_across(animals, keys, level), pooled(keys[:-1]), along)


def _across(animals: Iterable[pd.DataFrame], keys: list[str], level: float) -> pd.DataFrame:
    """The mean of the animals' scores, from sums alone."""

    def moments(rows: pd.DataFrame) -> pd.DataFrame:
        score = rows["score"] / rows["attempts"]
        return rows[[*keys, "in_world"]].assign(score=score, square=score**2, n=1)

    runs = total(map(moments, animals), keys)
    n, mean = runs["n"], runs["score"] / runs["n"]
    if replicated(runs):
        return mean_interval(runs.assign(score=mean), "score", keys, level)
    sd = np.sqrt(((runs["square"] - n * mean**2) / (n - 1)).clip(lower=0)).where(runs["in_world"] == 0)
    return runs[pooled(keys)].join(student(mean, sd, n, level))


def _only(frame: pd.DataFrame, **wanted: list[str]) -> pd.DataFrame:
    for column, given in wanted.items():
        frame = frame[frame[column].isin(given)] if given else frame
    return frame
