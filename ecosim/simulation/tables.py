"""The columns of each table that users get."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from ecosim.engine.frame import FIRST_STATE
from ecosim.engine.life import CAUSES, SURVIVES
from ecosim.engine.recording import HEAD, LOGS
from ecosim.scenario import Scenario
from ecosim.scenario.plain import walk
from ecosim.scenario.tasks import CUT_OFF

from .origins import passed_through
from .rows import Label, Names, Rows, real, repeated, whole
from .vocabulary import Numbering, Vocabulary

ELDERS = "elders"  # the phase in which the young watch them
COUNTS = ("alive", "active", "steps", "moves", "attempts", "watched", "births", "deaths")
TIMES = ("session", "group", "tick", "interval", "attempt")
SOURCES = {name: HEAD + columns for name, columns in LOGS.items()} | {
    "summary": (*TIMES, *COUNTS, "energy"),
    "choices": (*TIMES, "state", "behaviour", "count"),
    "resources": ("session", "tick", "interval", "resource", "stock", "grown", "used", "lost"),
    "variables": ("session", "tick", "variable", "value"),
}
Columns = dict[str, pa.Array]


def tables_of(scenario: Scenario) -> list[str]:
    applies = {
        **dict.fromkeys(("summary", "choices", "animals"), True),
        "phases": any(phase.task for phase in scenario.phases),
        "resources": scenario.world is not None,
        "probes": any(phase.probe for phase in scenario.phases),
        "variables": bool(scenario.variables) or any(phase.given for phase in scenario.phases),
    }
    asked = {name: True for name in scenario.record.tables if name not in applies}
    return sorted(name for name, written in (applies | asked).items() if written)


class Tables:
    """Has a method for each table."""

    def __init__(
        self, scenario: Scenario, vocabulary: Vocabulary, texts: Numbering[str], has_w: list[bool]
    ) -> None:
        """`texts` numbers the names and values of variables, and `has_w` is by group."""
        self.scenario, self.vocabulary, self._texts, self._has_w = (
            scenario,
            vocabulary,
            texts,
            np.array(has_w),
        )
        groups = scenario.groups.values()
        has_elders = any(group.social.watch == ELDERS for group in groups)
        self._group, self._cause = Names(scenario.groups), Names(CAUSES)
        self._phase = Names([phase.name for phase in scenario.phases] + [ELDERS] * has_elders)
        self._in_lab = np.array([phase.task is not None for phase in scenario.phases] + [True])
        self._founders = passed_through(scenario)
        states = list(vocabulary.situations)[FIRST_STATE:]
        situations = states[:1] * FIRST_STATE + states  # the first numbers are no state's, and need no name
        self._task = Names(situation.task for situation in situations)
        self._state = Names(situation.state for situation in situations)
        self._end = Names([CUT_OFF] * FIRST_STATE + [situation.state for situation in states])
        self._element = Names(list(map(str, vocabulary.elements)) or ["nothing"])
        self._behaviour = Names(vocabulary.behaviours)
        self._weights = vocabulary.sizes[1:]

    @cached_property
    def _shrinks(self) -> bool:
        """The scenario's text counts too, since a variable or a later `set` may switch shrinkage on."""
        learners = (group.learner for group in self.scenario.groups.values())
        named = any(key.split(".")[-1] in ("shrink", "shrink_rate") for key, _ in walk(self.scenario.source))
        return named or any(learner.shrink or learner.shrink_rate for learner in learners)

    def summary(self, rows: Rows) -> Columns:
        counts = {name: whole(rows[name]) for name in COUNTS}
        return self._interval(rows) | counts | {"energy": real(rows["energy"])}

    def choices(self, rows: Rows) -> Columns:
        return self._interval(rows) | self._choice(rows) | {"count": whole(rows["count"])}

    def steps(self, rows: Rows) -> Columns:
        results = {"next_state": self._state(rows["outcome"])} | {
            name: real(rows[name]) for name in ("payoff", "error")
        }
        return self._when(rows, "animal", "attempt") | self._choice(rows) | results

    def watching(self, rows: Rows) -> Columns:
        copied = {"copied": pa.array(rows["copied"] != 0)}
        return self._when(rows, "animal", "demonstrator") | self._choice(rows) | copied

    def attempts(self, rows: Rows) -> Columns:
        place = self._place(rows) if self.scenario.world else {}
        return self._when(rows, "animal") | self._attempt(rows) | place

    def probes(self, rows: Rows) -> Columns:
        return self._when(rows, "animal") | {"after": whole(rows.label("after"))} | self._attempt(rows)

    def tracks(self, rows: Rows) -> Columns:
        return self._when(rows, "animal") | self._place(rows) | {"energy": real(rows["energy"])}

    def values(self, rows: Rows) -> Columns:
        elements, behaviours = self._weights
        weights = rows.further().view(np.float32)[:, : elements * (1 + behaviours)].astype(float)
        weights = weights.reshape(len(rows), elements, 1 + behaviours)
        w = np.where(self._has_w[rows.whole("group"), None], weights[:, :, 0], np.nan)
        element, behaviour = np.indices(self._weights).reshape(2, -1)
        own = self._when(rows, "animal", "attempt")
        columns = {name: repeated(column, elements * behaviours) for name, column in own.items()} | {
            "element": self._element.tiled(element, len(rows)),
            "behaviour": self._behaviour.tiled(behaviour, len(rows)),
            "v": real(weights[:, :, 1:].flatten()),
            "w": real(np.repeat(w, behaviours)),
        }
        if self._shrinks:
            columns["shrinkage"] = real(np.repeat(rows["shrinkage"], elements * behaviours))
        return columns

    def phases(self, rows: Rows) -> Columns:
        reached, partner = rows["reached"], rows["partner"]
        return self._when(rows, "animal", "attempts", "steps") | {
            "reached": pa.array(reached > 0, mask=reached < 0),
            "partner": whole(partner, partner < 0),
        }

    def animals(self, rows: Rows) -> Columns:
        group, alive = rows.whole("group"), rows["cause"] == SURVIVES
        columns = {
            "generation": whole(rows.label("generation")),
            "group": self._group(group),
            "animal": whole(rows["animal"]),
            **{name: whole(rows[name], rows[name] < 0) for name in ("parent", "rearer")},
            "born": whole(rows["born"]),
            "died": whole(rows["tick"], alive),
            "cause": self._cause(rows["cause"] - 1, alive),
            **{name: real(rows[name]) for name in ("energy", "fitness")},
            "attempts": whole(rows["attempts"]),
        }
        further = iter(rows.further().T)
        for gene, values in zip(self.vocabulary.genes, further, strict=False):
            carries = np.array([gene in described.genes for described in self.scenario.groups.values()])
            columns[gene] = real(np.where(carries[group], values, np.nan))
        for skill, ticks in zip(self.scenario.skills, further, strict=True):
            columns[f"acquired_{skill}"] = whole(ticks, ticks < 0)
        for name, column in self._founders.items():
            columns[name] = column.take(whole(rows["animal"], rows["parent"] >= 0))
        return columns

    def resources(self, rows: Rows) -> Columns:
        assert self.scenario.world
        return self._when(rows, "interval") | {
            "resource": Names(self.scenario.world.resources)(rows["resource"]),
            "stock": whole(rows["stock"], np.isnan(rows["stock"])),
            **{name: whole(rows[name]) for name in ("grown", "used", "lost")},
        }

    def variables(self, rows: Rows) -> Columns:
        texts = np.array(list(self._texts), object)
        words = {name: pa.array(texts[rows.whole(name)], pa.string()) for name in ("variable", "value")}
        return self._when(rows) | {name: column.dictionary_encode() for name, column in words.items()}

    def _when(self, rows: Rows, *counts: str) -> Columns:
        columns = {"generation": whole(rows.label("generation"))}
        if "group" in rows.names:
            columns["group"] = self._group(rows["group"])
        ticks = rows["tick"]
        if (rows.labels[:, Label._fields.index("tick")] >= 0).any():
            ticks = np.where(rows.label("tick") >= 0, rows.label("tick"), ticks)
        columns |= {"phase": self._phase(rows.label("phase")), "tick": whole(ticks)}
        return columns | {name: whole(rows[name]) for name in counts}

    def _interval(self, rows: Rows) -> Columns:
        return self._when(rows, "interval") | {"attempt": whole(rows["attempt"], np.isnan(rows["attempt"]))}

    def _choice(self, rows: Rows) -> Columns:
        state = rows.whole("state")
        return {
            "task": self._task(state),
            "state": self._state(state),
            "behaviour": self._behaviour(rows["behaviour"]),
        }

    def _attempt(self, rows: Rows) -> Columns:
        entry = rows.whole("entry")
        return {
            "attempt": whole(rows["attempt"]),
            "task": self._task(entry),
            "entry": self._state(entry),
            "end": self._end(rows["end"]),
            "steps": whole(rows["steps"]),
            "payoff": real(rows["payoff"]),
        }

    def _place(self, rows: Rows) -> Columns:
        return {axis: whole(rows[axis], self._in_lab[rows.label("phase")]) for axis in "xy"}
