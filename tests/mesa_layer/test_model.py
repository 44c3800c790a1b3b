"""Mesa's own tools work on an Ecosystem, and looking never changes a run."""

import copy
import gc
import weakref

import mesa
import numpy as np
import pytest
from mesa.experimental.data_collection import DataRecorder
from mesa.time import Schedule

import ecosim
from ecosim import Animal, Ecosystem, UserError
from tests.mesa_layer.support import CASES, assert_same, case, finished
from tests.proof.cases import world


@pytest.mark.parametrize("name", CASES)
def test_looking_at_everything_changes_nothing(name):
    model = Ecosystem(case(name))
    while model.running:
        model.step()
        for animal in model.agents.shuffle().select(at_most=8):
            assert sum(animal.probabilities("whole").values()) == pytest.approx(1)
            assert list(animal.probabilities()) == animal.options
            assert animal.cell is None or animal in animal.cell.agents
            assert animal.watching != animal.unique_id
        if model.tick % 20 == 0:
            assert model.results().info["counts"]["ticks"] == model.tick
    assert_same(model.results(), ecosim.run(case(name)))


def test_results_so_far_are_those_of_a_run_that_ends_there():
    model = Ecosystem(case("world", {"record.every": 10}))
    model.run_for(25)
    assert model.results().info["status"] == "running"
    assert_same(model.results(), ecosim.run(case("world", {"record.every": 10, "phases.life.ticks": 25})))


def test_a_run_that_looks_at_nothing_makes_no_agents_or_cells():
    model = Ecosystem(world({"world.size": [1500, 1500], "world.resources": {}}))
    model.run_for(3)
    assert not model._roster.views and "grid" not in vars(model)
    assert len(model.animal(3).cell.neighborhood) == 8
    assert len(model._roster.views) == 1 and len(model.grid._cells.made) == 9


def test_agents_follow_births_deaths_and_generations():
    model = Ecosystem(case("everything"))
    last = model.animal(29)
    agents, seen = model.agents, set()
    assert agents[29] is last and isinstance(last, mesa.discrete_space.CellAgent)
    while model.running:
        model.step()
        assert agents.get("unique_id") == model.simulation.population()["animal"].tolist()
        seen.update(agents.get("unique_id"))
    assert seen == set(model.results().animals.animal) and len(seen) > 60
    assert model.agent_types == [Animal] and len(model.agents_by_type[Animal]) == model.alive


def test_agent_set_operations():
    model = Ecosystem(case("lab", {"groups.a.life": None, "groups.b.life": None}))
    model.run_for(10)
    assert model.agents.groupby("group").count() == {"a": 20, "b": 20}
    assert model.agents.agg("energy", np.mean) == pytest.approx(model.mean_energy)
    model.agents.select(lambda animal: animal.group == "b").set("energy", 70)
    assert {animal.group for animal in model.agents.sort("energy").select(at_most=20)} == {"b"}
    model.agents.select(lambda animal: animal.energy == 70).shuffle_do("remove")
    assert model.alive == len(model.agents) == 20
    model.remove_all_agents()
    assert finished(model).info["status"] == "extinct"


def test_a_data_collector_keeps_the_values_of_each_moment():
    reporters = {"energy": "energy", "w": lambda a: a.learner.w, "genes": "genes", "cell": "cell"}
    model = Ecosystem(
        case("world", {"record.every": 1}),
        model_reporters={"agents": lambda model: len(model.agents)},
        agent_reporters=reporters,
    )
    results = finished(model)
    whole = model.datacollector.get_model_vars_dataframe()[1:]
    assert whole.agents.tolist() == whole.alive.tolist() == results.summary.alive.tolist()
    assert whole.mean_energy.tolist() == pytest.approx(results.summary.energy.tolist())
    each = model.datacollector.get_agent_vars_dataframe().drop(0, level="Step")
    assert each.energy.tolist() == results.tracks.energy.tolist()
    assert [cell.coordinate for cell in each.cell] == list(
        zip(results.tracks.x, results.tracks.y, strict=True)
    )
    assert np.concatenate(each.w.tolist()).tolist() == results.values.query("behaviour == 'pry'").w.tolist()
    assert type(each.genes.iloc[0]) is dict


class Counting(Ecosystem):
    def __init__(self, scenario, **options):
        super().__init__(scenario, **options)
        self.datacollector = mesa.DataCollector({"heads": "alive"})

    def step(self):
        super().step()
        self.datacollector.collect(self)


def batch(model, parameters, **options):
    return mesa.batch_run(model, parameters, display_progress=False, **options)


def test_batch_run_over_settings_and_seeds():
    source, changes = case("world").source, [{"groups.a.learner.beta": beta} for beta in (0, 4)]
    rows = batch(Ecosystem, {"scenario": [source], "set": changes}, rng=[1, np.int64(2)])
    assert len({row["mean_energy"] for row in rows}) == 4
    for row in rows:
        summary = ecosim.run(source, seed=int(row["seed"]), set=row["set"]).summary
        assert (row["Step"], row["mean_energy"]) == (60, pytest.approx(summary.energy.iloc[-1]))


