"""Times to criterion, some of them censored."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from .statistics import mean_interval, replicated
from .tables import REPLICATE, grouped, keys_of, numbers, parts, pooled, stack
from .variables import measure

MOST_TIMES = 1000  # replicates are averaged at no more times than this, so that memory follows their number


@measure
def kaplan_meier(times: pd.DataFrame, time: str = "attempts", level: float = 0.95) -> pd.DataFrame:
    """The share that has reached the criterion by each time, from the table of `time_to_criterion`.

    With replicates it is the mean of their curves. Otherwise the interval is Greenwood's.
    """
    by = pooled(keys_of(times))
    curve = _across_replicates if replicated(times) else _across_animals
    curves = ((label, curve(rows, time, level)) for label, rows in parts(times, by))
    return stack(curves, by, [time, "mean", "low", "high", "n"])


@measure
def median_time(times: pd.DataFrame, time: str = "attempts", level: float = 0.95) -> pd.DataFrame:
    """The time by which half have reached the criterion: where the curve, and its interval, reach a half.

    It is infinite if they had not when the record ended.
    """
    by = pooled(keys_of(times))
    curve = kaplan_meier(times, time, level)
    crossings = {
        name: curve[time].where(curve[edge] >= 0.5 - 1e-9, np.inf).where(curve[edge].notna())
        for name, edge in [("median", "mean"), ("low", "high"), ("high", "low")]
    }
    medians = grouped(curve[by].assign(**crossings), by)[list(crossings)].min()
    counts = grouped(times, by)["reached"].agg(reached="sum", animals="size")
    return medians.assign(**{name: counts[name].to_numpy() for name in counts}).reset_index(drop=not by)


def _estimate(rows: pd.DataFrame, time: str) -> Any:
    from scipy.stats import CensoredData, ecdf

    return ecdf(CensoredData.right_censored(numbers(rows[time]), ~rows["reached"].to_numpy(dtype=bool))).cdf


def _across_animals(rows: pd.DataFrame, time: str, level: float) -> pd.DataFrame:
    estimate = _estimate(rows, time)
    with warnings.catch_warnings(action="ignore"):  # Greenwood's variance is 0/0 once all have reached it
        low, high = (edge.probabilities for edge in estimate.confidence_interval(level))
    mean = estimate.probabilities
    low, high = (np.where(np.isnan(edge), mean, edge) for edge in (low, high))
    return pd.DataFrame({time: estimate.quantiles, "mean": mean, "low": low, "high": high, "n": len(rows)})


def _across_replicates(rows: pd.DataFrame, time: str, level: float) -> pd.DataFrame:
    at = np.unique(numbers(rows[time]))
    if len(at) > MOST_TIMES:
        at = np.unique(np.quantile(numbers(rows[time]), np.linspace(0, 1, MOST_TIMES), method="inverted_cdf"))
    curves = (
        (label, {time: at, "share": _estimate(run, time).evaluate(at)})
        for label, run in parts(rows, [REPLICATE])
    )
    curve = mean_interval(stack(curves, [REPLICATE], [time, "share"]), "share", [time], level)
    return curve.assign(low=curve["low"].clip(0, 1), high=curve["high"].clip(0, 1))
