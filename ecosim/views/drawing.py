"""The picture of the world, or of the lab, that the live view and the animation share."""

from collections.abc import Mapping
from math import ceil, sqrt
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from ecosim.model import Ecosystem
from ecosim.records import Batch
from ecosim.scenario import Scenario, load
from ecosim.simulation.scenes import Scene

from . import style
from .colouring import Entry, colours_of
from .ground import EMPTIED, ground, land_colours, resource_colours

FINE = 2  # it is drawn this many times too large, and shrunk to smooth its edges
MOST_LINES = 5000


class Nowhere:
    """A sink for tables that nobody will read."""

    def write(self, name: str, batch: Batch) -> None:
        pass


def for_drawing(scenario: Any) -> Scenario:
    """The same run, recording only who watches whom."""
    return load(scenario, set={"record": {"tables": ["watching"]}})


def caption(model: Ecosystem) -> str:
    evolution = model.setup.evolution
    parts = [f"generation {model.generation:,}"] if evolution else []
    parts += [f"phase {model.phase}"] if len(model.setup.phases) > 1 else []
    return "  ·  ".join([*parts, f"tick {model.tick:,}", f"{model.alive:,} alive"])


def _cages(scene: Scene) -> tuple[np.ndarray, np.ndarray, tuple[int, int]]:
    """Places for animals in the lab: row by row from the top, with each observer after its partner."""
    followed = np.where(scene.partner >= 0, scene.partner, scene.animal)
    _, party, sizes = np.unique(followed, return_inverse=True, return_counts=True)
    rank = np.argsort(np.lexsort((scene.partner >= 0, followed, -sizes[party])))
    largest = int(sizes.max(initial=1))  # rows hold whole parties, so that no line crosses the picture
    across = largest * ceil(sqrt(max(len(rank), 16) * 1.5) / largest)
    down = max(1, ceil(len(rank) / across))
    return rank % across, down - 1 - rank // across, (across, down)


class Picture:
    def __init__(
        self, scene: Scene, colouring: str, watchers: Mapping[int, int], size: int, chosen: int | None = None
    ) -> None:
        """`size` is its longer side in pixels, and `chosen` the id of an animal to draw a ring around."""
        self.scene, self.world = scene, scene.scenario.world if scene.in_world else None
        x, y, self.cells = (scene.x, scene.y, self.world.size) if self.world else _cages(scene)
        self.scale = FINE * size / max(self.cells)
        self.extent = np.array([FINE * max(8, round(side * self.scale / FINE)) for side in self.cells])
        self.places = self._pixels(x, y)
        colours = colours_of(scene, colouring)
        self.key = list(colours.key)
        canvas = self._ground()
        self._join(canvas, watchers)
        pixels = np.array(canvas)
        self._dot(pixels, style.as_bytes(colours.palette), colours.chosen)
        canvas = Image.fromarray(pixels)
        for centre in self.places[scene.animal == chosen]:
            self._ring(canvas, centre)
        self.image = canvas.reduce(FINE)

    def animal_near(self, x: float, y: float) -> int | None:
        """The id of the one drawn nearest to a pixel."""
        distance = np.hypot(*(self.places - (FINE * x, FINE * y)).T)
        return int(self.scene.animal[distance.argmin()]) if len(distance) else None

    def _pixels(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """North is up. Each animal has its own spot in a cell, so that those who share one all show."""
        spots = np.outer(self.scene.animal, (0.7548776662, 0.5698402910)) % 1 - 0.5
        centres = np.column_stack([x + 0.5, self.cells[1] - y - 0.5]) + spots * (0.5 if self.world else 0)
        return centres * self.extent / self.cells

    @property
    def radius(self) -> float:
        """Of an animal's dot: nearly half a cell, unless that is tiny or they are crowded."""
        roomy = 0.3 * sqrt(self.extent.prod() / max(1, len(self.places)))
        wanted = np.clip(0.45 * self.scale, 2.5 * FINE, 12 * FINE)
        return max(1.0, min(wanted, 0.75 * roomy if self.world else roomy))

    def _ground(self) -> Image.Image:
        size, world, scene = tuple(self.extent.tolist()), self.world, self.scene
        if not world:
            return Image.new("RGB", size, "white")
        land, resources = land_colours(world), resource_colours(world)
        blocked = [land[name] for name in world.map.blocked] if world.map else []
        self.key += [Entry("square", colour, "blocked") for colour in blocked[:1]]
        self.key += [Entry("square", colour, name) for name, colour in resources.items()]
        if not scene.site_stocked.all():
            *_, pale = resource_colours(world, EMPTIED).values()
            self.key.append(Entry("square", pale, "pale: used up"))
        cells = ground(world, max(size), scene.site_x, scene.site_y, scene.site_resource, scene.site_stocked)
        return Image.fromarray(cells[::-1]).resize(size, Image.Resampling.NEAREST)

    def _join(self, canvas: Image.Image, watchers: Mapping[int, int]) -> None:
        """A line from each watcher to its demonstrator, the short way round a torus."""
        pairs = np.array(list(watchers.items()), int).reshape(-1, 2)
        pairs = pairs[np.isin(pairs, self.scene.animal).all(axis=1)]
        if not len(pairs):
            return
        self.key.append(Entry("line", style.INK, f"watching ({len(pairs):,})"))
        sample = pairs[:: ceil(len(pairs) / MOST_LINES)]
        start, end = self.places[np.searchsorted(self.scene.animal, sample.T)]
        wrap = ((end - start) / self.extent).round() * self.extent * bool(self.world and self.world.torus)
        lines = np.vstack([np.hstack([start, end - wrap]), np.hstack([start + wrap, end])[wrap.any(axis=1)]])
        pen, width = ImageDraw.Draw(canvas), int(np.clip(self.radius / 2.5, 1, 2 * FINE))
        for line in lines.tolist():
            pen.line(line, style.INK, width)

    def _dot(self, pixels: np.ndarray, palette: np.ndarray, index: np.ndarray) -> None:
        reach, order = np.arange(-int(self.radius), int(self.radius) + 1), np.argsort(index, kind="stable")
        disc = np.argwhere(np.hypot(reach[:, None], reach) <= self.radius + 0.25) + reach[0]
        x, y = (
            (self.places[order, axis, None].astype(np.int32) + disc[:, axis]).clip(0, self.extent[axis] - 1)
            for axis in (0, 1)
        )
        whole = np.dtype((np.void, 3))  # a pixel at a time is quicker than a byte at a time
        pixels.view(whole).put(y * self.extent[0] + x, palette.view(whole)[index[order]].repeat(len(disc)))

    def _ring(self, canvas: Image.Image, centre: np.ndarray) -> None:
        pen, radius = ImageDraw.Draw(canvas), self.radius + 6 * FINE
        for colour, outer, width in (("white", radius + FINE, 4 * FINE), ("black", radius, 2 * FINE)):
            pen.ellipse([*(centre - outer), *(centre + outer)], outline=colour, width=width)
