"""Picks an export, and puts its files in place only once all are whole."""

import inspect
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ecosim.errors import UserError
from ecosim.measures.tables import listed, pick
from ecosim.records import Results, read

from .files import Files, csv
from .graphs import learning, tasks
from .nbda import nbda
from .pedigree import pedigree
from .stbayes import stbayes
from .tracks import tracks

EXPORTS: dict[str, Callable[..., Files]] = {
    each.__name__: each for each in (csv, stbayes, nbda, tracks, pedigree, tasks, learning)
}
KINDS = {name: str(each.__doc__).splitlines()[0] for name, each in EXPORTS.items()}


def export(
    results: Results | str | Path,
    what: str,
    out: str | Path | None = None,
    *,
    overwrite: bool = False,
    **options: Any,
) -> list[Path]:
    """Writes one of `KINDS` into the folder `out`, by default `exports` in the run's own folder."""
    make = EXPORTS[pick("export", what.lower(), EXPORTS)]
    known = list(inspect.signature(make).parameters)[1:]
    options = {name: value for name, value in options.items() if value not in (None, [], ())}
    for name in options:
        if name not in known:
            raise UserError(f"The export `{what}` has no option `{name}`. Its options: {listed(known)}.")
    results = results if isinstance(results, Results) else read(results)
    folder = Path(out) if out else (results.folder or Path()) / "exports"
    if results.folder and folder.resolve() == results.folder.resolve():
        raise UserError(f"{folder} holds the run's own tables. Export to another folder.")
    files = make(results, **options)
    for name in files:
        if (folder / name).exists() and not overwrite:
            raise UserError(f"{folder / name} exists. Export to another folder, or ask to overwrite it.")
    try:
        return _write(files, folder)
    except OSError as error:
        raise UserError(f"Cannot write in {folder}: {error.strerror or error}.") from None


def _write(files: Files, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".draft-") as drafts:
        for name, write in files.items():
            write(Path(drafts, name))
        return [Path(drafts, name).replace(folder / name) for name in files]
