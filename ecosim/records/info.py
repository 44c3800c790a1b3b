"""What `run.json` says about a run: enough to know what it was, and to repeat it."""

import hashlib
import json
import platform
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from ecosim.errors import UserError
from ecosim.scenario import Scenario

FORMAT = 1
LIBRARIES = ("ecosim", "mesa", "numba", "numpy", "pyarrow")

Info = dict[str, Any]
Columns = dict[str, str | list[str]]
"""Each column's Arrow type or, for text, its categories. CSV files keep neither."""
TableName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]


class TableInfo(BaseModel):
    rows: int
    columns: Columns


class RunInfo(BaseModel):
    """What a `run.json` must hold before it is believed."""

    format_version: int
    status: Literal["running", "finished", "extinct", "stopped"]
    name: str
    seed: int
    versions: dict[str, str]
    counts: dict[str, int] = {}
    scenario: dict[str, Any]
    inputs: dict[str, str]
    format: Literal["parquet", "csv"]
    tables: dict[TableName, TableInfo] = {}
    sweep: dict[str, Any] = {}


@cache
def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in LIBRARIES}
    return libraries | {"python": platform.python_version(), "engine": _engine()}


def _engine() -> str:
    """A digest of the code that decides results. Unlike a version number, it changes with every edit."""
    package, code = Path(__file__).parents[1], hashlib.sha256()
    for part in ("scenario", "engine", "simulation"):
        for path in sorted((package / part).rglob("*.py"), key=Path.as_posix):
            code.update(path.read_text(encoding="utf-8").encode())
    return code.hexdigest()[:12]


def version_changes(earlier: Mapping[str, str], now: Mapping[str, str]) -> str:
    """The differences that could change a result, in words. Empty if there are none."""
    rules = (name for name in earlier if name.startswith("rule "))
    return ", ".join(
        f"{name} {earlier.get(name)} against {now.get(name)}"
        for name in ("ecosim", "engine", "numba", "numpy", *rules)
        if earlier.get(name) != now.get(name)
    )


def carried_on(info: Info, now: Mapping[str, str], folder: Path, *, begun: bool, mix_versions: bool) -> Info:
    """The description of a run that goes on from where it was stopped, perhaps under other versions."""
    if not begun:  # nothing is kept, so nothing is mixed
        return info | {"versions": now}
    changes = version_changes(info["versions"], now)
    if changes and not mix_versions:
        command = "sweep" if "sweep" in info else "run"
        raise UserError(
            f"{folder} was begun with other versions than are installed ({changes}), so the rest might not "
            "match an unbroken run. Install those versions, accept the mixture with --mix-versions, or start "
            f"again: ecosim {command} {folder / 'run.json'}"
        )
    return info | {"resumed_with": now} if changes else info


def digest(description: Any, files: Mapping[str, bytes]) -> str:
    """Tells whether the input has been edited since a run began."""
    contents = {key: hashlib.sha256(content).hexdigest() for key, content in files.items()}
    return hashlib.sha256(json.dumps([description, contents]).encode()).hexdigest()


def code_name(code: Any) -> str:
    """Names a user's class or function. A folder only ever names code: the user has to supply it."""
    return getattr(code, "__qualname__", type(code).__qualname__)


def headline(info: Info) -> str:
    """A run's status and size, in one line."""
    counts = info.get("counts", {}).items()
    sizes = ", ".join(f"{n:,} {what.removesuffix('s') if n == 1 else what}" for what, n in counts if n)
    return f"{info['status']}, seed {info['seed']}. {sizes}"


def describe(scenario: Scenario) -> Info:
    """The description of a run that has not finished yet."""
    return {
        "format_version": FORMAT,
        "status": "running",
        "name": scenario.name,
        "seed": scenario.seed,
        "versions": versions(),
        "scenario": scenario.source,
        "genes": {
            name: {label: gene.model_dump(mode="json") for label, gene in group.genes.items()}
            for name, group in scenario.groups.items()
        },
    }
