"""The forms in which people write a world."""

from typing import Any

from .. import limits
from ..building import as_list, build, keys, known_keys, mapping, name, present
from ..faults import Fault, Place, require
from ..files import Files
from ..readers.maps import NO_DATA, read_map
from ..readers.tables import read_table
from ..readers.text import label
from ..world import Map, Resource, World


def world(value: Any, files: Files) -> World:
    place = ("world",)
    data = present(known_keys(value, [*keys(World), "blocked"], place))
    made: dict[str, Any] = {}
    if "map" in data:
        made["map"] = _map(data["map"], data.pop("blocked", None), files)
        data.setdefault("size", list(made["map"].cells.shape[::-1]))
    if "blocked" in data:
        raise Fault((*place, "blocked"), "`blocked` names land classes, so the world needs a `map`.")
    if "size" not in data:
        raise Fault(place, "give the world a `size`, as [width, height], or a `map`.")
    land = build(World, data | {"resources": {}}, place, **made)
    limits.at_most(limits.CELLS, land.size[0] * land.size[1], "cells", (*place, "size"))
    if land.map and land.size != land.map.cells.shape[::-1]:
        height, width = land.map.cells.shape
        raise Fault((*place, "size"), f"the map is {width} by {height}. Leave `size` out.")
    resources = {
        name(key, (*place, "resources")): _resource(item, (*place, "resources", key), land, files)
        for key, item in mapping(data.get("resources"), (*place, "resources")).items()
    }
    _check_room(resources, land)
    return land.model_copy(update={"resources": resources})


def _map(value: Any, blocked_beside: Any, files: Files) -> Map:
    place = ("world", "map")
    data = known_keys({"file": value} if isinstance(value, str) else value, keys(Map), place)
    if "file" not in data:
        raise Fault(place, "`file` is required.")
    file = name(data["file"], (*place, "file"))
    content = files.read(file, place)
    classes, cells = files.parsed(("map", content), lambda: read_map(content, file, place))
    blocked = _classes(data.get("blocked"), (*place, "blocked"), classes)
    blocked += _classes(blocked_beside, ("world", "blocked"), classes)
    blocked = list(dict.fromkeys([*blocked, NO_DATA] if NO_DATA in classes else blocked))
    if len(blocked) == len(classes):
        raise Fault((*place, "blocked"), "every cell of the map is blocked.")
    return build(Map, data, place, blocked=blocked, classes=classes, cells=cells)


def _classes(value: Any, place: Place, classes: list[str]) -> list[str]:
    found = [label(name(item, place)) for item in ([] if value is None else as_list(value))]
    found = [item.lower() if item.startswith("#") and item not in classes else item for item in found]
    for index, item in enumerate(found):
        require("land class", item, classes, (*place, index))
    return list(dict.fromkeys(found))


def _resource(value: Any, place: Place, land: World, files: Files) -> Resource:
    data = present(known_keys(value, keys(Resource), place))
    if "at" in data:
        for key in ("cover", "on", "clumping"):
            if key in data and (key, data[key]) != ("clumping", 0):
                raise Fault((*place, key), f"`at` lists the cells, so `{key}` would have no effect.")
        cells = _places(data.pop("at"), (*place, "at"), land, files)
        return build(Resource, data, place).model_copy(update={"at": cells})
    if "on" in data:
        if land.map is None:
            raise Fault((*place, "on"), "`on` names land classes, so the world needs a `map`.")
        data["on"] = _classes(data["on"], (*place, "on"), land.map.classes)
        if not data["on"] or not set(land.map.blocked).isdisjoint(data["on"]):
            raise Fault((*place, "on"), "give classes that are not blocked, so that animals can get there.")
        data.setdefault("cover", 1)
    elif "cover" not in data:
        raise Fault(place, "say where it lies: give `cover`, `on` or `at`.")
    return build(Resource, data, place)


def _places(value: Any, place: Place, land: World, files: Files) -> list[tuple[int, int]]:
    if isinstance(value, dict) and "file" in value:
        value = name(known_keys(value, ["file"], place)["file"], place)
    if isinstance(value, str):
        content = files.read(value, place)
        lines, cells = files.parsed(("at", content), lambda: _read_places(content, value, place))
    else:
        lines, cells = [], build(Resource, {"task": "any", "at": _pairs(value)}, place[:-1]).at or []
    for index, cell in enumerate(cells):
        if cause := land.why_closed(*cell):
            raise (
                Fault(place, f"{value}, line {lines[index]}: {cause}")
                if lines
                else Fault((*place, index), cause)
            )
    return cells


def _read_places(content: bytes, file: str, place: Place) -> tuple[list[int], list[tuple[int, int]]]:
    table = read_table(content, file, place, "xy")
    x, y = (table.numbers(axis, whole=True).tolist() for axis in "xy")
    return table.cells.index.tolist(), list(zip(x, y, strict=True))


def _pairs(value: Any) -> list[Any]:
    """From one `[x, y]`, or a list of those or of `{x: X, y: Y}`."""
    cells = as_list(value)
    if cells and not isinstance(cells[0], list | dict):
        cells = [cells]
    return [[c["x"], c["y"]] if isinstance(c, dict) and c.keys() == {"x", "y"} else c for c in cells]


def _check_room(resources: dict[str, Resource], land: World) -> None:
    """A cell has at most one kind of resource."""
    owners: dict[tuple[int, int], str] = {}
    for key, resource in resources.items():
        for cell in resource.at or []:
            if cell in owners:
                cause = (
                    f"the cell {list(cell)} is already listed for {owners[cell]!r}. A cell has one resource."
                )
                raise Fault(("world", "resources", key, "at"), cause)
            owners[cell] = key
    for kind in [kind for kind in land.map.classes if kind not in land.map.blocked] if land.map else [""]:
        here = {key: r.cover for key, r in resources.items() if r.cover and (r.on is None or kind in r.on)}
        if (total := sum(here.values())) > 1 + 1e-9:
            where = f" on {kind!r}" if kind else ""
            cause = f"the covers{where} add up to {total:.6g}, but a cell has at most one resource."
            raise Fault(("world", "resources", list(here)[-1], "cover"), cause)
