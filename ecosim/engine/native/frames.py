"""Lets compiled code read `s.name[i, j]` through one pointer.

A frame is a row of 64-bit words that holds numbers and the addresses, shapes and strides of arrays.
Numba's own arrays would be copied and reference-counted at every call, and might overlap. These cost
nothing to pass, and LLVM is told that the words never change and that no two fields overlap.
Indices are not checked and never count from the end, unless NUMBA_BOUNDSCHECK=1 is set.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from struct import Struct
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, from_dtype, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
)

WORD = ir.IntType(64)
FRAME_WORDS = 1024


@dataclass(frozen=True)
class Field:
    """A whole number (`ndim` 0) or an array."""

    dtype: str = "int64"
    ndim: int = 0
    contiguous: int | None = -1  # the axis whose stride is known to be one item
    pitch: int | None = None  # items from one row to the next, if always the same. A lone axis is all rows.
    length: int | None = None  # of the last axis, if always the same
    roomy: bool = False  # a whole vector may be written at the end of a row
    per_animal: bool = False
    scatters: bool = False  # its items index other arrays. Loops over it stay scalar: gathers are slower.

    @cached_property
    def size(self) -> int:
        return 1 + 2 * self.ndim

    @cached_property
    def rows(self) -> int:
        """The axis that has the pitch."""
        return max(0, self.ndim - 2)

    @cached_property
    def itemsize(self) -> int:
        return np.dtype(self.dtype).itemsize

    @cached_property
    def packing(self) -> Struct:
        return Struct(f"{self.size}q")

    def words(self, value: Any) -> tuple[int, ...]:
        """What the frame holds for this value."""
        if not self.ndim:
            return (int(value),)
        axis, shape, itemsize = self.contiguous, value.shape, self.itemsize
        strides = [stride // itemsize for stride in value.strides]
        scattered = axis is not None and strides[axis] != 1 and value.size and shape[axis] > 1
        uneven = self.pitch is not None and shape[self.rows] > 1 and strides[self.rows] != self.pitch
        misshapen = len(shape) != self.ndim or self.length not in (None, shape[-1])
        if value.dtype != self.dtype or misshapen or scattered or uneven:
            raise TypeError(f"{value.dtype} array with strides {strides} does not fit {self}")
        return (value.ctypes.data, *shape, *strides)


class FrameType(types.Type):
    """The layout of a frame. Numbers in `fixed` are compiled in, so code that they switch off vanishes."""

    def __init__(self, name: str, fields: Mapping[str, Field], fixed: Mapping[str, int]) -> None:
        self.fields, self.fixed = dict(fields), dict(fixed)
        ends = np.cumsum([1, *(field.size for field in fields.values())]).tolist()
        self.offsets = dict(zip(fields, ends, strict=False))  # word 0 holds the frame's own address
        if ends[-1] > FRAME_WORDS:
            raise ValueError(f"{name} has too many arrays")
        super().__init__(name)

    def opener(self) -> Callable[[int], Any]:
        """A compiled function from an address to the frame there."""

        @intrinsic
        def open_frame(typing: Any, address: Any) -> Any:
            def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
                frame = builder.load(builder.inttoptr(args[0], WORD.as_pointer().as_pointer()))
                frame.set_metadata("dereferenceable", builder.module.add_metadata([WORD(8 * FRAME_WORDS)]))
                frame.set_metadata("align", builder.module.add_metadata([WORD(8)]))
                return frame

            return self(types.int64), build

        return open_frame


class ArrayType(types.Type):
    """One array of a frame. Its value is the frame's pointer."""

    def __init__(self, frame: FrameType, label: str) -> None:
        self.label, self.field, self.offset = label, frame.fields[label], frame.offsets[label]
        self.stored = from_dtype(np.dtype(self.field.dtype))
        # Small integers widen to int64, because Numba turns mixed signs into floats.
        widens = isinstance(self.stored, types.Integer) and self.stored != types.uint64
        self.item = types.int64 if widens else self.stored
        super().__init__(f"{label}@{self.offset}:{self.field}")


