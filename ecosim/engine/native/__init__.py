"""The speed tricks. Nothing here knows about animals, and nothing outside needs to know LLVM."""

from .compiling import callback, compile_callback, entry, warm_up
from .digests import digest_of
from .fragments import inline, outlined
from .frames import Field, FrameType
from .loops import few
from .machine import atomic_add, atomic_max, call, clear_row, load_word, meet, prefetch, yielder
from .vectors import exp, list_flagged

__all__ = [
    "Field",
    "FrameType",
    "atomic_add",
    "atomic_max",
    "call",
    "callback",
    "clear_row",
    "compile_callback",
    "digest_of",
    "entry",
    "exp",
    "few",
    "inline",
    "list_flagged",
    "load_word",
    "meet",
    "outlined",
    "prefetch",
    "warm_up",
    "yielder",
]
