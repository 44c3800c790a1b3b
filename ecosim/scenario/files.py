"""The files that a scenario names. They are read once, and then travel with it."""

import re
import unicodedata
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

from . import limits
from .faults import Fault, Place

PART = "--"  # joins a folder's key to the name of something taken from it
STORED = "stored-"  # keeps a key from being taken for another file that is named later


class Files:
    """Contents by key, which is a plain file name. Until it is sealed, others are sought in `folders`."""

    def __init__(self, contents: dict[str, bytes], folders: tuple[Path, ...] = ()) -> None:
        self.contents, self.folders = contents, folders
        self.sealed = not folders
        self.keys: dict[str, str] = {}  # of the names that were looked up on the disk
        self.results: dict[Hashable, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"results": {}}

    def copy(self, folders: tuple[Path, ...]) -> "Files":
        """With what has been parsed. Further files are sought in `folders`."""
        files = Files(dict(self.contents), folders)
        files.results = dict(self.results)
        return files

    def read(self, name: str, place: Place) -> bytes:
        key = self._key(name)
        if key not in self.contents:
            self.contents[key] = read_bytes(self._find(name, place), limits.FILE_BYTES, place)
        return self.contents[key]

    def part(self, folder: str, name: str, place: Place, make: Callable[[Path], bytes]) -> bytes:
        """Something that `make` takes from a folder."""
        key = self._key(folder) + PART + re.sub(r"[^\w.-]", lambda found: f"%{ord(found[0]):x}", name)
        if key not in self.contents:
            self.contents[key] = make(self._find(folder, place))
        return self.contents[key]

    def parsed[T](self, key: Hashable, parse: Callable[[], T]) -> T:
        """What `parse` gives, worked out once. Key a file by its content, since sealing may rename it."""
        if key not in self.results:
            self.results[key] = parse()
        return self.results[key]

    def free(self, wish: str) -> str:
        """A key like `wish` that is not in use, even on a disk that ignores letter case."""
        taken = {key.split(PART)[0].casefold() for key in [*self.contents, *self.keys.values()]}
        key = wish = re.sub(r'[-<>:"|?*$\x00-\x1f]+', "-", wish).strip(".- ") or "input"
        number = 1
        while key.casefold() in taken:
            number += 1
            key = f"{number}-{wish}"
        return key

    def _key(self, name: str) -> str:
        came_along = name not in self.keys.values() and any(name == k.split(PART)[0] for k in self.contents)
        if not self.sealed and name not in self.keys and not came_along:
            last = re.split(r"[/\\]", name.rstrip("/\\"))[-1]
            self.keys[name] = self.free(name if last == name else STORED + last)
        return self.keys.get(name, name)

    def _find(self, name: str, place: Place) -> Path:
        if self.sealed:
            raise Fault(place, f"{name!r} is not among the files that were saved with the scenario.")
        try:
            spellings = [Path(text.replace("\\", "/")) for text in (name, unicodedata.normalize("NFD", name))]
            paths = [folder / path.expanduser() for folder in self.folders for path in spellings]
            return next(path for path in paths if path.exists())
        except (StopIteration, OSError, ValueError, RuntimeError):
            looked = " or ".join(dict.fromkeys(map(str, self.folders)))
            raise Fault(place, f"cannot find {name!r} in {looked}.") from None


def read_bytes(path: Path, limit: int, place: Place) -> bytes:
    try:
        if not path.is_file():
            raise Fault(place, f"{path} is not a file.")
        limits.at_most(limit, path.stat().st_size, f"bytes in {path.name}", place)
        return path.read_bytes()
    except OSError as error:
        raise Fault(place, f"cannot read {path}: {error.strerror}.") from None
