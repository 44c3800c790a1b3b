"""Graphs as GraphML, for igraph, Gephi and Cytoscape."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import partial
from html import escape

import networkx as nx
import pandas as pd

from ecosim.measures import acquisition, lessons
from ecosim.measures.diffusion import LESSON, NODE, involved
from ecosim.records import Results
from ecosim.records.folder import plain_name
from ecosim.scenario.tasks import Task

from .files import Files, text_of
from .sweeps import require_fixed

LEARNING = """\
<?xml version="1.0" encoding="utf-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="group" for="node" attr.name="group" attr.type="string"/>
<key id="generation" for="node" attr.name="generation" attr.type="long"/>
<key id="born" for="node" attr.name="born" attr.type="long"/>
<key id="acquired" for="node" attr.name="acquired" attr.type="long"/>
<key id="weight" for="edge" attr.name="weight" attr.type="long"/>
<key id="skilled" for="edge" attr.name="skilled" attr.type="long"/>
<graph edgedefault="directed">
"""


def tasks(results: Results) -> Files:
    """Each task as GraphML: its states, and the behaviours that join them."""
    require_fixed(results, "tasks")
    files: Files = {}
    used: Counter[str] = Counter()
    for name, task in results.scenario.tasks.items():
        stem = plain_name(name)
        used[stem.lower()] += 1  # names that differ may give one file name
        twin = f"~{used[stem.lower()]}" if used[stem.lower()] > 1 else ""
        files[f"task-{stem}{twin}.graphml"] = partial(nx.write_graphml, _task_graph(name, task))
    return files


def learning(results: Results, skill: str | None = None) -> Files:
    """Who learned a skill from whom as GraphML, with each animal's time of acquisition."""
    animals, edges = acquisition(results, skill), lessons(results, skill)
    nodes = involved(animals, edges)
    if "run" not in animals:
        return {"learning.graphml": text_of(_graphml(nodes, edges))}
    own_nodes, own_edges = (rows.groupby("run").indices for rows in (nodes, edges))
    return {
        f"learning-{run}.graphml": text_of(
            _graphml(nodes.iloc[own_nodes.get(run, [])], edges.iloc[own_edges.get(run, [])])
        )
        for run in animals["run"].unique()
    }


def _graphml(nodes: pd.DataFrame, edges: pd.DataFrame) -> Iterator[str]:
    """A line at a time, as networkx would hold over a kilobyte for each edge."""
    yield LEARNING
    for animal, group, generation, born, acquired in zip(*(nodes[name] for name in NODE), strict=True):
        yield f'<node id="{animal}"><data key="group">{escape(group)}</data>'
        yield f'<data key="generation">{generation}</data><data key="born">{born}</data>'
        yield "</node>\n" if pd.isna(acquired) else f'<data key="acquired">{int(acquired)}</data></node>\n'
    for demonstrator, animal, weight, skilled in zip(
        *(edges[name].astype(int) for name in LESSON), strict=True
    ):
        yield f'<edge source="{demonstrator}" target="{animal}">'
        yield f'<data key="weight">{weight}</data><data key="skilled">{skilled}</data></edge>\n'
    yield "</graph>\n</graphml>\n"


def _task_graph(name: str, task: Task) -> nx.MultiDiGraph:
    """GraphML wants ids that are unique, and values that are single."""
    source, graph = task.graph(), nx.MultiDiGraph(name=name)
    for state, about in source.nodes(data=True):
        shows = json.dumps(task.states[state].shows, ensure_ascii=False)
        numbers = {key: float(about[key]) for key in ("payoff", "entry")}
        graph.add_node(state, **about | numbers, name=state, shows=shows)
    for index, (start, end, about) in enumerate(source.edges(data=True)):
        graph.add_edge(start, end, f"e{index}", **about | {"probability": float(about["probability"])})
    return graph
