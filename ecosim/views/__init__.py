"""Figures, the report and the live view. Matplotlib is imported only when one of them is first used."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .figures import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """A module of this package, or one of the figures."""
    if find_spec(f".{name}", __name__):
        return import_module(f".{name}", __name__)
    if name == "__all__" or (not name.startswith("_") and name in __dir__()):
        return getattr(import_module(".figures", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return import_module(".figures", __name__).__all__
