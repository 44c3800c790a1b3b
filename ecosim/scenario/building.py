"""Turns plain data into parts of the strict form, and pydantic's complaints into ours."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from .faults import Fault, Place, shown, unknown
from .values import as_name

EXPECTED = {
    "float_type": "a number",
    "int_type": "a whole number",
    "string_type": "a name",
    "string_too_short": "a name",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "dict_type": "a mapping",
    "model_type": "a mapping",
    "list_type": "a list",
    "tuple_type": "a list",
    "finite_number": "a finite number",
}


def build[M: BaseModel](model: type[M], data: Any, place: Place, **made: Any) -> M:
    """`data` as a `model`. `made` are fields that the caller has already worked out."""
    data = mapping(data, place)
    for key in _hidden(model):
        if key in data:
            raise Fault((*place, key), unknown("key", key, keys(model)))
    try:
        return model.model_validate(data | made)
    except ValidationError as error:
        inner, cause = _explain(model, data | made, error.errors())
        raise Fault((*place, *inner), cause) from None


@cache
def keys(model: type[BaseModel]) -> tuple[str, ...]:
    """The keys that a user may write."""
    return tuple(field.alias or name for name, field in model.model_fields.items() if not field.exclude)


@cache
def _hidden(model: type[BaseModel]) -> tuple[str, ...]:
    return tuple(name for name, field in model.model_fields.items() if field.exclude)


def known_keys(data: Any, allowed: Collection[str], place: Place) -> dict[str, Any]:
    data = mapping(data, place)
    for key in data:
        if key not in allowed:
            raise Fault((*place, key), unknown("key", key, allowed))
    return data


def mapping(value: Any, place: Place) -> dict[str, Any]:
    """A key with nothing after it is an empty mapping."""
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise Fault(place, f"expected a mapping of `key: value`, not {shown(value)}.")
    return value


def present(data: dict[str, Any]) -> dict[str, Any]:
    """A key with nothing after it is as good as left out."""
    return {key: item for key, item in data.items() if item is not None}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def name(value: Any, place: Place) -> str:
    text = as_name(value)
    if not isinstance(text, str) or not text:
        raise Fault(place, f"expected a name, not {shown(value)}.")
    return text


def names(value: Any, place: Place) -> list[str]:
    """One name, or a list of different ones."""
    found: dict[str, None] = {}
    for index, item in enumerate(as_list(value)):
        if name(item, (*place, index)) in found:
            raise Fault((*place, index), f"{shown(item)} is listed twice.")
        found[as_name(item)] = None
    return list(found)


def _explain(model: type[BaseModel], data: Any, errors: list[ErrorDetails]) -> tuple[Place, str]:
    # A misspelt key is also a missing one, and the misspelling is the more useful to hear of.
    first = next((error for error in errors if error["type"] == "extra_forbidden"), errors[0])
    place = tuple(_within(data, first["loc"]))
    if first["type"] == "extra_forbidden":
        return place, unknown("key", place[-1], keys(_model_at(model, place[:-1])))
    if first["type"] == "missing":
        last = first["loc"][-1]
        return place, f"`{last}` is required." if isinstance(last, str) else "this list is too short."
    if first["type"] == "too_long":
        return place, f"this list may have at most {first['ctx']['max_length']} items."
    rivals = [error for error in errors if tuple(_within(data, error["loc"])) == place]
    if len(rivals) == 1 and first["type"] == "literal_error" and isinstance(first["input"], str):
        return place, unknown("value", first["input"], _options(first))
    close = [error for error in rivals if not error["type"].endswith(("_type", "literal_error"))]
    expected = " or ".join(dict.fromkeys(_expected(error) for error in close or rivals))
    return place, f"expected {expected}, not {shown(first['input'])}."


def _within(data: Any, location: Place) -> Iterator[str | int]:
    """The steps of pydantic's location that are in the data. The others name members of unions."""
    for step in location:
        if (isinstance(data, dict) and step in data) or (
            isinstance(data, list | tuple) and isinstance(step, int) and step < len(data)
        ):
            data = data[step]  # type: ignore[index]
            yield step


def _model_at(model: type[BaseModel], place: Place) -> type[BaseModel]:
    for step in place:
        for key, field in model.model_fields.items():
            if step == (field.alias or key):
                model = next(_models(field.annotation), model)
    return model


def _models(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models(argument)


def _options(error: ErrorDetails) -> list[str]:
    return [word.strip("'") for word in error["ctx"]["expected"].replace(" or ", ", ").split(", ")]


def _expected(error: ErrorDetails) -> str:
    context = error.get("ctx", {})
    if "ge" in context:
        return f"at least {context['ge']:,.10g}"
    if "le" in context:
        return f"at most {context['le']:,.20g}"
    return context.get("expected") or EXPECTED.get(error["type"], error["msg"])
