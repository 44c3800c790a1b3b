"""Changes to numbers that other threads may change too. A lone thread is spared the locks, which are slow."""

from typing import Any

from .frame import Frame
from .native import atomic_add, atomic_max, inline


@inline
def add(s: Frame, array: Any, index: Any, amount: int) -> Any:
    """Returns what was there before."""
    if s.threads > 1:
        return atomic_add(array, index, amount)
    array[index] += amount
    return array[index] - amount


@inline
def raise_to(s: Frame, array: Any, index: Any, value: int) -> None:
    if s.threads > 1:
        atomic_max(array, index, value)
    else:
        array[index] = max(array[index], value)
