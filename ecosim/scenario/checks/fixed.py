"""What a run is built on, and so cannot change once it has begun."""

from typing import Any

from ..faults import Place
from ..schema import Description


def fixed(scenario: Description) -> dict[Place, Any]:
    keys = ("name", "description", "seed", "variables", "skills", "record")
    found: dict[Place, Any] = {(key,): getattr(scenario, key) for key in keys}
    found[("groups",)] = list(scenario.groups)
    found[("evolution", "generations")] = scenario.evolution and scenario.evolution.generations
    for name, group in scenario.groups.items():
        parts = {"count": group.count, "from": group.origin, "genes": list(group.genes)}
        found |= {("groups", name, key): value for key, value in parts.items()}
        found |= {("groups", name, "learner", key): getattr(group.learner, key) for key in ("rule", "memory")}
        for gene, part in group.genes.items():
            found |= {
                ("groups", name, "genes", gene, key): getattr(part, key) for key in ("start", "mutants")
            }
    found[("world",)] = scenario.world is None
    if world := scenario.world:
        found |= {("world", key): getattr(world, key) for key in ("size", "torus", "map")}
        found[("world", "resources")] = list(world.resources)
        for name, resource in world.resources.items():
            for key in ("cover", "on", "at", "clumping"):
                found[("world", "resources", name, key)] = getattr(resource, key)
    return found