@register_model(FrameType)
@register_model(ArrayType)
class _Pointer(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


def _word(builder: Any, frame: Any, offset: int) -> Any:
    word = builder.load(builder.gep(frame, [WORD(offset)], inbounds=True))
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word


def keep_apart(builder: Any, access: Any, array: ArrayType) -> Any:
    """Tells LLVM that a load or store touches no other field."""
    node = builder.module.add_metadata
    kind = node([array.label, node(["frame"]), WORD(0)])
    access.set_metadata("tbaa", node([kind, kind, WORD(0)]))
    return access


def _checker(module: Any) -> Any:
    """Aborts on a bad index. Were it a branch at each index, LLVM would take many minutes over them."""
    nothing = ir.VoidType()
    kind = ir.FunctionType(nothing, [ir.IntType(8).as_pointer(), WORD, WORD, WORD])
    function = cgutils.get_or_insert_function(module, kind, "ecosim_check_index")
    if function.is_declaration:
        function.linkage = "linkonce_odr"
        function.attributes.add("noinline")
        builder = ir.IRBuilder(function.append_basic_block())
        with builder.if_then(builder.icmp_unsigned(">=", function.args[1], function.args[3])):
            cgutils.printf(builder, "%s: index %lld on axis %lld of %lld\n", *function.args)
            flush = cgutils.get_or_insert_function(
                module, ir.FunctionType(ir.IntType(32), kind.args[:1]), "fflush"
            )
            builder.call(flush, [kind.args[0](None)])
            builder.call(cgutils.get_or_insert_function(module, ir.FunctionType(nothing, []), "abort"), [])
        builder.ret_void()
    return function


def locate(
    context: Any, builder: Any, array: ArrayType, frame: Any, kind: Any, index: Any, checked: bool = True
) -> Any:
    """The address of `array[index]`. Axes that the index leaves out count as 0."""
    many = isinstance(kind, types.BaseTuple)
    parts = zip(cgutils.unpack_tuple(builder, index), kind, strict=True) if many else [(index, kind)]
    place = builder.inttoptr(
        _word(builder, frame, array.offset), context.get_data_type(array.stored).as_pointer()
    )
    for axis, (part, part_kind) in enumerate(parts):
        part = context.cast(builder, part, part_kind, types.int64)
        if config.BOUNDSCHECK and checked:
            label = context.insert_const_string(builder.module, array.label)
            builder.call(
                _checker(builder.module), [label, part, WORD(axis), length(builder, array, frame, axis)]
            )
        steps = builder.mul(part, stride(builder, array, frame, axis), flags=["nsw"])
        place = builder.gep(place, [steps], inbounds=True)
    return place


def length(builder: Any, array: ArrayType, frame: Any, axis: int) -> Any:
    if axis == array.field.ndim - 1 and array.field.length is not None:
        return WORD(array.field.length)
    return _word(builder, frame, array.offset + 1 + axis)


def stride(builder: Any, array: ArrayType, frame: Any, axis: int) -> Any:
    if array.field.contiguous is not None and axis == array.field.contiguous % array.field.ndim:
        return WORD(1)
    if axis == array.field.rows and array.field.pitch is not None:
        return WORD(array.field.pitch)
    return _word(builder, frame, array.offset + 1 + array.field.ndim + axis)


@infer_getattr
class _FrameAttributes(AttributeTemplate):
    key = FrameType

    def generic_resolve(self, frame: FrameType, name: str) -> Any:
        if name in frame.fields:
            return ArrayType(frame, name) if frame.fields[name].ndim else types.int64
        return None


@lower_getattr_generic(FrameType)
def _read_field(context: Any, builder: Any, frame: FrameType, pointer: Any, name: str) -> Any:
    if name in frame.fixed:
        return WORD(int(frame.fixed[name]))
    return pointer if frame.fields[name].ndim else _word(builder, pointer, frame.offsets[name])


@infer_getattr
class _ArrayAttributes(AttributeTemplate):
    key = ArrayType

    def resolve_shape(self, array: ArrayType) -> Any:
        return types.UniTuple(types.int64, array.field.ndim)


@lower_getattr_generic(ArrayType)
def _read_shape(context: Any, builder: Any, array: ArrayType, frame: Any, name: str) -> Any:
    return cgutils.pack_array(builder, [length(builder, array, frame, k) for k in range(array.field.ndim)])


def _parts(index: Any) -> tuple[Any, ...]:
    return tuple(index) if isinstance(index, types.BaseTuple) else (index,)


@type_callable(operator.getitem)
def _type_getitem(context: Any) -> Any:
    def typer(array: Any, index: Any) -> Any:
        plain = all(isinstance(part, types.Number | types.Boolean) for part in _parts(index))
        fits = isinstance(array, ArrayType) and len(_parts(index)) == array.field.ndim
        return array.item if fits and plain else None

    return typer


@type_callable(operator.setitem)
def _type_setitem(context: Any) -> Any:
    def typer(array: Any, index: Any, value: Any) -> Any:
        fits = (
            isinstance(array, ArrayType)
            and len(_parts(index)) + isinstance(value, types.BaseTuple) == array.field.ndim
        )
        return types.none if fits else None

    return typer


@lower_builtin(operator.getitem, ArrayType, types.Any)
def get_one(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array, kind = signature.args
    place = locate(context, builder, array, args[0], kind, args[1])
    item = (
        builder.load_atomic(place, "unordered", array.field.itemsize)
        if array.field.scatters
        else builder.load(place)
    )
    return context.cast(builder, keep_apart(builder, item, array), array.stored, array.item)


@lower_builtin(operator.setitem, ArrayType, types.Any, types.Any)
def _setitem(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Stores a number, or a tuple along the last axis."""
    array, kind, given = signature.args
    place = locate(context, builder, array, args[0], kind, args[1])
    many = isinstance(given, types.BaseTuple)
    items = zip(cgutils.unpack_tuple(builder, args[2]), given, strict=True) if many else [(args[2], given)]
    step = stride(builder, array, args[0], array.field.ndim - 1)
    for k, (item, item_kind) in enumerate(items):
        item = context.cast(builder, item, item_kind, array.stored)
        keep_apart(
            builder,
            builder.store(item, builder.gep(place, [builder.mul(step, WORD(k))], inbounds=True)),
            array,
        )
    return context.get_dummy_value()
