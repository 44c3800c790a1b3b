"""What all figures share: their axes, curves and legends."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from ecosim.errors import UserError
from ecosim.measures.tables import parts
from ecosim.records import Results

from .. import style

MOST_POINTS = 500
MOST_ENTRIES = 24
LEGEND_ROWS = 14
NAMES = ("group", "behaviour", "resource", "task")  # their values need no key in front

type Entry = tuple[Artist, str]


class NothingToDraw(UserError):
    """The results hold nothing for this figure."""


class OwnFigure(style.JournalFigure):
    """Made for one figure, which may resize it. A user's own figure is never resized."""


@contextmanager
def canvas(ax: Axes | None, size: tuple[float, float] = (3.7, 2.7)) -> Iterator[Axes]:
    """The given axes or new ones, to draw on in the style. `size` is in inches, without the legend."""
    with style.journal():
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.figure(FigureClass=OwnFigure).add_subplot()
        figure = ax.figure
        if isinstance(figure, OwnFigure):
            figure.set_size_inches(size)
        yield ax
        if isinstance(figure, OwnFigure) and (box := ax.get_legend()):
            figure.set_figwidth(size[0] + box.get_window_extent().width / figure.dpi)


def curves(
    ax: Axes, results: Results, rows: pd.DataFrame, x: str, keys: Sequence[str], steps: bool = False
) -> list[Entry]:
    """Draws `mean`, with a band from `low` to `high`, for each treatment and value of the keys.

    Colours tell these apart, and dashes the last of several. A curve breaks where `stretch` changes.
    Gives the entries of the legend.
    """
    groups = list(dict.fromkeys([*results.scenario.groups, *rows.get("group", [])]))
    named = ["group"] * ("group" in keys and len(groups) > 1)
    keys = [key for key in (*results.varied, *keys) if rows[key].nunique(dropna=False) > 1] or named
    dashed = keys[-1:] if _dashes_suit(rows, keys) else []
    coloured = keys[: len(keys) - len(dashed)]
    hues, dashes = (_levels(rows, some, groups, results.varied) for some in (coloured, dashed))
    ramp = len(coloured) == 1 and pd.api.types.is_numeric_dtype(rows[coloured[0]]) and len(hues) > 4
    slots = groups if coloured == ["group"] else hues  # a group has one colour in every figure
    colour = dict(zip(slots, style.colours(len(slots), ramp), strict=True))
    dash = dict(zip(dashes[::-1] if dashed == ["generation"] else dashes, style.DASHES, strict=False))
    shade = min(0.2, 0.8 / (len(hues) * len(dashes)))
    for label, line in parts(rows, keys + ["stretch"] * ("stretch" in rows)):
        hue, kind, name = (_name(label, some, results.varied) for some in (coloured, dashed, keys))
        _curve(ax, line, x, steps, shade, label=style.plain(name), color=colour[hue], linestyle=dash[kind])
    entries: list[Entry] = [(swatch(color=colour[n]), n) for n in evenly(hues, MOST_ENTRIES) if coloured]
    return entries + [(swatch(color=style.INK, linestyle=dash[name]), name) for name in dashes if dashed]


def _dashes_suit(rows: pd.DataFrame, keys: Sequence[str]) -> bool:
    return len(keys) > 1 and rows[keys[-1]].nunique(dropna=False) <= len(style.DASHES)


def _levels(rows: pd.DataFrame, keys: list[str], groups: list[str], varied: list[str]) -> list[str]:
    """Numbers in order of size, groups in that of the scenario, and the rest as they come."""

    def rank(column: pd.Series) -> Any:
        if column.name == "group":
            return pd.Index(groups).get_indexer(column)
        return column if pd.api.types.is_numeric_dtype(column) else pd.factorize(column)[0]

    levels = rows[keys].drop_duplicates().sort_values(keys, key=rank) if keys else rows.iloc[:1]
    return list(dict.fromkeys(_name(label, keys, varied) for label, _ in parts(levels, keys)))


def _name(label: dict[Any, Any], keys: Sequence[str], varied: list[str]) -> str:
    return described({key: label[key] for key in keys}, varied)


def _curve(ax: Axes, line: pd.DataFrame, x: str, steps: bool, shade: float, **look: Any) -> None:
    points = line.reindex(columns=[x, "mean", "low", "high"]).astype(float).to_numpy()
    points = points[~np.isnan(points[:, 1])]
    at, mean, low, high = points[evenly(points[:, 0].argsort(kind="stable").tolist(), MOST_POINTS)].T
    marker = "o" if len(at) == 1 else None
    ax.plot(at, mean, marker=marker, drawstyle="steps-post" if steps else "default", **look)
    if np.isnan(low).all():
        return
    if len(at) == 1:
        ax.vlines(at, low, high, color=look["color"], linewidth=0.8)
    else:
        step: Any = "post" if steps else None
        ax.fill_between(at, low, high, color=look["color"], alpha=shade, linewidth=0, step=step)


def described(values: dict[str, Any], among: Sequence[str] = ()) -> str:
    """Such as `apes, beta = 2`. Keys are as short as keeps them apart from those that they are `among`."""

    def one(key: str, value: Any) -> str:
        text = as_text(value)
        if key in NAMES:
            return text
        return f"generation {text}" if key == "generation" else f"{short(key, among or values)} = {text}"

    return ", ".join(one(key, value) for key, value in values.items())


def as_text(value: Any) -> str:
    return "null" if pd.isna(value) else f"{value:.5g}" if isinstance(value, float) else str(value)


def short(key: str, among: Any) -> str:
    """The end of a dotted key."""
    words = key.split(".")
    endings = (".".join(words[-count:]) for count in range(1, len(words)))
    others = [f".{other}" for other in among if other != key]
    return next((end for end in endings if not any(other.endswith(f".{end}") for other in others)), key)


def swatch(**look: Any) -> Line2D:
    return Line2D([], [], **look)


def legend(ax: Axes, entries: Sequence[Entry]) -> None:
    """Beside the axes, where it hides nothing."""
    if entries:
        handles, labels = [handle for handle, _ in entries], [style.plain(text) for _, text in entries]
        columns = -(-len(entries) // LEGEND_ROWS)
        ax.legend(handles, labels, loc="upper left", bbox_to_anchor=(1, 1), ncols=columns, borderaxespad=0.3)


def label(ax: Axes, x: str, y: str, share: bool = False) -> None:
    """Labels a figure whose x counts something from 0."""
    ax.set_xlabel(x)
    ax.set_ylabel(y, linespacing=1.4)
    ax.set_xlim(left=0)
    whole_numbers(ax.xaxis)
    if share:
        ax.set_ylim(-0.02, 1.02)


def whole_numbers(axis: Any) -> None:
    axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def name_rows(ax: Axes, names: Sequence[str], most: int = 30) -> None:
    """Names the rows 0, 1, 2 ... from the top, or as many of them as fit."""
    shown = range(0, len(names), -(-len(names) // most))
    ax.set_yticks(shown, [style.plain(names[row], 42) for row in shown], fontsize=7)
    ax.set_ylim(len(names) - 0.5, -0.5)


def evenly[T](items: Sequence[T], most: int) -> list[T]:
    """At most that many, with the first and the last."""
    places = np.linspace(0, len(items) - 1, min(most, len(items)))
    return [items[index] for index in places.round().astype(int)]
