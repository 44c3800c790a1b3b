"""Workers on a dask.distributed cluster."""

import logging
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack
from queue import Empty, SimpleQueue
from typing import Any

from ecosim.errors import UserError
from ecosim.extras import require

from . import travel
from .dispatch import Answer, Lost
from .job import Job

LOST = "the Dask scheduler has gone, or has cancelled the sweep"


class Cluster:
    """`scheduler` is an address, or a Dask client or cluster."""

    def __init__(self, job: Job, scheduler: Any) -> None:
        self.dask = require("distributed", "cluster")
        parcel = travel.packed(job)
        self.futures: dict[Any, range] = {}
        self.done: SimpleQueue[Any] = SimpleQueue()
        self.owned = ExitStack()
        self.client = scheduler if isinstance(scheduler, self.dask.Client) else self._connect(scheduler)
        # A task, unlike scattered data, is made again if every worker that held it dies.
        self.parcel = self.client.submit(bytes, parcel, pure=False)
        self.deserted = False

    def _connect(self, scheduler: Any) -> Any:
        try:
            return self.owned.enter_context(self.dask.Client(scheduler, set_as_default=False))
        except (OSError, ValueError, TypeError) as error:
            raise UserError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from None

    def slots(self) -> int:
        """More than there are threads, so that none idles and an adaptive cluster sees a reason to grow."""
        return 2 * self._threads() + 2

    def _threads(self) -> int:
        if self.client.status != "running":
            raise ConnectionError(LOST)
        threads = sum(self.client.nthreads().values())
        if not (threads or self.deserted):
            logging.getLogger("ecosim").warning("The cluster has no workers. Waiting for one.")
        self.deserted = not threads
        return threads

    def give(self, runs: range, seconds: float) -> None:
        future = self.client.submit(travel.work, self.parcel, runs, seconds, pure=False)
        future.add_done_callback(self.done.put)
        self.futures[future] = runs

    def take(self) -> Sequence[Answer]:
        try:
            future = self.done.get(timeout=2)
        except Empty:
            self._threads()  # says so if there is nobody left to wait for
            return []
        runs = self.futures.pop(future)
        try:
            return [(runs, future.result())]
        except self.dask.KilledWorker:
            return [(runs, Lost("its Dask worker died each time"))]
        except CancelledError:
            raise ConnectionError(LOST) from None

    def close(self) -> None:
        while self.futures:
            self.futures.popitem()[0].release()  # Dask drops a task that nobody waits for
        self.parcel = None
        self.owned.close()
