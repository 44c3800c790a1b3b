"""Steps a scenario through its phases and generations."""

import time
from collections.abc import Mapping
from math import inf
from operator import le
from typing import Any

import numpy as np

from ecosim.engine import commands
from ecosim.engine.frame import ACTIVE, NEXT_ID
from ecosim.engine.life import SURVIVES
from ecosim.engine.ticks import GROW, STAGES
from ecosim.errors import UserError
from ecosim.records import Sink
from ecosim.scenario import Scenario
from ecosim.scenario.phases import Phase

from . import checkpoints, phases
from .founders import found
from .generations import turn
from .legacy import saved_population
from .needs import make_room
from .plans import length
from .rows import Label
from .sessions import Session
from .state import State

SLICE = 0.2  # seconds between looks at the progress bar, Ctrl-C and the checkpoints
MOST_THREADS = 256
CROWD = 50_000  # from this many animals on, it pays to keep them in the order of their cells
TIDY_EVERY = 128  # ticks


class Simulation:
    """The model, without Mesa. However its ticks are split among calls, the tables are the same."""

    def __init__(self, scenario: Scenario, sink: Sink, threads: int = 1) -> None:
        if not 1 <= threads <= MOST_THREADS:
            raise UserError(f"threads must be from 1 to {MOST_THREADS}, not {threads}.")
        make_room(scenario)
        self.scenario = scenario
        self.state = state = State(scenario, sink, threads)
        self.finished = False
        self._generations = scenario.evolution.generations if scenario.evolution else 1
        self._broken = False
        self._horizon = 0.0
        """The tick up to which nothing is due but ticks."""
        self._work = 250_000
        """Animal-ticks in a call of the engine. It grows until a call takes a good part of a slice."""
        state.adopt(state.first_setting(0))
        state.start_sampling()
        found(state)
        self._begin(0)

    @property
    def tick(self) -> int:
        return self.state.tick

    @property
    def generation(self) -> int:
        return self.state.generation

    @property
    def phase(self) -> Phase:
        return self.state.setting.scenario.phases[self.state.phase]

    @property
    def progress(self) -> float:
        state, session = self.state, self.state.session
        lengths = list(map(length, self.scenario.phases))
        done: float = lengths[state.phase]
        if session and session.by_attempts:
            rows = [rows for group, rows in state.groups() if session.plan.own[group]["task_entry"]]
            attempts = state.population.attempts[np.concatenate(rows)]
            done = min(done, attempts.sum() / max(1, len(attempts)))
        elif session:
            done = min(done, state.tick - session.began)
        within = (sum(lengths[: state.phase]) + done) / sum(lengths)
        return 1.0 if self.finished else (state.generation + within) / self._generations

    def advance(self, ticks: int | None = None) -> None:
        """Runs that many ticks, or for about a fifth of a second."""
        state, started = self.state, time.perf_counter()
        last = inf if ticks is None else state.tick + ticks
        while state.tick < last and (session := self.ready()):
            self._broken = True
            self._run(session, min(last, self._horizon) - state.tick)
            self._broken = False
            if ticks is None and time.perf_counter() - started > SLICE:
                break

    def _run(self, session: Session, wanted: float) -> None:
        state, before = self.state, time.perf_counter()
        most = 1 if wanted == 1 else max(1, self._work // max(1, sum(state.population.alive())))
        state.tick, active = state.run(int(min(wanted, most)), session, state.tick)
        if most < wanted and time.perf_counter() - before < SLICE / 3:
            self._work = min(2 * self._work, 2**25)
        self._settle(active)

    def run_stage(self, stage: str) -> None:
        """Runs one of the six stages of the coming tick. They must be run in order."""
        if session := self.ready():
            self._broken = True
            _, active = self.state.run(1, session, self.state.tick, STAGES[stage])
            if STAGES[stage] == GROW:
                self.state.tick += 1
                self._settle(active)
            self._broken = False

    def remove(self, rows: np.ndarray) -> None:
        if not self.finished:
            recorder = self.state.recorder
            recorder.label(recorder.labels[-1])  # so that the order of rows does not depend on flushes
            phases.remove(self.state, rows)
            recorder.label(recorder.labels[-1])

    def ready(self) -> Session | None:
        """The phase to which the coming tick belongs. A generation is not replaced until now."""
        self._check_whole()
        while not (self.state.session or self.finished):
            self._broken = True
            turn(self.state)
            if any(self.state.population.alive()):
                self._begin(0)
            else:
                self._finish()
            self._broken = False
        return self.state.session

    def _check_whole(self) -> None:
        if self._broken:
            raise UserError(
                "This model was interrupted in the midst of a tick, so it cannot go on or give results. "
                "A run with `out=` can be resumed from its folder."
            )

    def _begin(self, phase: int) -> None:
        self.state.phase = phase
        phases.begin(self.state)
        self._settle(self._anyone_active())

    def _anyone_active(self) -> bool:
        return bool(self.state.population.census[:, ACTIVE].any())

    def _settle(self, active: bool) -> None:
        """Does whatever is due between this tick and the next."""
        state = self.state
        if active and state.tick < self._horizon and self._has_room():
            return
        while session := state.session:
            if phases.probe_if_due(state, session, active) and state.tick < session.last_tick:
                self._carry_on(session)
                return
            phases.end(state, session)
            self._horizon, survivors = 0, any(state.population.alive())
            if survivors and state.phase + 1 < len(self.scenario.phases):
                state.phase += 1
                phases.begin(state)
                active = self._anyone_active()
            elif not (survivors and state.generation + 1 < self._generations):
                self._finish()

    def _needed_rows(self) -> list[int]:
        """Enough for all that breed to give birth at once."""
        assert self.state.session
        groups = zip(self.state.population.alive(), self.state.session.plan.own, strict=True)
        return [2 * alive * own["breeds"] for alive, own in groups]

    def _has_room(self) -> bool:
        assert self.state.session
        mortal = self.state.session.plan.shared["lives"]
        return not mortal or all(map(le, self._needed_rows(), self.state.population.rooms))

    def _carry_on(self, session: Session) -> None:
        state, animals = self.state, self.state.population
        if state.tick >= state.variables.next_change:
            phases.change(state, session)
        if state.tick >= session.horizon:
            session.report_so_far(state.tick, state.recorder)
        state.make_room(self._needed_rows())
        tidy_due = session.plan.in_world and (state.tick - session.began) % TIDY_EVERY == 0
        if tidy_due and (self._is_crowd(session) or animals.is_sparse()):
            state.tidy()
        self._look_ahead(session)

    def _is_crowd(self, session: Session) -> bool:
        """Those who watch along a network are better left in the order of its nodes."""
        return sum(self.state.population.alive()) >= CROWD and not session.plan.shared["networked"]

    def _look_ahead(self, session: Session) -> None:
        tick, plan = self.state.tick, session.plan
        self._horizon = min(session.horizon, self.state.variables.next_change)
        if plan.in_world and (plan.shared["lives"] or self._is_crowd(session)):
            self._horizon = min(self._horizon, tick + TIDY_EVERY - (tick - session.began) % TIDY_EVERY)

    def _finish(self) -> None:
        state, self.finished = self.state, True
        state.recorder.make_room()
        state.recorder.label(Label(state.generation, state.phase))
        for group, rows in state.groups():
            state.command(group, commands.LIST, rows, SURVIVES)
        self.flush()

    def flush(self) -> None:
        """Hands all that is complete to the sink. The living enter `animals` only at the end."""
        if self.state.session:
            self.state.session.report_so_far(self.state.tick, self.state.recorder)
        self.state.recorder.flush()

    def stop(self) -> None:
        """Ends the run here, with whole tables."""
        self._check_whole()
        if not self.finished:
            if self.state.session:
                phases.end(self.state, self.state.session, last=True)
            self._finish()

    def outcome(self) -> dict[str, Any]:
        state = self.state
        died_out = state.extinct and not any(state.population.alive())
        counts = {
            "ticks": state.tick,
            "generations": state.generation + 1,
            "animals": int(state.population.counters[NEXT_ID]),
        }
        return {
            "status": "running" if not self.finished else "extinct" if died_out else "finished",
            "extinct": dict(sorted(state.extinct.items())),
            "counts": counts | dict(state.recorder.totals),
        }

    def population(self) -> dict[str, np.ndarray]:
        return saved_population(self.state)

    def snapshot(self) -> dict[str, np.ndarray]:
        self._check_whole()
        self.flush()
        return checkpoints.snapshot(self.state, self.finished)

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.finished = checkpoints.restore(self.state, arrays)
        if self.state.session:
            self._look_ahead(self.state.session)
        else:
            self._horizon = 0
