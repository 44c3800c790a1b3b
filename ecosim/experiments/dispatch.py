"""Handing a sweep's runs to workers, wherever they are."""

import math
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple, Protocol

from .job import Job
from .pieces import Piece

# A piece is long enough that sending and storing it costs little, and short enough that losing it does too.
SHORTEST_PIECE = 0.25  # seconds
LONGEST_PIECE = 5.0


class Lost(NamedTuple):
    """In place of a piece whose worker died."""

    cause: str


Answer = tuple[range, Piece | Lost]


class Workers(Protocol):
    def slots(self) -> int:
        """How many batches of runs they should have at a time."""

    def give(self, runs: range, seconds: float) -> None: ...

    def take(self) -> Sequence[Answer]:
        """Waits for answers. It may give up with none, so that `slots` is asked again."""

    def close(self) -> None: ...


def dispatch(job: Job, missing: Sequence[range], workers: Workers) -> Iterator[Piece]:
    """A piece for all the missing runs, in any order."""
    suspects = yield from _side_by_side(missing, workers)
    # A run may be lost for another's fault: they share the memory, and Dask blames all of a worker's tasks.
    for run in suspects:
        answer = _alone(run, workers)
        yield job.failure(run, answer.cause) if isinstance(answer, Lost) else answer


def _side_by_side(missing: Sequence[range], workers: Workers) -> Generator[Piece, None, list[int]]:
    """Keeps every worker busy. Returns the runs that were lost."""
    waiting, left = deque(missing), sum(map(len, missing))
    began, size, busy, lost = time.monotonic(), 1, 0, []
    while waiting or busy:
        slots = workers.slots()
        seconds = min(max(SHORTEST_PIECE, (time.monotonic() - began) / 100), LONGEST_PIECE)
        while waiting and busy < slots:
            runs, count = waiting.popleft(), min(size, math.ceil(left / slots))
            waiting.extendleft(filter(None, [runs[count:]]))
            workers.give(runs[:count], seconds)
            busy += 1
        for runs, answer in workers.take():
            busy -= 1
            if not isinstance(answer, Lost):
                waiting.extendleft(filter(None, [runs[len(answer.runs) :]]))
                left, size = left - len(answer.runs), 4 * len(answer.runs)
                yield answer
            elif len(runs) > 1:
                waiting.extendleft(range(run, run + 1) for run in reversed(runs))
            else:
                lost.append(runs.start)
    return lost


def _alone(run: int, workers: Workers) -> Piece | Lost:
    workers.give(range(run, run + 1), 0)
    while not (answers := workers.take()):
        pass
    return answers[0][1]
