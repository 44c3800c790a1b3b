"""The command line: arguments in, calls out. Each command imports only what it needs."""

import atexit
import gc
import sys
from typing import Annotated

import typer

import ecosim
from ecosim.errors import UserError

from .results import export, report
from .runs import resume, run, sweep
from .scenarios import animate, check, list_, new, schema, solve, view
from .terminal import cause, say

app = typer.Typer(
    help="Populations of animals that learn behaviour sequences, watch each other and evolve.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (list_, new, check, solve, run, sweep, resume, report, export, view, animate, schema):
    app.command(command.__name__.rstrip("_"))(command)


def _say_version(asked: bool) -> None:
    if asked:
        say(f"ecosim {ecosim.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_say_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # The libraries make many objects that last. Looking among them for garbage slows the start and the exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="ecosim")
    except (UserError, OSError) as error:
        say(f"Error: {cause(error) if isinstance(error, OSError) else error}", stderr=True)
        sys.exit(2)
