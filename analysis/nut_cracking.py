"""Figure 4 of the chaining paper: sudden mastery, after values have grown from the end backwards."""

import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.views import style

from ._figures import SHARE, at, lines, show, words

SEQUENCE = {
    "start": "pick_up_nut",
    "holding_nut": "place_nut",
    "nut_on_anvil": "pick_up_stone",
    "holding_stone": "strike",
    "open_nut": "eat",
}
COUNT = "groups.chimpanzees.count"
VERSIONS: dict[str, tuple[str, dict[str, float]]] = {
    "lumped, food 1": ("nut-cracking", {}),
    "lumped, no w": ("nut-cracking", {"groups.chimpanzees.learner.alpha_w": 0}),
    "40 behaviours, food 1": ("nut-cracking-40", {"variables.food": 1}),
    "40 behaviours, food 5": ("nut-cracking-40", {}),
}


def mastery(animals: int = 100, attempts: int = 200_000) -> pd.DataFrame:
    """Each animal's attempts to 40 nuts in 50, in each version of the model."""
    until = {"end": "ate", "hits": 40, "of": 50}
    size = {COUNT: animals, "phases.youth.attempts": attempts, "phases.youth.until": until, "record": {}}
    return pd.concat(
        measures.time_to_criterion(ecosim.run(scenario, set=size | changes)).assign(group=version)
        for version, (scenario, changes) in VERSIONS.items()
    )


def youth(animals: int = 100, tables: tuple[str, ...] = ("values", "attempts")) -> ecosim.Results:
    return ecosim.run("nut-cracking", set={COUNT: animals, "record": {"every": 10, "tables": list(tables)}})


def milestones(results: ecosim.Results) -> pd.DataFrame:
    """The attempt at which each animal's `w` of each state passed 0.1, and it ate 10 and 40 of 50."""
    valued = results.values.query("w > 0.1").groupby(["animal", "element"], observed=True)["attempt"].min()
    times = valued.unstack()[list(SEQUENCE)]
    for hits in (10, 40):
        met = measures.time_to_criterion(results, end="ate", hits=hits, of=50).set_index("animal")
        times[f"{hits} of 50"] = met["attempts"].where(met["reached"])
    return times.assign(rise=times["40 of 50"] - times["10 of 50"])


def lasting(animals: int = 100) -> pd.DataFrame:
    """The share of attempts that end in a nut, well past mastery, by the nut's payoff."""
    changes = {COUNT: animals, "phases.youth.attempts": 6000, "record": {"tables": ["attempts"]}}
    results = ecosim.sweep("nut-cracking", {"food": [1, 2, 5]}, set=changes, workers=1)
    return measures.learning_curve(results, "ate", bin=250)


def figure() -> Figure:
    times = mastery()
    show("Attempts to 40 of 50", measures.median_time(times).drop(columns=["generation", "phase"]))
    show("Median attempt at which w passes 0.1, and of mastery", milestones(youth()).median())
    show("Share of attempts that end in a nut", at(lasting(), "attempt", [1000, 1500, 3000, 6000], "food"))

    one = youth(1, ("values", "steps"))
    values = pd.concat(
        one.values.query("element == @state and behaviour == @right") for state, right in SEQUENCE.items()
    )
    stages = {state: stage for stage, state in enumerate([*SEQUENCE, "ate"])} | {"gave_up": 0}
    highest = one.steps["next_state"].astype(str).map(stages).groupby(one.steps["attempt"]).max()

    figure, ((a, b), (c, d)) = style.subplots(2, 2)
    lines(a, values, "attempt", "element", "w")
    lines(b, values, "attempt", "behaviour", "v")
    c.plot(highest, "|", color=style.GREY, alpha=0.3)
    c.plot(highest.rolling(50, center=True).mean())
    c.set_yticks(range(6), [words(name) for name in [*SEQUENCE, "ate"]])
    curves = measures.kaplan_meier(times)
    before = curves.drop_duplicates("group").assign(attempts=500, mean=0.0, low=0.0, high=0.0)
    lines(d, pd.concat([before, curves]), "attempts", "group", drawstyle="steps-post")
    d.lines[2].set(linestyle="dashed")
    d.legend(loc="upper center", bbox_to_anchor=(0.55, 1))
    for ax in (a, b):
        ax.legend(loc="upper center", ncols=3, columnspacing=0.8, handlelength=1)
        ax.set(ylim=(-0.7, 1.45))
    a.set(title="a  One animal: states", xlabel="attempt", ylabel="w")
    b.set(title="b  Its correct behaviours", xlabel="attempt", ylabel="v")
    c.set(title="c  Its highest state, and a mean of 50", xlabel="attempt")
    d.set(title="d  100 animals", xlabel="attempt", ylabel="share at 40 of 50", xscale="log", ylim=SHARE)
    return figure
