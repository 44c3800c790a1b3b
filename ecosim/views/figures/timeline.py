"""Time within a life: through the phases of the first and the last generation, in bins."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ecosim.measures import mean_interval
from ecosim.measures.selection import Selection
from ecosim.measures.tables import grouped, numbers, total
from ecosim.measures.treatments import remembered, runs_of
from ecosim.records import Results

from .. import style
from .canvas import NothingToDraw, curves, label, legend
from .selection import generations, pieces, unselected

STAGE = ["run", "generation", "phase"]
BINS = 60  # shared among the phases
FEWEST_BINS = 10  # in a phase
MOST_NAMED = 6  # phases


class Timeline:
    """`stages` has a row for each run, generation and phase: when it starts, and the width of its bins."""

    def __init__(self, results: Results, **only: str) -> None:
        """`only` names the task, or the state too, whose rows count."""
        self.results, self.runs, self.stages = results, runs_of(results), _stages(results)
        self.counted = Selection(results, {key: [name] for key, name in only.items()})

    def sums(
        self, name: str, columns: Sequence[str], by: Sequence[str], score: Callable[[pd.DataFrame], Any]
    ) -> pd.DataFrame:
        """Sums by `stage`, `bin`, `group` and `by` of the columns that `score` makes of each batch."""
        start, attempts, width = self.stages[["start", "attempts", "width"]].to_numpy(float).T

        def binned(piece: pd.DataFrame) -> pd.DataFrame:
            stage = self._stage_of(piece)
            piece, stage = piece.assign(stage=stage)[stage >= 0], stage[stage >= 0]
            elapsed = piece["tick"] - start[stage]
            time = np.where(np.isnan(attempts)[stage], elapsed, numbers(piece["attempt"]))
            keys = piece[["stage", "group", *by]].assign(bin=np.ceil(time / width[stage]))
            return keys.assign(elapsed=elapsed, rows=1, **score(piece))

        wanted = ["generation", "group", "phase", "tick", "attempt", *columns]
        sums = total(map(binned, pieces(self.counted, name, wanted)), ["stage", "bin", "group", *by])
        if sums.empty:
            raise NothingToDraw("Nobody took a step there in the first or the last generation.")
        return sums

    def _stage_of(self, piece: pd.DataFrame) -> np.ndarray:
        """Each row's index in `stages`, or -1. Only the first row of each stretch is looked up."""
        begins = np.arange(len(piece)) == 0
        for column in (piece[key].array for key in STAGE):
            begins[1:] |= column[1:] != column[:-1]
        known = {stage: n for n, stage in enumerate(self.stages[STAGE].itertuples(index=False))}
        found = [known.get(stage, -1) for stage in piece.loc[begins, STAGE].itertuples(index=False)]
        return np.array(found, int)[begins.cumsum() - 1]

    def means(self, sums: pd.DataFrame, value: pd.Series, by: Sequence[str] = ()) -> pd.DataFrame:
        """A value for each row of `sums`, averaged over replicates and placed at its time `x`."""
        rows = sums.assign(value=value).join(self.stages, on="stage")
        rows = rows.merge(self.runs.drop(columns="cell"), on="run")
        counts_attempts = bool(rows["attempts"].notna().all())
        unit = "attempts" if counts_attempts else "ticks"
        phases = self.stages[self.stages["phase"].isin(rows["phase"])] if counts_attempts else self.stages
        lengths = grouped(phases, ["phase"])[unit].max()
        starts = lengths.cumsum() - lengths
        into = np.minimum(rows["bin"] * rows["width"], rows[unit])
        if not counts_attempts:
            into = into.where(rows["attempts"].isna(), rows["elapsed"] / rows["rows"])
        rows["x"] = into + rows["phase"].map(starts).astype(float)

        keys = [*self.results.varied, *by, "group", "generation", "phase", "bin"]
        times = grouped(rows, keys)["x"].agg("max" if counts_attempts else "mean").reset_index()
        means = mean_interval(rows, "value", keys).merge(times, on=keys)
        means.attrs = {"unit": unit, "starts": starts.to_dict()}
        return means

    def draw(self, ax: Axes, means: pd.DataFrame, y: str, by: Sequence[str] = (), share: bool = True) -> None:
        if means["x"].nunique() == 1 and len(means) > 1:
            self._side_by_side(ax, means, y, [*by, "group", "generation"], share)
            return
        apart = means.assign(stretch=means["phase"]) if means["phase"].nunique() <= 2 * MOST_NAMED else means
        legend(ax, curves(ax, self.results, apart, "x", [*by, "group", "generation"]))
        label(ax, self.title(means), y, share)
        mark_phases(ax, means.attrs["starts"])

    def _side_by_side(self, ax: Axes, means: pd.DataFrame, y: str, keys: list[str], share: bool) -> None:
        """Curves of a single point, as in a short test, would hide each other."""
        legend(ax, curves(ax, self.results, means.assign(x=np.arange(len(means))), "x", keys))
        label(ax, f"In {style.plain(means['phase'].iloc[0])}", y, share)
        ax.set(xticks=[], xlim=(-1, len(means)))

    def title(self, means: pd.DataFrame) -> str:
        unit = "Attempt" if means.attrs["unit"] == "attempts" else "Tick"
        if len(phases := means.attrs["starts"]) == 1 < len(self.results.scenario.phases):
            return f"{unit} of {style.plain(next(iter(phases)), 32)}"
        return f"{unit} of the generation" if self.results.scenario.evolution else unit


