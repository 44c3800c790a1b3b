"""Compiles functions, and keeps them on disk under a name that changes whenever their code may have."""

import hashlib
import logging
import sys
import types
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba.core import event
from numba.core.registry import cpu_target

from .digests import engine_digest
from .fragments import OPTIONS

_entries: list["Entry"] = []

# Numba's cache files a function from `runpy` or `exec` under this module, and imports it to read that back.
sys.modules.setdefault("<dynamic>", types.ModuleType("<dynamic>"))


class _Announcer(event.Listener):
    def on_start(self, event: Any) -> None:
        _announce()

    def on_end(self, event: Any) -> None:
        pass


@cache
def _announce() -> None:
    logging.getLogger("ecosim").warning(
        "Compiling the simulation for this machine. Later runs reuse the result."
    )


def _compile(function: Any, signature: Any, compiler: Any, identity: str, names: dict[str, Any]) -> Any:
    # Numba's cache notices edits only to the function's own file, so the name vouches for all the rest.
    # It names the processor too: unlike machines that share a disk could otherwise take the same file.
    vouched = (
        engine_digest(),
        identity,
        numba.config.BOUNDSCHECK,
        cpu_target.target_context.codegen().magic_tuple(),
    )
    digest = hashlib.sha256(repr(vouched).encode()).hexdigest()
    copy = types.FunctionType(function.__code__, function.__globals__ | names, function.__name__)
    copy.__qualname__ = f"{function.__name__}_{digest[:16]}"
    with event.install_listener("numba:run_pass", _Announcer()):
        return compiler(signature, cache=True, **OPTIONS)(copy)


def compile_callback(function: Any, identity: str, names: dict[str, Any]) -> Any:
    """Compiles a function of four whole numbers for `call`, with `names` as its globals."""
    return _compile(function, "int64(int64, int64, int64, int64)", numba.cfunc, identity, names)


def _releasing_the_gil(signature: str, **options: Any) -> Any:
    return numba.njit(signature, nogil=True, no_cfunc_wrapper=True, **options)


class Entry:
    """A function that is compiled, or loaded, on first use."""

    def __init__(self, build: Callable[[], Any]) -> None:
        self.load = cache(build)
        _entries.append(self)

    def __call__(self, *args: Any) -> Any:
        return self.load()(*args)


def entry(signature: str) -> Callable[[Any], Entry]:
    """Marks a function that Python calls."""
    return lambda function: Entry(lambda: _compile(function, signature, _releasing_the_gil, "", {}))


def callback(function: Any) -> Entry:
    """Marks a function that is reached by `call`, so that several entries share one copy of it."""
    return Entry(lambda: compile_callback(function, "", {}))


def warm_up() -> None:
    for each in _entries:
        each.load()
