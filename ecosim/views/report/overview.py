"""What the page says in words and tables about how the runs went."""

import io

import numpy as np
import pandas as pd
from ruamel.yaml import YAML

from ecosim import measures
from ecosim.measures.tables import parts
from ecosim.records import Results
from ecosim.scenario import Scenario

from ..figures.canvas import as_text, short
from ..figures.selection import latest
from .words import Table, table

MOST_LETTERS = 100_000
MOST_CAUSES = 3


def notices(results: Results) -> list[str]:
    """What the reader must know before trusting a figure."""
    info = results.info
    found = []
    for group, end in info.get("extinct", {}).items():
        generation = f", in generation {end['generation']}" if results.scenario.evolution else ""
        if end["cause"] != "removed":  # which the scenario asked for
            found.append(f"The group {group} died out at tick {end['tick']:,}{generation} ({end['cause']}).")
    if info["status"] in ("running", "stopped"):
        found.append("The run had not reached its end.")
    if "sweep" in info:
        runs = pd.concat(results.batches("runs", ["status", "extinct", "error"]))
        for cause, count in runs["error"].value_counts().head(MOST_CAUSES).items():
            found.append(f"{count:,} of {len(runs):,} runs failed, and have no outcomes: {cause}")
        if lost := runs["extinct"].notna().sum():
            found.append(
                f"A group died out or was removed in {lost:,} of {len(runs):,} runs. "
                "It then counts as 0 among the living, and drops out of every other mean."
            )
    return found


def treatments(rows: pd.DataFrame, varied: list[str]) -> Table:
    """From `outcomes`: a row for each treatment and group."""
    titles = list(rows["title"].unique())
    groups = ["group"] * (rows["group"].nunique() > 1)
    means = measures.mean_interval(rows, "value", [*varied, *groups, "title"])
    shares = means["title"].str.startswith("Share with")
    means.loc[shares, ["low", "high"]] = means.loc[shares, ["low", "high"]].clip(0, 1)
    body = []
    for label, own in parts(means, [*varied, *groups]):
        cells = {row.title: _estimate(row.mean, row.low, row.high) for row in own.itertuples()}
        body.append([*(as_text(value) for value in label.values()), *map(cells.get, titles)])
    head = [*(short(key, varied) for key in varied), *groups, *titles]
    return table("Means of the treatments, with 95% intervals across replicates.", head, body)


def medians(results: Results) -> Table:
    """Of the time to criterion."""
    times = measures.time_to_criterion(latest(results, "phases"))
    order = {name: index for index, name in enumerate(results.scenario.groups)}
    times = times.sort_values("group", key=lambda groups: groups.astype(str).map(order), kind="stable")
    keys = [*results.varied, "group", "phase"]
    body = [
        [
            *(as_text(row[key]) for key in keys),
            f"{row['reached']:,} of {row['animals']:,}",
            _estimate(row["median"], row["low"], row["high"]) if row["median"] < np.inf else "not reached",
        ]
        for row in (measures.median_time(times).to_dict("records") if len(times) else [])
    ]
    head = [*(short(key, keys) for key in keys), "animals that met it", "median attempts"]
    return table("Attempts to criterion, with 95% intervals. Those who ran out are censored.", head, body)


def _estimate(middle: float, low: float, high: float) -> str:
    def shown(value: float) -> str:
        return "∞" if value == np.inf else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"

    return shown(middle) + ("" if np.isnan(low) or low == high else f" ({shown(low)} to {shown(high)})")


def source(scenario: Scenario) -> str:
    writer, text = YAML(typ="safe", pure=True), io.StringIO()
    writer.width, writer.representer.sort_base_mapping_type_on_output = 110, False
    writer.dump(scenario.source, text)
    whole = text.getvalue()
    return whole if len(whole) <= MOST_LETTERS else f"{whole[:MOST_LETTERS]}\n# The rest is in run.json."
