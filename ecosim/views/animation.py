"""A world as a GIF."""

from collections.abc import Iterator, Mapping
from io import BytesIO
from math import ceil
from numbers import Integral
from pathlib import Path
from typing import Any

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

from ecosim.errors import UserError
from ecosim.model import Ecosystem
from ecosim.scenario import load
from ecosim.simulation.scenes import scene

from . import style
from .colouring import Entry, find_colouring
from .drawing import Nowhere, Picture, caption, for_drawing

LIMITS = {"frames": (1, 2000), "every": (1, 10**9), "size": (100, 2000), "fps": (1, 50)}
MOST_PIXELS = 10**9  # of all frames, which are held in memory until they are written
TITLE_LETTERS, KEY_LETTERS = 90, 36
LAST_FRAME = 1500  # milliseconds, so that the loop's end can be told from its start


def animate(
    scenario: Any,
    out: str | Path,
    frames: int = 100,
    *,
    every: int | None = None,
    colour: str | None = None,
    size: int = 480,
    fps: int = 10,
    seed: int | None = None,
    set: Mapping[str, Any] | None = None,
    overwrite: bool = False,
) -> Path:
    """Runs a scenario, and writes a GIF of its world. Phases in the lab are run but not shown.

    Frames are `every` ticks apart; by default they span the whole run. `colour` is `group`, `state`,
    `energy`, a skill or a gene. `size` is the world's longer side in pixels.
    """
    setup, out = for_drawing(load(scenario, seed=seed, set=set)), Path(out).expanduser()
    generations = setup.evolution.generations if setup.evolution else 1
    ticks = generations * sum(phase.ticks or 0 for phase in setup.phases if phase.task is None)
    if not ticks:
        raise UserError(f"{setup.name} has no phase in a world, so there is nothing to animate.")
    _check(out, overwrite, frames=frames, every=1 if every is None else every, size=size, fps=fps)
    colouring, model = find_colouring(setup, colour), Ecosystem(setup, sink=Nowhere())
    pictures, titles, keys = [], [], []
    for _ in _moments(model, frames, every or ceil(ticks / max(1, frames - 1))):
        picture = Picture(scene(model.simulation), colouring, model.watchers, size)
        pictures.append(picture.image)
        titles.append(style.shortened(caption(model), TITLE_LETTERS))
        keys.append(picture.key)
    if not pictures:
        raise UserError("The animals died out in the lab, before they were released into the world.")
    page = Page(pictures[0].size, titles, keys)
    for n, (title, key) in enumerate(zip(titles, keys, strict=True)):
        pictures[n] = page.fill(pictures[n], title, key)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(_gif(pictures, fps))
    return out


def _check(out: Path, overwrite: bool, **numbers: int) -> None:
    for name, (low, high) in LIMITS.items():
        if not (isinstance(numbers[name], Integral) and low <= numbers[name] <= high):
            raise UserError(f"`{name}` must be a whole number from {low} to {high:,}, not {numbers[name]!r}.")
    if numbers["frames"] * numbers["size"] ** 2 > MOST_PIXELS:
        raise UserError("So many frames of that size would not fit in memory. Lower `frames` or `size`.")
    if out.suffix.lower() != ".gif" or out.is_dir():
        raise UserError(f"{out} is not the name of a .gif file.")
    if out.exists() and not overwrite:
        raise UserError(f"{out} exists already. Give another name, or `overwrite=True`.")


def _moments(model: Ecosystem, frames: int, every: int) -> Iterator[None]:
    """Stops the model at each frame, counting only ticks in the world."""
    simulation = model.simulation
    for frame in range(frames):
        before, left = model.tick, every if frame else 0
        while model.running and (left or simulation.phase.task):
            left -= bool(left) and simulation.phase.task is None
            model.advance(1)
        if simulation.phase.task or (frame and model.tick == before):
            return
        yield


class Page:
    """A frame: the caption, the world below it, and the key at its side."""

    def __init__(self, size: tuple[int, int], titles: list[str], keys: list[list[Entry]]) -> None:
        self.unit = unit = max(11, max(size) // 34)
        self.font = ImageFont.truetype(findfont("DejaVu Sans"), unit)
        texts = {style.shortened(entry.text, KEY_LETTERS) for key in keys for entry in key}
        self.left, self.top = size[0] + 2 * unit, 3 * unit
        width = max(
            self.left + 2.5 * unit + max(map(self.font.getlength, texts)),
            2 * unit + max(map(self.font.getlength, titles)),
        )
        self.size = ceil(width), self.top + unit + max(size[1], ceil(1.7 * unit * max(map(len, keys))))

    def fill(self, world: Image.Image, title: str, key: list[Entry]) -> Image.Image:
        page, unit = Image.new("RGB", self.size, "white"), self.unit
        page.paste(world, (unit, self.top))
        pen = ImageDraw.Draw(page)
        pen.rectangle(
            (unit - 1, self.top - 1, unit + world.width, self.top + world.height), outline=style.GREY
        )
        pen.text((unit, 1.5 * unit), title, style.INK, self.font, anchor="lm")
        for n, (shape, colour, text) in enumerate(key):
            x, y = self.left, self.top + (0.6 + 1.7 * n) * unit
            half = 0.5 if shape == "line" else 0.42 * unit
            (pen.ellipse if shape == "dot" else pen.rectangle)(
                (x, y - half, x + 0.84 * unit, y + half), colour
            )
            pen.text(
                (x + 1.4 * unit, y), style.shortened(text, KEY_LETTERS), style.INK, self.font, anchor="lm"
            )
        return page


def _gif(pages: list[Image.Image], fps: int) -> bytes:
    """All frames share one palette, so that colours do not flicker and unchanged pixels cost nothing."""
    samples = pages[:: ceil(len(pages) / 8)]
    sheet = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for n, sample in enumerate(samples):
        sheet.paste(sample, (0, n * sample.height))
    palette = sheet.quantize(127, Image.Quantize.MAXCOVERAGE)
    first, *rest = (page.quantize(palette=palette, dither=Image.Dither.NONE) for page in pages)
    durations, data = [round(1000 / fps)] * len(rest) + [LAST_FRAME], BytesIO()
    first.save(data, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    return data.getvalue()
