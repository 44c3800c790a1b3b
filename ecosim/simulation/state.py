"""All that a run holds, and the changes to it that keep its parts in step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ecosim.engine import commands
from ecosim.engine.frame import ACTIVE, HOLDING, LAST_ACTIVE, TO_SAMPLE
from ecosim.engine.life import CAUSES
from ecosim.engine.recording import HEAD, LOGS
from ecosim.engine.rules.variants import compile_rule
from ecosim.engine.ticks import CHOOSE, WHOLE_TICK
from ecosim.records import Sink
from ecosim.scenario import Scenario
from ecosim.scenario.groups import Group

from .chance import stream
from .landscape import Landscape
from .machine import Machine
from .needs import animal_shapes, check_growth
from .networks import first_nodes
from .origins import saved_elements
from .population import Population
from .recorder import Recorder
from .sessions import Session
from .settings import Setting, Settings
from .variables import Variables

TICK, GROUP, CAUSE = map((HEAD + LOGS["animals"]).index, ("tick", "group", "cause"))


def _rows_each(scenario: Scenario, group: Group) -> int:
    """Founders that breed would otherwise be moved to larger arrays at once."""
    return 3 if group.life and group.life.breed_at is not None else 2 if scenario.evolution else 1


class State:
    def __init__(self, scenario: Scenario, sink: Sink, threads: int) -> None:
        self.scenario = scenario
        self.tick = self.generation = self.phase = 0
        self.extinct: dict[str, dict[str, Any]] = {}
        self.settings = Settings(scenario, saved_elements(scenario))
        self.vocabulary = self.settings.vocabulary
        self.setting = self.settings.under({}, {})
        self.machine = Machine(threads, len(scenario.groups), scenario.seed)
        self.frames = self.machine.frames
        self.nodes = first_nodes(scenario)
        rooms = [group.count * _rows_each(scenario, group) for group in scenario.groups.values()]
        shapes = animal_shapes(scenario, self.vocabulary)
        self.population = Population(self.frames, rooms, shapes, self.settings.dense, self.nodes[-1])
        self.landscape = Landscape(scenario.world, scenario.seed, self.frames) if scenario.world else None
        self.recorder = Recorder(scenario, self.vocabulary, self.frames, sink)
        self.variables = Variables(scenario)
        self.session: Session | None = None
        """None between generations, and at the end."""
        self._bound: Setting | None = None
        self.frames.put(every=1)

    def command(
        self, group: int, what: int, rows: np.ndarray, value: int = 0, coming: bool = False
    ) -> np.ndarray:
        return self.machine.command(group, what, rows, self.tick, value, coming)

    def groups(self) -> Iterator[tuple[int, np.ndarray]]:
        """Each group's number and living rows."""
        return ((group, self.population.rows(group)) for group in range(self.frames.groups))

    def present_setting(self) -> Setting:
        return self.settings.at(self.phase, self.variables.values())

    def first_setting(self, generation: int) -> Setting:
        """The one in which that generation begins, if it begins now."""
        return self.settings.at(0, self.variables.values_at(generation, self.tick))

    def adopt(self, setting: Setting) -> None:
        """Puts a setting into effect, making room for any new elements and behaviours."""
        if setting is self._bound:
            return
        animals, self.setting = self.population, setting
        known = animals.v.shape[1:]
        animals.widen(animal_shapes(setting.scenario, self.vocabulary))
        animals.context[:] = 0  # drives may have gone, and the rest are felt anew in each tick
        self.bind()
        if known != animals.v.shape[1:]:
            for group, rows in self.groups():
                learned = animals.v[rows, : known[0], : known[1]], animals.w[rows, : known[0]]
                self.command(group, commands.ENDOW, rows)
                animals.v[rows, : known[0], : known[1]], animals.w[rows, : known[0]] = learned

    def bind(self) -> None:
        self._bound = setting = self.setting
        edges = max(len(description.fields["edge_node"]) for description in setting.descriptions)
        self.machine.allow(len(self.vocabulary.behaviours), edges)
        self.recorder.fit(self.population.capacity)
        self.frames.put(**setting.tables.fields)
        if self.population.remaining.any():  # a long behaviour ends in its time, even if none is long now
            self.frames.put(lasting=True)
        for group, description in enumerate(setting.descriptions):
            rule = description.rule
            layout, address = compile_rule(rule, description.variant)
            layout.fields["v"].words(self.population.v)  # fails unless it is laid out as was compiled in
            arrays = {name: self.population.arrays[f"{rule.name}.{name}"] for name in rule.arrays}
            self.frames.put(group, None, layout, rule=address, **description.fields, **arrays)

    def close_session(self) -> None:
        self.session = None
        self.frames.put(excusing=False)

    def restock(self) -> None:
        assert self.landscape
        self.landscape.calendar[:] = -1
        self.command(0, commands.RESTOCK, np.arange(len(self.landscape.stock)), coming=True)

    def settle_in(self, group: int, rows: np.ndarray) -> None:
        """Gives a new generation its places in the network and on the grid."""
        animals = self.population
        animals.node[rows] = nodes = np.arange(self.nodes[group], self.nodes[group + 1])
        animals.node_row[nodes] = rows
        if self.landscape:
            rng = stream(self.scenario.seed, "places", self.generation, group)
            animals.x[rows], animals.y[rows] = self.landscape.random_places(len(rows), rng)

    def start_sampling(self) -> None:
        self.population.census[:, TO_SAMPLE] = self.scenario.record.sample or 2**62

    def rearrange(self, orders: list[np.ndarray], rooms: list[int] | None = None) -> None:
        animals = self.population
        animals.rearrange(orders, rooms)
        if self.landscape and self.session and self.session.plan.in_world:
            rows = animals.rows()
            handlers = rows[animals.role[rows] & HOLDING != 0]
            self.landscape.claim[animals.site[handlers]] = handlers
        if rooms:
            self.bind()

    def make_room(self, needed: list[int]) -> None:
        """Grows the stretch of each group that lacks the rows needed, to half as many again."""
        animals = self.population
        rooms = [
            room if need <= room else need * 3 // 2 for need, room in zip(needed, animals.rooms, strict=True)
        ]
        if rooms != animals.rooms:
            each = sum(array[:1].nbytes for array in animals.arrays.values())
            check_growth(self.tick, sum(animals.alive()), sum(rooms) * each)
            self.rearrange([rows for _, rows in self.groups()], rooms)

    def tidy(self) -> None:
        """Packs the living in the order of their cells, so that neighbours in storage read the same cells."""
        assert self.scenario.world
        animals, width, orders = self.population, self.scenario.world.size[0], []
        for _, rows in self.groups():
            cells = animals.y[rows].astype(np.int64) * width + animals.x[rows]
            orders.append(np.sort(cells << 31 | rows) & (2**31 - 1))
        self.rearrange(orders)

    def run(self, ticks: int, session: Session, tick: int, stages: int = WHOLE_TICK) -> tuple[int, bool]:
        """Runs up to that many ticks after `tick`. Returns the last, and whether anyone is still active."""
        animals, plan = self.population, session.plan
        alive = sum(animals.alive())
        if stages & CHOOSE:  # a flush later in the tick would put its rows out of order
            self.recorder.make_room()
        # Steps are logged in their final order if all animals take each tick together.
        apart = plan.apart and stages == WHOLE_TICK and "steps" not in self.recorder.logs.usual
        if apart and ticks > 1:
            ticks = min(ticks, self.recorder.logs.ticks_left(alive, session.every))
        ran = self.machine.run(tick, ticks, stages, alive, apart)
        if plan.shared["lives"]:
            self.note_extinctions()
        if any(animals.census[:, ACTIVE].tolist()):
            return tick + ran, True
        return max(tick + 1, int(animals.counters[LAST_ACTIVE])), False

    def note_extinctions(self) -> None:
        """A group that has just died out is put down to the death of its last member."""
        for name, alive in zip(self.scenario.groups, self.population.alive(), strict=True):
            if not alive and self.scenario.groups[name].count and name not in self.extinct:
                deaths = self.recorder.logs.latest("animals")
                deaths = deaths[deaths[:, GROUP] == self.vocabulary.groups[name]]
                tick, cause = max(deaths[:, [TICK, CAUSE]].astype(int).tolist())
                self.declare_extinct(name, tick, CAUSES[cause - 1])

    def declare_extinct(self, group: str, tick: int, cause: str) -> None:
        self.extinct[group] = {"generation": self.generation, "tick": tick, "cause": cause}
