"""The model and the panels behind the page."""

import socket

import pytest

import ecosim
from ecosim.scenario import bundled
from ecosim.views.live import panels, serve
from ecosim.views.live.model import MOST_POINTS, live_model
from tests.mesa_layer.support import case


@pytest.mark.parametrize("name", ["lab", "world", "everything"])
def test_the_live_run_is_the_run(name):
    model = live_model(case(name))()
    while model.running:
        assert "probability in" in panels.animal_panel(model.agents[0], None)
        model.step()
    animals = ecosim.run(case(name)).animals
    assert model.agents.get("energy") == animals[animals.died.isna()].sort_values("animal").energy.tolist()


@pytest.mark.parametrize("name", ["chimpanzees", "self-control", "finch-neuron", "two-options"])
def test_each_slider_sets_a_key_that_exists(name):
    kind = live_model(bundled()[name])
    assert all(dial.low <= dial.value <= dial.high for dial in kind.dials.values())
    assert ecosim.load(kind.base, set={key: dial.value for key, dial in kind.dials.items()}) == kind.base


def test_a_slider_that_only_rounded_its_value_changes_nothing():
    kind = live_model(case("world", {"groups.a.learner.beta": 2.345}))
    assert kind(**{"groups.a.learner.beta": 2.3}).setup.groups["a"].learner.beta == 2.345
    assert kind(**{"groups.a.learner.beta": 2.4}).setup.groups["a"].learner.beta == 2.4


def test_the_history_stays_short():
    model = live_model(case("lab", {"phases.life.ticks": 2000, "groups.a.life": None}))()
    model.skip_phase()
    ticks = [tick for tick, _, _ in model.history]
    assert len(ticks) <= MOST_POINTS and ticks == list(range(0, model.tick + 1, ticks[1]))


def test_an_animal_can_be_inspected_where_there_is_no_task():
    world = {"behaviours": ["a"], "world": {"size": [4, 4]}, "groups": {"a": {"count": 2}}}
    model = live_model(world | {"phases": [{"ticks": 5}]})()
    assert "Animal 1" in panels.animal_panel(model.animal(1), None)


def test_a_port_in_use_is_a_clear_error():
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(ecosim.UserError, match="Cannot use port"),
    ):
        serve(case("lab"), taken.getsockname()[1], browser=False)
