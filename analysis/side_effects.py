"""Four consequences of the model that can pass for a fault, or for a finding."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, dots, show

BERRY = {"chain": {"steps": 1, "behaviours": 2}}


def _world(task: str, **resource: Any) -> dict[str, Any]:
    return {"size": [30, 30], "torus": True, "resources": {"food": {"task": task, **resource}}}


def _runs(scenarios: dict[str, dict[str, Any]], measure: Any, replicates: int) -> pd.DataFrame:
    options = {"replicates": replicates, "seed": 1, "measure": measure, "tables": []}
    return pd.concat(ecosim.sweep(each, **options).runs.assign(case=case) for case, each in scenarios.items())


def time_is_free(replicates: int = 10) -> pd.DataFrame:
    """Nibbling pays 1 in a tick, and digging 2 in ten. The share that `digs`, and the `intake` a tick."""

    def scenario(cost: float = 0, metabolism: float = 0) -> dict[str, Any]:
        states = {
            "patch": {"next": {"nibble": "leaf", "dig": "root"}},
            "leaf": {"payoff": 1},
            "root": {"payoff": 2},
        }
        life = {"energy": 1000, "metabolism": metabolism}
        return {
            "behaviours": {"nibble": {"cost": cost}, "dig": {"ticks": 10, "cost": 10 * cost}},
            "tasks": {"forage": {"entry": "patch", "states": states}},
            "groups": {"animals": {"count": 50, "learner": {"beta": 3}, "life": life}},
            "phases": [{"task": "forage", "attempts": 400}],
        }

    def measure(run: ecosim.Results) -> dict[str, float]:
        digs = measures.choice_curve(run, behaviour="dig")["mean"].tail(25).mean()
        return {"digs": digs, "intake": (1 + digs) / (1 + 9 * digs)}

    cases = {
        "free": scenario(),
        "metabolism 0.2": scenario(metabolism=0.2),
        "cost 0.2 a tick": scenario(cost=0.2),
    }
    return _runs(cases, measure, replicates)


def costly_failures(replicates: int = 10) -> pd.DataFrame:
    """The share that becomes `skilled` at a nut of three steps, and each animal's `tries`."""

    def scenario(failure: float, w: float = 0) -> dict[str, Any]:
        nut = {"chain": {"steps": 3, "behaviours": 4, "payoff": 5}, "states": {"failed": {"payoff": failure}}}
        hope = [{"stimulus": f"nut_{step}", "w": w} for step in (1, 2, 3)]
        return {
            "tasks": {"nut": nut},
            "skills": {"cracking": {"end": "reward", "hits": 8, "of": 10}},
            "world": _world("nut", cover=0.2, capacity="unlimited"),
            "groups": {"apes": {"count": 50, "learner": {"beta": 5}, "predispositions": hope}},
            "phases": [{"ticks": 1500}],
        }

    def measure(run: ecosim.Results) -> dict[str, float]:
        return {
            "skilled": run.animals["acquired_cracking"].notna().mean(),
            "tries": run.animals["attempts"].mean(),
        }

    cases = {
        "failure pays 0": scenario(0),
        "pays -1": scenario(-1),
        "pays -1, w starts at 2": scenario(-1, 2),
    }
    return _runs(cases, measure, replicates)


def w_guides_moves(replicates: int = 10, generations: int = 60) -> pd.DataFrame:
    """The evolved `alpha_w` where food takes one step, so that there is nothing to chain."""

    def scenario(selection: str, **phase: Any) -> dict[str, Any]:
        genes = {"rate": {"start": 0, "range": [0, 1], "step": 0.05}}
        return {
            "tasks": {"berry": BERRY},
            "world": _world("berry", cover=0.1, capacity="unlimited"),
            "groups": {"birds": {"count": 50, "genes": genes, "learner": {"alpha_w": "rate", "beta": 5}}},
            "phases": [{"ticks": 150, **phase}],
            "evolution": {"generations": generations, "selection": selection},
        }

    def measure(run: ecosim.Results) -> dict[str, float]:
        return {"alpha_w": measures.gene_means(run)["mean"].iloc[-1]}

    cases = {
        "world": scenario("tournament"),
        "lab": scenario("tournament", task="berry"),
        "drift": scenario("none"),
    }
    return _runs(cases, measure, replicates)


def crowding(replicates: int = 10) -> pd.DataFrame:
    """The number of `cells` that 100 animals stand on after 1,000 ticks, and their `intake` a tick."""

    def scenario(attraction: float) -> dict[str, Any]:
        return {
            "tasks": {"nut": {"chain": {"steps": 3, "behaviours": 1}}},
            "world": _world("nut", cover=0.15, capacity="unlimited"),
            "groups": {"apes": {"count": 100, "learner": {"attraction": attraction}}},
            "phases": [{"ticks": 1000}],
            "record": {"every": 1000, "tables": ["tracks"]},
        }

    def measure(run: ecosim.Results) -> dict[str, float]:
        cells = run.tracks[["x", "y"]].drop_duplicates()
        return {"cells": len(cells), "intake": run.animals["energy"].mean() / 1000}

    return _runs({f"attraction {pull}": scenario(pull) for pull in (0, 1, 2, 4, 8)}, measure, replicates)


def figure() -> Figure:
    figure, ((a, b), (c, d)) = style.subplots(2, 2, size=(style.PAGE, 4))
    panels = [
        (a, time_is_free(), ["digs", "intake"], "a  Time", "share that take the slow option"),
        (b, costly_failures(), ["skilled", "tries"], "b  Costly failures", "share that learn the nut"),
        (c, w_guides_moves(), ["alpha_w"], "c  Food of one step", "alpha_w after 60 generations"),
        (d, crowding(), ["cells", "intake"], "d  Crowding", "cells that 100 animals stand on"),
    ]
    for ax, runs, columns, title, label in panels:
        show(title, runs.groupby("case", sort=False)[columns].agg(["mean", "min", "max"]))
        dots(ax, runs, "case", columns[0])
        ax.set(title=title, xlabel=label)
    for ax in (a, b):
        ax.set(xlim=SHARE)
    return figure
