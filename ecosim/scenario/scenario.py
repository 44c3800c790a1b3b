"""A loaded scenario: the strict form, with the document that it came from."""

from collections.abc import Mapping
from typing import Any

from pydantic import PrivateAttr

from .checks.idle import idle_keys
from .checks.world import near_spellings
from .document import Document
from .faults import Place, ScenarioError
from .forms.resolving import resolve
from .help.display import as_html, as_text
from .schema import Description


class Scenario(Description):
    """A complete, checked description of a run. `load` makes one."""

    _document: Document = PrivateAttr()

    @classmethod
    def of(cls, document: Document, variables: Mapping[str, Any], changes: Mapping[str, Any]) -> "Scenario":
        scenario = resolve(cls, document.changed(changes), variables)
        scenario._document = document
        return scenario

    def _seeded(self, seed: int) -> "Scenario":
        """Nothing else depends on the seed, so a replicate needs no checks of its own."""
        scenario = self.model_copy(update={"seed": seed})
        scenario._document = self._document.changed({"seed": seed})
        return scenario

    def __eq__(self, other: object) -> bool:
        """Scenarios are equal if they describe the same run, however they were written."""
        return isinstance(other, Scenario) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return as_text(self)

    __str__ = __repr__

    def _repr_html_(self) -> str:
        return as_html(self)

    def notes(self) -> list[str]:
        """A line for each thing that is allowed, but probably not what was meant."""
        idle = [(place, f"this has no effect without {need}.") for place, need in idle_keys(self)]
        return [str(self._document.error(*note)) for note in (*idle, *near_spellings(self.world))]

    @property
    def source(self) -> dict[str, Any]:
        """The scenario as it was written, with `set` and `seed` applied. File names are keys of `files`."""
        return self._document.source

    @property
    def files(self) -> dict[str, bytes]:
        """The contents of the files that it names."""
        return self._document.files.contents

    def under(self, variables: Mapping[str, Any], changes: Mapping[str, Any]) -> "Scenario":
        """The scenario as it was loaded, but with these values of variables and at these dotted paths."""
        with self._document.placing():
            return self.of(self._document, variables, changes)

    def error(self, path: Place, message: str) -> ScenarioError:
        """An error that gives the file and line of `path`, such as `("groups", "rats", "count")`."""
        if path[:1] == ("phases",) and len(path) > 1:
            for index, phase in enumerate(self.phases):
                if path[1] in (index, phase.name):
                    return self._document.error((*phase.place_in_source, *path[2:]), message)
        return self._document.error(tuple(path), message)
