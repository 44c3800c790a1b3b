"""A task as a diagram: choices in a row, and ends in a row beneath. Distances are in inches."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

from ecosim.records import Results
from ecosim.scenario import Scenario
from ecosim.scenario.tasks import State, Task

from .. import style
from .canvas import canvas
from .settings import first_task

MOST_BOXES = 6  # in a row
WIDE, HIGH, PITCH, DROP = 0.95, 0.52, 1.7, 1.6
LETTERS = 16


class Box(NamedTuple):
    states: tuple[str, ...]
    x: float
    y: float
    skipped: bool
    """It stands for states that are left out."""


def task_diagram(results: Results | Scenario, task: str | None = None, *, ax: Axes | None = None) -> Axes:
    """States, and where each behaviour leads. In a large task, some states share a box."""
    scenario = results if isinstance(results, Scenario) else results.scenario
    drawn = scenario.tasks[first_task(results, task)]
    boxes = _laid_out(drawn)
    home = {name: box for box in boxes for name in box.states}
    left, right = min(box.x for box in boxes) - WIDE * 0.6, max(box.x for box in boxes) + WIDE * 0.6
    arrows = {box: _arrows(drawn, box, home) for box in boxes if box.y}
    top = DROP + HIGH / 2 + max(_rise(box, target) for box in arrows for target in arrows[box]) + 0.2
    with canvas(ax, (right - left + 0.1, top + HIGH)) as ax:
        for box in boxes:
            _box(ax, box, drawn)
        for box, targets in arrows.items():
            ends = sorted((target for target in targets if not target.y), key=lambda target: target.x)
            for target, text in targets.items():
                _arrow(ax, box, target, text, ends.index(target) if target in ends else 0)
        ax.set(xlim=(left, right), ylim=(-HIGH * 0.75, top), aspect="equal")
        ax.set_axis_off()
    return ax


def routes(state: State) -> dict[tuple[tuple[str, float], ...], list[str]]:
    """A state's behaviours, by their outcomes and the chances of those."""
    found: dict[tuple[tuple[str, float], ...], list[str]] = {}
    for behaviour, outcomes in state.next.items():
        found.setdefault(tuple((to, p) for to, p in outcomes.items() if p > 0), []).append(behaviour)
    return found


def _laid_out(task: Task) -> list[Box]:
    """Each end lies beneath the middle of the choices that lead to it, as far as there is room."""
    row = _row({name: state for name, state in task.states.items() if state.next})
    choices = [Box(states, PITCH * index, DROP, skipped) for index, (states, skipped) in enumerate(row)]
    leads = {
        box: {to for name in box.states for outcomes in task.states[name].next.values() for to in outcomes}
        for box in choices
    }
    ends = []
    for states, skipped in _row({name: state for name, state in task.states.items() if not state.next}):
        above = [box.x for box in choices if not leads[box].isdisjoint(states)]
        ends.append(Box(states, float(np.mean(above or [choices[-1].x])), 0, skipped))
    ends.sort(key=lambda box: box.x)
    room = (WIDE + 0.3) * np.arange(len(ends))
    packed = [box.x for box in ends] - room
    # Midway between pushing those that overlap to the right, and to the left.
    places = room + (np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]) / 2
    return choices + [box._replace(x=x) for box, x in zip(ends, places, strict=True)]


def _row(states: Mapping[str, State]) -> list[tuple[tuple[str, ...], bool]]:
    """Each box's states, and whether they are skipped. In a long row, alike states share a box."""
    alike: dict[str, list[str]] = {}
    for name, state in states.items():
        kind = repr((state.payoff, state.next)) if len(states) > MOST_BOXES else name
        alike.setdefault(kind, []).append(name)
    row = [(tuple(names), False) for names in alike.values()]
    if len(row) > MOST_BOXES:
        row[2:-2] = [(tuple(name for names, _ in row[2:-2] for name in names), True)]
    return row


def _arrows(task: Task, box: Box, home: Mapping[str, Box]) -> dict[Box, str]:
    """The boxes that a box leads to, and the label of each arrow."""
    if box.skipped:
        reached = (home[to] for name in box.states for way in routes(task.states[name]) for to, _ in way)
        return {target: "" for target in reached if target != box}
    state = task.states[box.states[0]]
    ways: dict[Box, dict[float, list[str]]] = {}
    for outcomes, behaviours in routes(state).items():
        for target in dict.fromkeys(home[to] for to, _ in outcomes):
            chance = round(sum(p for to, p in outcomes if home[to] == target), 6)
            ways.setdefault(target, {}).setdefault(chance, []).extend(behaviours)
    return {target: _label(by_chance, len(state.next)) for target, by_chance in ways.items()}


