"""Running a sweep, and finishing one that was stopped."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ecosim import running
from ecosim.arguments import Source
from ecosim.errors import UserError
from ecosim.extras import require
from ecosim.model import Ecosystem
from ecosim.records import FolderSink, MemorySink, Results, RunFolder, read
from ecosim.records.info import Info, carried_on, describe, digest
from ecosim.running import Progress, quiet

from .assembly import assemble
from .cluster import Cluster
from .dispatch import Workers, dispatch
from .job import Job, Measure
from .pieces import FolderShelf, Shelf
from .plan import whole_number
from .preparing import new_job, stored_job
from .processes import local_workers
from .treatments import Design


def sweep(
    scenario: Source,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    design: Design | None = None,
    replicates: int | None = None,
    seed: int | None = None,
    set: Mapping[str, Any] | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    out: str | Path | RunFolder | None = None,
    format: str = "parquet",
    overwrite: bool = False,
    tables: Sequence[str] | None = None,
    measure: Measure | None = None,
    model: type[Ecosystem] = Ecosystem,
    progress: Progress = quiet,
) -> Results:
    """Runs every combination of the values in `vary` and the rows of `design`, each `replicates` times.

    `tables` names those to keep beside `runs`. `measure` takes one run's Results, and the number or the dict
    that it returns becomes columns of `runs`. `scheduler` is a Dask client, or its scheduler's address.
    Given a sweep's `run.json` and nothing to vary, it repeats that sweep.
    """
    _check_workers(workers, scheduler)
    folder = out if out is None or isinstance(out, RunFolder) else RunFolder(out, overwrite=overwrite)
    sink = MemorySink() if folder is None else FolderSink(folder, format)
    if folder is not None:
        folder.check_vacant()
    base, job = new_job(scenario, vary, design, replicates, seed, set or {}, tables, measure, model)
    with closing(_workers(job, workers, scheduler)) as hired:
        if isinstance(sink, MemorySink):
            return sink.results(base, _complete(job, hired, Shelf(), sink, progress), files=job.plan.files)
        about = (
            describe(base) | {"format": format, "versions": running.versions_for(base)} | job.description()
        )
        with sink.folder.started(about, job.plan.files) as info:
            _complete_folder(job, hired, sink, info, progress)
    return read(sink.folder.path)


def resume(
    folder: str | Path,
    *,
    threads: int = 1,
    workers: int | None = None,
    scheduler: Any = None,
    measure: Measure | None = None,
    model: type[Ecosystem] = Ecosystem,
    mix_versions: bool = False,
    progress: Progress = quiet,
) -> Results:
    """Finishes a run or a sweep that was stopped. Its tables are exactly those of an unbroken one.

    A folder holds no code, so a `measure` or a `model` that it was begun with must be given again.
    """
    held = RunFolder.at(folder)
    if "sweep" not in held.info():
        return running.resume(
            folder, threads=threads, model=model, mix_versions=mix_versions, progress=progress
        )
    _check_workers(workers, scheduler)
    with held.locked():
        if not held.publish():
            info = held.info()
            job = stored_job(held, info, measure, model)
            begun = _shelf(job, held).done
            now = running.versions_for(held.scenario(info))
            info = carried_on(info, now, held.path, begun=bool(begun), mix_versions=mix_versions)
            with closing(_workers(job, workers, scheduler)) as hired:
                held.update(info)
                _complete_folder(job, hired, FolderSink(held, info["format"]), info, progress)
    return read(held.path)


def _check_workers(count: int | None, scheduler: Any) -> None:
    """Comes before the cells are checked and compiled, which can take long."""
    if scheduler is not None and count is not None:
        raise UserError("A cluster has its own workers. Give a scheduler or a number of workers, not both.")
    if scheduler is not None:
        require("distributed", "cluster")
    if count is not None:
        whole_number("workers", count)


def _workers(job: Job, count: int | None, scheduler: Any) -> Workers:
    return local_workers(job, count) if scheduler is None else Cluster(job, scheduler)


def _shelf(job: Job, folder: RunFolder) -> FolderShelf:
    return FolderShelf(folder, digest([job.plan.source, job.seed, job.description()], job.plan.files))


def _complete_folder(job: Job, workers: Workers, sink: FolderSink, info: Info, progress: Progress) -> None:
    with sink.opened():
        sink.finish(info | _complete(job, workers, _shelf(job, sink.folder), sink, progress))


def _complete(
    job: Job, workers: Workers, shelf: Shelf, sink: FolderSink | MemorySink, progress: Progress
) -> Info:
    done = sum(map(len, shelf.done))
    for piece in dispatch(job, shelf.missing(job.plan.runs), workers):
        shelf.add(piece)
        done += len(piece.runs)
        progress(done / job.plan.runs)
    workers.close()
    ending = assemble(shelf, job.plan.layout, sink)
    if failed := ending["counts"]["failed"]:
        logging.getLogger("ecosim").warning(f"{failed:,} of {done:,} runs failed. The `runs` table says why.")
    return ending
