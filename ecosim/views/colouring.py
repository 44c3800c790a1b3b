"""The colours of animals in the live view and the animation, and the key to them."""

from typing import Literal, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.colors import to_hex

from ecosim.errors import UserError
from ecosim.scenario import Scenario
from ecosim.scenario.faults import unknown
from ecosim.simulation.scenes import Scene

from . import style

WITHOUT = "#9A9A9A"
MOST_ENTRIES = 12
SHADES = 32  # of a ramp: few enough for a GIF's palette


class Entry(NamedTuple):
    """A line of the key."""

    shape: Literal["dot", "square", "line"]
    colour: str
    text: str


class Colours(NamedTuple):
    palette: list[str]
    """Animals of a later colour are drawn over those of an earlier one."""
    chosen: np.ndarray
    key: list[Entry]


def colourings(scenario: Scenario) -> list[str]:
    """What animals can be coloured by. The first is the default."""
    genes = dict.fromkeys(gene for group in scenario.groups.values() for gene in group.genes)
    usual = ["group", "state", "energy"] if scenario.world else ["energy", "state", "group"]
    return [*(f"skill {name}" for name in scenario.skills), *usual, *(f"gene {name}" for name in genes)]


def find_colouring(scenario: Scenario, name: str | None) -> str:
    """A skill or a gene may also go by its bare name."""
    known = colourings(scenario)
    for full in known[:1] if name is None else (name, f"skill {name}", f"gene {name}"):
        if full in known:
            return full
    raise UserError(unknown("colouring", name, known))


def colours_of(scene: Scene, colouring: str) -> Colours:
    kind, _, name = colouring.partition(" ")
    if kind == "skill":
        labels = [f"without {name}", f"with {name}"]
        return _classes(scene.skills[name].astype(int), labels, [style.BLUE, style.VERMILION])
    if kind == "group":
        return _classes(scene.group, list(scene.scenario.groups), style.colours(len(scene.scenario.groups)))
    if kind == "state":
        return _classes(
            scene.state + 1, ["in no attempt", *scene.states], [WITHOUT, *style.colours(len(scene.states))]
        )
    if kind == "gene":
        ranges = [group.genes[name].range for group in scene.scenario.groups.values() if name in group.genes]
        return _ramp(scene.genes[name], name, float(np.min(ranges)), float(np.max(ranges)))
    low, high = (scene.energy.min(), scene.energy.max()) if len(scene.energy) else (0, 0)
    return _ramp(scene.energy, "energy", low, high)


def _classes(index: np.ndarray, labels: list[str], palette: list[str]) -> Colours:
    counts = np.bincount(index, minlength=len(labels))
    listed = np.sort(np.argsort(-counts, kind="stable")[:MOST_ENTRIES])
    return Colours(palette, index, [Entry("dot", palette[n], f"{labels[n]} ({counts[n]:,})") for n in listed])


def _ramp(values: np.ndarray, name: str, low: float, high: float) -> Colours:
    ramp = [to_hex(colour) for colour in mpl.colormaps[style.SEQUENTIAL](np.linspace(0, 0.95, SHADES + 1))]
    lacking = np.isnan(values)
    shade = np.nan_to_num((values - low) / (high - low or 1) * SHADES).round().astype(int)
    ticks = range(0, SHADES + 1 if high > low else 1, SHADES // 4)
    key = [
        Entry("dot", ramp[n], f"{name} " * (n == 0) + f"{low + (high - low) * n / SHADES:.3g}") for n in ticks
    ]
    key += [Entry("dot", WITHOUT, "without the gene")] * bool(lacking.any())
    return Colours([WITHOUT, *ramp], np.where(lacking, 0, 1 + shade), key)