def _label(by_chance: Mapping[float, Sequence[str]], available: int) -> str:
    lines = []
    for chance, behaviours in list(by_chance.items())[:3]:
        if len(behaviours) > 2:
            lines.append("any" if len(behaviours) == available else f"{len(behaviours)} others")
        else:
            lines += [style.plain(name, 14) for name in behaviours]
        if chance < 1:
            lines[-1] += f"{' ' if len(lines[-1]) < 8 else '\n'}({chance:.3g})"
    return "\n".join([*lines, *["…"] * (len(by_chance) > 3)])


def _words(box: Box, task: Task) -> tuple[list[str], list[str]]:
    """The lines of a box's title, and of the notes beneath it."""
    name, state = box.states[0], task.states[box.states[0]]
    notes = [f"payoff {state.payoff:g}"] * bool(state.payoff and not box.skipped)
    if box.skipped:
        name = f"{len(box.states):,} more states"
    elif len(box.states) > 1:
        notes.append(f"and {len(box.states) - 1:,} alike")
    elif state.next and list(state.shows) != [name]:
        shows = ", ".join(state.shows) or "nothing"
        notes.append(style.plain(f"shows {shows if len(shows) < 15 else f'{len(state.shows)} elements'}", 21))
    if entry := sum(task.entry.get(each, 0) for each in box.states):
        notes.append("entry" if entry > 0.9995 else f"entry ({entry:.2g})")
    title = [style.plain(line) for line in textwrap.wrap(name, LETTERS)]
    fits = len(title) <= 2 and len(title) + len(notes) <= 4
    return title if fits else [style.plain(name, LETTERS)], notes


def _box(ax: Axes, box: Box, task: Task) -> None:
    state, entry = task.states[box.states[0]], any(map(task.entry.get, box.states))
    fill = "#DCECF7" if box.y else "#FBE8C0" if state.payoff > 0 and not box.skipped else "#EEEEEE"
    corner = (box.x - WIDE / 2, box.y - HIGH / 2)
    edge: dict[str, Any] = {"lw": 1.4 if entry else 0.6, "ls": "dotted" if box.skipped else "solid"}
    ax.add_patch(
        FancyBboxPatch(corner, WIDE, HIGH, "round,pad=0,rounding_size=0.07", fc=fill, ec=style.INK, **edge)
    )
    title, notes = _words(box, task)
    for row, line in enumerate(lines := [*title, *notes]):
        look: dict[str, Any] = {"fontsize": 7.5} if row < len(title) else {"fontsize": 6, "color": "#555555"}
        ax.text(box.x, box.y + 0.115 * ((len(lines) - 1) / 2 - row), line, ha="center", va="center", **look)


def _rise(source: Box, target: Box) -> float:
    """How far an arrow arches above the row. It is 0 for one to an end, or to the next box."""
    boxes = (target.x - source.x) / PITCH
    if not target.y or 0 < boxes < 1.99:
        return 0
    return 0.5 if source == target else 0.42 + 0.2 * abs(boxes) + 0.1 * (boxes < 0)


def _arrow(ax: Axes, source: Box, target: Box, text: str, rank: int) -> None:
    side, rise, bend = np.sign(target.x - source.x), _rise(source, target), 0.0
    start, end = np.array([source.x, source.y]), np.array([target.x, target.y])
    if not target.y:
        lean = np.clip((target.x - source.x) / 8, -0.35, 0.35)
        start, end = np.add(start, (lean, -HIGH / 2)), np.add(end, (-lean, HIGH / 2))
        place = start + (end - start) * (0.3 + 0.25 * (rank % 3))
    elif not rise:
        start, end = np.add(start, (WIDE / 2, 0)), np.add(end, (-WIDE / 2, 0))
        place = (start + end) / 2 + (0, 0.09 + 0.055 * text.count("\n"))
    else:
        inset = 0.33 * side or -0.13
        start, end = np.add(start, (inset, HIGH / 2)), np.add(end, (-inset, HIGH / 2))
        arch = rise if side else 0.22
        bend = -2 * arch / (end[0] - start[0])
        place = (start + end) / 2 + (0, arch if side else 0.31 + 0.055 * text.count("\n"))
    line: dict[str, Any] = {"color": style.GREY, "lw": 0.8, "ls": "dotted" if source.skipped else "solid"}
    shape: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 8, "connectionstyle": f"arc3,rad={bend}"}
    ax.add_patch(FancyArrowPatch(tuple(start), tuple(end), shrinkA=0, shrinkB=1, **shape, **line))
    backing = {"fc": "white", "ec": "none", "pad": 0.6}
    ax.text(place[0], place[1], text, ha="center", va="center", fontsize=6.5, bbox=backing, zorder=4)
