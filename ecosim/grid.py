"""The world as a Mesa grid. A cell is made on first use, and finds its animals in the arrays."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, NoReturn, Self

import mesa
import numpy as np
from mesa.discrete_space import Cell, CellCollection, OrthogonalMooreGrid, PropertyLayer

from ecosim.animal import Animal
from ecosim.errors import UserError
from ecosim.scenario.world import World
from ecosim.simulation.access import Place, as_place

if TYPE_CHECKING:
    from ecosim.model import Ecosystem

DIRECTIONS = [direction for direction in product((-1, 0, 1), repeat=2) if any(direction)]


class NoSuchCell(UserError, KeyError):
    __str__ = UserError.__str__  # a KeyError would show its message in quotes


class Occupants(Sequence[mesa.Agent]):
    """Stands in for a cell's list of agents, which Mesa's neighbourhoods hold on to."""

    def __init__(self, model: "Ecosystem", place: Place) -> None:
        self.model, self.place = model, place
        self.others: list[mesa.Agent] = []
        """Agents of the user's own, which the simulation knows nothing of."""

    def copy(self) -> list[mesa.Agent]:
        return [*self.model._roster.at(self.place), *self.others]

    def __iter__(self) -> Iterator[mesa.Agent]:
        return iter(self.copy())

    def __len__(self) -> int:
        return len(self.copy())

    def __getitem__(self, index: Any) -> Any:
        return self.copy()[index]


class WorldCell(Cell):
    grid: "WorldGrid"

    @cached_property
    def connections(self) -> dict[Place, Cell]:
        (x, y), grid = self.coordinate, self.grid
        places = {(dx, dy): (x + dx, y + dy) for dx, dy in DIRECTIONS}
        if grid.torus:
            places = {way: (x % grid.width, y % grid.height) for way, (x, y) in places.items()}
        return {way: grid[place] for way, place in places.items() if not grid.world.why_closed(*place)}

    def get_neighborhood(self, radius: int = 1, include_center: bool = False) -> CellCollection:
        """Mesa's keeps every cell in a global cache, and with it the whole simulation."""
        return CellCollection(self._neighborhood(radius, include_center), random=self.random)

    def connect(self, other: Cell, key: Any = None) -> NoReturn:
        raise UserError("The scenario's `world` decides which cells are connected. Block cells in its `map`.")

    disconnect = connect

    def add_agent(self, agent: mesa.Agent) -> None:
        if isinstance(agent, Animal):
            agent.cell = self
        else:
            self._agents.others.append(agent)

    def remove_agent(self, agent: mesa.Agent) -> None:
        if isinstance(agent, Animal):
            raise UserError("An animal is always on a cell. Give it another, or call its `remove()`.")
        self._agents.others.remove(agent)

    @property
    def empty(self) -> bool:
        return self.is_empty

    @property
    def resource(self) -> str | None:
        """The name of what grows here."""
        return self.grid.model._access.site(self.coordinate).resource

    @property
    def stock(self) -> float:
        return self.grid.model._access.site(self.coordinate).stock

    @property
    def item(self) -> str | None:
        """The state of the item on view, if there is one and nobody handles it."""
        return self.grid.model._access.site(self.coordinate).item

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __repr__(self) -> str:
        return f"Cell({self.coordinate})"


class Cells(Mapping[Place, Cell]):
    """The open cells."""

    def __init__(self, grid: "WorldGrid") -> None:
        self.grid = grid
        self.made: dict[Place, Cell] = {}

    def __getitem__(self, place: Place) -> Cell:
        if place not in self.made:
            grid, place = self.grid, as_place(place)
            if closed := grid.world.why_closed(*place):
                raise NoSuchCell(f"There is no such cell: {closed}")
            self.made[place] = cell = grid.cell_klass(place, random=grid.random)
            cell.grid, cell._agents = grid, Occupants(grid.model, place)
            del cell.connections  # so that they too are made on first use
        return self.made[place]

    def __iter__(self) -> Iterator[Place]:
        return ((x, y) for x, y in np.argwhere(self.grid.model._access.open_cells()).tolist())

    def __len__(self) -> int:
        return int(self.grid.model._access.open_cells().sum())


class WorldGrid(OrthogonalMooreGrid):
    """Its coordinates are (x, y). Blocked cells are no part of it."""

    def __init__(self, model: "Ecosystem", world: World) -> None:
        # Mesa would make and connect every cell now, which takes 16 s for a million.
        super().__init__((1, 1), random=model.random)
        self.remove_property_layer("empty")
        self.cell_klass = type("GridCell", (WorldCell,), {"_mesa_properties": set()})
        self.model, self.world = model, world
        self.dimensions, self.torus, self._cells = world.size, world.torus, Cells(self)
        del self.all_cells

    @property
    def empty(self) -> PropertyLayer:
        """Whether each cell is open and has nobody on it, at this moment."""
        empty, animals = self.model._access.open_cells(), self.model._access.animals
        rows = animals.rows()
        empty[animals.x[rows], animals.y[rows]] = False
        for place, cell in self._cells.made.items():
            empty[place] &= not cell._agents.others
        return PropertyLayer.from_data("empty", empty)

    def select_random_empty_cell(self) -> Cell:
        places = np.argwhere(self.empty.data)
        if not len(places):
            raise UserError("There is no empty cell.")
        return self[tuple(places[self.random.randrange(len(places))].tolist())]

    def select_cells(
        self,
        conditions: Any = None,
        extreme_values: Any = None,
        masks: Any = None,
        only_empty: bool = False,
        return_list: bool = True,
    ) -> Any:
        own = self.empty.data if only_empty else self.model._access.open_cells()
        masks = [own, *([] if masks is None else masks if isinstance(masks, list) else [masks])]
        return super().select_cells(conditions, extreme_values, masks, False, return_list)
