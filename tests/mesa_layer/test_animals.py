"""An animal shows what the tables say of it, and what is written to it takes effect."""

import numpy as np
import pytest
from mesa.discrete_space import OrthogonalMooreGrid
from scipy.special import softmax

import ecosim
from ecosim import Animal, Ecosystem, UserError
from ecosim.animal import Gone
from tests.mesa_layer.support import ANIMAL, case, finished, island
from tests.proof import ledgers
from tests.proof.cases import EVERY_TABLE, lab, world


def test_what_an_animal_shows_agrees_with_the_tables():
    model, shown, watched = Ecosystem(case("everything")), {}, {}
    while model.running:
        model.step()
        shown |= {(model.tick + 1, a.unique_id): (a.task, a.state) for a in model.agents}
        watched |= {(model.tick, animal): other for animal, other in model.watchers.items()}
    results = model.results()
    steps = results.steps.query("tick > 1 and generation == 0")
    assert all(shown[s.tick, s.animal] == (s.task, s.state) for s in steps.itertuples())
    assert watched == results.watching.set_index(["tick", "animal"]).demonstrator.to_dict() != {}
    table = results.animals.set_index("animal")
    for animal in model.agents:
        row = table.loc[animal.unique_id]
        assert (animal.energy, animal.parent, animal.genes) == (row.energy, row.parent, {"rate": row.rate})
        assert animal.skills == (
            {} if np.isnan(row.acquired_cracking) else {"cracking": row.acquired_cracking}
        )
    assert any(model.agents.get("skills"))


def test_watching_elders_is_no_part_of_any_tick():
    changes = {"evolution": {"generations": 2, "selection": "none"}, "phases.life.ticks": 3}
    model = Ecosystem(world(changes | EVERY_TABLE, **ANIMAL, social={"watch": "elders", "ticks": 5}))
    while model.running:
        model.step()
        assert not model.watchers
    assert len(model.results().watching)


def test_whom_it_watches_is_never_guessed():
    with pytest.raises(UserError, match="add `watching`"):
        _ = Ecosystem(world()).agents[0].watching
    with pytest.raises(UserError, match=r"record\.sample"):
        _ = Ecosystem(case("world", {"record.sample": 2})).agents[5].watching


def test_a_view_follows_its_animal_when_storage_grows_and_never_shows_another():
    model = Ecosystem(case("world", {"groups.a.count": 42, "world.size": [30, 30], "phases.life.ticks": 200}))
    capacity, founders = model.simulation.state.population.capacity, list(model.agents)
    weights = {animal: animal.learner.v for animal in founders}
    while model.simulation.state.population.capacity == capacity:
        model.step()
    saved = model.simulation.population()
    survivors = [animal for animal in founders if animal.alive]
    assert 0 < len(survivors) < 42
    for animal, v in zip(survivors, saved["v"], strict=False):
        assert np.array_equal(weights[animal], v)
    dead = next(animal for animal in founders if not animal.alive)
    assert dead not in model.agents and dead.group == "a"
    for touch in (lambda: dead.energy, lambda: weights[dead][0, 0], lambda: dead.move_to((0, 0))):
        with pytest.raises(Gone, match=f"Animal {dead.unique_id} has died"):
            touch()
    for stranger in (10**6, -1, "Flo"):
        with pytest.raises(Gone, match="There is no animal"):
            model.animal(stranger)


def test_weights_by_name_and_as_an_array():
    learner = Ecosystem(lab()).agents[0].learner
    assert learner.v.shape == (len(learner.elements), len(learner.behaviours)) == (3, 4)
    learner.v["shell", "pry"] = 1
    learner.v["crack"]["bite"] = 2
    learner.v[:, "quit"] -= 3
    learner.v[:, "shake"]["red"] = 4
    learner.v[0, 1:3][1] = 5
    learner.w[["red", "shell"]] = [6, 7]
    learner.w *= 2
    assert learner.v.tolist() == [[1, 0, 5, -3], [0, 2, 0, -3], [0, 0, 4, -3]]
    assert learner.w.to_pandas().to_dict() == {"shell": 14, "crack": 0, "red": 12}
    assert (learner.v + 1).sum() == np.sum(learner.v) + 12 == 15
    learner.v[learner.v < 0] = 0
    assert learner.v.min() == 0
    with pytest.raises(KeyError, match=r"unknown behaviour 'prey'\. Did you mean 'pry'"):
        learner.v["shell", "prey"]
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(learner.v)[0, 0] = 1


def test_weights_set_the_probabilities_and_the_choices():
    model = Ecosystem(lab({"phases.life.learning": False, "groups.a.count": 200, "groups.b.count": 200}))
    for animal in model.agents:
        animal.learner.v["shell"] = [0.5, 0, -0.5, 0.25]
    expected = softmax(2 * np.array([0.5, 0, -0.5, 0.25]))
    assert list(model.agents[0].probabilities("whole").values()) == pytest.approx(expected, rel=1e-5)
    assert list(model.agents[0].probabilities("split")) == ["bite", "shake", "quit"]
    counts = (
        finished(model).choices.query("state == 'whole'").groupby("behaviour", observed=True)["count"].sum()
    )
    assert (counts / counts.sum())[["pry", "bite", "shake", "quit"]].tolist() == pytest.approx(
        expected, abs=0.02
    )


