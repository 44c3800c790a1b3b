"""The `stimuli` shorthand: a choice state for each stimulus in a table of features."""

import hashlib
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from .. import limits
from ..building import as_list, build, mapping
from ..faults import Fault, Place, require
from ..files import Files
from ..readers.tables import Table, heading, read_table
from ..readers.text import label, roughly
from ..values import Index, Name, Strict
from .chances import chances, targets
from .states import Shorthand, Written


class Stimuli(Strict):
    """A state for each stimulus. Each feature is an element, standardised over the whole file."""

    file: Name
    """A table with a row for each rendition, and a column for each feature."""
    name: Name | None = None
    """The column that names the stimulus, whose rows are renditions. By default each row is a stimulus."""
    where: dict[Name, list[Name]] = Field(default_factory=dict)
    """Only rows that have this value, or one of these values, in each of these columns."""
    by: Name | None = None
    """The column of classes, which are the keys of the task's `next`. The default is `name`."""
    features: list[Name] | None = None
    """The columns of features. The default is every other column that has numbers."""
    ignore: list[Name] = Field(default_factory=list)
    """Columns of numbers that are not features."""
    noise: Index = 0
    """How many features of frozen, standard normal noise to add: `noise_1`, `noise_2` ..."""
    unit_length: bool = False
    """Scale each stimulus so that its squared intensities add up to 1."""


def stimulus_states(task: dict[str, Any], at: Place, known: list[str], files: Files) -> Shorthand:
    """The stimuli as a task is written by hand, with an end state for each name in `next`."""
    place = (*at, "stimuli")
    stimuli = _stimuli(task["stimuli"], place)
    content = files.read(stimuli.file, (*place, "file"))
    key = ("stimuli", content, stimuli.model_dump_json(exclude={"file"}))
    shown, kinds, classes = files.parsed(key, lambda: _read(content, stimuli, files, place))
    moves = mapping(task.get("next"), (*at, "next"))
    if not moves:
        raise Fault(at, "`stimuli` need the task's `next`: for each class, where each behaviour leads.")
    by_class = {label(kind): mapping(outcomes, (*at, "next", kind)) for kind, outcomes in moves.items()}
    ends = dict.fromkeys(end for outcomes in by_class.values() for end in targets(outcomes))
    for kind in moves:
        if kind != "otherwise":
            require("class", label(kind), classes, (*at, "next", kind))
        for behaviour, outcome in by_class[label(kind)].items():
            if behaviour != "otherwise":
                require("behaviour", behaviour, known, (*at, "next", kind, behaviour))
            chances(outcome, (*at, "next", kind, behaviour), "state", ends)
    states = {}
    for name, state in shown.items():
        kind = kinds[name]
        if kind not in by_class and "otherwise" not in by_class:
            raise Fault((*at, "next"), f"say where the behaviours lead for the class {kind!r}.")
        states[name] = state | {"next": by_class.get(kind, by_class.get("otherwise"))}
    states |= {end: {} for end in ends if end not in states}
    return Shorthand(Written(states), dict.fromkeys(shown, 1 / len(shown)))


def _stimuli(value: Any, place: Place) -> Stimuli:
    data = {"file": value} if isinstance(value, str) else mapping(value, place)
    where = mapping(data.get("where"), (*place, "where"))
    lists = {key: as_list(data[key]) for key in ("features", "ignore") if data.get(key) is not None}
    stimuli = build(Stimuli, data, place, where={key: as_list(item) for key, item in where.items()}, **lists)
    if stimuli.features is not None and stimuli.ignore:
        raise Fault((*place, "ignore"), "give either `features` or `ignore`.")
    return stimuli


def _read(
    content: bytes, stimuli: Stimuli, files: Files, place: Place
) -> tuple[dict[str, Any], dict[str, str], dict[str, None]]:
    """What each stimulus shows, its class, and all the classes in the file."""
    key = ("features", content, stimuli.model_dump_json(include={"name", "by", "features", "ignore"}))
    table, raw = files.parsed((*key, *stimuli.where), lambda: _table(content, stimuli, place))
    table = replace(table, file=stimuli.file, place=place)
    numbered = pd.Series([f"row_{n}" for n in range(1, len(raw) + 1)], raw.index)
    names = table.names(stimuli.name) if stimuli.name else numbered
    classes = _labels(table.names(stimuli.by) if stimuli.by else names)
    chosen = _chosen(table, stimuli)
    elements = [*raw, *_noise_names(stimuli, table, raw, int(chosen.sum()))]
    standard = ((raw - raw.mean()) / raw.std(ddof=0))[chosen].to_numpy()
    rows = np.hstack([standard, _noise(names, raw, chosen, stimuli.noise)])
    renditions: dict[str, list[np.ndarray]] = {}
    kinds: dict[str, str] = {}
    for line, name, kind, row in zip(raw.index[chosen], names[chosen], classes[chosen], rows, strict=True):
        if kinds.setdefault(name, kind) != kind:
            raise table.fault(line, f"the stimulus {name!r} is of class {kinds[name]!r} on an earlier line.")
        renditions.setdefault(name, []).append(row)
    limits.at_most(limits.STATES, len(renditions), "stimuli", place)
    shown = {name: _shown(np.array(own), elements, stimuli.unit_length) for name, own in renditions.items()}
    return shown, kinds, dict.fromkeys(classes.unique())


