"""What the studies of evolution share: running beside drift twins, and showing `measures.against_drift`."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes

import ecosim
from ecosim.experiments import drift_twins
from ecosim.views import style

from ._figures import lines

OUTCOME = ["mean", "low", "high", "drift_mean", "drift_low", "drift_high", "above", "below", "n", "drift_n"]


def with_twins(
    scenario: str, replicates: int, changes: dict, vary: dict | None = None, tables: Sequence[str] = ()
) -> ecosim.Results:
    """A sweep in which each run has a drift twin. It keeps `animals`, and these `tables`."""
    twins, kept = drift_twins(scenario), ["animals", *tables]
    return ecosim.sweep(
        scenario, vary, design=twins, replicates=replicates, set=changes, tables=kept, workers=1
    )


def clock(course: pd.DataFrame) -> str:
    return "tick" if "tick" in course else "generation"


def outcome(course: pd.DataFrame, by: str) -> pd.DataFrame:
    """The last census, with a row for each value of `by`."""
    time = course[clock(course)]
    return course[time == time.max()].set_index(by)[OUTCOME]


def beside_drift(ax: Axes, course: pd.DataFrame, by: str) -> None:
    """A line with its 95% interval for each value of `by`, over the range of all their twins."""
    time = clock(course)
    band = course.groupby(time).agg({"drift_low": "min", "drift_high": "max"})
    ax.fill_between(band.index, band["drift_low"], band["drift_high"], color=style.PALE, lw=0, label="drift")
    lines(ax, course, time, by)
    ax.set(xlabel=time)
