"""Arrays that start on a line of the cache, so that vectors and rows straddle as few lines as they can."""

from math import prod
from typing import Any

import numpy as np

LINE = 64  # bytes


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    raw = np.zeros(np.dtype(dtype).itemsize * prod(shape) + LINE, np.uint8)
    return np.ndarray(shape, dtype, raw, offset=-raw.ctypes.data % LINE)
