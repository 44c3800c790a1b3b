"""Functions that only compiled code calls.

Numba would optimise each one and make machine code of it, and then do so again within every caller above
it. These are only tidied, and LLVM does the rest once, inside the entry point. Compiling is quicker so.
This leans on Numba's internals, and is why pyproject.toml names its version.
"""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, fold_arguments, infer_global
from numba.extending import lower_builtin

# Every fast-math licence except those that assume finite numbers.
OPTIONS = {"error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz", "arcp", "afn"}}
_STAND_INS: dict[tuple[Any, Any], Any] = {}


class _Fragment(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@cache
def _translate(function: Any, arguments: tuple[Any, ...], attribute: str) -> Any:
    function = next(
        (_STAND_INS[function, kind] for kind in map(type, arguments) if (function, kind) in _STAND_INS),
        function,
    )
    flags = Flags()
    cpu_target.options.parse_as_flags(flags, OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True})
    flags.no_compile, flags.enable_pyobject = True, False
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _Fragment(target.codegen(), function.__qualname__)
    result = compile_extra(typing, target, function, arguments, None, flags, {}, library=library)
    library._ensure_finalized()
    library.get_function(result.fndesc.mangled_name).add_function_attribute(attribute)
    return result


def _register(function: Any, attribute: str) -> None:
    class Call(AbstractTemplate):
        key = function

        def generic(self, args: Any, kwargs: Any) -> Any:
            parameters = inspect.signature(function)
            given, omitted = (
                (lambda n, name, kind: types.unliteral(kind)),
                (lambda n, name, x: types.Omitted(x)),
            )
            arguments = fold_arguments(
                parameters, args, kwargs, given, omitted, lambda n, name, kinds: types.Tuple(kinds)
            )
            return _translate(function, arguments, attribute).signature.replace(pysig=parameters)

    infer_global(function, types.Function(Call))

    @lower_builtin(function, types.VarArg(types.Any))
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = _translate(function, signature.args, attribute)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, args)


def inline[F: Callable[..., Any]](function: F) -> F:
    """Makes a function callable from compiled code, at no cost. From Python it stays as it is."""
    _register(function, "alwaysinline")
    return function


def outlined[F: Callable[..., Any]](function: F) -> F:
    """As `inline`, for a function that is large or seldom reached, and so is not copied into its callers."""
    _register(function, "noinline")
    return function


def instead_of(function: Any, kind: Any) -> Callable[[Any], None]:
    """Marks what stands in for an `inline` function when an argument is of that kind."""
    return lambda stand_in: _STAND_INS.update({(function, kind): stand_in})
