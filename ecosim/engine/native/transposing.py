"""Turns a table of single-precision numbers over, a square of registers at a time."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .fragments import inline
from .frames import WORD, keep_apart, locate
from .machine import has_wide_vectors
from .vectors import WIDTH

SIDE = WIDTH if has_wide_vectors() else WIDTH // 2  # a larger square would not fit in the registers


def _places(bit: int, half: int) -> list[int]:
    """What one of two lines takes from the pair, in the round for that bit of their numbers."""
    if bit < 4:  # within each four, two rounds of interleaving do it
        return [n & ~3 | (n & 2) >> 1 | 2 * bool(half) | SIDE * (n & 1) for n in range(SIDE)]
    return [n & ~bit | half | SIDE * bool(n & bit) for n in range(SIDE)]


@intrinsic
def _transpose_square(typing: Any, source: Any, target: Any, row: Any, column: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def line(array: Any, frame: Any, first: Any, k: int, start: Any) -> Any:
            index = cgutils.pack_array(builder, [builder.add(first, WORD(k)), start])
            place = locate(context, builder, array, frame, types.UniTuple(types.int64, 2), index)
            return builder.bitcast(place, ir.VectorType(ir.FloatType(), SIDE).as_pointer())

        lines = [builder.load(line(source, args[0], args[2], k, args[3]), align=4) for k in range(SIDE)]
        for bit in (8, 4, 2, 1)[SIDE < WIDTH :]:
            for k in (k for k in range(SIDE) if not k & bit):
                pair = lines[k], lines[k | bit]
                for half in (0, bit):
                    places = ir.VectorType(ir.IntType(32), SIDE)(_places(bit, half))
                    lines[k | half] = builder.shuffle_vector(*pair, places)
        for k, turned in enumerate(lines):
            keep_apart(builder, builder.store(turned, line(target, args[1], args[3], k, args[2]), 4), target)
        return context.get_dummy_value()

    return types.none(source, target, types.int64, types.int64), build


@inline
def transpose(source: Any, target: Any, rows: int, columns: int) -> None:
    """Copies `source[i, j]` to `target[j, i]`, by whole squares."""
    for row in range(0, rows, SIDE):
        for column in range(0, columns, SIDE):
            _transpose_square(source, target, row, column)
