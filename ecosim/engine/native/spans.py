"""Lets a formula that is written for one index work on sixteen at once.

A span stands for up to sixteen consecutive indices of an array's last axis. The array gives a vector for
it, with 0 beyond the span's end, and takes one. In arithmetic it is the vector of its indices.
An array whose rows are `padded` is quicker, as it is read and written with its padding.
"""

import operator
from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable

from .frames import WORD, ArrayType, get_one, keep_apart, locate
from .vectors import FLOATS, NUMBERS, VECTOR, WIDTH, VectorType, counting, llvm, up_to

UNALIGNED = NUMBERS.element(1)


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


def _is_spanned(array: Any, index: Any) -> bool:
    if not (isinstance(array, ArrayType) and isinstance(index, types.Tuple)):
        return False
    return isinstance(index[-1], SpanType) and array.field.contiguous in (-1, array.field.ndim - 1)


@type_callable(operator.getitem)
def _type_getitem(context: Any) -> Any:
    return lambda array, index: VECTOR if _is_spanned(array, index) else None


def _reach(context: Any, builder: Any, signature: Any, args: Any) -> tuple[Any, Any]:
    """The first item's address, and which of the sixteen count."""
    *parts, span = cgutils.unpack_tuple(builder, args[1])
    first, stop = cgutils.unpack_tuple(builder, span, 2)
    kind, index = (
        types.Tuple([*signature.args[1][:-1], types.int64]),
        cgutils.pack_struct(builder, [*parts, first]),
    )
    return locate(context, builder, signature.args[0], args[0], kind, index), up_to(builder, first, stop)


def padded(length: int) -> int:
    """The next power of two. A longer row than one span is left as it is."""
    return 1 << (length - 1).bit_length() if length <= WIDTH else length


def _pieces(builder: Any, array: ArrayType, place: Any, span: SpanType) -> Iterator[tuple[range, Any]]:
    """A known length as a sum of powers of two: the items of each, and a pointer to them."""
    length = span.length and min(padded(span.length), array.field.pitch or span.length)
    for size in (size for size in (16, 8, 4, 2, 1) if length & size):
        first, kind = length & -2 * size, ir.VectorType(place.type.pointee, size)
        yield (
            range(first, first + size),
            builder.bitcast(builder.gep(place, [WORD(first)]), kind.as_pointer()),
        )


@lower_builtin(operator.getitem, ArrayType, types.Tuple)
def _getitem(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array, index = signature.args
    if not _is_spanned(array, index):
        return get_one(context, builder, signature, args)
    place, within = _reach(context, builder, signature, args)
    kind = ir.VectorType(place.type.pointee, WIDTH)
    found = kind(None)
    for items, start in _pieces(builder, array, place, index[-1]):
        piece = keep_apart(builder, builder.load(start, align=1), array)
        found = llvm(builder, "vector.insert", [kind, piece.type], kind, found, piece, WORD(items.start))
    if not index[-1].length:
        found = llvm(builder, "masked.load", [kind, place.type], kind, place, UNALIGNED, within, found)
        keep_apart(builder, found, array)
    return found if kind == FLOATS else builder.sitofp(found, FLOATS)


@lower_builtin(operator.setitem, ArrayType, types.Tuple, VectorType)
def _setitem(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array, span, vector = signature.args[0], signature.args[1][-1], args[2]
    place, within = _reach(context, builder, signature, args)
    for items, start in _pieces(builder, array, place, span):
        piece = builder.shuffle_vector(
            vector, vector, ir.VectorType(NUMBERS.element, len(items))(list(items))
        )
        keep_apart(builder, builder.store(piece, start, align=1), array)
    if not span.length:
        fits = builder.or_(
            cgutils.bool_t(array.field.roomy), builder.extract_element(within, WORD(WIDTH - 1))
        )
        with builder.if_else(fits) as (whole, part):  # on some processors a mask takes dozens of cycles
            with whole:
                stored = builder.store(vector, builder.bitcast(place, FLOATS.as_pointer()), align=1)
                keep_apart(builder, stored, array)
            with part:
                given = vector, place, UNALIGNED, within
                stored = llvm(builder, "masked.store", [FLOATS, place.type], ir.VoidType(), *given)
                keep_apart(builder, stored, array)
    return context.get_dummy_value()
