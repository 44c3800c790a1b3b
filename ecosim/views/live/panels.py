"""The page's parts that are plain HTML."""

from base64 import b64encode
from functools import cache
from io import BytesIO
from typing import Any

import jinja2
import numpy as np
from PIL import Image

from ecosim.animal import Animal
from ecosim.scenario import Scenario
from ecosim.simulation.descriptions import rule_of

from ..colouring import Entry
from .model import Live

MOST_ELEMENTS, MOST_BEHAVIOURS, MOST_STATES = 8, 40, 200
CHART = 290, 70  # pixels


@cache
def _macros() -> Any:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."), autoescape=True, undefined=jinja2.StrictUndefined
    )
    return environment.get_template("panels.html").module


def styles() -> str:
    return str(_macros().styles())


def as_address(image: Image.Image) -> str:
    data = BytesIO()
    image.save(data, "PNG", compress_level=1)
    return f"data:image/png;base64,{b64encode(data.getvalue()).decode()}"


def key_panel(key: list[Entry]) -> str:
    return str(_macros().key(key))


def history_panel(model: Live) -> str:
    history, charts = np.array([*model.history, (model.tick, model.alive, model.mean_energy)]), []
    for label, column in (("Animals alive", 1), ("Mean energy", 2)):
        ticks, values = history[~np.isnan(history[:, column])][:, [0, column]].T
        low, high = values.min(initial=0), values.max(initial=0)
        x, y = ticks / max(1, model.tick) * CHART[0], (1 - (values - low) / (high - low or 1)) * CHART[1]
        points = " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(x.tolist(), y.tolist(), strict=True))
        charts.append({"label": label, "points": points, "low": low, "high": high})
    return str(_macros().history(charts, model.tick, *CHART))


def choice_states(scenario: Scenario) -> dict[str, tuple[str, str]]:
    """The states in which there is a choice, by label."""
    found = [
        (name, task)
        for task in scenario.tasks
        for name, state in scenario.tasks[task].states.items()
        if state.next
    ]
    return {
        f"{task}: {name}" if len(scenario.tasks) > 1 else name: (name, task)
        for name, task in found[:MOST_STATES]
    }


def _largest(sizes: np.ndarray, most: int) -> np.ndarray:
    return np.sort(np.argsort(-sizes, kind="stable")[:most])


def animal_panel(animal: Animal, asked: tuple[str, str] | None) -> str:
    """Its probabilities are for the state `asked`, or else its present state, or else the first."""
    setup, learner = animal.model.setup, animal.learner
    present = asked is None and animal.state is not None
    asked = asked or next(iter(choice_states(setup).values()), None)
    if asked is None:  # there is no task, and so nothing to learn
        return str(_macros().facts(animal))
    chances = animal.probabilities() if present else animal.probabilities(*asked)
    rule, v, w = rule_of(setup, animal.group), np.asarray(learner.v), np.asarray(learner.w)
    elements, behaviours = learner.elements, learner.behaviours
    columns = _largest(np.abs(v).max(axis=1) + np.abs(w), MOST_ELEMENTS)
    rows = _largest(np.array([chances.get(name, -1) for name in behaviours]), MOST_BEHAVIOURS)
    return str(
        _macros().animal(
            animal,
            state=animal.state if present else asked[0],
            elements=[elements[i] for i in columns],
            w=w[columns].tolist() if rule.has_w else [],
            rows=[(behaviours[b], v[columns, b].tolist(), chances.get(behaviours[b])) for b in rows],
            has_v=rule.name != "logistic",
            scale=float(max(np.abs(v).max(), np.abs(w).max(), 0.1)),
            whole=v.shape,
        )
    )
