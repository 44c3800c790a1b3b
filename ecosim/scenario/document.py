"""A scenario as it was written: its data, the files that it names, and where each value came from."""

from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from .faults import Fault, Place, ScenarioError, dotted
from .files import Files
from .memory import Memory
from .paths import changed
from .readers.yaml import Lines


@dataclass(frozen=True)
class Document:
    source: dict[str, Any]
    files: Files
    label: str = "scenario"
    lines: Lines = field(default_factory=dict)
    changes: dict[Place, str] = field(default_factory=dict)
    """The places that a dotted path has replaced, each with that path."""
    memory: Memory = field(default_factory=Memory, compare=False, repr=False)

    def changed(self, changes: Mapping[str, Any]) -> "Document":
        if not changes:
            return self
        source, places = self.source, dict(self.changes)
        for path, value in changes.items():
            try:
                source, place = changed(source, path, value)
            except Fault as fault:
                raise Fault((), f"cannot set {path}: {fault.cause}") from None
            places[place] = path
        return replace(self, source=source, changes=places)

    def cause_among(self, changes: Mapping[str, Any], place: Place) -> str | None:
        """The one of these changes that is to blame for a fault at a place, if any is."""
        document = replace(self, changes={})
        for path, value in changes.items():
            try:
                document = document.changed({path: value})
            except Fault:
                return path
        return _nearest(document.changes, place, {})

    @contextmanager
    def placing(self) -> Iterator[None]:
        """Gives a fault its file and line."""
        try:
            yield
        except Fault as fault:
            raise self.error(fault.place, fault.cause) from None

    def error(self, place: Place, cause: str) -> ScenarioError:
        """The error to show for a mistake at a place in the source."""
        starts = [place[:length] for length in range(len(place), 0, -1)]
        line = next((self.lines[start] for start in starts if start in self.lines), None)
        where = self.label if line is None else f"{self.label}, line {line}"
        if path := _nearest(self.changes, place, self.lines):
            where = f"{self.label}, with {path} set"
        return ScenarioError(f"{where}: {dotted(place)}: {cause}" if place else f"{where}: {cause}")


def _nearest(changes: Mapping[Place, str], place: Place, written: Container[Place]) -> str | None:
    """The last path that replaced the value at a place, or that went through it where nothing was written."""
    for target, path in reversed(list(changes.items())):
        inside = place and place not in written and target[: len(place)] == place
        if inside or place[: len(target)] == target:
            return path
    return None
