"""A run is a function of the scenario and the seed."""

import pytest
from pandas.testing import assert_frame_equal

import ecosim
from ecosim.records import MemorySink
from ecosim.simulation import simulation
from ecosim.simulation.state import State
from tests.proof.cases import EVERY_TABLE, LIFE, WATCHER, lab, world

GENES = {"rate": {"start": 0.2, "range": [0, 0.5], "mutation_rate": 0.5}}
ANIMAL = {"genes": GENES, "learner": WATCHER | {"alpha_v": "rate"}, "life": LIFE | {"max_age": 90}}
RELEASE = [
    {
        "name": "train",
        "task": "nut",
        "attempts": 12,
        "until": {"end": ["fed"], "hits": 2, "of": 3},
        "probe": {"task": "berry", "every": 4},
    },
    {"name": "life", "ticks": 40},
]
EVERYTHING = {
    "phases": RELEASE,
    "evolution": {"generations": 2, "selection": "tournament"},
    "variables": {"food": {"draw": [2, 3, 4], "every": 7}},
    "skills": {"cracking": {"end": ["fed"], "hits": 2, "of": 4}},
    "tasks.nut.states.fed.payoff": "$food",
    "tasks.nut.states.gone.leaves": {"same": 0.5},
    "behaviours.pry.ticks": 2,
}
RING = [[n, (n + 1) % 30, 1 + n] for n in range(30)]
CASES = {
    "lab": lambda: lab({"phases.life.ticks": 40}, **ANIMAL),
    "world": lambda: world({"phases.life.ticks": 40}, social={"copy": "better"}, **ANIMAL),
    "network": lambda: world({"phases.life.ticks": 40}, social={"network": RING}, **ANIMAL),
    "radius": lambda: world({"phases.life.ticks": 40}, social={"radius": 4}, **ANIMAL),
    "everything": lambda: world(EVERYTHING, **ANIMAL),
}
cases = pytest.mark.parametrize("name", CASES)


def assert_same(a, b, tables=None):
    assert tables or a.tables == b.tables
    for table in tables or a.tables:
        assert_frame_equal(getattr(a, table), getattr(b, table), check_exact=True, obj=table)


@cases
def test_any_number_of_threads(name):
    scenario = CASES[name]()
    large = {f"groups.{group}.count": 10_000 for group in scenario.groups}  # small runs use one thread
    large |= {"world.size": [200, 200]} if scenario.world else {}
    scenario = ecosim.load(scenario, set=large | EVERY_TABLE | {"record.every": 20})
    one = ecosim.run(scenario)
    for threads in (2, 3):
        assert_same(one, ecosim.run(scenario, threads=threads))


def test_sorting_a_crowd_by_cell(monkeypatch):
    scenario = world({"phases.life.ticks": 300} | EVERY_TABLE, learner=WATCHER)
    unsorted, sorted_at = ecosim.run(scenario), []
    tidy = State.tidy
    monkeypatch.setattr(State, "tidy", lambda state: (sorted_at.append(state.tick), tidy(state)))
    monkeypatch.setattr(simulation, "CROWD", 1)
    assert_same(unsorted, ecosim.run(scenario))
    assert len(sorted_at) > 1


@cases
def test_any_recording(name):
    scenario = CASES[name]()
    full = ecosim.run(scenario, set=EVERY_TABLE | {"record.every": 1})
    for record in ({}, {"every": 7}, {"every": 1000, "sample": 3, "tables": ["steps", "values"]}):
        other = ecosim.run(scenario, set={"record": record})
        assert_same(full, other, ["animals"])
        assert full.info["counts"] == other.info["counts"]
    events = ["steps", "attempts", "watching"]
    assert_same(full, ecosim.run(scenario, set={"record": {"every": 13, "tables": events}}), events)


@cases
def test_stepping_a_mesa_model_and_looking_at_its_agents(name):
    scenario, sink = ecosim.load(CASES[name](), set=EVERY_TABLE), MemorySink()
    model = ecosim.Ecosystem(scenario, sink=sink)
    while model.running:
        model.step()
        assert all(animal.energy > 0 for animal in model.agents)
    assert_same(ecosim.run(scenario), sink.results(scenario, model.simulation.outcome(), None))


@cases
def test_another_seed_gives_another_run(name):
    one, other = (ecosim.run(CASES[name](), seed=seed).animals.energy for seed in (1, 2))
    assert one.tolist() != other.tolist()


def test_a_probe_leaves_no_trace():
    scenario = CASES["lab"]()
    probed = ecosim.run(scenario, set=EVERY_TABLE | {"phases.life.probe": {"task": "berry", "every": 5}})
    assert len(probed.probes) > 100
    assert_same(ecosim.run(scenario, set=EVERY_TABLE), probed, ["animals", "steps", "values", "summary"])
