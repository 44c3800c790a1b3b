"""What Python may read and write of a running simulation. Compiled code trusts what is written here."""

from bisect import bisect
from math import inf
from numbers import Integral, Real
from operator import index
from typing import Any, NamedTuple

import numpy as np

from ecosim.engine import commands
from ecosim.engine.frame import FIRST_STATE, GONE, HOLDING, NEXT_ID, PAUSED, TOP, VACANCIES, WALL
from ecosim.engine.grid import NINE
from ecosim.engine.life import REMOVED
from ecosim.engine.resources import UNLIMITED
from ecosim.engine.ticks import STAGES
from ecosim.errors import UserError
from ecosim.scenario.faults import unknown
from ecosim.scenario.values import LARGEST

from .simulation import Simulation
from .vocabulary import Situation

ORDER = tuple(STAGES)
STAY = NINE // 2
Place = tuple[int, int]


class Gone(UserError):
    """The animal has died, or never lived."""


class Site(NamedTuple):
    resource: str | None = None
    stock: float = 0
    item: str | None = None


def checked(what: str, value: Any, low: float = -LARGEST, high: float = LARGEST) -> float:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise UserError(f"{what} must be a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)


def as_place(place: Any) -> Place:
    try:
        x, y = place
        return index(x), index(y)
    except (TypeError, ValueError):
        raise UserError(f"A place is a cell or two whole numbers (x, y), not {place!r}.") from None


class Access:
    """Animals are known by id. Their rows hold only until the simulation next runs."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.state = simulation, simulation.state
        self.animals = self.state.population
        self.groups = list(simulation.scenario.groups)
        self.stage = 0
        """How many stages of the tick under way are done."""
        self._removed = 0
        self._index: tuple[Any, dict[int, int]] = None, {}
        self._situations: list[Situation] = []

    # Time

    def run_stage(self) -> str:
        """Runs the next stage, and names it."""
        stage = ORDER[self.stage]
        self.simulation.run_stage(stage)
        self.stage = (self.stage + 1) % len(ORDER)
        return stage

    def head_count(self) -> tuple[int, int]:
        """Changes with every birth, and with every death that `remove` did not cause."""
        return self.animals.counters.item(NEXT_ID), sum(self.animals.alive()) + self._removed

    def moment(self) -> tuple[int, ...]:
        """Changes whenever the simulation has run."""
        return self.state.tick, self.stage, *self.head_count()

    def last_watched(self) -> int:
        """The latest tick whose stage of watching is done."""
        return self.state.tick + (self.stage > ORDER.index("watch"))

    # Rows

    def row_of(self, animal: int, hint: int = 0) -> int:
        animals = self.animals
        if hint < animals.capacity and animals.id.item(hint) == animal and animals.role.item(hint):
            return hint
        if self._index[0] != (now := (animals.version, animals.counters.item(NEXT_ID))):
            rows = animals.rows()
            self._index = now, dict(zip(animals.id[rows].tolist(), rows.tolist(), strict=True))
        row = self._index[1].get(animal, -1)
        if row >= 0 and animals.role.item(row):
            return row
        if isinstance(animal, Integral) and 0 <= int(animal) < animals.counters[NEXT_ID]:
            raise Gone(f"Animal {animal} has died. The `animals` table has its last values.")
        raise Gone(f"There is no animal {animal!r}.")

    def lives(self, animal: int, hint: int = 0) -> bool:
        try:
            self.row_of(animal, hint)
        except Gone:
            return False
        return True

    def group_of(self, row: int) -> int:
        return bisect(self.animals.starts, row) - 1

    # Reading

    def mean_energy(self) -> float:
        animals, total, count = self.animals, 0.0, 0
        for start, census in zip(animals.starts, animals.census.tolist(), strict=True):
            energy = animals.energy[start : census[TOP]]
            living = energy[animals.role[start : census[TOP]] != GONE] if census[VACANCIES] else energy
            total, count = total + living.sum().item(), count + len(living)
        return total / count if count else np.nan

    def situation(self, row: int) -> Situation | None:
        """Where it stands in an attempt, if it is in one."""
        role, state = self.animals.role.item(row), self.animals.state.item(row)
        return self._situation(state) if role & HOLDING or role == PAUSED else None

    def _situation(self, state: int) -> Situation:
        if state >= len(self._situations):
            self._situations = list(self.state.vocabulary.situations)
        return self._situations[state]

    def open_cells(self) -> np.ndarray:
        """[x, y]: whether an animal can be there."""
        assert self.state.landscape
        return self.state.landscape.on_view[:-1, :-1].T != WALL

    def site(self, place: Place) -> Site:
        land, (x, y) = self.state.landscape, place
        assert land
        # Sites are in the order of their cells.
        first, last = np.searchsorted(land.site_y, np.array([y, y + 1], np.int32))
        site = first + np.searchsorted(land.site_x[first:last], np.int32(x))
        if site == last or land.site_x[site] != x:
            return Site()
        stock, shown = land.stock.item(site), land.on_view.item(y, x)
        return Site(
            list(land.world.resources)[land.site_resource[site]],
            inf if stock == UNLIMITED else stock,
            self._situation(shown).state if shown >= FIRST_STATE else None,
        )

    # Writing

    def write(self, name: str, row: int, value: Any, low: float = -LARGEST) -> None:
        self.animals.arrays[name][row] = checked(name, value, low)

    def write_gene(self, row: int, name: str, value: Any) -> None:
        genes = self.state.setting.descriptions[self.group_of(row)].group.genes
        if name not in genes:
            raise UserError(unknown("gene", name, genes))
        value = checked(f"The gene {name!r}", value, *genes[name].range)
        gene = self.state.vocabulary.genes[name]
        self.animals.genes[row, gene] = self.animals.silent[row, gene] = value

    def write_weights(self, name: str, row: int, values: np.ndarray) -> None:
        for extreme in (values.min(initial=inf), values.max(initial=-inf)):
            checked(f"Each {name}", extreme.item())
        self.animals.arrays[name][row] = values

    def _in_coming_tick(self, what: int, row: int, value: int = 0) -> None:
        self.state.machine.command(self.group_of(row), what, np.array([row]), self.state.tick + 1, value)

    def move(self, row: int, place: Place) -> None:
        animals, world = self.animals, self.simulation.scenario.world
        if not world:
            raise UserError("This scenario has no `world`, so its animals have no cells.")
        if closed := world.why_closed(*place):
            raise UserError(f"Animal {animals.id[row]} cannot go there: {closed}")
        if place != (animals.x.item(row), animals.y.item(row)):
            session = self.state.session
            if session and session.plan.in_world and animals.role[row] & HOLDING:
                self._in_coming_tick(commands.LET_GO, row)
            animals.x[row], animals.y[row] = place
            animals.heading[row] = STAY  # the way that it chose from its old cell may lead into a wall

    def remove(self, row: int) -> None:
        if self.stage:
            self._in_coming_tick(commands.REMOVE, row, REMOVED)
            self.state.note_extinctions()
        else:
            self.simulation.remove(np.array([row]))
        self._removed += 1
