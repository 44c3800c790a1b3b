"""What the studies share in printing and drawing."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from ecosim.views import style

SHARE = (-0.02, 1.02)  # the limits of an axis of shares


def words(name: object) -> str:
    return str(name).replace("_", " ")


def lines(ax: Axes, curve: pd.DataFrame, x: str, by: str, y: str = "mean", **look: Any) -> None:
    """A line for each value of `by`, with its interval if it has one."""
    for name, rows in curve.groupby(by, observed=True, sort=False):
        (line,) = ax.plot(rows[x], rows[y], label=words(name), **look)
        if "low" in rows:
            step: Any = "post" if "drawstyle" in look else None
            colour = line.get_color()
            ax.fill_between(rows[x], rows["low"], rows["high"], color=colour, alpha=0.2, lw=0, step=step)
    ax.legend()


def dots(ax: Axes, runs: pd.DataFrame, by: str, value: str) -> None:
    """A row for each value of `by`, with a bar at its mean and a dot for each run."""
    groups = runs.groupby(by, observed=True, sort=False)[value]
    for row, (_, values) in enumerate(groups):
        ax.barh(row, values.mean(), 0.7, color=style.PALE)
        spread = [row + 0.5 * ((n + 0.5) / len(values) - 0.5) for n in range(len(values))]
        ax.plot(values, spread, ".", color=style.BLUE, clip_on=False)
    ax.set_yticks(range(len(groups)), [words(name) for name, _ in groups])
    ax.invert_yaxis()


def show(title: str, table: pd.DataFrame | pd.Series) -> None:
    print(f"{title}\n{table.round(3).to_string(index=not isinstance(table.index, pd.RangeIndex))}\n")


def at(curve: pd.DataFrame, x: str, points: list[int], by: str = "group") -> pd.DataFrame:
    """Some points of a curve, with a column for each."""
    rows = curve[curve[x].isin(points)]
    return rows.pivot_table(index=by, columns=x, values="mean", observed=True, sort=False)
