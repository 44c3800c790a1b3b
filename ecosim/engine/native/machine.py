"""What the processor can do and Numba has no word for."""

import ctypes
import sys
from functools import cache, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from .fragments import outlined
from .frames import WORD, ArrayType, keep_apart, length, locate

SPINS = 4000  # about ten microseconds, after which a waiting thread gives up its core


@cache
def has_wide_vectors() -> bool:
    """Whether the processor that Numba compiles for holds sixteen numbers in one register."""
    return "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2].split(",")


def _atomic(operation: str) -> Any:
    @intrinsic
    def update(typing: Any, array: Any, index: Any, value: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            place = locate(context, builder, array, args[0], signature.args[1], args[1])
            return builder.atomic_rmw(operation, place, args[2], "seq_cst")

        return types.int64(array, index, types.int64), build

    return update


atomic_add = _atomic("add")  # (int64 array, index, value) -> what was there before
atomic_max = _atomic("max")


@intrinsic
def _atomic_read(typing: Any, array: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load_atomic(
            locate(context, builder, array, args[0], types.int64, args[1]), "seq_cst", 8
        )

    return types.int64(array, types.int64), build


@intrinsic
def call(typing: Any, function: Any, first: Any, second: Any, third: Any, fourth: Any) -> Any:
    """Calls the C function at an address."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.call(
            builder.inttoptr(args[0], ir.FunctionType(WORD, [WORD] * 4).as_pointer()), args[1:]
        )

    return types.int64(*[types.int64] * 5), build


@intrinsic
def clear_row(typing: Any, frame: Any, row: Any) -> Any:
    """Zeroes one row of each of a frame's per-animal arrays."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for array in (ArrayType(frame, name) for name, field in frame.fields.items() if field.per_animal):
            axes = (length(builder, array, args[0], axis) for axis in range(1, array.field.ndim))
            items = reduce(builder.mul, axes, WORD(1))
            place = locate(context, builder, array, args[0], types.int64, args[1])
            with builder.if_then(builder.icmp_signed(">", items, WORD(0))):
                cgutils.memset(builder, place, builder.mul(items, WORD(array.field.itemsize)), 0)
        return context.get_dummy_value()

    return types.none(frame, types.int64), build


@intrinsic
def load_word(typing: Any, array: Any, index: Any) -> Any:
    """The 64 bits from `array[index]` on. The first item is in the lowest."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        place = builder.bitcast(
            locate(context, builder, array, args[0], types.int64, args[1]), WORD.as_pointer()
        )
        return keep_apart(builder, builder.load(place, align=1), array)

    return types.int64(array, types.int64), build


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Starts to bring `array[index]` into the cache, without waiting for it. Any index is safe."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        byte, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, number, number, number])
        place = builder.bitcast(locate(context, builder, array, args[0], index, args[1], False), byte)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [place, number(0), number(3), number(1)])  # to read, to keep, data
        return context.get_dummy_value()

    return types.none(array, index), build


@cache
def yielder() -> int:
    """The address of the system's function for giving up the core."""
    if sys.platform == "win32":
        function = ctypes.windll.kernel32.SwitchToThread
    else:
        function = ctypes.CDLL(None).sched_yield
    return ctypes.cast(function, ctypes.c_void_p).value or 0


@outlined
def meet(arrivals: Any, threads: int, give_way: int) -> None:
    """Waits for all threads. `arrivals[0]` counts up from 0; making it negative lets everyone through."""
    if threads > 1:
        complete = (atomic_add(arrivals, 0, 1) // threads + 1) * threads
        spins = 0
        while 0 <= _atomic_read(arrivals, 0) < complete:
            spins += 1
            if spins > SPINS:
                call(give_way, 0, 0, 0, 0)
