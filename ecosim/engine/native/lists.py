"""Lists the places at which something holds, sixteen at a time and without a branch.

Each needs room for sixteen more than it lists.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from .fragments import inline
from .frames import WORD, keep_apart, locate
from .vectors import FLOATS, NUMBERS, VECTOR, WIDTH, counting, llvm, spread, up_to


def _append(context: Any, builder: Any, signature: Any, args: Any, kept: Any) -> Any:
    """The first arguments are the list, its length so far, and the first place. Returns its new length."""
    places = counting(builder, args[2]), kept, NUMBERS(ir.Undefined)
    packed = llvm(builder, "experimental.vector.compress", [NUMBERS], NUMBERS, *places)
    end = locate(context, builder, signature.args[0], args[0], types.int64, args[1])
    stored = builder.store(packed, builder.bitcast(end, NUMBERS.as_pointer()), align=4)
    keep_apart(builder, stored, signature.args[0])
    return builder.add(args[1], builder.ctpop(builder.zext(builder.bitcast(kept, ir.IntType(WIDTH)), WORD)))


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
