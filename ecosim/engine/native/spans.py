"""Lets a formula that is written for one index work on sixteen at once.

A span stands for up to sixteen consecutive indices. An array gives a vector for it, with 0 beyond the
span's end, and takes one. In arithmetic it is the vector of its indices.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable

from .frames import WORD, ArrayType, get_one, keep_apart, locate, stride
from .vectors import FLOATS, NUMBERS, VECTOR, WIDTH, VectorType, counting, llvm, spread


class SpanType(types.Type):
    def can_convert_to(self, typing: Any, other: Any) -> Any:
        return Conversion.safe if other == VECTOR else None


SPAN = SpanType("Span")


@register_model(SpanType)
class _Model(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("first", types.int64), ("stop", types.int64)])


@lower_cast(SpanType, VectorType)
def _as_vector(context: Any, builder: Any, source: Any, target: Any, span: Any) -> Any:
    return builder.sitofp(counting(builder, builder.extract_value(span, 0)), FLOATS)


def _within(builder: Any, span: Any) -> Any:
    first, stop = cgutils.unpack_tuple(builder, span, 2)
    return builder.icmp_signed(
        "<", counting(builder, first), spread(builder, builder.trunc(stop, NUMBERS.element))
    )


def _is_spanned(array: Any, index: Any) -> bool:
    return isinstance(array, ArrayType) and isinstance(index, types.Tuple) and SPAN in index.types


@type_callable(operator.getitem)
def _type_getitem(context: Any) -> Any:
    return lambda array, index: VECTOR if _is_spanned(array, index) else None


def _reach(context: Any, builder: Any, signature: Any, args: Any) -> tuple[Any, Any]:
    """The first item's address if they lie side by side, and else each one's; and which of them count."""
    array, kinds, parts = signature.args[0], list(signature.args[1]), cgutils.unpack_tuple(builder, args[1])
    axis = kinds.index(SPAN)
    span = parts[axis]
    kinds[axis], parts[axis] = types.int64, builder.extract_value(span, 0)
    place = locate(context, builder, array, args[0], types.Tuple(kinds), cgutils.pack_struct(builder, parts))
    if (step := stride(builder, array, args[0], axis)) != WORD(1):
        offsets = builder.mul(
            counting(builder, WORD(0)), spread(builder, builder.trunc(step, NUMBERS.element))
        )
        place = builder.gep(place, [offsets], source_etype=place.type.pointee)
        place.type = ir.VectorType(place.type, WIDTH)
    return place, _within(builder, span)


@lower_builtin(operator.getitem, ArrayType, types.Tuple)
def _getitem(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = signature.args[0]
    if not _is_spanned(*signature.args):
        return get_one(context, builder, signature, args)
    place, within = _reach(context, builder, signature, args)
    items = ir.VectorType(context.get_data_type(array.stored), WIDTH)
    name = "masked.gather" if isinstance(place.type, ir.VectorType) else "masked.load"
    found = llvm(builder, name, [items, place.type], items, place, NUMBERS.element(1), within, items(None))
    keep_apart(builder, found, array)
    return found if items == FLOATS else builder.sitofp(found, FLOATS)


@lower_builtin(operator.setitem, ArrayType, types.Tuple, VectorType)
def _setitem(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    place, within = _reach(context, builder, signature, args)
    name = "masked.scatter" if isinstance(place.type, ir.VectorType) else "masked.store"
    stored = llvm(
        builder, name, [FLOATS, place.type], ir.VoidType(), args[2], place, NUMBERS.element(1), within
    )
    keep_apart(builder, stored, signature.args[0])
    return context.get_dummy_value()
