"""The look of every figure. Nothing here changes matplotlib's global settings."""

from contextlib import AbstractContextManager
from typing import Any

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib.colors import to_hex, to_rgba_array
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under colour blindness. Yellow is faint on white, so it is last.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, BLACK, YELLOW = PALETTE
INK, GREY, PALE = "#222222", "#777777", "#DDDDDD"
SEQUENTIAL = "viridis"
DASHES = ("solid", "dashed", "dotted", "dashdot")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")

COLUMN, PAGE = 3.5, 7.2  # a journal's widths, in inches

SETTINGS: dict[Any, Any] = {
    "axes.edgecolor": INK,
    "axes.formatter.useoffset": False,
    "axes.grid": False,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9,
    "figure.constrained_layout.use": True,
    "figure.figsize": (COLUMN, 2.6),
    "font.size": 8,
    "image.cmap": SEQUENTIAL,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "legend.title_fontsize": 7,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "ps.fonttype": 42,
    "savefig.dpi": 300,
    "svg.fonttype": "none",  # text stays editable
    "svg.hashsalt": "ecosim",  # the same figure gives the same file
    "text.parse_math": True,  # `plain` counts on it
    "text.usetex": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
}


def journal() -> AbstractContextManager[None]:
    """Within `with journal():`, figures are made and saved in the style."""
    return mpl.rc_context(SETTINGS)


class JournalFigure(Figure):
    """A figure that is saved in the style, wherever `savefig` is called."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with journal():
            super().savefig(*args, **options)


def subplots(rows: int = 1, columns: int = 1, size: tuple[float, float] | None = None, **options: Any) -> Any:
    """As `pyplot.subplots`, but in the style, and with no window or global state. `size` is in inches."""
    with journal():
        figure = JournalFigure(figsize=size or (min(COLUMN * columns, PAGE), 2.6 * rows))
        return figure, figure.subplots(rows, columns, **options)


def colours(count: int, ordered: bool = False) -> list[str]:
    """The palette; or a ramp from dark to light, for things in order or too many for the palette."""
    if count <= len(PALETTE) and not (ordered and count > 2):
        return list(PALETTE[:count])
    return [to_hex(colour) for colour in mpl.colormaps[SEQUENTIAL](np.linspace(0, 0.9, count))]


def shortened(text: object, most: int) -> str:
    """On one line, and without its middle if it is long."""
    line = "".join(letter if letter.isprintable() else " " for letter in str(text))
    return line if len(line) <= most else f"{line[: most // 2]}…{line[-((most - 1) // 2) :]}"


def plain(text: object, most: int = 48) -> str:
    """A user's name as a label, which matplotlib never reads as maths."""
    return shortened(text, most).replace("$", r"\$")


def as_bytes(colours: list[str]) -> np.ndarray:
    return (to_rgba_array(colours)[:, :3] * 255).round().astype(np.uint8)
