"""Redraws the figures of the studies: `python -m analysis [NAME ...]`."""

import argparse
import pkgutil
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType

import analysis
from ecosim.views import style


def modules() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(analysis.__path__) if module.name[0] != "_"]


def studies(names: Iterable[str]) -> dict[str, ModuleType]:
    """Those of these modules that have a `figure()`."""
    found = {name: import_module(f"analysis.{name}") for name in names if name in modules()}
    return {name: module for name, module in found.items() if hasattr(module, "figure")}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m analysis", description="Run studies and draw them.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="a module of analysis/ (default: all)")
    parser.add_argument("--out", type=Path, default=Path("figures"), help="the folder (default: figures)")
    options = parser.parse_args(arguments)

    names = [name.replace("-", "_") for name in options.names]
    chosen = studies(names or modules())
    if unknown := [name for name in names if name not in chosen]:
        parser.error(f"there is no study {unknown[0]!r}. Choose from: {', '.join(studies(modules()))}.")
    try:
        options.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"cannot make the folder {options.out}: {error.strerror}.")

    for name, study in chosen.items():
        print(f"== {name}", flush=True)
        with style.journal():
            figure = study.figure()
        for suffix in ("png", "pdf"):
            figure.savefig(options.out / f"{name}.{suffix}", dpi=150)
        print(f"Saved {options.out / name}.png and .pdf\n", flush=True)


if __name__ == "__main__":
    main()
