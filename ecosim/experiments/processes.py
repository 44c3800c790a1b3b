"""Workers on this machine."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from types import ModuleType
from typing import Any

import psutil

from . import travel
from .dispatch import Answer, Lost, Workers
from .job import Job
from .pieces import Piece

# A forked worker starts at once, with everything imported and compiled. Only Linux forks safely.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"


def local_workers(job: Job, count: int | None) -> Workers:
    """By default, one for each core that this process may use, as far as the memory goes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    wanted = min(count or cores, job.plan.runs)
    room = max(1, int(psutil.virtual_memory().available / max(job.memory, 1)))
    if count and wanted > room:
        logging.getLogger("ecosim").warning(
            f"Using {room} of {count} workers: each needs {job.memory / 1e9:.1f} GB."
        )
    return ThisProcess(job) if count == 1 else Processes(job, min(wanted, room))


class ThisProcess:
    """A single worker needs no process of its own."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def slots(self) -> int:
        return 1

    def give(self, runs: range, seconds: float) -> None:
        self.answer = runs, self.job.work(runs, seconds)

    def take(self) -> Sequence[Answer]:
        return [self.answer]

    def close(self) -> None:
        pass


class Processes:
    """Each worker has a pipe of its own. Unlike in a pool, one that dies spoils no other's work."""

    def __init__(self, job: Job, count: int) -> None:
        self.job = job
        self.count = count
        self.processes: dict[Connection, BaseProcess] = {}
        self.busy: dict[Connection, range] = {}

    def slots(self) -> int:
        return self.count

    def give(self, runs: range, seconds: float) -> None:
        pipe = next((pipe for pipe in self.processes if pipe not in self.busy), None) or self._start()
        self.busy[pipe] = runs
        with suppress(ConnectionError):  # `take` finds that it has died
            pipe.send((runs, seconds))

    def take(self) -> Sequence[Answer]:
        ready = wait(list(self.busy))
        return [(self.busy.pop(pipe), self._answer(pipe)) for pipe in list(self.busy) if pipe in ready]

    def close(self) -> None:
        for pipe in list(self.processes):
            self._stop(pipe)

    def _answer(self, pipe: Connection) -> Piece | Lost:
        try:
            answer = pipe.recv()
        except (EOFError, OSError):
            return Lost(f"its process died, with exit code {self._stop(pipe)}")
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _stop(self, pipe: Connection) -> int | None:
        process = self.processes.pop(pipe)
        pipe.close()
        process.join(5)
        process.kill()
        return process.exitcode

    def _start(self) -> Connection:
        context: Any = multiprocessing.get_context(START_METHOD)
        ours, theirs = context.Pipe()
        work = self.job.work if START_METHOD == "fork" else partial(travel.work, travel.packed(self.job))
        process = context.Process(target=_serve, args=(work, theirs, [ours, *self.processes]), daemon=True)
        with _fork_quietly() if START_METHOD == "fork" else _script_hidden():
            process.start()
        theirs.close()
        self.processes[ours] = process
        return ours


def _fork_quietly() -> AbstractContextManager[Any]:
    """Python warns of forking beside threads. Ours are idle."""
    return warnings.catch_warnings(action="ignore", category=DeprecationWarning)


@contextmanager
def _script_hidden() -> Iterator[None]:
    """A spawned worker would run the user's script again. What it needs from there travels in the job."""
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


def _serve(work: Callable[[range, float], Piece], pipe: Connection, parents_ends: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for end in parents_ends:
        end.close()
    orders: SimpleQueue[tuple[range, float]] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, orders), daemon=True).start()
    with suppress(ConnectionError):
        try:
            while True:
                piece = work(*orders.get())
                sys.stdout.flush()  # what a user's measure printed
                pipe.send(piece)
        except Exception as error:
            pipe.send(error)


def _listen(pipe: Connection, orders: SimpleQueue[tuple[range, float]]) -> None:
    """Ends the worker as soon as the sweep has ended or been killed, even in the middle of a run."""
    with suppress(EOFError, OSError):
        while True:
            orders.put(pipe.recv())
    os._exit(0)
