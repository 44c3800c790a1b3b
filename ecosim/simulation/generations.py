"""The turn of a generation: selection, and the young who replace their parents."""

import numpy as np

from ecosim.engine import commands
from ecosim.engine.frame import ACTIVE
from ecosim.engine.life import REPLACED
from ecosim.scenario.phases import Evolution

from .asides import watch_elders
from .chance import stream
from .rows import Label
from .state import State


def select(evolution: Evolution, fitness: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """The indices of `count` parents, drawn with replacement, or of none if nobody can be one."""
    if not len(fitness):
        return np.zeros(0, int)
    if evolution.selection in ("none", "tournament"):
        size = evolution.size if evolution.selection == "tournament" else 1
        rivals = rng.integers(len(fitness), size=(count, size))
        return rivals[np.arange(count), fitness[rivals].argmax(axis=1)]  # of equals, the first drawn
    if evolution.selection == "exponential":
        weights = np.exp(evolution.strength * (fitness - fitness.max()))
    else:
        weights = np.maximum(fitness, 0)
    return rng.choice(len(fitness), count, p=weights / weights.sum()) if weights.any() else np.zeros(0, int)


def _breed(state: State, name: str, old: np.ndarray) -> np.ndarray:
    animals, group, scenario = state.population, state.vocabulary.groups[name], state.setting.scenario
    assert scenario.evolution
    rng = stream(scenario.seed, "parents", state.generation, group)
    fitness = animals.energy[old] - animals.excused[old]
    parents = select(scenario.evolution, fitness, scenario.groups[name].count, rng)
    if len(old) and not len(parents):
        state.declare_extinct(name, state.tick, "no energy above zero")
    return state.command(group, commands.BEAR, old[parents])


def _raise(state: State, old: list[np.ndarray], young: list[np.ndarray]) -> None:
    """What is innate comes from the setting of the young, and what elders show from that of the old."""
    past, coming = state.setting, state.first_setting(state.generation + 1)
    if coming is not past:
        state.adopt(coming)
        for group, rows in enumerate(young):
            state.command(group, commands.DEVELOP, rows)
    for group, described in enumerate(past.scenario.groups.values()):
        if len(young[group]) and described.social.watch == "elders":
            state.adopt(state.present_setting())
            watch_elders(state, group, old[group], young[group])


def turn(state: State) -> None:
    animals, groups = state.population, state.scenario.groups
    old_and_young = zip(animals.alive(), groups.values(), strict=True)
    state.make_room([alive + group.count for alive, group in old_and_young])
    state.start_sampling()
    old = [animals.by_id(rows) for _, rows in state.groups()]
    young = [_breed(state, name, rows) for name, rows in zip(groups, old, strict=True)]
    if any(map(len, young)):
        _raise(state, old, young)
    state.recorder.make_room()
    state.recorder.label(Label(state.generation, state.phase))
    for group, rows in enumerate(old):
        state.command(group, commands.VACATE, rows, REPLACED)
    animals.census[:, ACTIVE] = 0
    state.rearrange(young)
    state.generation += any(map(len, young))
    for group, rows in state.groups():
        if len(rows):
            state.settle_in(group, rows)
