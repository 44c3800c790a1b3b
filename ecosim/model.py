"""The Mesa model: a simulation, with Mesa's clock, agents, grid and data collection over it."""

import time
from collections.abc import Callable, Mapping
from functools import cached_property
from math import inf
from numbers import Integral
from types import MappingProxyType
from typing import Any, NoReturn

import mesa

from ecosim.animal import Animal
from ecosim.arguments import Source, setup_from
from ecosim.errors import UserError
from ecosim.grid import WorldGrid
from ecosim.hooks import Hooks
from ecosim.records import MemorySink, Results, Sink
from ecosim.roster import AnimalTypes, Roster
from ecosim.simulation import Simulation
from ecosim.simulation.access import Access
from ecosim.simulation.choices import Choices
from ecosim.simulation.glimpses import Tap, results_so_far, watchers
from ecosim.simulation.simulation import SLICE

# They go round the model's own properties, which a subclass may have other uses for.
REPORTERS = {
    "seed": lambda model: model.setup.seed,
    "tick": lambda model: model.simulation.tick,
    "generation": lambda model: model.simulation.generation,
    "alive": lambda model: sum(model._access.animals.alive()),
    "mean_energy": lambda model: model._access.mean_energy(),
}


class Ecosystem(mesa.Model):
    """A scenario as a Mesa model. One step is one tick."""

    animal_types: AnimalTypes = Animal
    """The class of all animals, or of those in each group named."""

    def __init__(
        self,
        scenario: Source,
        seed: int | None = None,
        *,
        set: Mapping[str, Any] | None = None,
        threads: int = 1,
        sink: Sink | None = None,
        animal_types: AnimalTypes | None = None,
        model_reporters: Mapping[str, Any] | None = None,
        agent_reporters: Mapping[str, Any] | None = None,
        rng: Any = None,
    ) -> None:
        """`rng` is Mesa's name for the seed. With neither, the seed is the scenario's."""
        self.setup = setup_from(scenario, seed, rng, set)
        super().__init__(rng=self.setup.seed)
        self._tap = Tap(MemorySink() if sink is None else sink)
        self.simulation = Simulation(self.setup, self._tap, threads)
        self._access = Access(self.simulation)
        self._choices = Choices(self._access)
        self._roster = Roster(self, animal_types or self.animal_types)
        self._hooks = Hooks(self)
        self._in_step = False  # of Mesa's clock. A subclass's step may run any number of ticks.
        self._in_run = False  # of the simulation
        self._unreported = False  # whether `advance` is making steps that nobody asked to collect
        self._others = 0  # agents that are not animals
        self._watchers: tuple[Any, dict[int, int]] = None, {}
        self._reports = bool(model_reporters or agent_reporters)
        self.datacollector = mesa.DataCollector(REPORTERS | dict(model_reporters or {}), agent_reporters)
        self._collector = self.datacollector  # one that the user puts in its place is theirs to collect
        self._follow()
        self._collector.collect(self)

    def __reduce__(self) -> NoReturn:
        raise UserError("An Ecosystem cannot be copied or pickled. Make another, or resume a run's folder.")

    # What there is to see

    @property
    def tick(self) -> int:
        """How many are done."""
        return self.simulation.tick

    @property
    def generation(self) -> int:
        return self.simulation.generation

    @property
    def phase(self) -> str:
        return self.simulation.phase.name

    @property
    def alive(self) -> int:
        return sum(self._access.animals.alive())

    @property
    def mean_energy(self) -> float:
        return self._access.mean_energy()

    @property
    def watchers(self) -> Mapping[int, int]:
        """For each animal that watched in the last tick, its id and its demonstrator's."""
        if "watching" not in self.setup.record.tables:
            raise UserError("To see who watches whom, add `watching` to the scenario's `record.tables`.")
        if self._watchers[0] != (tick := self._access.last_watched()):
            self._watchers = tick, watchers(self.simulation, self._tap, tick)
        return MappingProxyType(self._watchers[1])

    def results(self) -> Results:
        """The tables as they would be if the run ended now. It can go on afterwards."""
        if not isinstance(self._tap.sink, MemorySink):
            raise UserError("This model's tables go to its `sink`, so it has no results in memory.")
        if self._access.stage:
            raise UserError("The tables are whole only between ticks, and this tick is not yet finished.")
        return results_so_far(self.simulation, self._tap.sink)

    # Agents and the grid, which cost nothing until they are asked for

    def animal(self, animal: int) -> Animal:
        """The living animal with this id."""
        return self._roster.view(animal)

    @cached_property
    def grid(self) -> Any:
        """A Mesa grid, or None if the scenario has no world."""
        return WorldGrid(self, self.setup.world) if self.setup.world else None

    def _gather(self) -> None:
        if self._roster.complete():  # their order must not depend on which were looked at before
            for agents in (super().agents, *super().agents_by_type.values()):
                agents.sort("unique_id", ascending=True, inplace=True)

    @property
    def agents(self) -> Any:
        self._gather()
        return super().agents

    @property
    def agents_by_type(self) -> Any:
        self._gather()
        return super().agents_by_type

    @property
    def agent_types(self) -> list[type]:
        return list(self.agents_by_type)

    def remove_all_agents(self) -> None:
        self._gather()
        super().remove_all_agents()

    def register_agent(self, agent: mesa.Agent) -> None:
        """Ids from 0 up are the animals', so agents of the user's own count down from -1."""
        self._others += not isinstance(agent, Animal)
        self.agent_id_counter = agent._id if isinstance(agent, Animal) else -self._others
        super().register_agent(agent)

    # Time

    def after_stage(self, stage: str) -> None:
        """Override this to run code after each stage: choose, act, watch, learn, live and grow."""

    def step(self) -> None:
        """Runs a tick. After the end of the run it does nothing."""
        due = not self.simulation.finished or self._hooks.in_tick
        self._run(1)
        if due and self.datacollector is self._collector and not self._unreported:
            self._collector.collect(self)

    def advance(self, ticks: int | None = None) -> None:
        """Runs that many ticks, or for about a fifth of a second, unless the model stops running first."""
        if ticks is not None and not (isinstance(ticks, Integral) and ticks >= 0):
            raise UserError(f"`ticks` must be a whole number from 0 up, not {ticks!r}.")
        if self._in_step:  # a subclass's step that spans several ticks
            self._run(ticks)
        elif self._needs_steps():
            self._unreported = not self._reports  # so that a long run's memory stays flat
            try:
                self._repeat(self.step, ticks)
            finally:
                self._unreported = False
        elif self.running:
            before = self.simulation.tick
            try:
                self._run(ticks)
            finally:
                self._wind(self.simulation.tick - before)

    def _needs_steps(self) -> bool:
        overridden = type(self).step is not Ecosystem.step or self.step != self._wrapped_step
        scheduled = len(self._event_list) > 1  # Mesa's next step is always there
        observed = any(self.subscribers.values())  # as by Mesa's DataRecorder
        return overridden or scheduled or observed or self._reports or self._has_hooks()

    def _has_hooks(self) -> bool:
        hook = getattr(self.after_stage, "__func__", None)
        return bool(self._hooks.choosing) or hook is not Ecosystem.after_stage

    def _repeat(self, step: Callable[[], None], times: int | None) -> None:
        left, end = (inf, time.perf_counter() + SLICE) if times is None else (times, inf)
        while left and self.running and time.perf_counter() < end:
            step()
            left = 0 if self.simulation.finished else left - 1

    def _wind(self, steps: int) -> None:
        """Moves Mesa's clock without stepping."""
        self._default_schedule.pause()
        self.steps += steps
        self.time += steps
        self._default_schedule.resume()

    def _wrapped_step(self) -> None:
        if self._in_step:
            raise UserError("The model cannot be stepped from within its own step.")
        super()._wrapped_step()

    def _do_step(self) -> None:
        before, self._in_step = self.simulation.tick, True
        try:
            super()._do_step()
        except BaseException:
            if self.simulation.tick == before or self._hooks.in_tick:  # the next step finishes this tick
                self._wind(-1)
            raise
        finally:
            self._in_step = False

    def _run(self, ticks: int | None) -> None:
        if self._in_run:
            raise UserError("The model cannot be advanced from within a tick.")
        self._in_run = True
        try:
            if not (self._has_hooks() or self._hooks.in_tick):
                self.simulation.advance(ticks)
            elif ticks == 1:
                self._hooks.run_tick()
            else:
                self._repeat(self._hooks.run_tick, ticks)
        finally:
            self._in_run = False
        self._follow()

    def _follow(self) -> None:
        self._roster.update()
        if self.simulation.finished:
            self.running = False
