"""What a user should know about a scenario before running it."""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from math import expm1, inf

import psutil
from rich.filesize import decimal

from ecosim.measures.tables import listed
from ecosim.measures.theory.chance import Odds, naive_odds
from ecosim.measures.theory.innate import Innate
from ecosim.measures.theory.process import Process
from ecosim.measures.theory.solution import about
from ecosim.scenario import Scenario
from ecosim.scenario.forms.chain import FAILED
from ecosim.scenario.phases import Phase
from ecosim.scenario.tasks import Task
from ecosim.simulation import footprint, verify

HARDLY_EVER = 0.1  # the share of animals that find the reward

type Stage = tuple[Phase, Scenario]


def check(scenario: Scenario) -> list[str]:
    """Lines that describe a scenario, warn of likely mistakes, and say what it needs.

    It raises what the simulation would refuse.
    """
    verify(scenario)
    stages = list(_stages(scenario))
    warnings = [*scenario.notes(), *_unreachable(stages), *_hopeless(stages), *_not_drift(scenario)]
    return [*_description(scenario), *(f"Warning: {line}" for line in warnings), *_needs(scenario)]


def _not_drift(scenario: Scenario) -> Iterator[str]:
    if scenario.evolution and scenario.evolution.selection == "none":
        for name, group in scenario.groups.items():
            if group.life and not all(gene.neutral for gene in group.genes.values()):
                yield f"deaths select among `{name}` in spite of `selection: none`. Make its genes `neutral`."


def _stages(scenario: Scenario) -> Iterator[Stage]:
    """Each phase, with the scenario as it stands in it."""
    changes: dict = {}
    before: dict = {}
    now = scenario
    for phase in scenario.phases:
        changes = phase.after(changes)
        if phase.set or phase.given != before:
            now, before = scenario.under(phase.given, changes), phase.given
        yield phase, now


def _description(scenario: Scenario) -> Iterator[str]:
    yield f"{scenario.name} is valid. {scenario.description}".strip()
    yield "Groups: " + listed(
        f"{name} ({_count(group.count, 'animal')}, {group.learner.rule}"
        + (f", {_count(len(group.genes), 'gene')})" if group.genes else ")")
        for name, group in scenario.groups.items()
    )
    yield "Tasks: " + listed(
        f"{name} ({_count(len(t.states), 'state')})" for name, t in scenario.tasks.items()
    )
    if world := scenario.world:
        shape = "torus" if world.torus else "grid"
        yield f"World: a {world.size[0]:,} x {world.size[1]:,} {shape}; resources: {listed(world.resources)}"
    yield "Phases: " + listed(f"{phase.name} ({_length(phase)})" for phase in scenario.phases)
    if evolution := scenario.evolution:
        yield f"Evolution: {_count(evolution.generations, 'generation')}; selection: {evolution.selection}"


def _length(phase: Phase) -> str:
    return f"{'up to ' * bool(phase.until)}{phase.length} in the {'lab' if phase.task else 'world'}"


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def _unreachable(stages: list[Stage]) -> Iterator[str]:
    """States that no phase can reach. One that a later phase opens up is no mistake."""
    entries: dict[int, set[str]] = defaultdict(set)
    forms: dict[int, tuple[str, Task]] = {}
    for _, scenario in stages:
        for name, task in scenario.tasks.items():
            entries[id(task.states)].update(task.entry)
            forms[id(task.states)] = name, task
    reached: dict[str, dict[str, bool]] = defaultdict(dict)
    for key, (name, task) in forms.items():
        reached[name] = dict.fromkeys(task.states, False) | reached[name]
        reached[name] |= dict.fromkeys(task.reached(entries[key]), True)
    scenario = stages[0][1]
    changing = " with the variables' first values" * bool(scenario.variables)
    for name, states in reached.items():
        if "chain" in scenario.source["tasks"].get(name, ()):
            states.pop(FAILED, None)  # the shorthand makes it, needed or not
        if lost := [state for state in states if not states[state]]:
            yield f"in the task `{name}`, nothing leads to {listed(lost)}{changing}."


def _hopeless(stages: list[Stage]) -> Iterator[str]:
    """Tasks whose largest reward a naive animal will hardly ever find in all the time that it has."""
    found: dict[tuple[str, str], float] = defaultdict(float)  # rewards expected for each animal
    easiest: dict[tuple[str, str], Odds] = {}
    met: dict[str, dict[str, str]] = {}  # by group: the task in which it first saw each element
    for phase, scenario in stages:
        for group, task in _meetings(phase, scenario):
            if found[group, task] > 1:
                continue
            process = Process(scenario, task, Innate(scenario.groups[group]))
            shown = {
                element for _, state in process.situations for element in process.task.states[state].shows
            }
            first = met.setdefault(group, {})
            if (odds := naive_odds(process)) is None or any(first.get(i, task) != task for i in shown):
                found[group, task] = 2  # no reward to find, or not naive
                continue
            first |= dict.fromkeys(shown, task)
            found[group, task] += min(
                (phase.attempts or inf) / odds.attempts, (phase.ticks or inf) / odds.ticks
            )
            easiest[group, task] = max(odds, easiest.get((group, task), odds))
    for (group, task), odds in easiest.items():
        if (share := -expm1(-found[group, task])) < HARDLY_EVER:
            yield _too_rare(stages[0][1], group, task, odds, share)


def _meetings(phase: Phase, scenario: Scenario) -> list[tuple[str, str]]:
    """The groups that start out naive, each with the tasks that it works at in a phase."""
    resources = scenario.world.resources.values() if scenario.world else ()
    outdoors = [(group, resource.task) for group in scenario.groups for resource in resources]
    return [
        (name, task)
        for name, task in dict.fromkeys(phase.task.items() if phase.task else outdoors)
        if (group := scenario.groups[name]).count and name not in phase.watch
        if not (group.origin and group.origin.learned)
    ]


def _too_rare(scenario: Scenario, group: str, task: str, odds: Odds, share: float) -> str:
    if not odds.probability:
        return f"`{group}` will never reach the largest reward of `{task}` by chance."
    innate = Innate(scenario.groups[group])
    watches = innate.learner("watch_v") or innate.learner("watch_w")
    return (
        f"by chance, `{group}` reach the largest reward of `{task}` once in {about(odds.attempts)} attempts, "
        f"so about 1 animal in {about(1 / share)} will in the time given. "
        + (
            "The rest must learn it by watching."
            if watches
            else "More time, a shorter chain, random entry, backward chaining or leftovers would help."
        )
    )


def _needs(scenario: Scenario) -> Iterator[str]:
    needs = footprint(scenario)
    yield f"It needs about {decimal(int(needs.memory))} of memory and {decimal(int(needs.disk))} of disk."
    free = {"memory": psutil.virtual_memory().available, "disk": shutil.disk_usage(".").free}
    for kind, size in free.items():
        if getattr(needs, kind) > size:
            yield f"Warning: only {decimal(size)} of {kind} is free here."
