"""A loop for when there are only a few turns.

LLVM would unroll or vectorise it, and finding the way into such a loop takes longer than two or three turns.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model

from .frames import WORD


class FewType(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("Few", types.int64)


@register_model(FewType)
class _Model(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(
            manager, kind, [("next", types.EphemeralPointer(types.int64)), ("stop", types.int64)]
        )


@intrinsic
def few(typing: Any, stop: Any) -> Any:
    """As `range(stop)`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        loop = context.make_helper(builder, signature.return_type)
        loop.next, loop.stop = cgutils.alloca_once_value(builder, WORD(0)), args[0]
        return loop._getvalue()

    return FewType()(types.int64), build


@lower_builtin("iternext", FewType)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    loop = context.make_helper(builder, signature.args[0], args[0])
    turn = builder.load(loop.next)
    result.set_valid(builder.icmp_signed("<", turn, loop.stop))
    result.yield_(turn)
    # An empty instruction hides the count from LLVM.
    hidden = builder.asm(ir.FunctionType(WORD, [WORD]), "", "=r,0", [builder.add(turn, WORD(1))], False)
    for promise in ("readnone", "nounwind"):
        hidden.attributes.add(promise)
    builder.store(hidden, loop.next)
