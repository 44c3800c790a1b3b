"""Two-option diffusion: the seeded solution spreads along a network, and outlives its founders."""

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import ecosim
from ecosim import measures
from ecosim.scenario import bundled
from ecosim.views import style

from ._figures import SHARE, dots, lines, show

TREATMENTS: dict[str, dict[str, object]] = {
    "left_seeded": {},
    "right_seeded": {"variables.seeded": "slide_right"},
    "left_seeded,_no_watching": {"variables.imitation": 0},
}


def in_the_wood(replicates: int = 20) -> pd.DataFrame:
    """In each run and `year`: the doors that wild birds `opened`, and the share that they slid `left`."""
    tables = []
    for treatment, changes in TREATMENTS.items():
        choices = ecosim.sweep("two-options", replicates=replicates, set=changes, tables=["choices"]).choices
        doors = choices.query("group == 'tits' and task == 'feeder'")
        doors = doors.assign(year=(doors["tick"] - 1) // 600 - 2)  # training took three
        slid = doors.pivot_table("count", ["replicate", "year"], "behaviour", "sum", observed=True)
        opened = slid["slide_left"] + slid["slide_right"]
        tables.append(
            pd.DataFrame({"opened": opened, "left": slid["slide_left"] / opened, "treatment": treatment})
        )
    return pd.concat(tables).reset_index()


def network() -> nx.Graph:
    edges = pd.read_csv(bundled()["two-options-network"].parent / "data" / "flock-network.csv")
    return nx.from_pandas_edgelist(edges, "from", "to", "weight")


def along_the_network(replicates: int = 20) -> pd.DataFrame:
    """Each bird's `ties` from the nearest demonstrator in the true network, and its tick of acquisition.

    In one control, the birds have swapped places in the network that they really watch along.
    """
    true = network()
    birds = [name for name in true if name not in ("D1", "D2")]
    ties = nx.multi_source_dijkstra_path_length(true, {"D1", "D2"}, weight=lambda *_: 1)
    chance = np.random.default_rng(1)
    tables = []
    for replicate in range(replicates):
        shuffled = nx.relabel_nodes(true, dict(zip(birds, chance.permutation(birds).tolist(), strict=True)))
        treatments: dict[str, dict[str, object]] = {
            "true": {},
            "shuffled": {"variables.network": shuffled},
            "no_watching": {"variables.imitation": 0},
        }
        for treatment, changes in treatments.items():
            tits = ecosim.run("two-options-network", replicate, set=changes).animals.query("group == 'tits'")
            tables.append(tits.assign(replicate=replicate, treatment=treatment, ties=tits["name"].map(ties)))
    columns = ["replicate", "treatment", "name", "ties", "acquired_left", "acquired_right"]
    return pd.concat(tables, ignore_index=True)[columns].astype({"ties": int})


def by_run(birds: pd.DataFrame) -> pd.DataFrame:
    """The share that learned `left` and `right`, and the rank correlation of ties with time."""

    def summary(run: pd.DataFrame) -> pd.Series:
        left, right = run["acquired_left"], run["acquired_right"]
        order = run["ties"].corr(left, method="spearman") if left.count() > 2 else np.nan
        return pd.Series({"left": left.notna().mean(), "right": right.notna().mean(), "correlation": order})

    return (
        birds.groupby(["treatment", "replicate"], sort=False)
        .apply(summary, include_groups=False)
        .reset_index()
    )


def figure() -> Figure:
    years, birds = in_the_wood(), along_the_network()
    last, runs = years.query("year == 10"), by_run(birds)
    show("The wood, year 10", last.groupby("treatment")[["left", "opened"]].agg(["mean", "min", "max"]))
    show(
        "The network", runs.groupby("treatment")[["left", "right", "correlation"]].agg(["mean", "min", "max"])
    )

    figure, ((a, b), (c, d)) = style.subplots(2, 2)
    one = ecosim.run("two-options-network")
    lessons = measures.who_learned_from_whom(one, "left")
    names, layout = one.animals.set_index("animal")["name"], nx.kamada_kawai_layout(network(), weight=None)
    places = {animal: layout[names[animal]] for animal in lessons}
    widths = [weight / 25 for *_, weight in lessons.edges(data="weight")]
    times = [tick for _, tick in lessons.nodes(data="acquired")]
    nx.draw_networkx_edges(
        lessons, places, ax=a, width=widths, node_size=14, arrowsize=5, edge_color=style.GREY
    )
    nodes = nx.draw_networkx_nodes(lessons, places, ax=a, node_size=14, node_color=times)
    figure.colorbar(nodes, label="tick of acquisition")
    a.set_axis_off()
    a.set(title="a  Who learned from whom, in one run")

    watched = birds.query("treatment != 'no_watching'")
    lines(b, measures.mean_interval(watched, "acquired_left", ["treatment", "ties"]), "ties", "treatment")
    b.legend(title="network")
    b.set(title="b  Along the network", xlabel="ties from a demonstrator", ylabel="tick of acquisition")

    lines(c, measures.mean_interval(years, "left", ["treatment", "year"]), "year", "treatment")
    c.legend(loc="lower center", bbox_to_anchor=(0.6, 0.05))
    c.axvline(1.5, color=style.GREY, linestyle="dotted")
    c.set(
        title="c  In the wood", xlabel="year (dotted: demonstrators removed)", ylabel="share left", ylim=SHARE
    )
    dots(d, last.assign(treatment=last["treatment"].str.replace(",_", ",\n")), "treatment", "left")
    d.set(title="d  Three lifetimes on (a dot is a run)", xlabel="share left", xlim=SHARE)
    return figure
