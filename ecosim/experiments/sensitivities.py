"""Which parameters matter to a measure: Morris's screening and Sobol's indices, by SALib."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from ecosim.arguments import Source, scenario_of
from ecosim.errors import UserError
from ecosim.extras import require
from ecosim.records import Results

from .job import COUNTS, RUNS, Measure
from .sweeps import sweep

INDICES = {"morris": ["mu_star", "mu_star_conf", "mu", "sigma"], "sobol": ["S1", "S1_conf", "ST", "ST_conf"]}
SAMPLES = {"morris": 20, "sobol": 256}


@dataclass
class Sampling:
    """The points to run, and the way from their results to indices. The seed fixes the points."""

    bounds: Mapping[str, Sequence[float]]
    method: Literal["morris", "sobol"] = "morris"
    samples: int | None = None
    """Morris's trajectories (20), or Sobol's base samples (256, best a power of two)."""
    integers: Collection[str] = ()
    """The keys that take whole numbers only."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in INDICES:
            raise UserError(f"The method must be morris or sobol, not {self.method!r}.")
        if not self.bounds or (self.samples is not None and self.samples < 2):
            raise UserError("A sensitivity analysis needs the bounds of a key, and at least 2 samples.")
        for key in [*self.bounds, *self.integers]:
            ends = self.bounds.get(key)
            if np.shape(ends) != (2,) or not -np.inf < ends[0] < ends[1] < np.inf:  # type: ignore[arg-type,index]
                raise UserError(f"The bounds of {key} must be (low, high), not {ends!r}.")

    @property
    def _problem(self) -> dict[str, Any]:
        return {
            "num_vars": len(self.bounds),
            "names": list(self.bounds),
            "bounds": [[0, 1]] * len(self.bounds),
        }

    @cached_property
    def _points(self) -> np.ndarray:
        sample = require(f"SALib.sample.{self.method}", "sensitivity").sample
        options = {"calc_second_order": False} if self.method == "sobol" else {}
        return sample(self._problem, self.samples or SAMPLES[self.method], seed=self.seed, **options)

    @property
    def design(self) -> pd.DataFrame:
        """A design for `sweep`."""
        return pd.DataFrame({key: self._scaled(key, self._points[:, i]) for i, key in enumerate(self.bounds)})

    def _scaled(self, key: str, shares: np.ndarray) -> np.ndarray:
        low, high = self.bounds[key]
        if key in self.integers:
            return np.minimum(np.floor(low + shares * (high - low + 1)), high).astype(int)
        return np.clip(low + shares * (high - low), low, high)

    def indices(self, results: Results, measures: Sequence[str] | None = None) -> pd.DataFrame:
        """A row for each measure and key, from a sweep of `design`. Replicates are averaged first."""
        runs = results.runs
        points = runs.loc[runs["replicate"] == 0, results.varied]
        if not np.array_equal(points.to_numpy(), self.design.to_numpy()):
            raise UserError("These results are not from a sweep of this design.")
        if (failed := runs[runs["status"] == "failed"]).size:
            first = failed.iloc[0]
            raise UserError(
                f"Indices need every run, and {len(failed):,} failed. Run {first['run']}: {first['error']}"
            )
        own = runs.iloc[:, runs.columns.get_loc(RUNS.names[-1]) + 1 :].select_dtypes(exclude="category")
        frames = [self._analysed(runs[name], len(points)) for name in measures or own.columns]
        if not frames:
            raise UserError("These results have no measure. Name a column of `runs`.")
        return pd.concat(frames, ignore_index=True)

    def _analysed(self, column: pd.Series, points: int) -> pd.DataFrame:
        values = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
        if bad := np.count_nonzero(~np.isfinite(values)):
            raise UserError(f"Indices need a number from every run, and `{column.name}` has none in {bad:,}.")
        means = values.reshape(points, -1).mean(axis=1)
        analyze = require(f"SALib.analyze.{self.method}", "sensitivity").analyze
        if np.ptp(means) == 0:  # nothing matters; Sobol's shares would be 0 / 0
            found = dict.fromkeys(INDICES[self.method], np.zeros(len(self.bounds)))
        elif self.method == "morris":
            found = analyze(self._problem, self._points, means, seed=self.seed + 1)
        else:  # SALib takes a seed of 0 for none
            found = analyze(self._problem, means, calc_second_order=False, seed=self.seed + 1)
        indices = {index: np.asarray(found[index]) for index in INDICES[self.method]}
        return pd.DataFrame({"measure": column.name, "key": list(self.bounds)} | indices)


class Sensitivity(NamedTuple):
    indices: pd.DataFrame
    results: Results


def sensitivity(
    scenario: Source,
    bounds: Mapping[str, Sequence[float]],
    measure: Measure | str,
    *,
    method: Literal["morris", "sobol"] = "morris",
    samples: int | None = None,
    integers: Collection[str] = (),
    seed: int | None = None,
    **options: Any,
) -> Sensitivity:
    """How much each key, between its bounds, moves a measure: a function of Results, or a count in `runs`.

    Other options are those of `sweep`. Only the `runs` table is kept, unless `tables` names more.
    """
    if isinstance(measure, str) and measure not in COUNTS:
        raise UserError(f"A measure is a function of a run's Results, or one of {', '.join(COUNTS)}.")
    sampling = Sampling(
        bounds, method, samples, integers, scenario_of(scenario, options.get("set"), seed).seed
    )
    function, names = (None, [measure]) if isinstance(measure, str) else (measure, None)
    options.setdefault("tables", [])
    results = sweep(scenario, design=sampling.design, seed=seed, measure=function, **options)
    return Sensitivity(sampling.indices(results, names), results)
