"""What a scenario may say although it is needless, or said another way."""

import networkx as nx
import numpy as np
import pytest

import ecosim
from ecosim.scenario import load


@pytest.mark.parametrize(("attempts", "ticks"), [(5, 30), (30, 5)])
def test_lab_phase_ends_at_its_attempts_or_its_ticks(box, attempts, ticks):
    results = ecosim.run(box, set={"phases.training.attempts": attempts, "phases.training.ticks": ticks})
    assert results.phases["attempts"].tolist() == [5, 5]  # an attempt here takes one tick
    assert results.summary["tick"].max() == results.summary["attempts"].sum() / 2 == 5
    assert results.scenario.phases[0].length == f"{attempts} attempts or {ticks} ticks"


@pytest.mark.parametrize(
    ("changes", "need"),
    [
        ({"groups.birds.social.margin": 0.1}, "`copy: better`"),
        ({"groups.birds.social.follow_until": 10}, "`follow`"),
        ({"groups.birds.social.ticks": 10}, "`watch: elders`"),
        ({"groups.birds.life": {"energy": 1, "offspring_energy": 1}}, "`breed_at`"),
        ({"groups.birds.learner.shrink": 0.5}, "`shrink_max`"),
        ({"variables": {"side": {"draw": [1, 2], "every": "run", "change": 0.1}}}, "`every: generation`"),
    ],
)
def test_idle_key_is_allowed_and_noted(box, changes, need):
    assert [need in note for note in load(box, set=changes).notes()] == [True]


def test_run_gives_the_note(box, caplog):
    assert ecosim.run(box, set={"groups.birds.social.margin": 0.1}).info["status"] == "finished"
    assert "groups.birds.social.margin: this has no effect" in caplog.text


def test_founders_column_named_like_a_parameter_passes_through_with_a_note(box, tmp_path):
    (tmp_path / "birds.csv").write_text("name,beta\na,1\nb,2\n")
    scenario = load(box, set={"groups.birds.from": tmp_path / "birds.csv"})
    assert scenario.groups["birds"].origin.table["beta"].tolist() == [1, 2]
    assert ["from.beta: this has no effect" in line for line in scenario.notes()] == [True]


def test_world_needs_no_tasks():
    walk = {"world": {"size": [9, 9]}, "groups": {"ants": {"count": 3}}, "phases": [{"ticks": 20}]}
    counts = ecosim.run(walk).info["counts"]
    assert (counts["moves"], counts["steps"]) == (60, 0)


def test_mother_gives_no_more_than_she_has(box):
    genes = {"ripe": {"start": 8, "range": [5, 50], "mutation_rate": 0}}
    life = {"energy": 10, "breed_at": "ripe", "offspring_energy": 15}
    box |= {"world": {"size": [2, 2]}, "phases": [{"ticks": 1}]}
    animals = ecosim.run(box, set={"groups.birds.genes": genes, "groups.birds.life": life}).animals
    assert animals.sort_values("animal")["energy"].tolist() == [0, 0, 10, 10]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"tasks.box.states.gone.next": {}}, {}),
        ({"groups.birds.social.follow": True}, {"groups.birds.social.follow": 5}),
        ({"groups.birds.social.follow": False}, {}),
        ({"world.blocked": "water"}, {"world.map.blocked": ["water"]}),
        ({"world.resources.seed.clumping": 0}, {}),
        ({"variables": {"pay": 1, "place": None}, "phases.wild.task": "$place"}, {}),
        ({"pay": 3}, {"tasks.box.states.food.payoff": 3}),
        ({"$pay": 3}, {"variables.pay": 3}),
        ({"groups.birds.social.watch": {"network": [[0, 1]]}}, {"groups.birds.social.network": [[0, 1]]}),
        ({"groups.birds.social.watch": nx.path_graph(2)}, {"groups.birds.social.network": nx.path_graph(2)}),
        (
            {"groups.birds.genes.grip.start": 1, "groups.birds.genes.grip.range": [0, 2]},
            {"groups.birds.genes.grip": {"start": 1, "range": [0, 2]}},
        ),
        (
            {"groups.others": {"count": 1}, "phases.wild.task": {"birds": "box", "others": None}},
            {"groups.others": {"count": 1}, "phases.wild.task": {"birds": "box"}},
        ),
    ],
)
def test_two_ways_to_say_the_same(box, one, other):
    seed = {"task": "box", "at": [0, 0]}
    box["world"] = {"map": np.array([["wood", "water"]]), "resources": {"seed": seed}}
    box |= {"phases": [{"name": "wild", "ticks": 1}], "variables": {"pay": 1}}
    box["tasks"]["box"]["states"]["food"]["payoff"] = "$pay"
    assert load(box, set=one) == load(box, set=other)


def test_path_through_a_misspelt_name_adds_nothing(box, refusal):
    box["groups"]["birds"]["drives"] = {"hungry": {"energy_below": 1}}
    assert "Did you mean 'hungry'" in refusal(box, set={"groups.birds.drives.hungy.energy_below": 2})


def test_repeated_list_may_have_a_name_to_address_it_by(box):
    box["phases"] = [{"name": "days", "repeat": 2, "phases": box["phases"]}]
    assert load(box, set={"phases.days.repeat": 3}).phases[-1].name == "training_3"
