"""The commands that look at a scenario."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ecosim.errors import UserError

from .options import Overwrite, Seed, Settings, Source, loaded
from .terminal import quoted, say, say_list


def list_() -> None:
    """List the bundled scenarios."""
    from ecosim.scenario import bundled
    from ecosim.scenario.readers.yaml import read_yaml

    about = {
        name: read_yaml(path.read_bytes(), name)[0].get("description", "") for name, path in bundled().items()
    }
    say_list(about)


def new(file: Annotated[Path, Argument(help="The file to write.")] = Path("my-scenario.yaml")) -> None:
    """Write a commented scenario to start from."""
    from ecosim.scenario import starter

    file = file if file.suffix else file.with_suffix(".yaml")
    if file.exists():
        raise UserError(f"{file} already exists. Give another name.")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(starter(), encoding="utf-8")
    say(f"Wrote {file}. Edit it, then: ecosim run {quoted(file)}")


def schema() -> None:
    """Print the JSON Schema of scenarios, for editors."""
    from ecosim.scenario import json_schema

    print(json.dumps(json_schema(), indent=2))


def check(scenario: Source, settings: Settings = None) -> None:
    """Check a scenario, and estimate what a run will need."""
    from ecosim.check import check

    say("\n".join(check(loaded(scenario, settings))))


def solve(
    scenario: Source,
    task: Annotated[str | None, Option(help="By default, every task.")] = None,
    group: Annotated[str | None, Option(help="The group whose learner is assumed.")] = None,
    settings: Settings = None,
) -> None:
    """Find a task's best policy, and the values a learner should reach."""
    from ecosim.measures import solve

    setup = loaded(scenario, settings)
    if not setup.tasks:
        raise UserError(f"{scenario} has no task to solve.")
    say("\n\n".join([str(solve(setup, name, group)) for name in ([task] if task else setup.tasks)]))


def view(
    scenario: Source,
    seed: Seed = None,
    settings: Settings = None,
    port: Annotated[int, Option(min=1, max=65535)] = 8765,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
) -> None:
    """Watch a scenario live in a browser."""
    from ecosim.views.live import serve

    serve(loaded(scenario, settings, seed), port=port, browser=browser)


def animate(
    scenario: Source,
    out: Annotated[Path, Option(metavar="FILE", help="The GIF to write.")] = Path("animation.gif"),
    frames: int = 100,
    every: Annotated[int | None, Option(help="Ticks between frames. By default they span the run.")] = None,
    colour: Annotated[str | None, Option(help="group, state, energy, a skill or a gene.")] = None,
    size: Annotated[int, Option(help="The world's longer side, in pixels.")] = 480,
    fps: Annotated[int, Option(help="Frames a second.")] = 10,
    seed: Seed = None,
    settings: Settings = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a GIF of a scenario's world."""
    from ecosim.views.animation import animate

    setup = loaded(scenario, settings, seed)
    path = animate(setup, out, frames, every=every, colour=colour, size=size, fps=fps, overwrite=overwrite)
    say(f"Wrote {path}")
