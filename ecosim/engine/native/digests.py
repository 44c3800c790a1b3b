"""Tells whether code that was compiled earlier is still the same."""

import dis
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

ENGINE = Path(__file__).parents[1]


@cache
def engine_digest() -> str:
    return hashlib.sha256(
        b"".join(source.read_bytes() for source in sorted(ENGINE.rglob("*.py")))
    ).hexdigest()


def digest_of(functions: Iterable[Any]) -> str:
    """Covers their code and all that it names, except for what the engine's own digest covers."""
    return hashlib.sha256(b"\0".join(_described(tuple(functions), (), set()))).hexdigest()


def _described(part: Any, names: tuple[str, ...], seen: set[Any]) -> Iterator[bytes]:
    """`names` are the attributes asked for by the code that refers to the part."""
    part = getattr(part, "py_func", part)
    if isinstance(part, np.ndarray):
        yield from (repr((part.dtype, part.shape)).encode(), part.tobytes())
    elif isinstance(part, tuple):
        yield repr((getattr(part, "_fields", None), len(part))).encode()
        for item in part:
            yield from _described(item, names, seen)
    elif isinstance(part, CodeType):
        yield from (part.co_code, repr(part.co_names).encode())
        yield from _described(part.co_consts, (), seen)
    elif isinstance(part, FunctionType | ModuleType | type):
        yield f"{getattr(part, '__module__', '')}.{part.__name__}".encode()
        names = _names_in(part.__code__, "LOAD_ATTR") if isinstance(part, FunctionType) else names
        if (part, names) not in seen:
            seen.add((part, names))
            yield from _described(_contents(part, names), names, seen)
    else:
        yield re.sub(r" at 0x\w+", "", repr(part)).encode()


def _names_in(code: CodeType, operation: str) -> tuple[str, ...]:
    own = tuple(step.argval for step in dis.get_instructions(code) if step.opname == operation)
    return sum((_names_in(inner, operation) for inner in code.co_consts if isinstance(inner, CodeType)), own)


def _contents(part: FunctionType | ModuleType | type, names: tuple[str, ...]) -> tuple[Any, ...]:
    if not isinstance(part, FunctionType):
        return tuple(vars(part).get(name) for name in names)
    if Path(part.__code__.co_filename).is_relative_to(ENGINE):
        return ()
    cells = (cell.cell_contents for cell in part.__closure__ or ())
    named = map(part.__globals__.get, _names_in(part.__code__, "LOAD_GLOBAL"))
    return part.__code__, part.__defaults__, *cells, *named
