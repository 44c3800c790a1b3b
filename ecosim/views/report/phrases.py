"""Parts of a scenario in words, for the cells of tables."""

from collections.abc import Iterator
from typing import Any

from ecosim.scenario.phases import Phase, Variable
from ecosim.scenario.tasks import Criterion, State
from ecosim.scenario.variables import options

from ..figures.diagram import routes
from .words import listed, number


def criterion_text(criterion: Criterion) -> str:
    window = f"{criterion.hits} of the last {criterion.of}"
    where = f" at {criterion.task}" if criterion.task else ""
    if test := criterion.discriminate:
        return f"{window} bins of {test.bin} attempts{where} show discrimination at z > {number(test.z)}"
    return f"{window} attempts{where} end in {listed(criterion.end, 'or')}"


def settings_text(values: dict[str, Any]) -> str:
    return ", ".join(f"{key} = {number(value)}" for key, value in values.items())


def weighted_text(weights: dict[str, float], last: str = "and") -> str:
    names = (name if weight == 1 else f"{name} ({weight:.4g})" for name, weight in weights.items())
    return listed(names, last, 6)


def stimulus_text(name: str, state: State) -> str:
    if len(state.shows) <= 6:
        return weighted_text(state.shows) * (list(state.shows) != [name])
    renditions = f", in {len(state.renditions)} renditions" if state.renditions else ""
    return listed(state.shows, most=3) + renditions


def ways_text(state: State) -> str:
    ways = sorted(routes(state).items(), key=lambda way: len(way[1]))
    lines = [f"{listed(names, 'or', 50)} → {weighted_text(dict(to), 'or')}" for to, names in ways]
    if ways and len(ways[-1][1]) > 3:
        to, names = ways[-1]
        lines[-1] = f"any of {len(names)}{' others' * (len(ways) > 1)} → {weighted_text(dict(to), 'or')}"
    return "; ".join(lines) or "(an end)"


def place_text(phase: Phase) -> str:
    if phase.task is None:
        return "the world"
    by_task: dict[str, list[str]] = {}
    for group, task in phase.task.items():
        by_task.setdefault(task, []).append(group)
    return "the lab: " + "; ".join(f"{listed(groups)} at {task}" for task, groups in by_task.items())


def length_text(phase: Phase) -> str:
    return f"until {criterion_text(phase.until)}, or {phase.length}" if phase.until else phase.length


def details(phase: Phase) -> Iterator[str]:
    yield from (f"{observers} watch {others}" for observers, others in phase.watch.items())
    yield from ["nothing is learned"] * (not phase.learning)
    yield from ["it does not count for selection"] * (not phase.fitness)
    yield from (f"the young of {born} are reared by {rearing}" for born, rearing in phase.foster.items())
    for removal in phase.remove:
        who = (removal.group or "the animals") + f" that have {removal.skill}" * bool(removal.skill)
        yield f"{100 * removal.share:g}% of {who} are removed at its start"
    if probe := phase.probe:
        unit = "attempts" if phase.attempts else "ticks"
        yield f"a probe of {probe.attempts:,} attempts at {probe.task} every {probe.every:,} {unit}"
    if phase.set or phase.given:
        yield settings_text(phase.given | phase.set)


def course_text(variable: Variable) -> str:
    if variable.cycle:
        unit = "generations" if variable.every == "generation" else "ticks"
        return "in turn, " + listed(
            f"{number(value)} for {length:,} {unit}" for length, value in variable.cycle
        )
    when = f"each {variable.every}" if isinstance(variable.every, str) else f"every {variable.every:,} ticks"
    how = "drawn anew" if variable.change is None else f"changing with probability {number(variable.change)}"
    return f"{listed(options(variable), 'or')}, {how} {when}"
