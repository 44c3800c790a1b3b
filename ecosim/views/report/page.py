"""Drawing the panels, and writing the page."""

import base64
import io
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ecosim.errors import UserError
from ecosim.records import Results, read
from ecosim.records.folder import REPORT
from ecosim.records.info import headline
from ecosim.records.results import NotRecorded
from ecosim.scenario import ScenarioError

from .. import style
from ..figures.canvas import NothingToDraw, OwnFigure
from ..figures.selection import guarded
from . import odd, overview, words
from .panels import Contents, Panel

SIGNATURE = b'<meta name="generator" content="ecosim'
PIXELS_PER_INCH = 104
NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))  # the same results give the same file
LONG = 100  # letters of a caption that a section gives only once


def report(
    results: Results | str | Path, out: str | Path | None = None, *, twins: Results | None = None
) -> Path:
    """Writes the page to `out`: by default `report.html`, in the results' folder if they have one.

    `twins` are runs without selection, to draw the genes against.
    """
    results = results if isinstance(results, Results) else read(results)
    path = Path(out).expanduser() if out else results.folder or Path()
    try:
        path = path / REPORT if path.is_dir() else path
        _refuse_other_file(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent, prefix=".draft-") as drafts:
            draft = Path(drafts, REPORT)
            draft.write_text(page(results, twins), encoding="utf-8")
            return draft.replace(path)
    except OSError as error:
        cause = error.strerror or error
        raise UserError(f"Cannot write {path}: {cause}. Give another place as `out`.") from None


def _refuse_other_file(path: Path) -> None:
    if path.exists():
        with path.open("rb") as file:
            start = file.read(500)
        if start and SIGNATURE not in start:
            raise UserError(f"{path} exists, and is not a report. Give another place as `out`.")


def page(results: Results, twins: Results | None = None) -> str:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"number": words.number, "listed": words.listed}
    # Some of a sweep's treatments may lack a task, a state or a phase that a panel names.
    excused = (UserError,) if results.varied else (NothingToDraw, NotRecorded, ScenarioError)
    sections = Contents(guarded(results), twins).sections()
    drawn = {title: _section(items, excused) for title, items in sections.items()}
    return templates.get_template("page.html").render(
        results=results,
        scenario=results.scenario,
        headline=headline(results.info),
        notices=overview.notices(results),
        sections={title: section for title, section in drawn.items() if any(section.values())},
        source=overview.source(results.scenario),
        model=odd.Model(results),
    )


def _section(items: list[Any], excused: tuple[type[UserError], ...]) -> dict[str, list[Any]]:
    """Figures, tables, and notes on what is not shown."""
    figures: list[dict[str, Any]] = []
    notes = [item for item in items if isinstance(item, str)]
    for panel in (item for item in items if isinstance(item, Panel)):
        try:
            said = len(panel.caption) > LONG and any(figure["caption"] == panel.caption for figure in figures)
            figures.append({"title": panel.title, "caption": "" if said else panel.caption} | _image(panel))
        except excused as reason:
            notes.append(f"{panel.title}: not shown. {reason}")
    tables = [item for item in items if isinstance(item, words.Table) and item.rows]
    return {"figures": figures, "tables": tables, "notes": list(dict.fromkeys(notes))}


def _image(panel: Panel) -> dict[str, Any]:
    """An image, in which a browser runs nothing and which the reader can save."""
    file = io.BytesIO()
    with style.journal(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser sets the text, in its own fonts
        figure = OwnFigure()
        panel.draw(ax=figure.add_subplot())
        figure.savefig(file, format="svg", dpi=200, metadata=NO_METADATA)
    width = round(figure.get_figwidth() * PIXELS_PER_INCH)
    return {"width": width, "svg": base64.b64encode(file.getvalue()).decode()}
