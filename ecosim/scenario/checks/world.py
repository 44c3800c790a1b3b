"""Checks of a map's classes against those that the scenario names."""

from collections.abc import Iterator

from ..faults import Place
from ..readers.text import roughly
from ..world import World

CODE = 2  # a class of up to this many letters is a code, in which case may matter


def near_spellings(world: World | None) -> Iterator[tuple[Place, str]]:
    """Cells of `Lake` stay open where `lake` is blocked."""
    if world is None or world.map is None:
        return
    lists = [world.map.blocked, *(resource.on or [] for resource in world.resources.values())]
    for names in lists:
        named = {roughly(name): name for name in names if len(name) > CODE}
        for other in world.map.classes:
            if other not in names and roughly(other) in named:
                cause = f"{world.map.file} has both {named[roughly(other)]!r} and {other!r}"
                yield ("world", "map"), f"{cause}, which are different classes. If they are one, name both."
