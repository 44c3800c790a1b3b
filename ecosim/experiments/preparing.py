"""From what the user asks for to a job, every cell of which has been checked and compiled."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_args

from pydantic import ValidationError

from ecosim.arguments import Source, earlier_run, scenario_of
from ecosim.engine.rules import BUILT_IN, Rule, find
from ecosim.errors import UserError
from ecosim.model import Ecosystem
from ecosim.records import RunFolder
from ecosim.records.info import Info, code_name
from ecosim.records.results import OPTIONAL
from ecosim.running import check_code
from ecosim.scenario import Scenario, load
from ecosim.scenario.faults import unknown
from ecosim.scenario.phases import Table
from ecosim.simulation import footprint, warm_up

from .job import Job, Measure
from .plan import Layout, Plan, check_size, make_plan, whole_number
from .treatments import Design, factors_of


class Needs:
    """Checks scenarios as a run would, and notes what their workers will need."""

    def __init__(self) -> None:
        self.rules: dict[str, Rule] = {}
        self.memory = 0.0

    def check(self, scenario: Scenario) -> Scenario:
        warm_up(scenario)
        self.memory = max(self.memory, footprint(scenario).memory)
        for group in scenario.groups.values():
            rule = find(group.learner.rule)
            if rule is not None and rule not in BUILT_IN:
                self.rules[rule.name] = rule
        return scenario

    def job(self, plan: Plan, seed: int, measure: Measure | None, model: type[Ecosystem]) -> Job:
        plan.layout.measure = None if measure is None else code_name(measure)
        return Job(plan, seed, measure, model, list(self.rules.values()), self.memory)


def new_job(
    source: Source,
    vary: Mapping[str, Iterable[Any]] | None,
    design: Design | None,
    replicates: int | None,
    seed: int | None,
    fixed: Mapping[str, Any],
    tables: Sequence[str] | None,
    measure: Measure | None,
    model: type[Ecosystem],
) -> tuple[Scenario, Job]:
    if measure is not None and not callable(measure):
        raise UserError("`measure` must be a function that takes a run's Results.")
    folder, vary = earlier_run(source), {} if vary is None else vary
    if folder and "sweep" in folder.info() and len(vary) == 0 and design is None:
        if fixed or tables is not None:
            raise UserError("A sweep is repeated as it was, or with another seed or number of replicates.")
        return scenario_of(source, seed=seed), _repeated(folder, replicates, seed, measure, model)
    origin = scenario_of(source) if folder else source
    base, needs = load(origin, set=fixed, seed=seed), Needs()
    kept = _kept(tables)
    if more := [name for name in kept or () if name in OPTIONAL and name not in base.record.tables]:
        fixed = {**fixed, "record.tables": [*base.record.tables, *more]}
        base = load(origin, set=fixed, seed=seed)
    plan = make_plan(
        base,
        factors_of(base, vary, design, fixed),
        1 if replicates is None else whole_number("replicates", replicates),
        lambda values: needs.check(load(origin, set={**fixed, **values}, seed=seed)),
    )
    plan.layout.tables = kept
    return base, needs.job(plan, base.seed, measure, model)


def stored_job(folder: RunFolder, info: Info, measure: Measure | None, model: type[Ecosystem]) -> Job:
    """The job that a folder describes. It must be given the code that it was begun with."""
    check_code(folder, "model", info.get("model"), model)
    check_code(folder, "measure", info["sweep"].get("measure"), measure)
    needs = Needs()
    try:
        plan = Plan(info["scenario"], folder.inputs(info), Layout.model_validate(info["sweep"]))
        check_size(len(plan.layout.cells), plan.layout.replicates)
        for cell in range(len(plan.layout.cells)):
            needs.check(plan.scenario(cell))
    except (ValidationError, LookupError, TypeError, AttributeError):
        raise UserError(f"The `sweep` in {folder.path / 'run.json'} is damaged.") from None
    return needs.job(plan, info["seed"], measure, model)


def _repeated(
    folder: RunFolder,
    replicates: int | None,
    seed: int | None,
    measure: Measure | None,
    model: type[Ecosystem],
) -> Job:
    info = folder.info()
    if replicates is not None:
        info["sweep"]["replicates"] = whole_number("replicates", replicates)
    if seed is not None:
        info["seed"] = info["scenario"]["seed"] = seed
    return stored_job(folder, info, measure, model)


def _kept(tables: Sequence[str] | None) -> list[str] | None:
    if tables is None:
        return None
    names = [tables] if isinstance(tables, str) else list(tables)
    for name in names:
        if name not in (*get_args(Table), "runs"):
            raise UserError(f"tables: {unknown('table', name, get_args(Table))}")
    return names
