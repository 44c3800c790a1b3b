"""A model's scenario, from arguments as people and Mesa's tools pass them."""

import inspect
from collections.abc import Mapping
from pathlib import Path
from traceback import walk_stack
from typing import Any

import mesa
import numpy as np

from ecosim.errors import UserError
from ecosim.records import RunFolder
from ecosim.records.folder import folder_named
from ecosim.scenario import Scenario, bundled, load

Source = str | Path | Mapping[str, Any] | Scenario


def earlier_run(source: Source) -> RunFolder | None:
    """A bundled scenario's name keeps its meaning beside a folder of the same name."""
    return None if isinstance(source, str) and source in bundled() else folder_named(source)


def scenario_of(source: Source, set: Mapping[str, Any] | None = None, seed: int | None = None) -> Scenario:
    """As `load`, but `source` may also be an earlier run's folder or its `run.json`."""
    folder = earlier_run(source)
    return load(folder.scenario(folder.info()) if folder else source, set=set, seed=seed)


def setup_from(scenario: Any, seed: Any, rng: Any, changes: Any) -> Scenario:
    _check_whole(scenario, changes)
    if seed is not None and rng is not None:
        raise UserError("Give `seed` or `rng`, not both.")
    seed = rng if seed is None else seed
    if isinstance(seed, np.random.Generator | np.random.BitGenerator | np.random.SeedSequence):
        seed = int(np.random.default_rng(seed).integers(2**63))
    setup = scenario_of(scenario, changes, seed)
    return load(setup, seed=setup.seed + later) if seed is None and (later := _iteration()) else setup


def _iteration() -> int:
    """`batch_run(iterations=n)` passes no seed and no number, so its replicates would all be the same run."""
    for frame, _ in walk_stack(inspect.currentframe()):
        if frame.f_globals.get("__name__") == mesa.batch_run.__module__:
            return frame.f_locals.get("iteration", 0)
    return 0


def _check_whole(scenario: Any, changes: Any) -> None:
    """`batch_run` takes any iterable for a list of values, and passes on a dict's keys one by one."""
    key = scenario[0] if isinstance(scenario, tuple) and scenario else scenario
    if isinstance(key, str) and key in Scenario.model_fields and not Path(key).exists():
        raise UserError(f'{key!r} is one key of a scenario. For batch_run, write {{"scenario": [scenario]}}.')
    if not isinstance(changes, Mapping | None):
        raise UserError(f'`set` is a dict, not {changes!r}. For batch_run, write {{"set": [changes]}}.')
