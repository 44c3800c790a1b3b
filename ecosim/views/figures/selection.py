"""A part of the results: some of a sweep's runs, or some rows of each table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import wraps
from typing import Any, cast
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ecosim.errors import UserError
from ecosim.measures.tables import listed, names, pick
from ecosim.measures.variables import Renamed
from ecosim.records import Results, RunFolder
from ecosim.scenario import Scenario

from .canvas import NothingToDraw

COLUMNS = ("generation", "group", "phase", "task", "animal")

type Key = str | tuple[str, ...]  # a column, or several whose values go together


class Selection(Results):
    """Results whose tables keep only some rows. `scenario` is the treatment's, if only one is left."""

    def __init__(self, whole: Results, where: Mapping[Key, list[Any]]) -> None:
        super().__init__(
            whole.info, whole._tables, self._own_scenario, lambda: whole.population, whole.folder
        )
        self.whole, self.where = whole, where

    @property
    def varied(self) -> list[str]:
        return self.whole.varied

    def columns(self, name: str) -> list[str]:
        return self.whole.columns(name)

    def batches(self, name: str, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
        wanted = list(self.columns(name) if columns is None else columns)
        keys, found = self._keys(name), False
        read = dict.fromkeys([*wanted, *(column for key in keys for column in names(key))])
        for piece in self.whole.batches(name, list(read)):
            kept = np.ones(len(piece), bool)
            for key in keys:
                kept &= _among(piece, key, self.where[key])
            if kept.any():
                found = True
                yield piece[wanted] if kept.all() else piece[wanted][kept].reset_index(drop=True)
        if not found:
            yield piece[wanted].iloc[:0]

    def rows(self, name: str) -> int:
        if not self._keys(name):
            return self.whole.rows(name)
        return sum(map(len, self.batches(name, self.columns(name)[:1])))

    def _keys(self, name: str) -> list[Key]:
        """Those that apply to a table. In `runs`, a column such as `generation` is a user's measure."""
        columns = set(self.columns(name)).difference(COLUMNS if name == "runs" else ())
        return [key for key in self.where if columns.issuperset(names(key))]

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_"):
            raise AttributeError(name)
        return pd.concat(self.batches(name), ignore_index=True)

    def _own_scenario(self) -> Scenario:
        cells = runs_of(self)["cell"].unique()
        return scenario_of(self, cells[0]) if len(cells) == 1 else self.whole.scenario


def _among(piece: pd.DataFrame, key: Key, values: list[Any]) -> np.ndarray:
    column = piece[key] if isinstance(key, str) else pd.MultiIndex.from_frame(piece[list(key)])
    return np.asarray(column.isin(values))


class Dotted(Renamed, Selection):
    """Gives every varied key a dot, so that a variable called `n` or `value` meets no column of a figure."""

    def __init__(self, whole: Results) -> None:
        Selection.__init__(self, whole, {})
        self.names = {key: dotted(key) for key in whole.varied}


def dotted(key: str) -> str:
    return key if "." in key else f"variables.{key}"


def guarded(results: Results) -> Results:
    """With dotted keys, and with the treatment's own scenario if a sweep has only one."""
    if not all("." in key for key in results.varied):
        return Dotted(results)
    return Selection(results, {}) if results.varied and not isinstance(results, Selection) else results


def figure[F: Callable[..., Any]](draw: F) -> F:
    """Marks a function that draws results, which it then gets `guarded`."""

    @wraps(draw)
    def drawn(results: Results, *names: Any, **options: Any) -> Any:
        return draw(guarded(results), *names, **options)

    return cast(F, drawn)


def remembered[F: Callable[..., Any]](find: F) -> F:
    """Keeps the answers for as long as the results live, since each figure of a report asks the same."""
    answers: WeakKeyDictionary[Results, dict[Any, Any]] = WeakKeyDictionary()

    @wraps(find)
    def recalled(results: Results, *more: Any) -> Any:
        known = answers.setdefault(results, {})
        if more not in known:
            known[more] = find(results, *more)
        return known[more]

    return cast(F, recalled)


def select(results: Results, where: Mapping[str, Any] | None = None, **more: Any) -> Results:
    """Those rows of every table that have these values, as results. A list allows several values.

    The keys are a sweep's varied keys, `replicate`, `run`, `generation`, `group`, `phase`, `task`, `animal`.
    """
    given = {key: value for key, value in {**(where or {}), **more}.items() if value is not None}
    wanted = {key: list(v) if pd.api.types.is_list_like(v) else [v] for key, v in given.items()}
    runs = runs_of(results)
    for key, known in ({} if results.varied else _names(results.scenario)).items():
        for name in wanted.get(key, []):
            pick(key, name, known)
    for key, values in wanted.items():
        present = set(runs.get(key, []))
        if key in runs and (missing := [value for value in values if value not in present]):
            raise UserError(f"No run has `{key}` at {missing[0]!r}, only at {listed(runs[key].unique())}.")
        if key not in runs and key not in COLUMNS:
            raise UserError(f"Cannot select by `{key}`, only by {listed([*results.varied, *COLUMNS], 30)}.")
    return Selection(results, dict(wanted.items())) if wanted else results


def _names(scenario: Scenario) -> dict[str, list[str]]:
    elders = ["elders"] * any(group.social.watch == "elders" for group in scenario.groups.values())
    phases = [phase.name for phase in scenario.phases]
    return {"group": list(scenario.groups), "task": list(scenario.tasks), "phase": phases + elders}


def selected(results: object, **values: Any) -> Any:
    """Whether rows with these values would be kept. An array of values gives an array."""
    if not isinstance(results, Selection):
        return True
    kept = selected(results.whole, **values)
    for key in values.keys() & results.where.keys():
        kept = kept & np.isin(values[key], results.where[key])
    return kept


def unselected(results: Results) -> Results:
    return unselected(results.whole) if isinstance(results, Selection) else results


@remembered
def runs_of(results: Results) -> pd.DataFrame:
    """Each `run` with its varied keys, `replicate` and `cell`, the number of its treatment."""
    if "sweep" not in results.info:
        return pd.DataFrame({"run": [0], "replicate": 0, "cell": 0})
    runs = pd.concat(results.batches("runs", ["run", *results.varied, "replicate"]), ignore_index=True)
    return runs.assign(cell=runs["run"] // results.info["sweep"]["replicates"])


def pieces(results: Results, name: str, columns: Sequence[str]) -> Iterator[pd.DataFrame]:
    """Batches of these columns and `run`, which is 0 outside a sweep."""
    if "sweep" in results.info:
        return results.batches(name, ["run", *columns])
    return (piece.assign(run=0) for piece in results.batches(name, columns))


def one_treatment(results: Results) -> Results:
    cells = runs_of(results)["cell"].nunique()
    if cells != 1:
        raise UserError(
            f"This figure shows one treatment, and there are {cells}. "
            f"Pick one with `select`, by {listed(unselected(results).varied)}."
        )
    return results


def first_run(results: Results) -> Results:
    return select(results, run=runs_of(results)["run"].iloc[0])


def generations(results: Results, name: str) -> pd.DataFrame:
    """For each `run`, its `cell`, and the `first` and `last` generation that the cell has in a table."""
    batches = pieces(results, name, ["generation"])
    ends = pd.concat(piece.groupby("run")["generation"].agg(["min", "max"]) for piece in batches)
    if ends.empty:
        raise NothingToDraw(f"The `{name}` table has no rows for it.")
    runs = runs_of(results)[["run", "cell"]]
    cells = ends.merge(runs, on="run").groupby("cell").agg(first=("min", "min"), last=("max", "max"))
    return runs.merge(cells, on="cell")


def last_generation(results: Results, name: str) -> int:
    return int(generations(results, name)["last"].max())


def latest(results: Results, name: str) -> Results:
    """Of each treatment, the last generation that it has in a table."""
    runs = generations(results, name)
    if runs["last"].nunique() == 1:
        return select(results, generation=runs["last"].iloc[0])
    return Selection(results, {("run", "generation"): list(zip(runs["run"], runs["last"], strict=True))})


@remembered
def scenario_of(results: Results, cell: int) -> Scenario:
    """A treatment's scenario."""
    if isinstance(results, Selection):
        return scenario_of(results.whole, cell)
    if not results.varied:
        return results.scenario
    from ecosim.experiments.plan import Layout, Plan

    sweep = results.info["sweep"]
    layout = Layout.model_validate(sweep | {"cells": [sweep["cells"][cell]]})
    files = RunFolder(results.folder).inputs(results.info) if results.folder else results.scenario.files
    if not files.keys() >= set(layout.cells[0].files.values()):
        raise NothingToDraw("This sweep varies files, which only a folder keeps. Give the sweep an `out`.")
    return Plan(results.info["scenario"], files, layout).scenario(0)
