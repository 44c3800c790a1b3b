"""The reference page, made from the schema. `python -m ecosim.scenario.help.reference docs` writes both."""

import json
import sys
from pathlib import Path

from ..values import LARGEST
from .editors import Schema, json_schema, parts

ORDER = (
    "Description", "Variable", "Behaviour", "Task", "State", "Chain", "Stimuli", "Criterion",
    "Discrimination", "World", "Map", "Resource", "Group", "Origin", "Gene", "Mutants", "Learner", "Drive",
    "Predisposition", "Life", "Social", "Network", "Phase", "Probe", "Removal", "Evolution", "Record",
)  # fmt: skip
INTRODUCTION = """# Scenario reference

Every key of a scenario. [Writing scenarios](scenarios.md) shows them in use, and [Limits](limits.md) gives
the largest values. `$name` may stand for any value or key. A *gene* is the name of one of the group's genes.

This page and [scenario.schema.json](scenario.schema.json) are made from the code by
`python -m ecosim.scenario.help.reference docs`.
"""


def pages() -> dict[str, str]:
    """The text of each generated file, by name."""
    found = parts()
    sections = [_section(name, found[name]) for name in sorted(found, key=ORDER.index)]
    schema = json.dumps(json_schema(), indent=1) + "\n"
    return {"reference.md": "\n".join([INTRODUCTION, *sections]), "scenario.schema.json": schema}


def _section(name: str, schema: Schema) -> str:
    lines = [f"## {'Scenario' if name == 'Description' else name}", ""]
    lines += [schema["description"], ""] if "description" in schema else []
    lines += ["| key | value | default | meaning |", "|---|---|---|---|"]
    for key, value in schema["properties"].items():
        default = (
            "" if value.get("default") in (None, "") or "$ref" in value else json.dumps(value["default"])
        )
        default = "required" if key in schema.get("required", ()) else default and f"`{default.strip('"')}`"
        meaning = " ".join(value.get("description", "").split())
        lines.append(f"| `{key}` | {_words(value)} | {default} | {meaning} |")
    return "\n".join(lines) + "\n"


def _words(schema: Schema) -> str:
    kind = schema.get("type")
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if "title" in schema:
        return schema["title"] if kind == "string" else f"`{schema['title']}`"
    if "anyOf" in schema:
        options = [option for option in schema["anyOf"] if option.get("type") != "null"]
        if options[0].get("type") == "number" and options[1:] == [{"minLength": 1, "type": "string"}]:
            return f"{_words(options[0])} or gene"
        if options[1:] == [{"type": "array", "items": options[0]}]:
            return f"{_words(options[0])}, or a list of them"
        return " or ".join(map(_words, options))
    if "enum" in schema or "const" in schema:
        return ", ".join(f"`{value}`" for value in schema.get("enum") or [schema["const"]])
    if kind in ("number", "integer"):
        return _number(schema)
    if kind == "array":
        items = schema.get("prefixItems")
        return f"[{', '.join(map(_words, items))}]" if items else f"[{_words(schema['items'])}, ...]"
    if kind == "object":
        if "properties" in schema:
            return f"`{{{', '.join(schema['properties'])}}}`"
        item = schema["additionalProperties"]
        return f"{{name: {_words({} if item is True else item)}}}"
    return {"string": "name", "boolean": "`true`, `false`"}.get(str(kind), "anything")


def _number(schema: Schema) -> str:
    low, high = schema.get("minimum", -LARGEST), schema.get("maximum", LARGEST)
    kind = "number" if schema["type"] == "number" else "integer"
    if high < LARGEST:
        return f"{low:,.10g} to {high:,.10g}"
    return f"{kind} ≥ {low:g}" if low > -LARGEST else kind


if __name__ == "__main__":
    for file, text in pages().items():
        (Path(sys.argv[1]) / file).write_text(text, encoding="utf-8", newline="\n")
