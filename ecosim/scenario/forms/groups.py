"""The forms in which people write groups."""

from typing import Any

from ..building import as_list, build, keys, known_keys, mapping, name, present
from ..faults import Fault, Place
from ..files import Files
from ..groups import Gene, Group, Network
from ..readers.tables import read_table
from .founders import inherited_genes, origin_of, with_founders

EDGE_COLUMNS = ("from", "to", "weight")
FOLLOWING = 5  # `follow: true`: a step towards the mother is 150 times as likely as staying


def group(value: Any, place: Place, files: Files) -> Group:
    data = present(known_keys(value, keys(Group), place))
    written, here = mapping(data.get("genes"), (*place, "genes")), (*place, "from")
    origin = origin_of(data["from"], here) if "from" in data else None
    if origin:
        written = written | inherited_genes(origin, here, written, files)
    genes = {key: _gene(item, (*place, "genes", key), "from" in data) for key, item in written.items()}
    data["genes"] = genes
    if "predispositions" in data:
        data["predispositions"] = [_rule(rule) for rule in as_list(data["predispositions"])]
    if "life" in data:
        data["life"] = _life(mapping(data["life"], (*place, "life")))
    if "social" in data:
        data["social"] = _social(mapping(data["social"], (*place, "social")), (*place, "social"), files)
    if origin is None:
        return build(Group, data, place)
    rest = build(Group, {"count": 0} | data | {"from": None}, place)
    origin = with_founders(origin, here, genes, rest.count if "count" in data else None, files)
    for key in genes:
        if key not in origin.table and "start" not in written[key]:
            raise Fault((*place, "genes", key), "`start` is required, as the founders have no value for it.")
    return rest.model_copy(update={"origin": origin, "count": len(origin.table)})


def _gene(value: Any, place: Place, may_be_inherited: bool) -> Gene:
    data = dict(mapping(value, place))
    if type(data.get("mutants")) in (int, float):
        data["mutants"] = {"value": data["mutants"]}
    gene = build(Gene, {"step": 0} | ({"start": "uniform"} if may_be_inherited else {}) | data, place)
    low, high = gene.range
    if low > high:
        raise Fault((*place, "range"), "give the lowest value first.")
    for key, start in (("start", gene.start), ("mutants", gene.mutants and gene.mutants.value)):
        if isinstance(start, float) and not low <= start <= high:
            raise Fault((*place, key), f"{start:g} lies outside the gene's range, {low:g} to {high:g}.")
    return gene if "step" in data else gene.model_copy(update={"step": (high - low) / 20})


def _rule(rule: Any) -> Any:
    if isinstance(rule, dict) and rule.get("repertoire") is not None:
        return rule | {"repertoire": as_list(rule["repertoire"])}
    return rule


def _life(life: dict[str, Any]) -> dict[str, Any]:
    if life.get("offspring_energy") is None and type(life.get("breed_at")) in (int, float):
        return life | {"offspring_energy": life["breed_at"] / 2}
    return life


def _social(social: dict[str, Any], place: Place, files: Files) -> dict[str, Any]:
    if isinstance(social.get("follow"), bool):
        social = social | {"follow": FOLLOWING * social["follow"]}
    if isinstance(watch := social.get("watch"), dict) and "network" not in social:
        social = social | {
            "watch": "network",
            "network": watch["network"] if [*watch] == ["network"] else watch,
        }
    if social.get("network") is None:
        return social
    return (
        {"watch": "network"} | social | {"network": _network(social["network"], (*place, "network"), files)}
    )


def _network(value: Any, place: Place, files: Files) -> Network:
    data = (
        {"file": value} if isinstance(value, str) else {"edges": value} if isinstance(value, list) else value
    )
    data = dict(known_keys(data, ["file", *keys(Network)], place))
    if ("file" in data) == ("edges" in data):
        raise Fault(place, "give either a `file` or a list of `edges`.")
    if "edges" in data:
        edges = [[*e, 1] if isinstance(e, list) and len(e) == 2 else e for e in as_list(data["edges"])]
        return _once_each(build(Network, data, place, edges=edges), place)
    written = data.pop("file")
    if isinstance(written, dict):  # a graph, given as the file
        return _network(written | data, place, files)
    file = name(written, (*place, "file"))
    empty = build(Network, data, place, edges=[])
    content = files.read(file, place)
    network = files.parsed(
        ("edges", content, empty.directed),
        lambda: _once_each(empty.model_copy(update=_edges(content, file, place)), place),
    )
    return network.model_copy(update={"file": file})


def _once_each(network: Network, place: Place) -> Network:
    """A list made from a symmetric matrix has each edge twice."""
    first: dict[tuple[str, str], int] = {}
    for index, (one, other, weight) in enumerate(network.edges):
        pair = (one, other) if network.directed or one <= other else (other, one)
        earlier = network.edges[first.setdefault(pair, index)][2]
        if earlier != weight:
            advice = "" if network.directed else " If the direction matters, add `directed: true`."
            cause = f"{one!r} and {other!r} are already joined, with the weight {earlier:g}.{advice}"
            raise network.fault(index, place, cause)
    if len(first) == len(network.edges):
        return network
    lines = [network.lines[index] for index in first.values()] if network.file else []
    return network.model_copy(update={"edges": [network.edges[n] for n in first.values()], "lines": lines})


def _edges(content: bytes, file: str, place: Place) -> dict[str, Any]:
    table = read_table(content, file, place, EDGE_COLUMNS)
    ends = [table.names(column).tolist() for column in ("from", "to")]
    if "weight" in table.cells:
        weights = table.numbers("weight", low=0).tolist()
    elif others := [key for key in table.cells if key not in EDGE_COLUMNS and table.has_quantities(key)]:
        raise table.fault(None, f"if `{others[0]}` is the weight, name it `weight`. If not, add that column.")
    else:
        weights = [1.0] * len(table.cells)
    return {
        "edges": list(zip(*ends, weights, strict=True)),
        "file": file,
        "lines": table.cells.index.tolist(),
    }
