"""Controls for studies of evolution that take more than one key of a scenario."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from ecosim.arguments import Source, scenario_of
from ecosim.errors import UserError
from ecosim.records import Results
from ecosim.scenario import Scenario
from ecosim.scenario.faults import listed

from .job import Measure
from .sweeps import sweep


def drift_twins(scenario: Source) -> list[dict[str, Any]]:
    """A sweep's `design` of two rows: the scenario as it is, and with nothing that selects its genes.

    `selection: none` still lets deaths select, so the genes of a group with a `life` are made `neutral` too.
    """
    setup = scenario_of(scenario)
    switches: dict[str, tuple[Any, Any]] = {
        f"groups.{name}.genes.{label}.neutral": (False, True)
        for name, group in setup.groups.items()
        for label, gene in group.genes.items()
        if group.life and not gene.neutral
    }
    if setup.evolution and setup.evolution.selection != "none":
        switches = {"evolution.selection": (setup.evolution.selection, "none")} | switches
    if not switches or not any(group.genes for group in setup.groups.values()):
        raise UserError(
            f"No gene of {setup.name!r} is under selection. It needs `genes`, and `evolution` or a `life`."
        )
    return [{key: values[twin] for key, values in switches.items()} for twin in (0, 1)]


def common_garden(
    evolved: Results,
    scenario: Source,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    measure: Measure,
    set: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Tests naive animals with the genes of each run's survivors in one scenario, or in each cell of `vary`.

    It gives a row for each evolved run that has survivors and each cell, with the `measure` of its test.
    A test has the seed of its evolved run, so twins stay paired and replicates independent.
    """
    garden, vary = scenario_of(scenario, set), {key: list(values) for key, values in (vary or {}).items()}
    ancestors, rows = _ancestors(evolved.scenario, garden), []
    for label, seed, alive in _survivors(evolved):
        founders: dict[str, Any] = {}
        for name, ancestor in ancestors.items():
            genes = alive.loc[alive["group"] == ancestor, list(evolved.scenario.groups[ancestor].genes)]
            founders[f"groups.{name}.count"] = len(genes)
            founders[f"groups.{name}.from"] = {"file": genes} if len(genes) else None
        tests = sweep(garden, vary, set=founders, seed=seed, measure=measure, tables=[], workers=1).runs
        if len(errors := tests["error"].dropna()):
            raise UserError(f"A test in the common garden failed: {errors.iloc[0]}")
        tests = tests.drop(columns=["run", "replicate", "seed", "error"])
        tests = tests.rename(columns={key: f"garden.{key}" for key in label})
        rows.append(pd.DataFrame(label, index=tests.index).join(tests))
    if not rows:
        raise UserError("No animal was alive at the end, so there is none to test.")
    return pd.concat(rows, ignore_index=True)


def _ancestors(evolved: Scenario, garden: Scenario) -> dict[str, str]:
    """For each of the garden's groups that has genes, the evolved group of its name, or the only one."""
    bred = [name for name, group in evolved.groups.items() if group.genes]
    found = {}
    for name, group in garden.groups.items():
        if name in bred or (group.genes and len(bred) == 1):
            found[name] = name if name in bred else bred[0]
            if lost := [gene for gene in evolved.groups[found[name]].genes if gene not in group.genes]:
                cause = f"the evolved animals have genes that would be lost: {listed(lost)}."
                raise garden.error(("groups", name), f"{cause} Declare them under `genes`.")
        elif group.genes:
            raise garden.error(("groups", name), f"name it after a group that evolved: {listed(bred)}.")
    if not found:
        raise garden.error(("groups",), "no group has `genes`, so none can descend from the evolved animals.")
    return found


def _survivors(evolved: Results) -> Iterator[tuple[dict[str, Any], int, pd.DataFrame]]:
    """The keys, the seed and the living animals of each run that has any."""
    alive = pd.concat(batch[batch["died"].isna()] for batch in evolved.batches("animals"))
    if "runs" in evolved.tables:
        runs = evolved.runs.set_index("run", drop=False)
        labels = runs[["run", *evolved.varied, "replicate"]].to_dict("index")
        for run, animals in alive.groupby("run"):
            yield labels[run], int(runs["seed"][run]), animals
    elif len(alive):
        yield {}, evolved.scenario.seed, alive
