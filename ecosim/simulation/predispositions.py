"""A group's predispositions, as tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ecosim.engine.softmax import BARRED
from ecosim.engine.traits import mark_of
from ecosim.scenario.groups import MAY_DEPEND_ON, Group, Predisposition

from .alignment import with_padding
from .tasks import TaskTables
from .vocabulary import Numbering

TABLED = [name for name in MAY_DEPEND_ON if name not in ("u", "repertoire")]  # those two belong to states
CHOOSING = ("beta", "bias", "surprise")
LEARNING = [name for name in MAY_DEPEND_ON if name not in (*CHOOSING, "v", "w", "repertoire")]


class Predispositions:
    def __init__(self, group: Group, tables: TaskTables) -> None:
        self.group, self.tables = group, tables
        names = tables.vocabulary
        self.shows: list[Mapping[str, float]] = [
            tables.states[situation].shows if situation in tables.states else {}
            for situation in names.situations
        ]
        # Outcomes are of one kind if they show the same ones of the elements that rules name.
        named = {rule.outcome for rule in group.predispositions if rule.outcome}
        kinds: Numbering[frozenset[str]] = Numbering()
        shown = (frozenset(element for element in named if shows.get(element)) for shows in self.shows)
        self.outcome_kind = np.array([kinds[elements] for elements in shown], np.int32)
        # What holds at each index of each axis.
        self.holds: dict[str, list[Any]] = {
            "drive": [
                {drive for bit, drive in enumerate(group.drives) if context >> bit & 1}
                for context in range(2 ** len(group.drives))
            ],
            "outcome": list(kinds),
            "stimulus": [{element.name} for element in names.elements] or [set()],
            "behaviour": [{behaviour} for behaviour in names.behaviours],
        }

    def entry(self, value: float | str) -> float:
        return mark_of(self.tables.vocabulary.genes[value]) if isinstance(value, str) else value

    def rules(self, *parameters: str) -> list[Predisposition]:
        rules = self.group.predispositions
        return [rule for rule in rules if any(getattr(rule, name) is not None for name in parameters)]

    def matches(self, rule: Predisposition, axis: str) -> list[int]:
        condition = getattr(rule, axis)
        return [n for n, holding in enumerate(self.holds[axis]) if condition is None or condition in holding]

    def table(self, parameter: str) -> np.ndarray:
        """Stored only along the axes on which some rule depends."""
        axes, rules = MAY_DEPEND_ON[parameter], self.rules(parameter)
        shape = tuple(len(self.holds[axis]) for axis in axes)
        stored = {axis for rule in rules for axis in axes if getattr(rule, axis) is not None}
        entries = np.empty(
            [n if axis in stored else 1 for n, axis in zip(shape, axes, strict=True)], np.float32
        )
        entries.fill(self.entry(getattr(self.group.learner, parameter, 0)))
        for rule in rules:
            where = [self.matches(rule, axis) if axis in stored else [0] for axis in axes]
            entries[np.ix_(*where)] = self.entry(getattr(rule, parameter))
        return with_padding(entries, shape) if parameter in CHOOSING else np.broadcast_to(entries, shape)

    def reinforcers(self) -> dict[str, np.ndarray]:
        """`u` belongs to the elements of any state, ends included, and so is listed by state."""
        rules = self.rules("u")
        named = list(dict.fromkeys(rule.stimulus or rule.outcome for rule in rules))
        present = [[e for e in shows if e in named or None in named] for shows in self.shows] if rules else []
        shape = (len(self.shows), max(map(len, present), default=0))
        entries = np.zeros((len(self.holds["drive"]), *shape), np.float32)
        intensity = np.zeros(shape, np.float32)
        for n, elements in enumerate(present):
            for j, element in enumerate(elements):
                intensity[n, j] = self.shows[n][element]
                for rule in rules:
                    if (rule.stimulus or rule.outcome) in (element, None) and rule.u is not None:
                        entries[self.matches(rule, "drive"), n, j] = self.entry(rule.u)
        return {"u_table": entries, "u_intensity": intensity}

    def repertoires(self) -> dict[str, Any]:
        offered, contexts, rules = self.tables.offered, len(self.holds["drive"]), self.rules("repertoire")
        tried = np.ones((contexts if any(rule.drive for rule in rules) else 1, *offered.shape), bool)
        for rule in rules:
            situations = np.flatnonzero([not rule.stimulus or bool(x.get(rule.stimulus)) for x in self.shows])
            allowed = [name in (rule.repertoire or ()) for name in self.tables.vocabulary.behaviours]
            tried[np.ix_(self.matches(rule, "drive") if len(tried) > 1 else [0], situations)] = allowed
        available = tried & offered
        counts = available.sum(axis=2, keepdims=True)
        places = np.arange(counts.max(initial=1))
        in_order = np.argsort(~available, axis=2, kind="stable")
        menu = np.take_along_axis(in_order, np.minimum(places, counts - 1), axis=2)
        shape = contexts, *menu.shape[1:]
        return {
            "available": with_padding(available.view(np.uint8), (contexts, *offered.shape)),
            "menu_table": np.broadcast_to(menu.astype(np.int32), shape),
            "menu_ceiling": np.broadcast_to(np.where(places < counts, -BARRED, BARRED), shape),
            "menu_width": len(places),
            "restricted": not available[:, offered.any(axis=1)].all(),
        }

    def genes(self, parameter: str) -> np.ndarray:
        """Those that its table may mark."""
        values = {getattr(it, parameter, None) for it in (self.group.learner, *self.group.predispositions)}
        return np.array([n for gene, n in self.tables.vocabulary.genes.items() if gene in values], np.int32)

    def fields(self) -> dict[str, Any]:
        return {
            **{f"{parameter}_table": self.table(parameter) for parameter in TABLED},
            **self.reinforcers(),
            **self.repertoires(),
            **{f"{parameter}_genes": self.genes(parameter) for parameter in CHOOSING},
            "outcome_kind": self.outcome_kind,
            "born_with_v": bool(self.rules("v")),
            "biased": bool(self.rules("bias")),
            "surprisable": bool(self.rules("surprise")),
        }

    def variant(self) -> dict[str, int]:
        return {
            "tuned_choice": bool(self.rules(*CHOOSING)),
            "tuned_rates": bool(self.rules(*LEARNING)),
        }
