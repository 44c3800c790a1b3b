"""The facts of a scenario, for its description under the ODD protocol. The prose is in `odd.html`."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel

from ecosim.measures.treatments import runs_of, scenario_of
from ecosim.records import Results
from ecosim.scenario import Scenario
from ecosim.scenario.groups import Group
from ecosim.scenario.variables import options

from ..figures.canvas import evenly
from ..figures.settings import in_phase
from . import phrases
from .phrases import settings_text
from .words import MOST_ROWS, Table, listed, number, table

MOST_VARIANTS = 50
ALWAYS = ("rule", "alpha_v", "alpha_w", "beta", "discount")
NEURON = ("rule", "eta", "epsilon", "shrink", "shrink_rate", "cue")
OURS = ("shrink_max", "watch_v", "watch_w", "attraction", "vote_noise", "lapse", "watch_eta", "watch_exempt")


class Model:
    """A mechanism is described if it is in use in any treatment or phase, or for any value of a variable."""

    def __init__(self, results: Results) -> None:
        self.scenario, self.sweep = results.scenario, results.info.get("sweep")
        variants = list(_variants(results))
        self.groups = [group for each in variants for group in each.groups.values()]
        phases = [phase for each in variants for phase in each.phases]
        self.rules = list(dict.fromkeys(group.learner.rule for group in self.groups))
        self.lab = any(phase.task for phase in phases)
        self.world = next((each.world for each in variants if any(p.task is None for p in each.phases)), None)
        self.evolution = next((each.evolution for each in variants if each.evolution), None)
        self.selections = {each.evolution.selection for each in variants if each.evolution}
        self.life = any(group.life for group in self.groups)
        self.breeding = bool(self.world) and any(g.life and g.life.breed_at is not None for g in self.groups)
        self.predisposed = any(group.predispositions for group in self.groups)
        self.genes = any(group.genes for group in self.groups)
        watchers = [group for group in self.groups if watches(group)]
        self.watching = bool(watchers) or any(phase.watch for phase in phases)
        self.copying = {group.social.copy_ for group in watchers}
        self.watched = {group.social.watch for group in watchers}
        tasks = [task for each in variants for task in each.tasks.values()]
        self.leftovers = any(state.leaves for task in tasks for state in task.states.values())

    def uses(self, *keys: str) -> bool:
        """Whether some group has one of these keys away from its default."""
        parts = (part for g in self.groups for part in (g.learner, g.social, *g.predispositions))
        return any(not _given(part).keys().isdisjoint(keys) for part in parts)

    def parameters(self) -> Table:
        groups = {name: _parameters(group) for name, group in self.scenario.groups.items()}
        keys = list(dict.fromkeys(key for own in groups.values() for key in own))
        caption = "The groups. A name in place of a number is a gene."
        if len(groups) > 4:
            rows = ([name, *map(own.get, keys)] for name, own in groups.items())
            return table(caption, ["group", *keys], rows)
        rows = ([key, *(own.get(key) for own in groups.values())] for key in keys)
        return table(caption, ["parameter", *groups], rows)

    def predispositions(self) -> Table:
        conditions = ["stimulus", "behaviour", "outcome", "drive"]
        rows = (
            [name, *(getattr(rule, key) for key in conditions), settings_text(_given(rule, *conditions))]
            for name, group in self.scenario.groups.items()
            for rule in group.predispositions
        )
        caption = "Predispositions. A later row overrides an earlier."
        return table(caption, ["group", *conditions, "sets"], rows)

    def drives(self) -> Table:
        rows = (
            [name, drive, settings_text(_given(when))]
            for name, group in self.scenario.groups.items()
            for drive, when in group.drives.items()
        )
        return table("Internal states.", ["group", "drive", "holds while"], rows)

    def gene_table(self) -> Table:
        rows = (
            {
                "group": name,
                "gene": gene,
                "start": "from the founders" if group.origin and gene in group.origin.table else its.start,
                "range": listed(its.range, "to"),
                "mutation rate": its.mutation_rate,
                "mutation step": its.step,
                "neutral": "yes" * its.neutral,
                "mutants": its.mutants and f"{its.mutants.count:,} at {number(its.mutants.value)}",
            }
            for name, group in self.scenario.groups.items()
            for gene, its in group.genes.items()
        )
        return _records("Genes.", rows)

    def behaviours(self) -> Table:
        alike: dict[tuple[float, int], list[str]] = {}
        for name, behaviour in self.scenario.behaviours.items():
            alike.setdefault((behaviour.cost, behaviour.ticks), []).append(name)
        rows = ([listed(names, most=50), *numbers] for numbers, names in alike.items())
        return table("Behaviours.", ["behaviours", "energy cost", "ticks"], rows)

    def tasks(self) -> Iterator[Table]:
        for name, task in list(self.scenario.tasks.items())[:MOST_ROWS]:
            rows = (
                {
                    "state": state,
                    "chance of starting here": task.entry.get(state) or None,
                    "shows": phrases.stimulus_text(state, its),
                    "payoff on arrival": its.payoff,
                    "behaviours lead to": phrases.ways_text(its),
                    "leaves": phrases.weighted_text(its.leaves),
                }
                for state, its in task.states.items()
            )
            yield _records(f"The task {name}. An attempt is cut off after {task.max_steps:,} steps.", rows)

    def phases(self) -> Table:
        rows = (
            [each.name, phrases.place_text(each), phrases.length_text(each), "; ".join(phrases.details(each))]
            for each in self.scenario.phases
        )
        return table("The phases, in order.", ["phase", "where", "lasts", "also"], rows)

    def resources(self) -> Table:
        rows = (
            {
                "resource": name,
                "task": its.task,
                "share of cells": its.cover,
                "on": listed(its.on or []),
                "listed cells": its.at and listed(map(list, its.at)),
                "clumping": None if its.at else its.clumping,
                "capacity": its.capacity,
                "regrowth": its.regrowth,
            }
            for name, its in (self.world.resources if self.world else {}).items()
        )
        return _records("Resources.", rows)

    def variables(self) -> Table:
        rows = ([name, phrases.course_text(variable)] for name, variable in self.scenario.variables.items())
        caption = "Values that change. The other tables show each at its first value."
        return table(caption, ["variable", "course"], rows)

    def varied(self) -> list[str]:
        cells, keys = (self.sweep["cells"], self.sweep["varied"]) if self.sweep else ([], [])
        levels = (dict.fromkeys(number(cell["values"][n]) for cell in cells) for n in range(len(keys)))
        return [f"{key} ({listed(values)})" for key, values in zip(keys, levels, strict=True)]

    def skills(self) -> list[str]:
        return [f"{name} ({phrases.criterion_text(its)})" for name, its in self.scenario.skills.items()]


def _records(caption: str, records: Iterable[dict[str, Any]]) -> Table:
    rows = list(records)
    return table(caption, list(rows[0]) if rows else [], (list(row.values()) for row in rows))


def _variants(results: Results) -> Iterator[Scenario]:
    scenario = results.scenario
    yield scenario
    for phase in evenly([phase for phase in scenario.phases if phase.set or phase.given], MOST_VARIANTS):
        yield in_phase(scenario, phase.name, {})
    for name, variable in scenario.variables.items():
        yield from (scenario.under({name: value}, {}) for value in evenly(options(variable), MOST_VARIANTS))
    for cell in evenly(list(runs_of(results)["cell"].unique()), MOST_VARIANTS) if results.varied else []:
        yield scenario_of(results, cell)


def _given(part: BaseModel, *without: str) -> dict[str, Any]:
    return part.model_dump(exclude_defaults=True, exclude=set(without))


def watches(group: Group) -> bool:
    """Any `social` key makes a group look, but only the neuron then learns without being given a rate."""
    learner = group.learner
    following = () if learner.rule == "logistic" else ("follow", "follow_until")
    rates = learner.watch_v or learner.watch_w or learner.watch_eta
    return bool(rates or group.social.model_fields_set.difference(following))


def _parameters(group: Group) -> dict[str, Any]:
    learner = group.learner
    always: tuple[str, ...] = NEURON if learner.rule == "logistic" else ALWAYS
    always += ("shrink_max",) * bool(learner.shrink_rate)
    own = {key: getattr(learner, key) for key in always} | _given(learner, "parameters") | learner.parameters
    ours = group.life.model_dump(exclude_none=True) if group.life else {}
    if watches(group):
        ours |= {"watch": group.social.watch, "copy": group.social.copy_}
    ours |= _given(group.social, "network")
    if network := group.social.network:
        ours["network"] = f"{len(network.edges):,} {'directed ' * network.directed}edges"
    added = OURS if learner.rule == "logistic" else (*OURS, "shrink", "shrink_rate")
    marked = {f"{key} †" if key in added else key: value for key, value in own.items()}
    return {"founders": group.count} | marked | {f"{key} †": value for key, value in ours.items()}
