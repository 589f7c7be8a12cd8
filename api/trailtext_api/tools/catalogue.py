"""Every tool, and how each is described to a model."""

import inspect
from typing import Any

from trailtext.arguments import Arguments
from trailtext.queries.registry import QUERIES
from trailtext.queries.watches import ListWatches, StartWatch, StopWatch
from trailtext.settings import Settings
from trailtext.sources.registry import sources
from trailtext.types import Json
from trailtext_api.tools.map_tools import GenerateMap, ViewMap

_NEED_A_NUMBER = (StartWatch, ListWatches, StopWatch)


def all_tools(settings: Settings) -> dict[str, type[Arguments]]:
    return {**sources(settings), **QUERIES, GenerateMap.tool: GenerateMap, ViewMap.tool: ViewMap}


def is_offered(tool: type[Arguments], operator: bool, has_number: bool) -> bool:
    if tool in _NEED_A_NUMBER and not has_number:
        return False
    return getattr(tool, "offered", True) and (operator or not tool.operator_only)


def definition(tool: type[Arguments]) -> Json:
    schema = tool.model_json_schema()
    schema.pop("description", None)
    return {
        "name": tool.tool,
        "description": " ".join(inspect.cleandoc(tool.__doc__ or "").split()),
        "input_schema": _lean(schema, schema.pop("$defs", {})),
    }


def _lean(node: Any, definitions: Json) -> Any:
    """The schema without what costs tokens and says nothing: titles, nulls and references."""
    if isinstance(node, list):
        return [_lean(item, definitions) for item in node]
    if not isinstance(node, dict):
        return node
    node = dict(node)
    if "$ref" in node:
        return _lean(definitions[node.pop("$ref").rpartition("/")[2]] | node, definitions)
    if {"type": "null"} in node.get("anyOf", ()):
        options = [option for option in node.pop("anyOf") if option != {"type": "null"}]
        return _lean((options[0] if len(options) == 1 else {"anyOf": options}) | node, definitions)
    return {
        key: {name: _lean(field, definitions) for name, field in value.items()}
        if key == "properties"
        else _lean(value, definitions)
        for key, value in node.items()
        if key not in ("title", "minLength", "maxLength") and value is not None
    }
