"""Running a scenario to its end, in memory or into a folder from which it can be resumed."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ecosim.arguments import Source, earlier_run, scenario_of
from ecosim.errors import UserError
from ecosim.model import Ecosystem
from ecosim.records import FolderSink, MemorySink, Results, RunFolder, read
from ecosim.records.checkpoints import Checkpoints, last_checkpoint
from ecosim.records.info import Info, carried_on, code_name, describe, digest, versions
from ecosim.scenario import Scenario
from ecosim.simulation.needs import PROGRAM, footprint, own_rules

Progress = Callable[[float], None]
"""Is told the share of the work that is done, from 0 to 1."""


def quiet(share: float) -> None:
    """Shows no progress."""


def run(
    scenario: Source,
    seed: int | None = None,
    *,
    out: str | Path | RunFolder | None = None,
    set: Mapping[str, Any] | None = None,
    threads: int = 1,
    format: str = "parquet",
    overwrite: bool = False,
    model: type[Ecosystem] = Ecosystem,
    progress: Progress = quiet,
) -> Results:
    """Runs a scenario: a file, a bundled name, a dict, a Scenario, or the `run.json` of a run to repeat.

    The tables stay in memory, or stream to the folder `out`. `set` replaces values by their dotted keys.
    """
    setup = scenario_of(scenario, set, seed)
    if earlier := earlier_run(scenario):
        _check_repeat(earlier, model, changed=bool(set) or seed is not None)
    for line in setup.notes():
        logging.getLogger("ecosim").warning(f"Note: {line}")
    if out is None:
        return _run_in_memory(setup, threads, model, progress)
    folder = out if isinstance(out, RunFolder) else RunFolder(out, overwrite=overwrite)
    sink = FolderSink(folder, format)
    folder.check_vacant(bool(setup.files))
    with single_use(model(setup, threads=threads, sink=sink)) as ecosystem:
        how = {"format": format, "model": subclass_name(model), "versions": versions_for(setup)}
        with folder.started(describe(setup) | how, setup.files) as info, sink.opened():
            _stream(ecosystem, sink, info, progress)
    return read(folder.path)


def resume(
    folder: str | Path,
    *,
    threads: int = 1,
    model: type[Ecosystem] = Ecosystem,
    mix_versions: bool = False,
    progress: Progress = quiet,
) -> Results:
    """Finishes a run that was stopped. Its tables are exactly those of an unbroken run."""
    held = RunFolder.at(folder)
    if "sweep" in held.info():
        raise UserError(f"{folder} holds a sweep. Resume it with ecosim.resume.")
    with held.locked():
        if not held.publish():
            _resume(held, threads, model, mix_versions, progress)
    return read(held.path)


@contextmanager
def single_use(ecosystem: Ecosystem) -> Iterator[Ecosystem]:
    """Frees its arrays at once. A Mesa model refers to itself, and would wait for the garbage collector."""
    yield ecosystem
    if type(ecosystem) is Ecosystem:  # a subclass may have been put somewhere for later
        ecosystem.__dict__ = {}


def versions_for(scenario: Scenario) -> dict[str, str]:
    return versions() | {f"rule {name}": digest[:12] for name, digest in own_rules(scenario).items()}


def subclass_name(model: type[Ecosystem]) -> str | None:
    return None if model is Ecosystem else code_name(model)


def check_code(folder: RunFolder, argument: str, stored: str | None, given: object) -> None:
    """A run that used the user's own code needs that code again."""
    if stored != (name := None if given in (None, Ecosystem) else code_name(given)):
        raise UserError(
            f"{folder.path} was begun with `{argument}={stored}`, not {name}. "
            "A folder holds no code, so give the same again, from Python."
        )


def final_population(ecosystem: Ecosystem) -> Mapping[str, np.ndarray] | None:
    return ecosystem.simulation.population() if ecosystem.setup.record.population else None


def _going(ecosystem: Ecosystem) -> bool:
    """A subclass may end its run early, as any Mesa model does, by setting `running` to False."""
    return ecosystem.running and not ecosystem.simulation.finished


def run_to_end(ecosystem: Ecosystem, progress: Progress = quiet) -> Info:
    """Completes a run and its tables, and says how it ended."""
    simulation = ecosystem.simulation
    while _going(ecosystem):
        ecosystem.advance()
        progress(simulation.progress)
    early = not simulation.finished
    simulation.stop()
    return simulation.outcome() | ({"status": "stopped"} if early else {})


def _check_repeat(earlier: RunFolder, model: type[Ecosystem], changed: bool) -> None:
    info = earlier.info()
    if "sweep" in info and not changed:
        raise UserError(f"{earlier.path} holds a sweep. Repeat it with: ecosim sweep {earlier.path}")
    if info.get("model"):
        check_code(earlier, "model", info["model"], model)


def _run_in_memory(setup: Scenario, threads: int, model: type[Ecosystem], progress: Progress) -> Results:
    sink = MemorySink()
    with single_use(model(setup, threads=threads, sink=sink)) as ecosystem:
        return sink.results(setup, run_to_end(ecosystem, progress), final_population(ecosystem))


def _resume(
    folder: RunFolder, threads: int, model: type[Ecosystem], mix_versions: bool, progress: Progress
) -> None:
    info = folder.info()
    check_code(folder, "model", info.get("model"), model)
    setup, sink = folder.scenario(info), FolderSink(folder, info["format"])
    checkpoint = last_checkpoint(folder, digest(info["scenario"], setup.files))
    now = versions_for(setup)
    info = carried_on(info, now, folder.path, begun=bool(checkpoint), mix_versions=mix_versions)
    with single_use(model(setup, threads=threads, sink=sink)) as ecosystem:
        if checkpoint:
            checkpoint.give_to(ecosystem.simulation.restore)
        folder.update(info)
        with sink.opened(checkpoint.marks if checkpoint else None):
            _stream(ecosystem, sink, info, progress)


def _stream(ecosystem: Ecosystem, sink: FolderSink, info: Info, progress: Progress) -> None:
    setup, simulation = ecosystem.setup, ecosystem.simulation
    size = footprint(setup).memory - PROGRAM
    with Checkpoints(sink, digest(info["scenario"], setup.files), size) as checkpoints:

        def between_slices(share: float) -> None:
            progress(share)
            # A subclass may keep state that no checkpoint holds, so only its start is a safe place to resume.
            if type(ecosystem) is Ecosystem and _going(ecosystem) and checkpoints.due():
                checkpoints.save(simulation.snapshot)

        ending = run_to_end(ecosystem, between_slices)
    sink.finish(info | ending, final_population(ecosystem))
