"""The speed tricks. Nothing here knows about animals, and nothing outside needs to know LLVM."""

from . import wholes  # noqa: F401  # it only registers arithmetic
from .compiling import callback, compile_callback, entry, warm_up
from .digests import digest_of
from .fragments import inline, instead_of, outlined
from .frames import Field, FrameType
from .lists import append_bits, append_where, bits_of, count_bits, list_flagged, lowest, nth_bit
from .loops import few, spans_or_range
from .machine import (
    atomic_add,
    atomic_max,
    call,
    clear_row,
    has_wide_vectors,
    load_word,
    meet,
    prefetch,
    yielder,
)
from .spans import SpanType, padded
from .transposing import transpose
from .vectors import WIDTH, exp, whole_vectors

__all__ = [
    "WIDTH",
    "Field",
    "FrameType",
    "SpanType",
    "append_bits",
    "append_where",
    "atomic_add",
    "atomic_max",
    "bits_of",
    "call",
    "callback",
    "clear_row",
    "compile_callback",
    "count_bits",
    "digest_of",
    "entry",
    "exp",
    "few",
    "has_wide_vectors",
    "inline",
    "instead_of",
    "list_flagged",
    "load_word",
    "lowest",
    "meet",
    "nth_bit",
    "outlined",
    "padded",
    "prefetch",
    "spans_or_range",
    "transpose",
    "warm_up",
    "whole_vectors",
    "yielder",
]
