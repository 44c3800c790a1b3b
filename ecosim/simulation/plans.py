"""What each group does in a phase, as the fields of its frames."""

from dataclasses import dataclass
from math import ceil, sqrt
from typing import Any

import numpy as np

from ecosim.engine import watching
from ecosim.engine.frame import FREE, OBSERVING, STEPPING, WAITING
from ecosim.scenario import Scenario
from ecosim.scenario.checks.groups import span
from ecosim.scenario.groups import Group
from ecosim.scenario.phases import Phase

from .tasks import TaskTables

WHOM = {
    "nearby": watching.NEARBY,
    "mother": watching.MOTHER,
    "network": watching.NETWORK,
    "elders": watching.NOBODY,
}


@dataclass
class Plan:
    phase: Phase
    roles: list[int]
    """Each group's, as the phase begins."""
    shared: dict[str, Any]
    own: list[dict[str, Any]]
    in_play: np.ndarray
    """[group, situation, behaviour]: the choices that can be made."""

    @property
    def in_world(self) -> bool:
        return self.phase.task is None

    @property
    def apart(self) -> bool:
        """Whether each animal can run on without the others."""
        ends_unevenly = self.phase.until and not self.phase.attempts
        return not (self.in_world or self.shared["watched"] or self.shared["lives"] or ends_unevenly)


def length(phase: Phase) -> int:
    """In attempts or ticks, whichever it counts."""
    return phase.attempts or phase.ticks or 1


def interval_length(scenario: Scenario, phase: Phase) -> int:
    return scenario.record.every or ceil(length(phase) / (10 if scenario.evolution else 100))


def _role(phase: Phase, group: str) -> int:
    if phase.task is None:
        return FREE
    return STEPPING if group in phase.task else OBSERVING if group in phase.watch else WAITING


def _whom(group: Group, role: int) -> int:
    """A group does not look unless it learns from it, or its `social` says anything."""
    if role == OBSERVING:
        return watching.PARTNER
    learner, whom = group.learner, WHOM[group.social.watch]
    rates = learner.watch_v or learner.watch_w or learner.watch_eta
    matters = rates or learner.parameters or group.social.model_fields_set
    possible = role == FREE or (role == STEPPING and whom == watching.NETWORK)
    if whom == watching.NEARBY and group.social.radius in (None, 1):
        whom = watching.NEIGHBOURS
    return whom if matters and possible else watching.NOBODY


def _tiles(scenario: Scenario, watchers: list[Group]) -> dict[str, Any]:
    """Tiles are wider than anyone can see, and about as numerous as the founders at most."""
    columns, lines = 0, 0
    if watchers and scenario.world:
        width, height = scenario.world.size
        radius = max(span(group, group.social.radius or 0)[1] for group in watchers)
        founders = sum(group.count for group in scenario.groups.values())
        side = max(int(radius) + 1, sqrt(width * height / max(1, founders)))
        columns, lines = max(3, int(width / side)), max(3, int(height / side))
    return {
        "tile_columns": columns,
        "tile_lines": lines,
        "first_near": np.zeros((columns + 2) * lines + 1, np.int64),
    }


def plan_phase(tables: TaskTables, phase: Phase, aside: bool = False) -> Plan:
    """In an `aside` nobody dies, acquires a skill, or watches any but a partner."""
    scenario, numbers = tables.scenario, tables.vocabulary.groups
    resources = scenario.world.resources.values() if scenario.world and phase.task is None else ()
    roles = [_role(phase, name) for name in scenario.groups]
    own, in_play = [], []
    for (name, group), role in zip(scenario.groups.items(), roles, strict=True):
        task = (phase.task or {}).get(name)
        own.append({
            "task_entry": tables.entries[task] if task else 0,
            "watches": watching.NOBODY if aside else _whom(group, role),
            "mortal": bool(group.life) and not aside,
            "breeds": role == FREE and group.life is not None and group.life.breed_at is not None,
            "foster": numbers[phase.foster[name]] if name in phase.foster else -1,
        })  # fmt: skip
        met = {task} if task else {resource.task for resource in resources}
        in_play.append(tables.offered & np.array([[name in met] for name in tables.task_of]))
    skills = [] if aside else list(scenario.skills.values())
    watchers = zip(scenario.groups.values(), own, strict=True)
    far_sighted = [group for group, fields in watchers if fields["watches"] == watching.NEARBY]
    shared = {
        "in_world": phase.task is None,
        "learning": phase.learning,
        "excusing": not phase.fitness,
        "watched": any(fields["watches"] for fields in own),
        "networked": any(fields["watches"] == watching.NETWORK for fields in own),
        "follows": phase.task is None and any(group.social.follow for group in scenario.groups.values()),
        "lives": any(fields["mortal"] for fields in own),
        "goal": phase.attempts or 0,
        "has_until": phase.until is not None,
        "skills": len(skills),
        **_tiles(scenario, far_sighted),
        **tables.criteria([*skills, phase.until] if phase.until else skills),
    }
    return Plan(phase, roles, shared, own, np.array(in_play))
