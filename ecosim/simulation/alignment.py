"""Arrays that are laid out for whole vectors."""

from math import prod
from typing import Any

import numpy as np

from ecosim.engine.native import padded

LINE = 64  # bytes in a line of the cache, and in the widest vectors


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    raw = np.zeros(np.dtype(dtype).itemsize * prod(shape) + LINE, np.uint8)
    return np.ndarray(shape, dtype, raw, offset=-raw.ctypes.data % LINE)


def with_padding(table: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The table with zeros after each row, for spans to read, and broadcast along the other axes."""
    room = aligned_zeros((*table.shape[:-2], shape[-2], padded(shape[-1])), table.dtype)
    room[..., : shape[-1]] = table
    return np.broadcast_to(room[..., : shape[-1]], shape)
