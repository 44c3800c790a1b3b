"""The places at which something holds, as bits or as a list, sixteen at a time and without a branch.

A list needs room for sixteen more than it lists.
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
from .vectors import FLOATS, NUMBERS, VECTOR, WIDTH, counting, llvm, spread

# For each byte, the places of its bits that are set, padded to eight.
PLACES = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable").astype(np.uint8)


def _packed(context: Any, builder: Any, bits: Any) -> Iterator[tuple[Any, Any]]:
    """Vectors that start with the places of the bits that are set, each with its share of the bits."""
    if has_wide_vectors():  # elsewhere LLVM would pack them one by one
        kept = builder.bitcast(builder.trunc(bits, ir.IntType(WIDTH)), ir.VectorType(ir.IntType(1), WIDTH))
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


@intrinsic
def append_bits(typing: Any, listed: Any, count: Any, first: Any, bits: Any) -> Any:
    """Appends those of the sixteen places from `first` on whose bit is set. Returns the list's new length."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        count, first = args[1], builder.trunc(args[2], NUMBERS.element)
        for offsets, share in _packed(context, builder, args[3]):
            places = builder.add(offsets, spread(builder, first, offsets.type.count))
            end = locate(context, builder, listed, args[0], types.int64, count)
            keep_apart(
                builder, builder.store(places, builder.bitcast(end, places.type.as_pointer()), 4), listed
            )
            count = builder.add(count, builder.ctpop(share))
        return count

    return types.int64(listed, types.int64, types.int64, types.int64), build


def _as_bits(builder: Any, kept: Any) -> Any:
    return builder.zext(builder.bitcast(kept, ir.IntType(WIDTH)), WORD)


@intrinsic
def _flagged(typing: Any, flags: Any, first: Any, bits: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        octets = ir.VectorType(ir.IntType(8), WIDTH)
        source = builder.bitcast(
            locate(context, builder, flags, args[0], types.int64, args[1]), octets.as_pointer()
        )
        found = keep_apart(builder, builder.load(source, align=1), flags)
        wanted = builder.and_(found, spread(builder, builder.trunc(args[2], octets.element)))
        return _as_bits(builder, builder.icmp_unsigned("!=", wanted, octets(None)))

    return types.int64(flags, types.int64, types.int64), build


@inline
def list_flagged(flags: Any, first: int, last: int, bits: int, listed: Any) -> Any:
    """Lists the places whose byte in `flags` has any of `bits`, and returns their number.

    It goes by whole vectors, so the bytes from `last` to the end of one must be 0.
    """
    count = 0
    for start in range(first, last, WIDTH):
        count = append_bits(listed, count, start, _flagged(flags, start, bits))
    return count


@intrinsic
def bits_of(typing: Any, flags: Any) -> Any:
    """A bit for each flag, from the lowest."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _as_bits(builder, builder.fcmp_ordered("!=", args[0], FLOATS(None)))

    return types.int64(VECTOR), build


@inline
def lowest(bits: int, n: int) -> Any:
    """Keeps the first `n` of up to 32 bits."""
    return bits & ((1 << min(n, 32)) - 1)


@inline
def append_where(listed: Any, count: int, first: int, stop: int, flags: Any) -> Any:
    """Appends those of the sixteen places from `first` on that are short of `stop`, and have a flag."""
    return append_bits(listed, count, first, lowest(bits_of(flags), stop - first))


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@inline
def nth_bit(bits: int, n: int) -> Any:
    """The place of one of those that are set among the lowest 32, counting from 0."""
    place = 0
    for width in (16, 8):
        lower = count_bits(lowest(bits >> place, width))
        beyond = n >= lower
        place, n = place + width * beyond, n - lower * beyond
    return place + np.int64(PLACES[(bits >> place) & 255, n])