def _table(content: bytes, stimuli: Stimuli, place: Place) -> tuple[Table, pd.DataFrame]:
    """The file and its features, which are the same whatever values `where` asks for."""
    labels = [column for column in (stimuli.name, stimuli.by, *stimuli.where) if column]
    expected = [*labels, *(stimuli.features or []), *stimuli.ignore]
    table = read_table(content, stimuli.file, place, expected)
    return table, _features(table, stimuli, labels)


def _features(table: Table, stimuli: Stimuli, labels: list[str]) -> pd.DataFrame:
    others = {table.column(column).name for column in [*labels, *stimuli.ignore]}
    features = [heading(column) for column in stimuli.features or []] or [
        column for column in table.cells if column not in others and table.has_quantities(column)
    ]
    if not features:
        raise table.fault(None, "no column of numbers is left to be a feature.")
    try:
        raw = pd.DataFrame({feature: table.numbers(feature, -1e100, 1e100) for feature in features})
    except Fault as fault:
        advice = "" if stimuli.features else " If the column is not a feature, list it in `ignore`."
        raise Fault(fault.place, fault.cause + advice) from None
    for feature in raw:
        if raw[feature].nunique() == 1 or not raw[feature].std(ddof=0) > 0:
            advice = "Take it out of `features`." if stimuli.features else "List it in `ignore`."
            raise table.fault(
                None, f"the feature `{feature}` is constant, so it cannot be standardised. {advice}"
            )
    return raw


def _chosen(table: Table, stimuli: Stimuli) -> np.ndarray:
    chosen = np.ones(len(table.cells), bool)
    for column, wanted in stimuli.where.items():
        found = _labels(table.names(column))
        values = list(map(label, wanted))
        for value in values:
            require(column, value, list(found.unique()), (*table.place, "where", column))
        rough = set(map(roughly, values))
        alike = found.isin(
            [other for other in found.unique() if other not in values and roughly(other) in rough]
        )
        table.refuse(heading(column), alike, "it is almost a value in `where`. Spell them the same.")
        chosen &= found.isin(values).to_numpy()
    if not chosen.any():
        raise Fault((*table.place, "where"), f"no row of {table.file} has all these values.")
    return chosen


def _labels(cells: pd.Series) -> pd.Series:
    return cells.map({cell: label(cell) for cell in cells.unique()})


def _noise_names(stimuli: Stimuli, table: Table, raw: pd.DataFrame, rows: int) -> list[str]:
    width = raw.shape[1] + stimuli.noise
    limits.at_most(limits.ELEMENTS, width, "elements", table.place)
    limits.at_most(limits.INTENSITIES, width * rows, "intensities (rows times features)", table.place)
    names = [f"noise_{number}" for number in range(1, stimuli.noise + 1)]
    if taken := [name for name in names if name in raw]:
        raise table.fault(None, f"the feature `{taken[0]}` has the name of added noise. Rename the column.")
    return names


def _noise(names: pd.Series, raw: pd.DataFrame, chosen: np.ndarray, count: int) -> np.ndarray:
    """Each row seeds its own noise, wherever it stands, in this file or another."""
    noise = []
    seen: Counter[bytes] = Counter()
    stream = np.random.RandomState()  # the one generator whose numbers NumPy promises never to change
    rows = (raw.sort_index(axis=1).to_numpy() + 0.0).astype("<f8")
    for name, row, wanted in zip(names.tolist(), rows, chosen, strict=True) if count else ():
        content = name.encode() + row.tobytes()
        seen[content] += 1
        if wanted:
            stream.seed(np.frombuffer(hashlib.sha256(b"%d:" % seen[content] + content).digest(), "<u4"))
            noise.append(stream.standard_normal(count))
    return np.array(noise).reshape(chosen.sum(), count)


def _shown(renditions: np.ndarray, elements: list[str], unit_length: bool) -> dict[str, Any]:
    if unit_length:
        renditions = renditions / (np.linalg.norm(renditions.mean(axis=0)) or 1)
    shows = dict(zip(elements, renditions.mean(axis=0).tolist(), strict=True))
    return {"shows": shows, "renditions": tuple(renditions.tolist())}  # users cannot write a tuple
