"""What each state shows, as arrays."""

from typing import Any

import numpy as np

from .tasks import TaskTables
from .vocabulary import Element

PADDED = 4  # stimuli of up to this many elements are all padded to one size, so that their loops unroll
DENSE = 16  # the mean size from which it pays to run along all of a stimulus's weights


def shown_weights(tables: TaskTables, memory: int) -> dict[int, dict[int, float]]:
    """For each situation with a choice, the intensity of each weighted element."""
    names = tables.vocabulary
    return {
        names.situations[situation]: {
            names.elements[Element(name, situation.previous if memory == 2 else "")]: x
            for name, x in state.shows.items()
        }
        for situation, state in tables.states.items()
        if state.next
    }


def are_dense(tables: TaskTables) -> bool:
    stimuli = [stimulus for stimulus in shown_weights(tables, 1).values() if stimulus]
    shown, spanned = sum(map(len, stimuli)), sum(max(stimulus) - min(stimulus) + 1 for stimulus in stimuli)
    return shown >= max(1, DENSE * len(stimuli), spanned / 2)


def stimulus_fields(tables: TaskTables, memory: int, dense: bool) -> tuple[dict[str, Any], dict[str, int]]:
    """The arrays, and the variant of a rule that they call for."""
    stimuli = shown_weights(tables, memory)
    if dense:
        stimuli = {n: {i: x.get(i, 0) for i in range(min(x), max(x) + 1)} for n, x in stimuli.items() if x}
    width = max([1, *map(len, stimuli.values())])
    situations = len(tables.task_of)
    element, intensity = np.zeros((situations, width), np.int32), np.zeros((situations, width), np.float32)
    size = np.zeros(situations, np.int32)
    for n, stimulus in stimuli.items():
        size[n] = len(stimulus)
        element[n, : size[n]], intensity[n, : size[n]] = list(stimulus), list(stimulus.values())
    unit = not dense and all(list(stimulus.values()) == [1] for stimulus in stimuli.values())
    variant = {"unit": unit, "width": 0 if dense or width > PADDED else width, "dense": dense}
    sums = {"stimulus_size": size, "stimulus_power": np.square(intensity).sum(axis=1)}
    return {"element": element, "intensity": intensity} | sums, variant
