"""Lab sessions that take none of the run's time: probes, and the young watching their elders."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ecosim.engine import commands, watching
from ecosim.engine.frame import ACTIVE, FIELDS, OBSERVING, STEPPING, WAITING
from ecosim.scenario.phases import Phase

from .chance import key, stream
from .legacy import LEARNED
from .plans import Plan, plan_phase
from .rows import Label
from .sessions import NEVER, Session
from .state import State

PUT_BACK = FIELDS.keys() - LEARNED.keys()


@contextmanager
def _aside(state: State, plan: Plan, label: Label, logs: set[str]) -> Iterator[Session]:
    """Afterwards all is as it was, except for what the animals have learned."""
    animals, recorder = state.population, state.recorder
    rows, resumed = animals.rows(), recorder.labels[-1]
    kept = {name: animals.arrays[name][rows] for name in animals.arrays.keys() & PUT_BACK}
    census, counters = animals.census.copy(), animals.counters.copy()
    animals.role[rows], animals.census[:, ACTIVE], animals.partner_row[rows] = WAITING, 0, -1
    animals.length[rows] = animals.remaining[rows] = animals.gain[rows] = 0
    animals.key[rows] ^= key(state.scenario.seed, f"aside {label}")
    session = Session(plan, state.frames, state.tick, NEVER, None)
    session.take_effect()
    recorder.logs.keep(logs)
    recorder.label(label)
    yield session
    for name, values in kept.items():
        animals.arrays[name][rows] = values
    animals.census[:], animals.counters[:] = census, counters
    recorder.logs.keep(recorder.logs.usual)
    recorder.label(resumed)
    if state.session:
        state.session.take_effect()


def _run_through(state: State, session: Session) -> None:
    tick, active = state.tick, True
    while active and tick < session.last_tick:
        tick, active = state.run(int(min(session.last_tick - tick, 1024)), session, tick)


def probe(state: State, session: Session) -> None:
    """Tests every group that takes part in the phase, observers too."""
    asked, groups = session.plan.phase.probe, list(state.scenario.groups)
    assert asked
    tested = [name for name, role in zip(groups, session.plan.roles, strict=True) if role != WAITING]
    tasks = dict.fromkeys(tested, asked.task)
    phase = Phase(name="probe", task=tasks, attempts=asked.attempts, learning=False)
    plan = plan_phase(state.setting.tables, phase, aside=True)
    label = Label(state.generation, state.phase, session.next_probe, state.tick)
    with _aside(state, plan, label, {"attempts"}) as aside:
        for group, rows in state.groups():
            state.population.sampled[rows] = True  # `probes` is no optional table
            state.command(group, commands.BEGIN, rows, plan.roles[group])
        _run_through(state, aside)


def _last_task(state: State, group: str) -> str:
    scenario = state.setting.scenario
    tasks = [phase.task[group] for phase in scenario.phases if phase.task and group in phase.task]
    if scenario.world and not tasks:
        tasks = [resource.task for resource in scenario.world.resources.values()][:1]
    if not tasks:
        cause = "the elders meet no task. Name one to show, as `task`."
        raise scenario.error(("groups", group, "social"), cause)
    return tasks[-1]


def watch_elders(state: State, group: int, elders: np.ndarray, young: np.ndarray) -> None:
    """Each young one watches a random elder, in the setting that the elders knew."""
    animals, name = state.population, list(state.scenario.groups)[group]
    social = state.setting.scenario.groups[name].social
    phase = Phase(name="elders", task={name: social.task or _last_task(state, name)}, ticks=social.ticks)
    plan = plan_phase(state.setting.tables, phase, aside=True)
    plan.shared["watched"], plan.own[group]["watches"] = True, watching.PARTNER
    label = Label(state.generation + 1, len(state.scenario.phases), tick=state.tick)
    rng = stream(state.scenario.seed, "elders", state.generation, group)
    with _aside(state, plan, label, state.recorder.logs.usual & {"watching"}) as aside:
        animals.partner_row[young] = rng.choice(elders, len(young))
        state.command(group, commands.BEGIN, elders, STEPPING)
        state.command(group, commands.BEGIN, young, OBSERVING)
        _run_through(state, aside)
        left = animals.energy[young]
    animals.energy[young] = left
