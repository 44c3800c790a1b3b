"""What a run needs of the machine."""

import gc
from collections.abc import Mapping
from functools import cache
from math import ceil, prod
from typing import Any, NamedTuple

import psutil

from ecosim.engine import native
from ecosim.engine.criteria import SCORES
from ecosim.engine.frame import FIELDS
from ecosim.engine.rules import BUILT_IN
from ecosim.engine.rules.variants import compile_rule
from ecosim.errors import UserError
from ecosim.scenario import Scenario, limits
from ecosim.scenario.phases import Phase
from ecosim.scenario.world import World

from .descriptions import rule_of
from .plans import interval_length, length
from .settings import Settings
from .vocabulary import Vocabulary

PROGRAM = 400e6  # Python, its libraries, and buffers for tables
LARGE = 100e6
CELL, SITE, ROW = 8, 70, 16  # bytes; a row's are those in a Parquet file


class Footprint(NamedTuple):
    """Rough numbers of bytes, if the population stays as it starts and each attempt takes three steps."""

    memory: float
    disk: float


def animal_shapes(scenario: Scenario, vocabulary: Vocabulary) -> dict[str, tuple[int, ...]]:
    """The further axes of each per-animal array that has any, those of the rules included."""
    _, elements, behaviours = vocabulary.sizes
    skills = scenario.skills.values()
    untils = [phase.until.of for phase in scenario.phases if phase.until]
    shapes: dict[str, tuple[int, ...]] = {
        "v": (elements, behaviours),
        "w": (elements,),
        "genes": (len(vocabulary.genes),),
        "silent": (len(vocabulary.genes),),
        "bearing": (3 * any(group.social.follow != 0 for group in scenario.groups.values()),),
        "window": (sum(skill.of for skill in skills) + max(untils, default=0),),
        "score": (len(skills) + bool(untils), SCORES),
        "acquired": (len(skills),),
    }
    sizes: dict[Any, Any] = {"element": elements, "behaviour": behaviours}
    for rule in (rule_of(scenario, group) for group in scenario.groups):
        for name, axes in rule.arrays.items():
            shapes[f"{rule.name}.{name}"] = tuple(sizes.get(axis, axis) for axis in axes)
    return shapes


def _bytes_of_animal(shapes: Mapping[str, tuple[int, ...]]) -> int:
    sizes = {name: field.itemsize for name, field in FIELDS.items() if field.per_animal}
    sizes = dict.fromkeys(shapes, 4) | sizes  # a rule's own arrays are in single precision
    return sum(size * prod(shapes.get(name, ())) for name, size in sizes.items())


def _bytes_of_world(world: World) -> float:
    covers = [0 if r.at else 1 if r.cover is None else r.cover for r in world.resources.values()]
    return prod(world.size) * (CELL + SITE * min(1, sum(covers)))


def _intervals(scenario: Scenario, phase: Phase) -> int:
    return ceil(length(phase) / interval_length(scenario, phase))


def _rows(scenario: Scenario, phase: Phase, weights: int, options: int) -> float:
    groups, record, intervals = scenario.groups.values(), scenario.record, _intervals(scenario, phase)
    ticks = phase.ticks or 3 * (phase.attempts or 0)
    each = {
        "steps": ticks,
        "watching": ticks,
        "attempts": ticks / 3,
        "tracks": intervals,
        "values": intervals * weights,
    }
    sampled = sum(min(group.count, record.sample or group.count) for group in groups)
    always = intervals * len(groups) * (1 + options) + sum(group.count for group in groups) * bool(phase.task)
    return always + sampled * sum(each.get(table, 0) for table in record.tables)


def footprint(scenario: Scenario) -> Footprint:
    vocabulary = Vocabulary(scenario)
    vocabulary.learn(scenario)
    situations, elements, behaviours = vocabulary.sizes
    animals, record = sum(group.count for group in scenario.groups.values()), scenario.record
    weights, each = elements * behaviours, _bytes_of_animal(animal_shapes(scenario, vocabulary))
    options = sum(len(state.next) for task in scenario.tasks.values() for state in task.states.values())

    # Weights are copied once, to be saved or sorted, and each log holds a row or two for each animal.
    copies = 4 * weights + 300 + 16 * weights * ("values" in record.tables)
    memory = PROGRAM + animals * (each * (2 if scenario.evolution else 1) + copies)
    memory += _bytes_of_world(scenario.world) if scenario.world else 0
    # Where intervals count attempts, the tallies of all of them are held until the phase ends.
    held = max((_intervals(scenario, phase) for phase in scenario.phases if phase.attempts), default=0)
    memory += held * len(scenario.groups) * (situations * behaviours * 17 + options * 150 + 400)

    rows = animals + sum(_rows(scenario, phase, weights, options) for phase in scenario.phases)
    generations = scenario.evolution.generations if scenario.evolution else 1
    return Footprint(float(memory), float(rows * generations * ROW + animals * each * record.population))


@cache
def _machine_memory() -> int:
    return psutil.virtual_memory().total


def check_memory(scenario: Scenario) -> float:
    """The bytes that the run needs. Raises if the machine has fewer."""
    needed, there = footprint(scenario).memory, _machine_memory()
    if needed > there:
        raise scenario.error(
            ("groups",),
            f"the run needs about {needed / 1e9:,.1f} GB of memory, and this machine has {there / 1e9:,.1f}. "
            "Use fewer animals, elements, behaviours or cells, or a longer `record.every`.",
        )
    return needed


def make_room(scenario: Scenario) -> None:
    if check_memory(scenario) > PROGRAM + LARGE:
        gc.collect()  # earlier models may still hold as much


def check_growth(tick: int, alive: int, needed: int) -> None:
    if alive > limits.ANIMALS or needed > psutil.virtual_memory().available:
        raise UserError(
            f"After tick {tick:,} the population has grown to {alive:,}. There is room for "
            f"{limits.ANIMALS:,}, or as many as fit in memory. Check that food or `metabolism` limits it."
        )


def own_rules(scenario: Scenario) -> dict[str, str]:
    """The digest of each rule of the user's own that the scenario starts with."""
    rules = {rule_of(scenario, group) for group in scenario.groups}.difference(BUILT_IN)
    return dict(sorted((rule.name, rule.digest) for rule in rules))


def verify(scenario: Scenario) -> None:
    """Raises what a simulation of the scenario would refuse, without compiling anything."""
    check_memory(scenario)
    Settings(scenario, [])


def warm_up(scenario: Scenario) -> None:
    """Compiles or loads what the scenario needs."""
    native.warm_up()
    for description in Settings(scenario, []).under({}, {}).descriptions:
        compile_rule(description.rule, description.variant)
