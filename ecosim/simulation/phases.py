"""How a phase begins, changes and ends."""

import numpy as np

from ecosim.engine import commands
from ecosim.engine.frame import HOLDING, OBSERVING, PAUSED, TOP, WAITING
from ecosim.engine.life import REMOVED
from ecosim.errors import UserError
from ecosim.scenario.phases import Removal

from .asides import probe
from .chance import stream
from .plans import Plan, interval_length
from .rows import Label
from .sessions import Session
from .state import State


def _record_variables(state: State, names: list[str]) -> None:
    values = state.variables.values()
    for name in names:
        state.recorder.add_variable(state.tick, name, values[name])


def open_session(state: State, began: int, every: int, window: int = 0) -> Session:
    plan = state.setting.plan(state.phase)
    state.session = Session(plan, state.frames, began, every, state.landscape, window)
    state.session.take_effect()
    return state.session


def begin(state: State) -> None:
    state.recorder.label(Label(state.generation, state.phase))
    _record_variables(state, state.variables.update(state.generation, state.tick))
    state.adopt(state.present_setting())
    plan, land = state.setting.plan(state.phase), state.landscape
    for name, value in plan.phase.given.items():
        state.recorder.add_variable(state.tick, name, value)
    if land and plan.in_world:
        land.follow(state.setting.tables)
        if all(earlier.task for earlier in state.scenario.phases[: state.phase]):
            land.refill()
    open_session(state, state.tick, interval_length(state.scenario, plan.phase))
    if plan.in_world:
        state.restock()
    _give_roles(state, plan)
    for number, removal in enumerate(plan.phase.remove):
        remove(state, _chosen(state, removal, number))
    for observers, experimenters in plan.phase.watch.items():
        _pair(state, state.vocabulary.groups[observers], state.vocabulary.groups[experimenters])
    state.recorder.label(Label(state.generation, state.phase))


def _give_roles(state: State, plan: Plan) -> None:
    animals, skills = state.population, state.scenario.skills.values()
    for (group, rows), role in zip(state.groups(), plan.roles, strict=True):
        if plan.phase.until:
            animals.score[rows, len(skills)] = animals.window[rows, sum(skill.of for skill in skills) :] = 0
        if not plan.phase.fitness:
            animals.excused[rows] -= animals.energy[rows]
        state.command(group, commands.BEGIN, rows, WAITING if role == OBSERVING else role)  # until paired
    if plan.in_world:
        _drop_lost_attempts(state)


def _pair(state: State, observers: int, experimenters: int) -> None:
    """In the order of their ids. If deaths have left more observers, experimenters are shared."""
    animals = state.population
    rows, partners = animals.by_id(animals.rows(observers)), animals.by_id(animals.rows(experimenters))
    if len(partners):
        animals.partner_row[rows] = np.resize(partners, len(rows))
        state.command(observers, commands.BEGIN, rows, OBSERVING)


def _chosen(state: State, removal: Removal, number: int) -> np.ndarray:
    animals = state.population
    rows = animals.by_id(animals.rows(state.vocabulary.groups[removal.group] if removal.group else None))
    if removal.skill:
        rows = rows[animals.acquired[rows, list(state.scenario.skills).index(removal.skill)] >= 0]
    rng = stream(state.scenario.seed, "removal", state.generation, state.phase, number)
    return np.sort(rng.choice(rows, round(removal.share * len(rows)), replace=False))


def remove(state: State, rows: np.ndarray) -> None:
    animals = state.population
    state.recorder.make_room()
    for group in np.unique(animals.group_of(rows)).tolist():
        own = rows[animals.group_of(rows) == group]
        state.command(group, commands.REMOVE if state.session else commands.VACATE, own, REMOVED, coming=True)
    state.note_extinctions()


def _drop_lost_attempts(state: State) -> None:
    """A change can take away the state that an animal is in, or the behaviour that it is in the midst of."""
    animals, tables = state.population, state.setting.tables
    for group, rows in state.groups():
        rows = rows[animals.role[rows] & (HOLDING | PAUSED) != 0]
        at = animals.state[rows]
        lost = np.where(
            animals.remaining[rows],
            ~tables.offered[at, animals.behaviour[rows]],
            tables.fields["continues"][at] == 0,
        )
        if lost.any():
            state.command(group, commands.LET_GO, rows[lost], coming=True)


def change(state: State, session: Session) -> None:
    """Follows variables that change in the midst of a phase."""
    if changed := state.variables.update(state.generation, state.tick):
        session.report_so_far(state.tick, state.recorder)
        _record_variables(state, changed)
        state.adopt(state.present_setting())
        session.follow(state.setting.plan(state.phase))
        session.take_effect()
        if state.landscape and session.plan.in_world and state.landscape.follow(state.setting.tables):
            state.restock()
        _drop_lost_attempts(state)


def probe_if_due(state: State, session: Session, active: bool) -> bool:
    """Returns whether anyone is active afterwards. Where attempts are counted, all wait for the slowest."""
    asked, animals = session.plan.phase.probe, state.population
    if not asked or (session.by_attempts and active):
        return active
    done = state.tick - session.began
    if session.by_attempts:
        done = animals.attempts[animals.rows()].max(initial=0)
    if done >= session.next_probe:
        probe(state, session)
        session.next_probe += asked.every
        session.take_effect()
    return _resume(state) or active


def _resume(state: State) -> bool:
    resumed = 0
    for group, rows in state.groups():
        resumed += len(state.command(group, commands.RESUME, rows[state.population.role[rows] == PAUSED]))
    return resumed > 0


def end(state: State, session: Session, last: bool = False) -> None:
    """With `last`, the run stops here."""
    animals, plan = state.population, session.plan
    following = [] if last else state.scenario.phases[state.phase + 1 : state.phase + 2]
    stays = plan.in_world and not any(phase.task for phase in following)
    if plan.phase.probe:
        _resume(state)
    state.recorder.make_room()
    state.recorder.label(Label(state.generation, state.phase))
    late = last and session.has_late_deaths(state.tick)
    # Observers go first, while their partners' last attempts still show.
    for group, rows in sorted(state.groups(), key=lambda item: plan.roles[item[0]] != OBSERVING):
        _check_finite(state, group)
        if late:
            state.command(group, commands.COUNT, rows, coming=True)
        state.command(group, commands.END, rows, stays)
        if not plan.phase.fitness:
            animals.excused[rows] += animals.energy[rows]
    session.report_rest(state.tick, state.recorder, animals, late)
    state.close_session()


def _check_finite(state: State, group: int) -> None:
    animals = state.population
    stretch = slice(animals.starts[group], animals.census[group, TOP])
    if not np.isfinite(animals.v[stretch].sum() + animals.w[stretch].sum()):
        raise UserError(
            f"By tick {state.tick:,}, what {list(state.scenario.groups)[group]!r} learned had grown "
            "without limit. That can happen where stimuli share elements, above all under "
            "`copy: successes`. Lower its `discount`, or the intensities of the shared elements."
        )
