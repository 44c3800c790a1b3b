"""A world without its animals, as the map, the live view and the animation all colour it."""

from math import ceil

import numpy as np
from matplotlib.colors import to_hex, to_rgb

from ecosim.scenario.world import World

from . import style

RESOURCES = (style.GREEN, style.ORANGE, style.SKY, style.PURPLE, style.YELLOW)
STOCKED, EMPTIED = 0.45, 0.15  # the strength of a resource's colour
FEW_SITES = 20_000  # of so few, none is left out


def land_colours(world: World) -> dict[str, str]:
    """Greys by class: light where animals can go, and dark where they cannot."""
    if world.map is None:
        return {}
    classes, blocked = world.map.classes, world.map.blocked
    light = iter(np.linspace(1, 0.82, len(classes) - len(blocked)))
    dark = iter(np.linspace(0.4, 0.55, len(blocked)))
    return {name: to_hex(str(next(dark if name in blocked else light))) for name in classes}


def resource_colours(world: World, strength: float = STOCKED) -> dict[str, str]:
    hues = (np.array(to_rgb(RESOURCES[n % len(RESOURCES)])) for n in range(len(world.resources)))
    return {
        name: to_hex(tuple(1 - strength * (1 - hue))) for name, hue in zip(world.resources, hues, strict=True)
    }


def ground(
    world: World, pixels: int, x: np.ndarray, y: np.ndarray, resource: np.ndarray, stocked: np.ndarray
) -> np.ndarray:
    """RGB rows from the south, given the sites. Past `pixels` a side, one cell in so many shows."""
    stride = ceil(max(world.size) / pixels)
    land = list(land_colours(world).values()) or ["white"]
    palette = [*land, *resource_colours(world, EMPTIED).values(), *resource_colours(world).values()]
    cells = np.zeros([ceil(side / stride) for side in world.size[::-1]], np.int32)
    if world.map:
        cells[:] = world.map.cells.to_numpy()[::stride, ::stride]
    shown = (x % stride == 0) & (y % stride == 0) | (len(x) <= FEW_SITES)
    tones = len(land) + len(world.resources) * stocked + resource
    cells[y[shown] // stride, x[shown] // stride] = tones[shown]
    return style.as_bytes(palette)[cells]
