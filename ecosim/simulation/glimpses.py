"""Looks at a run's records while it goes on, without changing them."""

from copy import deepcopy

import numpy as np

from ecosim.engine.recording import HEAD, LOGS
from ecosim.records import Batch, MemorySink, Results, Sink

from .simulation import Simulation

WATCHING = HEAD + LOGS["watching"]


class Tap:
    """A sink that passes everything on, and remembers the last steps that were watched."""

    def __init__(self, sink: Sink) -> None:
        self.sink = sink
        self.watching: Batch | None = None

    def write(self, name: str, batch: Batch) -> None:
        if name == "watching" and len(batch):
            self.watching = batch
        self.sink.write(name, batch)


def watchers(simulation: Simulation, tap: Tap, tick: int) -> dict[int, int]:
    """The demonstrator of each animal that watched in that tick, which is the latest to have had watching."""
    recorder = simulation.state.recorder
    log = recorder.logs.latest("watching")
    # The young that watch their elders take none of the run's time, and their rows count ticks of their own.
    timed = np.array([label.tick < 0 for label in recorder.labels])
    log = log[-simulation.state.population.capacity :]
    log = log[log[:, WATCHING.index("tick")] == tick]
    log = log[timed[log[:, WATCHING.index("session")].astype(int)]]
    if len(log):
        return dict(log[:, [WATCHING.index("animal"), WATCHING.index("demonstrator")]].astype(int).tolist())
    if tap.watching is None or (table := tap.watching.table())["tick"][-1].as_py() != tick:
        return {}
    rows = table.slice(np.searchsorted(table["tick"].to_numpy(), tick)).to_pydict()
    phases = {phase.name for phase in simulation.scenario.phases}
    seen = zip(rows["animal"], rows["demonstrator"], rows["phase"], strict=True)
    return {animal: demonstrator for animal, demonstrator, phase in seen if phase in phases}


def results_so_far(simulation: Simulation, sink: MemorySink) -> Results:
    """The tables that stopping now would give. A copy is stopped, so that the run itself can go on."""
    scenario, ended, status = simulation.scenario, simulation, simulation.outcome()["status"]
    if not simulation.finished:
        snapshot, written, sink = simulation.snapshot(), sink, MemorySink()
        ended = Simulation(scenario, sink)
        ended.restore(snapshot)
        sink.parts = {name: list(parts) for name, parts in written.parts.items()}
        ended.stop()
    population = ended.population() if scenario.record.population else None
    return sink.results(scenario, deepcopy(ended.outcome()) | {"status": status}, population)