def mark_phases(ax: Axes, starts: dict[str, float]) -> None:
    """A line where each phase starts, and its name if there is room."""
    end = ax.dataLim.xmax
    starts = {name: start for name, start in starts.items() if start < end}
    if not 1 < len(starts) <= 5 * MOST_NAMED:
        return
    for (name, start), stop in zip(starts.items(), [*list(starts.values())[1:], end], strict=True):
        if start:
            ax.axvline(start, color=style.PALE, linewidth=0.7, zorder=0)
        letters = int(54 * (stop - start) / max(end, 1))
        if len(starts) <= MOST_NAMED and letters >= min(len(name), 7):
            place: dict[str, Any] = {"xy": ((start + stop) / 2, 1.01), "xycoords": ax.get_xaxis_transform()}
            look: dict[str, Any] = {"ha": "center", "va": "bottom", "fontsize": 6.5, "color": style.GREY}
            ax.annotate(style.plain(name, letters), annotation_clip=False, **place, **look)


@remembered
def _stages(results: Results) -> pd.DataFrame:
    runs = generations(results, "summary")
    shown = runs.melt(["run", "cell"], value_name="generation").drop(columns="variable").drop_duplicates()
    # A stage starts where the one before it ends, which may be a stage that was not selected.
    near = {*shown["generation"], *(shown["generation"] - 1)}
    around = Selection(unselected(results), {"run": list(runs["run"]), "generation": list(near)})
    columns = ["generation", "phase", "tick", "attempt", "interval"]
    ends = [_ends(piece, "tick", "attempt") for piece in pieces(around, "summary", columns)]
    stages = _ends(pd.concat(ends), "first_tick", "first_attempt")
    stages = stages.sort_values(["run", "tick"], kind="stable").rename(columns={"attempt": "attempts"})
    stages["start"] = stages.groupby("run")["tick"].shift(fill_value=0)
    stages["ticks"] = stages["tick"] - stages["start"]
    stages = stages.merge(shown).astype({"phase": str})
    return stages[[*STAGE, "cell", "start", "ticks", "attempts"]].assign(width=_widths(stages))


def _widths(stages: pd.DataFrame) -> pd.Series:
    """A bin is a whole number of recorded intervals, and as wide in every replicate of a treatment."""
    interval = stages["first_attempt"].fillna(stages["first_tick"] - stages["start"]).clip(lower=1)
    life = grouped(stages, ["run", "generation"])["ticks"].transform("sum").clip(lower=1)
    alike = grouped(stages.assign(length=interval, share=stages["ticks"] / life), ["cell", "phase"])
    bins = np.maximum(BINS * alike["share"].transform("mean"), FEWEST_BINS)
    return alike["length"].transform("max") * np.ceil(alike["interval"].transform("max") / bins)


def _ends(rows: pd.DataFrame, tick: str, attempt: str) -> pd.DataFrame:
    last = {name: (name, "max") for name in ("tick", "attempt", "interval")}
    first = {"first_tick": (tick, "min"), "first_attempt": (attempt, "min")}
    return grouped(rows, STAGE).agg(**first, **last).reset_index()
