"""A job on its way to a worker that shares no memory with the sweep. It is sent, and never stored."""

import io
from functools import lru_cache
from types import FunctionType
from typing import Any

import cloudpickle

from ecosim.engine.native import inline
from ecosim.engine.rules import register
from ecosim.errors import UserError
from ecosim.records.info import version_changes, versions

from .job import Job
from .pieces import Piece


class _Finder(cloudpickle.Pickler):
    """Notes the functions that a worker cannot import, and therefore gets copies of."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO())
        self.copied: list[FunctionType] = []

    def reducer_override(self, part: Any) -> Any:
        if isinstance(part, FunctionType) and (part.__module__ == "__main__" or "<" in part.__qualname__):
            self.copied.append(part)
        return super().reducer_override(part)


def packed(job: Job) -> bytes:
    finder = _Finder()
    finder.dump(job.rules)
    return cloudpickle.dumps((versions(), cloudpickle.dumps((job, finder.copied))))


@lru_cache(maxsize=1)
def _unpacked(parcel: bytes) -> Job:
    senders, content = cloudpickle.loads(parcel)
    if changes := version_changes(senders, versions()):
        raise UserError(f"A worker has other versions than the sweep ({changes}). Install the same on both.")
    try:
        job, copied = cloudpickle.loads(content)
    except ModuleNotFoundError as error:
        raise UserError(
            f"A worker cannot import {error.name}. Install it there, or use `upload_file`."
        ) from None
    for function in copied:
        inline(function)  # the mark stayed behind with the original
    for rule in job.rules:
        register(rule)
    return job


def work(parcel: bytes, runs: range, seconds: float) -> Piece:
    return _unpacked(parcel).work(runs, seconds)
