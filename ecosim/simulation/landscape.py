"""The grid's arrays, and the stock on it."""

from math import log1p
from typing import Any

import numpy as np

from ecosim.engine.frame import FIRST_STATE, NOTHING, SITE, WALL
from ecosim.engine.resources import CALENDAR, STRANDS, UNLIMITED
from ecosim.scenario.tasks import Task
from ecosim.scenario.world import Resource, World

from .chance import key
from .frames import Frames
from .placing import of_classes, place_resources
from .tasks import TaskTables


def _wrapping(side: int, torus: bool) -> np.ndarray:
    return np.array([side - 1 if torus else side, *range(side), 0 if torus else side], np.int32)


def _patience(regrowth: float) -> float:
    """The scale of the wait for an item: 0 if it comes at once, and negative if never."""
    return -1 / log1p(-regrowth) if 0 < regrowth < 1 else regrowth - 1


def _terms(resource: Resource, task: Task) -> dict[str, Any]:
    """What a site's stock and item depend on, as JSON for a checkpoint."""
    choices = [name for name, state in task.states.items() if state.next]
    items = [resource.task, dict(task.entry), choices]
    return {"capacity": resource.capacity, "regrowth": resource.regrowth, "items": items}


class Landscape:
    def __init__(self, world: World, seed: int, frames: Frames) -> None:
        self.world, self.frames = world, frames
        width, height = world.size
        cells, self.site_resource = place_resources(world, seed)
        self.site_y, self.site_x = (part.astype(np.int32) for part in np.divmod(cells, width))
        self.on_view = np.zeros((height + 1, width + 1), np.uint16)
        self.on_view[-1, :] = self.on_view[:, -1] = WALL
        self._open_cells = None
        if world.map:
            blocked = of_classes(world, world.map.blocked)
            self.on_view[:-1, :-1][blocked], self._open_cells = WALL, np.flatnonzero(~blocked)
        site_at = np.zeros(self.on_view.shape, np.int32)
        site_at[self.site_y, self.site_x] = np.arange(len(cells))
        sites = np.zeros(len(cells), SITE)
        sites["site_cell"], sites["site_resource"] = cells + self.site_y, self.site_resource
        self.stock, self.due, self.claim = sites["stock"], sites["due"], sites["claim"]
        self.calendar = np.full((frames.threads, CALENDAR, STRANDS), -1, np.int32)
        self.terms: list[dict[str, Any]] = []
        """Each resource's, when the world last ran."""
        self.sites = np.bincount(self.site_resource, minlength=len(world.resources))
        self.capacity = np.zeros(len(world.resources), np.int32)
        # Along a side of one or two cells, all are each other's neighbours already.
        torus = [world.torus and side > 2 for side in world.size]
        self.columns, self.lines = map(_wrapping, world.size, torus)
        frames.put(
            torus=np.array(torus, np.uint8),
            columns=self.columns,
            lines=self.lines,
            world_width=width,
            world_height=height,
            on_view=self.on_view.ravel(),
            site_at=site_at.ravel(),
            calendar=self.calendar,
            capacity=self.capacity,
            world_key=key(seed, "world"),
            **{name: sites[name] for name in SITE.names or ()},
        )

    def random_places(self, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        width, height = self.world.size
        cells = width * height if self._open_cells is None else self._open_cells
        y, x = np.divmod(rng.choice(cells, count), width)
        return x, y

    def is_open(self, x: int, y: int) -> bool:
        return 0 <= x < self.world.size[0] and 0 <= y < self.world.size[1] and self.on_view[y, x] != WALL

    def follow(self, tables: TaskTables) -> bool:
        """Takes on the resources as they now are. Returns whether the sites need restocking."""
        assert tables.scenario.world
        resources = list(tables.scenario.world.resources.values())
        terms = [_terms(resource, tables.scenario.tasks[resource.task]) for resource in resources]
        for kind, (old, new) in enumerate(zip(self.terms, terms, strict=False)):
            if old["regrowth"] != new["regrowth"]:
                self.due[self.site_resource == kind] = 0
            if old["items"] != new["items"]:
                on_view = self.on_view[self.site_y, self.site_x] >= FIRST_STATE
                self._withdraw((self.site_resource == kind) & on_view)
        self.capacity[:] = [UNLIMITED if r.capacity == "unlimited" else r.capacity for r in resources]
        self.frames.put(
            offer=np.array([tables.entries[r.task] for r in resources], np.int64),
            patience=np.array([_patience(r.regrowth) for r in resources], np.float64),
        )
        changed, self.terms = terms != self.terms, terms
        return changed

    def _withdraw(self, sites: np.ndarray | slice) -> None:
        self.on_view[self.site_y[sites], self.site_x[sites]] = NOTHING

    def refill(self) -> None:
        self._withdraw(slice(None))
        self.stock[:], self.due[:] = self.capacity[self.site_resource], 0
        self.claim[:] = 0

    def totals(self) -> np.ndarray:
        """The stock of each resource."""
        totals = np.zeros(len(self.capacity), np.int64)
        np.add.at(totals, self.site_resource, self.stock.astype(np.int64))
        return totals
