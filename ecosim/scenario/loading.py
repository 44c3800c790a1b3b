"""Where scenarios come from: files, names of bundled ones, dicts and run folders."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from . import limits
from .checks.run import check
from .document import Document
from .faults import Fault, ScenarioError, shown, unknown
from .files import Files, read_bytes
from .memory import Memory
from .plain import Plain
from .readers.yaml import read_yaml
from .scenario import Scenario

PACKAGE = Path(__file__).parent.parent


def bundled() -> dict[str, Path]:
    """The scenarios that come with ecosim, by name."""
    return dict(_bundled())


@cache
def _bundled() -> dict[str, Path]:
    folder = PACKAGE / "scenarios" if (PACKAGE / "scenarios").is_dir() else PACKAGE.parent / "scenarios"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def load(
    source: str | Path | Mapping[str, Any] | Scenario,
    *,
    set: Mapping[str, Any] | None = None,
    seed: int | None = None,
) -> Scenario:
    """Read and check a scenario: a YAML file, the name of a bundled one, or a dict.

    `set` replaces values by dotted path, as in `{"groups.pigeons.learner.beta": 2}`.
    """
    changes = {**(set or {}), **({} if seed is None else {"seed": seed})}
    if isinstance(source, Scenario) and not changes:
        return source
    if isinstance(source, Scenario) and not set and type(seed) is int and 0 <= seed < 2**128:
        return source._seeded(seed)
    if isinstance(source, Scenario):
        earlier = source._document
        files = earlier.files.copy((*earlier.files.folders[:1], Path.cwd()))
        return _checked(replace(earlier, files=files), changes)
    return _checked(_plain(_document(source)), changes)


def restore(source: Mapping[str, Any], files: Mapping[str, bytes]) -> Scenario:
    """The scenario that had this `source` and these `files`. Nothing is read from the disk."""
    return _checked(_plain(Document(source, Files(dict(files)))), {}, stored=True)  # type: ignore[arg-type]


def _document(source: Any) -> Document:
    here = Path.cwd()
    if isinstance(source, Mapping):
        return Document(dict(source), Files({}, (here,)))
    if not isinstance(source, str | Path):
        raise ScenarioError(f"a scenario is a file, a name or a dict, not {shown(source)}.")
    path = _find(source)
    try:
        data, lines = read_yaml(read_bytes(path, limits.SCENARIO_BYTES, ()), str(path))
    except Fault as fault:
        raise ScenarioError(fault.cause) from None
    if not isinstance(data, dict):
        raise ScenarioError(f"{path}, line 1: expected keys such as `tasks` and `groups`, not {shown(data)}.")
    return Document({"name": path.stem} | data, Files({}, (path.absolute().parent, here)), str(path), lines)


def _find(source: str | Path) -> Path:
    try:
        path = Path(source).expanduser()
        if path.is_file():
            return path
        named = bundled()
        if str(source) in named:
            return named[str(source)]
        if path.is_dir():
            raise ScenarioError(f"{path} is a folder, not a scenario file.")
    except (OSError, RuntimeError) as error:
        raise ScenarioError(
            f"cannot open {shown(str(source))}: {getattr(error, 'strerror', error)}."
        ) from None
    beside = [str(other) for other in sorted(path.parent.glob("*.y*ml"))]
    raise ScenarioError(f"there is no such file: {unknown('scenario', str(source), [*beside, *named])}")


def _plain(document: Document) -> Document:
    with document.placing():
        return replace(document, source=Plain(document.files)(document.source, ()))


def _checked(document: Document, changes: Mapping[str, Any], stored: bool = False) -> Scenario:
    plain = Plain(document.files)
    with document.placing():
        document = document.changed({str(k): plain(v, tuple(str(k).split("."))) for k, v in changes.items()})
    document = replace(document, memory=Memory(document.source, document.memory))
    with document.placing():
        scenario = Scenario.of(document, {}, {})
        check(scenario, document, stored)
    return _sealed(scenario, document)


def _sealed(scenario: Scenario, document: Document) -> Scenario:
    """All that a run can need has been read, so from now on the scenario knows its files by their keys."""
    renamed = {name: key for name, key in document.files.keys.items() if name != key}
    document.files.sealed = True
    if not renamed:
        return scenario
    source = _renamed(document.source, renamed)
    files = document.files.copy(document.files.folders)
    files.sealed = True
    return Scenario.of(replace(document, source=source, files=files, memory=Memory(source)), {}, {})


def _renamed(value: Any, keys: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _renamed(item, keys) for key, item in value.items()}
    if isinstance(value, list):
        return [_renamed(item, keys) for item in value]
    return keys.get(value, value) if isinstance(value, str) else value
