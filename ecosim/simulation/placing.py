"""Where resources lie. Cells are numbered line by line. Without a map or clumps, empty ones cost nothing."""

from math import prod

import numpy as np

from ecosim.scenario.world import Resource, World

from .chance import stream

PATCH = 3.0  # cells: the standard deviation of the blur that makes clumps


def of_classes(world: World, names: list[str]) -> np.ndarray:
    """[y, x]: whether the map's cell is of one of these classes."""
    assert world.map
    return np.isin(world.map.classes, names)[world.map.cells.to_numpy()]


def _suitable(world: World, resource: Resource) -> np.ndarray | None:
    """The cells that the resource can lie on, or None for all."""
    if not world.map:
        return None
    blocked = world.map.blocked
    return np.flatnonzero(
        of_classes(world, [name for name in resource.on or world.map.classes if name not in blocked])
    )


def _skipping(taken: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """For each n, the nth whole number that is not among `taken`, which is sorted."""
    return numbers + np.searchsorted(taken - np.arange(len(taken)), numbers, side="right")


def _clumped(
    world: World, free: np.ndarray, count: int, clumping: float, rng: np.random.Generator
) -> np.ndarray:
    """The free cells that score highest on a blend of blurred and plain noise."""
    from scipy.ndimage import gaussian_filter

    noise = rng.standard_normal(world.size[::-1], np.float32)
    patches = gaussian_filter(noise, PATCH, mode="wrap" if world.torus else "reflect").ravel()[free]
    patches = (patches - patches.mean()) * clumping / (patches.std() or 1)
    score = patches + (1 - clumping) * rng.standard_normal(len(free))
    return free[np.argpartition(-score, count - 1)[:count]]


def _scatter(world: World, resource: Resource, taken: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    if resource.at is not None:
        return np.setdiff1d(np.array([y * world.size[0] + x for x, y in resource.at], np.int64), taken)
    suitable, total = _suitable(world, resource), prod(world.size)
    if suitable is not None:
        total, taken = len(suitable), np.flatnonzero(np.isin(suitable, taken))
    cover, free = 1 if resource.cover is None else resource.cover, total - len(taken)
    count = min(free, max(int(cover > 0), round(cover * total)))
    clumps = resource.clumping and count
    numbers = np.arange(free) if clumps else np.sort(rng.choice(free, count, replace=False, shuffle=False))
    cells = _skipping(taken, numbers) if suitable is None else suitable[_skipping(taken, numbers)]
    return _clumped(world, cells, count, resource.clumping, rng) if clumps else cells


def _freedom(resource: Resource) -> tuple[bool, bool]:
    return resource.at is None, resource.on is None


def place_resources(world: World, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The cells with a resource, in order, and its number. Those with the least freedom are placed first."""
    cells, kinds = np.zeros(0, np.int64), np.zeros(0, np.int32)
    for name, resource in sorted(world.resources.items(), key=lambda item: _freedom(item[1])):
        chosen = _scatter(world, resource, cells, stream(seed, f"resource {name}"))
        cells = np.append(cells, chosen)
        kinds = np.append(kinds, np.full(len(chosen), list(world.resources).index(name), np.int32))
        order = np.argsort(cells, kind="stable")
        cells, kinds = cells[order], kinds[order]
    return cells, kinds
