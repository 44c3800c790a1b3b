"""The world at the end of a run."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from ecosim.errors import UserError
from ecosim.records import Results
from ecosim.scenario.world import World

from .. import style
from ..ground import ground, land_colours, resource_colours
from .canvas import MOST_ENTRIES, Entry, canvas, legend, swatch, whole_numbers

NEEDS_POPULATION = "The map needs a single run that has `record.population`, which is the default."
MOST_ANIMALS = 20_000
MOST_PIXELS = 600  # along a side
GROUPS = (style.BLUE, style.VERMILION, style.BLACK, style.PURPLE)  # the usual third is a resource's green


def world_map(results: Results, *, ax: Axes | None = None) -> Axes:
    """Land, the cells of each resource, and the animals alive at the end. Empty resource cells are paler."""
    world = results.scenario.world
    if world is None:
        raise UserError("The scenario has no `world`.")
    if (saved := results.population) is None:
        raise UserError(NEEDS_POPULATION)
    width, height = world.size
    sites = saved["site_x"], saved["site_y"], saved["site_resource"], saved["site_stock"] > 0
    tall = float(np.clip(3.4 * height / width, 1, 4))
    with canvas(ax, (4, tall + 0.5)) as ax:
        extent = (-0.5, width - 0.5, -0.5, height - 0.5)
        ax.imshow(ground(world, MOST_PIXELS, *sites), origin="lower", extent=extent, interpolation="none")
        legend(ax, (_animals(ax, saved, max(world.size)) + _key(world))[:MOST_ENTRIES])
        ax.set(xlabel="x (cells)", ylabel="y (cells)", xlim=extent[:2], ylim=extent[2:])
        ax.spines[:].set_visible(True)
        whole_numbers(ax.xaxis)
        whole_numbers(ax.yaxis)
    return ax


def _key(world: World) -> list[Entry]:
    blocked = world.map.blocked if world.map else []
    land = {name + " (blocked)" * (name in blocked): grey for name, grey in land_colours(world).items()}
    return [
        *((Patch(facecolor=grey, edgecolor=style.GREY), name) for name, grey in land.items()),
        *((Patch(color=colour), name) for name, colour in resource_colours(world).items()),
    ]


def _animals(ax: Axes, saved: Mapping[str, np.ndarray], side: int) -> list[Entry]:
    group, x, y = saved["group"], saved["x"], saved["y"]
    every = max(1, -(-len(group) // MOST_ANIMALS))
    size = float(np.clip(min(max(240 / side, 3), 110 / np.sqrt(len(group) + 1)), 0.8, 6))
    entries: list[Entry] = []
    for index, name in enumerate(saved["groups"].tolist()):
        rows = np.flatnonzero(group == index)
        marker = style.MARKERS[(index + index // len(style.MARKERS)) % len(style.MARKERS)]
        look: dict[str, Any] = {"color": GROUPS[index % len(GROUPS)], "marker": marker, "linestyle": ""}
        drawn: dict[str, Any] = {
            "markersize": size,
            "markeredgewidth": 0.3 * (size > 2),
            "markeredgecolor": "white",
            "rasterized": len(rows) > 2000,
            **look,
        }
        ax.plot(x[rows[::every]], y[rows[::every]], label=name, zorder=3 - len(rows) / (len(x) + 1), **drawn)
        entries.append((swatch(**look), f"{name} ({len(rows):,})"))
    return entries
