"""Lets a formula that is written for one index work on sixteen at once.

A span stands for up to sixteen consecutive indices. An array gives a vector for it, with 0 beyond the
span's end, and takes one. In arithmetic it is the vector of its indices.
"""

import operator
from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable

from .frames import WORD, ArrayType, get_one, keep_apart, locate, stride
from .vectors import (
    FLOATS,
    NUMBERS,
    VECTOR,
    WIDTH,
    VectorType,
    addresses,
    counting,
    llvm,
    load_some,
    spread,
    up_to,
)


class SpanType(types.Type):
    def __init__(self, length: int = 0) -> None:
        """A `length` that is known needs no mask. Masked stores hold up the loads of the next row."""
        self.length = length
        super().__init__(f"Span({length})")

    def can_convert_to(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if other == VECTOR else None


@register_model(SpanType)
class _Model(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("first", types.int64), ("stop", types.int64)])


@lower_cast(SpanType, VectorType)
def _as_vector(context: Any, builder: Any, source: Any, target: Any, span: Any) -> Any:
    return builder.sitofp(counting(builder, builder.extract_value(span, 0)), FLOATS)


def _spanned_axis(array: Any, index: Any) -> int | None:
    kinds = index if isinstance(array, ArrayType) and isinstance(index, types.Tuple) else ()
    return next((axis for axis, kind in enumerate(kinds) if isinstance(kind, SpanType)), None)


@type_callable(operator.getitem)
def _type_getitem(context: Any) -> Any:
    return lambda array, index: None if _spanned_axis(array, index) is None else VECTOR


class _Reach:
    """The items of an array that an index with a span stands for."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self.builder, self.array = builder, signature.args[0]
        kinds, parts = list(signature.args[1]), cgutils.unpack_tuple(builder, args[1])
        axis = _spanned_axis(*signature.args[:2]) or 0
        self.length, (first, stop) = kinds[axis].length, cgutils.unpack_tuple(builder, parts[axis], 2)
        kinds[axis], parts[axis] = types.int64, first
        index = cgutils.pack_struct(builder, parts)
        self.place = locate(context, builder, self.array, args[0], types.Tuple(kinds), index)
        self.item, self.within = self.place.type.pointee, up_to(builder, first, stop)
        if (step := stride(builder, self.array, args[0], axis)) != WORD(1):
            steps = spread(builder, builder.trunc(step, NUMBERS.element))
            self.place = addresses(builder, self.place, builder.mul(counting(builder, WORD(0)), steps))
            self.length = 0

    def _pieces(self) -> Iterator[tuple[range, Any]]:
        """The length as a sum of powers of two: each one's items, and a pointer to them."""
        for size in (size for size in (16, 8, 4, 2, 1) if self.length & size):
            first = self.length & -2 * size
            place = self.builder.gep(self.place, [WORD(first)])
            yield (
                range(first, first + size),
                self.builder.bitcast(place, ir.VectorType(self.item, size).as_pointer()),
            )

    def load(self) -> Any:
        builder = self.builder
        if not self.length:
            return keep_apart(builder, load_some(builder, self.place, self.within), self.array)
        found = ir.VectorType(self.item, WIDTH)(None)
        for items, place in self._pieces():
            piece = keep_apart(builder, builder.load(place, align=1), self.array)
            kinds = [found.type, piece.type]
            found = llvm(builder, "vector.insert", kinds, found.type, found, piece, WORD(items.start))
        return found

    def store(self, vector: Any) -> None:
        builder = self.builder
        if not self.length:
            name = "masked.scatter" if isinstance(self.place.type, ir.VectorType) else "masked.store"
            args = vector, self.place, NUMBERS.element(1), self.within
            keep_apart(
                builder, llvm(builder, name, [FLOATS, self.place.type], ir.VoidType(), *args), self.array
            )
        for items, place in self._pieces():
            piece = builder.shuffle_vector(
                vector, vector, ir.VectorType(NUMBERS.element, len(items))(list(items))
            )
            keep_apart(builder, builder.store(piece, place, align=1), self.array)


@lower_builtin(operator.getitem, ArrayType, types.Tuple)
def _getitem(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if _spanned_axis(*signature.args) is None:
        return get_one(context, builder, signature, args)
    found = _Reach(context, builder, signature, args).load()
    return found if found.type == FLOATS else builder.sitofp(found, FLOATS)


@lower_builtin(operator.setitem, ArrayType, types.Tuple, VectorType)
def _setitem(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    _Reach(context, builder, signature, args).store(args[2])
    return context.get_dummy_value()
