"""Lists the places at which something holds, sixteen at a time and without a branch.

Each needs room for sixteen more than it lists.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from .fragments import inline
from .frames import WORD, keep_apart, locate
from .machine import has_wide_vectors
from .vectors import FLOATS, NUMBERS, VECTOR, WIDTH, counting, llvm, spread, up_to

# For each byte, the places of its bits that are set, padded to eight.
PLACES = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable").astype(np.uint8)


def _packed(context: Any, builder: Any, kept: Any) -> Iterator[tuple[Any, Any]]:
    """Vectors that start with the places that are kept, each with the bits of those."""
    bits = builder.zext(builder.bitcast(kept, ir.IntType(WIDTH)), WORD)
    if has_wide_vectors():  # elsewhere LLVM would pack them one by one
        places = counting(builder, WORD(0)), kept, NUMBERS(ir.Undefined)
        yield llvm(builder, "experimental.vector.compress", [NUMBERS], NUMBERS, *places), bits
        return
    table = context.insert_const_bytes(builder.module, PLACES.tobytes(), "places")
    table = builder.bitcast(table, ir.VectorType(ir.IntType(8), 8).as_pointer())
    eight = ir.VectorType(NUMBERS.element, 8)
    for half in (0, 8):
        byte = builder.and_(builder.lshr(bits, WORD(half)), WORD(255))
        places = builder.zext(builder.load(builder.gep(table, [byte]), align=1), eight)
        yield builder.add(places, eight([half] * 8)), byte


def _append(context: Any, builder: Any, signature: Any, args: Any, kept: Any) -> Any:
    """The first arguments are the list, its length so far, and the first place. Returns its new length."""
    listed, count, first = signature.args[0], args[1], builder.trunc(args[2], NUMBERS.element)
    for offsets, bits in _packed(context, builder, kept):
        places = builder.add(offsets, spread(builder, first, offsets.type.count))
        end = builder.bitcast(
            locate(context, builder, listed, args[0], types.int64, count), places.type.as_pointer()
        )
        keep_apart(builder, builder.store(places, end, align=4), listed)
        count = builder.add(count, builder.ctpop(bits))
    return count


@intrinsic
def _append_flagged(typing: Any, listed: Any, count: Any, first: Any, flags: Any, bits: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        octets = ir.VectorType(ir.IntType(8), WIDTH)
        source = locate(context, builder, flags, args[3], types.int64, args[2])
        found = keep_apart(
            builder, builder.load(builder.bitcast(source, octets.as_pointer()), align=1), flags
        )
        wanted = builder.and_(found, spread(builder, builder.trunc(args[4], octets.element)))
        return _append(context, builder, signature, args, builder.icmp_unsigned("!=", wanted, octets(None)))

    return types.int64(listed, types.int64, types.int64, flags, types.int64), build


@inline
def list_flagged(flags: Any, first: int, last: int, bits: int, listed: Any) -> Any:
    """Lists the places whose byte in `flags` has any of `bits`, and returns their number.

    It goes by whole vectors, so the bytes from `last` to the end of one must be 0.
    """
    count = 0
    for start in range(first, last, WIDTH):
        count = _append_flagged(listed, count, start, flags, bits)
    return count


@intrinsic
def append_where(typing: Any, listed: Any, count: Any, first: Any, stop: Any, flags: Any) -> Any:
    """Appends those of the sixteen places from `first` on that are short of `stop`, and have a flag."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kept = builder.and_(up_to(builder, *args[2:4]), builder.fcmp_ordered("!=", args[4], FLOATS(None)))
        return _append(context, builder, signature, args, kept)

    return types.int64(listed, types.int64, types.int64, types.int64, VECTOR), build


@intrinsic
def bits_of(typing: Any, flags: Any) -> Any:
    """A bit for each flag, from the lowest."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kept = builder.fcmp_ordered("!=", args[0], FLOATS(None))
        return builder.zext(builder.bitcast(kept, ir.IntType(WIDTH)), WORD)

    return types.int64(VECTOR), build


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@inline
def nth_bit(bits: int, n: int) -> Any:
    """The place of one of those that are set among the lowest 32, counting from 0."""
    place = 0
    for width in (16, 8):
        lower = count_bits((bits >> place) & ((1 << width) - 1))
        beyond = n >= lower
        place, n = place + width * beyond, n - lower * beyond
    return place + np.int64(PLACES[(bits >> place) & 255, n])
