"""A part of the results: some of a sweep's runs, or some rows of each table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import wraps
from typing import Any, cast

import numpy as np
import pandas as pd

from ecosim.errors import UserError
from ecosim.measures.selection import COLUMNS, Key, Selection
from ecosim.measures.tables import listed, pick
from ecosim.measures.treatments import runs_of, scenario_of
from ecosim.measures.variables import Renamed, dotted
from ecosim.records import Results
from ecosim.scenario import Scenario

from .canvas import NothingToDraw


def guarded(results: Results) -> Results:
    """With the treatment's own scenario if a sweep has only one, and with a dot in every varied key.

    So a variable called `n` or `value` meets no column of a figure.
    """
    if not all("." in key for key in results.varied):
        results = Renamed(results, {key: dotted(key) for key in results.varied})
    elif isinstance(results, Selection) or not results.varied:
        return results
    return _part(results, {})


def _part(whole: Results, where: Mapping[Key, list[Any]]) -> Selection:
    def scenario() -> Scenario:
        """The treatment's, if only one is left."""
        cells = runs_of(Selection(whole, where))["cell"].unique()
        return scenario_of(whole, cells[0]) if len(cells) == 1 else whole.scenario

    return Selection(whole, where, scenario)


def figure[F: Callable[..., Any]](draw: F) -> F:
    """Marks a function that draws results, which it then gets `guarded`."""

    @wraps(draw)
    def drawn(results: Results, *names: Any, **options: Any) -> Any:
        return draw(guarded(results), *names, **options)

    return cast(F, drawn)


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
    return _part(results, dict(wanted.items())) if wanted else results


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
    return _part(results, {("run", "generation"): list(zip(runs["run"], runs["last"], strict=True))})
