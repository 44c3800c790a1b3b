"""Cases in which the simulation's bookkeeping could go wrong unseen."""

import numpy as np
import pandas as pd
import pytest

import ecosim
from ecosim.simulation import batches, phases

TASK = {"entry": "food", "states": {"food": {"next": {"eat": "fed", "drop": "food"}}, "fed": {"payoff": 1}}}


def scenario(group, *stages, world=None, **more):
    resources = {"food": {"task": "meal", "cover": 0.1, "capacity": "unlimited"}}
    place = {"world": {"resources": resources} | world} if world else {}
    return (
        {
            "behaviours": ["eat", "drop"],
            "tasks": {"meal": TASK},
            "groups": {"birds": group},
            "phases": list(stages),
        }
        | place
        | more
    )


@pytest.mark.parametrize("torus", [True, False])
@pytest.mark.parametrize(
    ("size", "radius"), [([23, 17], 1), ([23, 17], 2), ([40, 9], 5), ([7, 30], 11), ([9, 9], 0)]
)
def test_a_free_animal_watches_exactly_when_someone_steps_within_its_radius(size, radius, torus):
    birds = {"count": 25, "social": {"radius": radius}}
    record = {"every": 1, "tables": ["steps", "tracks", "watching"]}
    results = ecosim.run(
        scenario(birds, {"name": "life", "ticks": 150}, world={"size": size, "torus": torus}, record=record)
    )
    places, keys = results.tracks[["tick", "animal", "x", "y"]], ["tick", "animal"]
    stepped = places.set_index(keys).index.isin(results.steps.set_index(keys).index)
    pairs = places[~stepped].merge(places[stepped], on="tick", suffixes=("", "_other"))
    gaps = np.abs(pairs[["x", "y"]].to_numpy() - pairs[["x_other", "y_other"]].to_numpy())
    pairs = pairs[(np.minimum(gaps, size - gaps) if torus else gaps).max(axis=1) <= radius]
    watching = results.watching
    assert len(watching) > 10
    assert set(zip(watching.tick, watching.animal, strict=True)) == set(
        zip(pairs.tick, pairs.animal, strict=True)
    )
    seen = watching.merge(pairs, left_on=[*keys, "demonstrator"], right_on=[*keys, "animal_other"])
    assert len(seen) == len(watching)


def test_a_phase_that_does_not_count_leaves_fitness_alone_even_for_those_that_die_in_it():
    birds = {"count": 40, "life": {"energy": 5, "max_age": 40}}
    counted, excused = (
        {"name": "counted", "task": "meal", "ticks": 10},
        {"name": "play", "task": "meal", "ticks": 15, "fitness": False},
    )
    results = ecosim.run(scenario(birds, counted, excused, record={"tables": ["steps"]}))
    animals = results.animals.set_index("animal").sort_index()
    earned = results.steps.query("phase == 'counted'").groupby("animal").payoff.sum()
    assert animals.died.between(11, 25).any()
    pd.testing.assert_series_equal(animals.fitness, 5 + earned, check_names=False)


def test_the_item_of_a_removed_animal_regrows_in_the_next_tick():
    resources = {"food": {"task": "meal", "cover": 1, "capacity": 1, "regrowth": 1}}
    stages = {"name": "claim", "ticks": 1}, {"name": "after", "ticks": 1, "remove": {"share": 0.5}}
    results = ecosim.run(scenario({"count": 20}, *stages, world={"size": [20, 20], "resources": resources}))
    assert results.resources.used.iloc[-1] >= 5
    assert results.resources.stock.iloc[-1] == 400


def test_a_model_that_was_interrupted_midway_refuses_to_go_on(monkeypatch):
    model = ecosim.Ecosystem(scenario({"count": 3}, {"name": "life", "task": "meal", "ticks": 2}))

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(phases, "end", interrupt)
        model.advance(2)
    with pytest.raises(ecosim.UserError, match="interrupted"):
        model.step()
    with pytest.raises(ecosim.UserError, match="interrupted"):
        model.results()


def test_a_state_may_be_called_same_unless_a_leftover_could_mean_it():
    states = {"same": {"next": {"eat": "fed", "drop": "same"}}, "fed": {"payoff": 1}}
    matching = scenario({"count": 5}, {"name": "life", "task": "meal", "attempts": 3})
    matching |= {"tasks": {"meal": {"entry": "same", "states": states}}, "record": {"tables": ["attempts"]}}
    attempts = ecosim.run(matching).attempts
    assert list(zip(attempts.entry, attempts.end, strict=True)) == [("same", "fed")] * 15
    with pytest.raises(ecosim.ScenarioError, match="could mean"):
        ecosim.load(matching, set={"tasks.meal.states.fed.leaves": "same"})


@pytest.mark.parametrize("world", [None, {"size": [9, 9]}])
@pytest.mark.parametrize("tick", [0, 9, 10, 20])
def test_a_removal_just_before_the_run_is_stopped_is_in_the_summary(world, tick):
    phase = {"name": "life", "ticks": 50} | ({} if world else {"task": "meal"})
    model = ecosim.Ecosystem(scenario({"count": 5}, phase, world=world, record={"every": 10}))
    model.advance(tick)
    model.animal(2).remove()
    results = model.results()
    last = results.summary.iloc[-1]
    assert results.summary.deaths.sum() == results.info["counts"]["deaths"] == 1
    assert (last.tick, last.alive, last.energy) == (tick, 4, pytest.approx(model.mean_energy))


def test_the_length_of_each_table_is_known_before_it_is_made(monkeypatch):
    monkeypatch.setattr(batches, "MOST_ROWS", 77)
    phase = {"task": "meal", "attempts": 30, "probe": {"task": "meal", "every": 10}}
    results = ecosim.run(scenario({"count": 20}, phase, record={"tables": ["steps", "attempts", "values"]}))
    lengths = {name: results.rows(name) for name in results.tables}
    assert lengths == {name: len(getattr(results, name)) for name in results.tables}
    assert lengths["values"] == 20 * 30 * 2


def test_values_has_shrinkage_even_if_only_a_later_phase_switches_it_on():
    def values(**later):
        stages = [{"name": "first", "task": "meal", "ticks": 9}, {"task": "meal", "ticks": 9} | later]
        return ecosim.run(scenario({"count": 9}, *stages, record={"tables": ["values"]})).values

    assert "shrinkage" not in values()
    most = values(set={"groups.birds.learner.shrink_rate": 0.1}).groupby("tick").shrinkage.max()
    assert most[9] == 0 < most[18]