def test_batch_runs_replicates_differ_without_seeds():
    rows = batch(Ecosystem, {"scenario": [case("world", {"seed": 7})]}, rng=[None] * 3)
    assert [row["seed"] for row in rows] == [7, 8, 9]
    assert len({row["mean_energy"] for row in rows}) == 3


def test_batch_run_of_a_subclass_with_its_own_collector():
    rows = batch(Counting, {"scenario": [case("world")]}, rng=5, max_steps=9, data_collection_period=1)
    summary = ecosim.run(case("world"), seed=5, set={"record.every": 1}).summary
    assert [row["heads"] for row in rows] == summary.alive[:9].tolist()


@pytest.mark.parametrize("scenario", [case("lab"), case("lab").source])
def test_batch_run_says_when_it_has_taken_a_scenario_apart(scenario):
    with pytest.raises(UserError, match=r"For batch_run, write \{\"scenario\": \[scenario\]"):
        batch(Ecosystem, {"scenario": scenario})


def test_seeds():
    assert Ecosystem(case("lab"), rng=7).setup.seed == Ecosystem(case("lab"), 7).setup.seed == 7
    drawn = [Ecosystem(case("lab"), rng=np.random.default_rng(n)).setup.seed for n in (1, 1, 2)]
    assert drawn[0] == drawn[1] != drawn[2]
    with pytest.raises(UserError, match="not both"):
        Ecosystem(case("lab"), 1, rng=1)


def test_mesas_clock_keeps_time_with_every_way_of_running():
    model, rung = Ecosystem(case("world")), []

    def ring():
        rung.append(model.tick)

    model.advance(10)
    model.step()
    model.run_for(4)
    assert model.tick == model.steps == model.time == 15
    model.schedule_recurring(ring, Schedule(interval=20, start=20))
    model.advance(1000)
    assert rung == [20, 40, 60] and model.steps == 60 and not model.running
    model.run_for(3)
    assert_same(model.results(), ecosim.run(case("world")))


def test_a_step_may_span_ticks():
    class Daily(Ecosystem):
        def step(self):
            self.advance(12)

    model = Daily(case("world"))
    assert_same(finished(model), ecosim.run(case("world")))
    assert model.steps == 5


def test_agents_of_ones_own_live_beside_the_animals():
    model = Ecosystem(case("world"))
    ranger = mesa.discrete_space.CellAgent(model)
    ranger.cell = model.animal(0).cell
    assert ranger.unique_id == -1 and {ranger, model.animal(0)} <= set(ranger.cell.agents)
    model.run_for(30)
    assert ranger in model.agents and len(model.agents) == model.alive + 1
    cell = ranger.cell
    ranger.remove()
    assert ranger not in cell.agents


def test_mesa_can_draw_the_grid():
    from mesa.visualization import SpaceRenderer
    from mesa.visualization.components import AgentPortrayalStyle

    model = Ecosystem(case("world"))
    renderer = SpaceRenderer(model, backend="matplotlib").setup_agents(lambda animal: AgentPortrayalStyle())
    drawn = renderer.draw_agents().collections[0].get_offsets()
    assert sorted(map(tuple, drawn.tolist())) == sorted(model.agents.get("pos"))


def test_a_copy_is_refused_as_it_would_share_the_compiled_arrays():
    with pytest.raises(UserError, match="cannot be copied"):
        copy.deepcopy(Ecosystem(case("lab")))


def test_a_model_that_was_looked_at_can_be_freed():
    model = Ecosystem(case("world"))
    assert len(model.agents[0].cell.neighborhood) == 8
    simulation = weakref.ref(model.simulation)
    del model
    gc.collect()
    assert simulation() is None


def test_advance_goes_round_mesas_clock_unless_someone_observes_it():
    model = Ecosystem(case("world"))
    model._user_step = None  # Mesa's name for our `step`, which would now fail
    model.advance(5)
    assert model.tick == model.time == 5

    recorded = []
    for run in (Ecosystem.run_for, Ecosystem.advance):
        model = Ecosystem(case("world"))
        model.data_registry.track_model(model, "clock", fields=["tick"])
        recorder = DataRecorder(model, {"clock": {}})
        run(model, 5)
        recorded.append(recorder.get_table_dataframe("clock").tick.tolist())
    assert recorded[0] == recorded[1] == [0, 1, 2, 3, 4]


def test_a_model_takes_an_earlier_run_as_its_scenario(tmp_path):
    earlier = ecosim.run(case("world"), seed=4, out=tmp_path)
    assert_same(finished(Ecosystem(tmp_path / "run.json")), earlier)