def test_probabilities_follow_the_drives_that_hold_now():
    rules = [{"drive": "hungry", "stimulus": "shell", "repertoire": ["pry"]}]
    animal = Ecosystem(lab(drives={"hungry": {"energy_below": -1}}, predispositions=rules)).agents[0]
    assert len(animal.probabilities("whole")) == 4
    animal.energy = -2
    assert animal.probabilities("whole") == {"pry": 1}


def test_energy_and_genes_take_effect():
    model = Ecosystem(case("world"))
    starved, rich = model.agents[0], model.agents[1]
    starved.energy, rich.energy, rich.age, rich.genes["rate"] = 0, 50, 0, 0
    rich.learner.v = 0.5
    model.step()
    assert not starved.alive and rich.unique_id in model.agents.get("parent")
    assert model.results().animals.set_index("animal").loc[0, "cause"] == "starvation"
    assert rich.genes["rate"] == model.results().animals.set_index("animal").loc[1, "rate"] == 0


@pytest.mark.parametrize(
    ("write", "message"),
    [
        ("animal.energy = float('nan')", "energy must be a number"),
        ("animal.energy = '3'", "energy must be a number"),
        ("animal.age = -1", "age must be a number from 0"),
        ("animal.genes['rate'] = 0.6", "from 0 to 0.5"),
        ("animal.genes['rat'] = 0.1", "Did you mean 'rate'"),
        ("animal.learner.v[0] = [1, 2, float('nan'), 3]", "Each v must be a number"),
        ("animal.learner.w = 1e39", "Each w must be a number"),
        ("animal.cell = (4, 0)", "off the map"),
        ("animal.cell = (-1, 0)", "off the map"),
        ("animal.pos = (1, 1)", "blocked"),
        ("animal.cell = (0.5, 0)", "two whole numbers"),
        ("animal.cell = None", "two whole numbers"),
        ("animal.model.grid[1, 1]", "blocked"),
        ("animal.cell.connect(animal.cell)", "which cells are connected"),
        ("animal.cell.disconnect(animal.cell)", "which cells are connected"),
        ("animal.probabilities('fed')", "unknown state with a choice"),
        ("Animal(animal.model)", "founded by the scenario"),
    ],
)
def test_a_bad_write_is_refused_and_changes_nothing(write, message, tmp_path):
    model = Ecosystem(island(tmp_path))
    before = model.simulation.population()
    with pytest.raises(UserError, match=message):
        exec(write, {"animal": model.agents[0], "Animal": Animal})
    np.testing.assert_equal(model.simulation.population(), before)


@pytest.mark.parametrize("act", [lambda animal: animal.move_to((0, 0)), Animal.remove])
def test_one_that_is_taken_from_its_item_uses_it_up_and_it_regrows_at_once(act, tmp_path):
    model = Ecosystem(island(tmp_path))
    model.run_for(3)
    animal = next(animal for animal in model.agents if animal.state and animal.pos != (0, 0))
    cell = animal.cell
    assert (cell.resource, cell.stock, cell.item) == ("nuts", 2, None) and animal in cell.agents
    act(animal)
    assert cell.stock == 1 and cell.item in ("whole", "split") and animal not in cell.agents
    model.step()
    assert cell.stock == 2
    ledgers.check_all(finished(model))


def test_mesas_own_moves_and_removal():
    model = Ecosystem(case("world"))
    animal = model.agents[0]
    animal.move_to(model.grid[0, 9])
    animal.move_relative((-1, 1))
    assert (
        animal.pos == (11, 0) and animal in model.grid[11, 0].agents and animal not in model.grid[0, 9].agents
    )
    model.run_for(2)
    animal.remove()
    animal.remove()
    row = finished(model).animals.set_index("animal").loc[0]
    assert (row.cause, row.died) == ("removed", 2)


def test_after_the_end_the_tables_stand():
    model = Ecosystem(case("world"))
    before = finished(model).animals
    model.agents.set("energy", 1)
    model.remove_all_agents()
    assert not model.agents and not model.grid.agents
    assert model.results().animals.equals(before)


def test_the_lab_has_no_cells():
    model = Ecosystem(case("lab"))
    assert model.grid is None and model.agents[0].cell is None
    with pytest.raises(UserError, match="no `world`"):
        model.agents[0].cell = (0, 0)


@pytest.mark.parametrize("size", [(1, 1), (2, 3), (5, 4)])
@pytest.mark.parametrize("torus", [False, True])
def test_the_grid_is_as_mesas_own(size, torus):
    model = Ecosystem(
        ecosim.load(world(), set={"world.size": size, "world.torus": torus, "groups.a.count": 5})
    )
    model.run_for(2)
    ours, theirs = model.grid, OrthogonalMooreGrid(size, torus, random=model.random)

    def places(cells):
        return [cell.coordinate for cell in cells]

    assert places(ours.all_cells) == places(theirs.all_cells)
    for cell in theirs:
        for radius in (1, 2):
            assert places(ours[cell.coordinate].get_neighborhood(radius)) == places(
                cell.get_neighborhood(radius)
            )
    assert set(ours.agents) == set(model.agents)
    empty = set(places(theirs)) - set(model.agents.get("pos"))
    assert set(places(ours.empties)) == set(ours.select_cells(only_empty=True)) == empty
    assert not empty or ours.select_random_empty_cell().coordinate in empty
    ours.create_property_layer("shade").data[0, 0] = 1
    assert ours[0, 0].shade == 1
