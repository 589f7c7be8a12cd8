"""GeoJSON as apps write it: folders with no shape, four-number positions, a name under any key."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import orjson
import pyproj
from shapely.geometry.base import BaseGeometry

from trailtext.errors import BadInput, TooLarge
from trailtext.types import Json
from trailtext_workers.routefiles.contents import (
    JSON_CONTAINERS,
    JSON_VALUES,
    MAX_DEPTH,
    POINTS,
    SHAPES,
    RouteFile,
)
from trailtext_workers.routefiles.feature import Positions, as_positions, polygon

ToDegrees = Callable[[Any], Positions]
Part = tuple[str, list[Any]]
"""A kind of single geometry, and the coordinates of each one."""

_NAME_KEYS = ("name", "title", "trailname", "incidentname", "firename", "label", "nombre")
_TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} levels deep."


def read(text: str, route: RouteFile) -> None:
    """JSON is parsed whole, so what it would build is counted first."""
    route.count(JSON_CONTAINERS, text.count("[") + text.count("{"))
    route.count(JSON_VALUES, text.count(","))
    document = _parse(text)
    try:
        to_degrees = _to_degrees(document)
        entries = [(list(_parts(shape)), properties) for shape, properties in _entries(document)]
        for kind, many in (part for parts, _ in entries for part in parts):
            route.count(SHAPES, len(many))
            route.count(POINTS, sum(_point_count(kind, one) for one in filter(None, many)))
        for number, (parts, properties) in enumerate(entries, 1):
            where = f"feature {number}"
            shapes = _shapes(parts, to_degrees, route, where)
            route.add(name_in(properties), shapes, where, properties)
    except (TypeError, LookupError, AttributeError, ValueError):
        raise BadInput("The JSON is not GeoJSON: expected features with geometry.") from None


def name_in(properties: Json) -> str | None:
    """WFIGS puts `poly_` or `attr_` before its field names."""
    named = {
        re.sub(r"^(poly|attr)_|[\W_]", "", key.lower()): value
        for key, value in properties.items()
        if isinstance(value, str | int | float) and value != ""
    }
    return next((str(named[key]) for key in _NAME_KEYS if key in named), None)


def _parse(text: str) -> Any:
    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if "recursion" in error.msg or "depth" in error.msg:
            raise TooLarge(_TOO_DEEP) from None
        raise BadInput(f"The JSON is broken or cut off at line {error.lineno}.") from None
    level = [document]
    for _ in range(MAX_DEPTH):
        members = (item.values() if isinstance(item, dict) else item for item in level)
        level = [one for many in members for one in many if isinstance(one, (list, dict))]
    if level:
        raise TooLarge(_TOO_DEEP)
    return document


def _entries(item: Any) -> Iterator[tuple[Any, Json]]:
    if isinstance(item, list) or item["type"] == "FeatureCollection":
        for member in item if isinstance(item, list) else item["features"]:
            yield from _entries(member)
    elif item["type"] != "Feature":
        yield item, {}
    elif item.get("geometry"):
        yield item["geometry"], item.get("properties") or {}


def _parts(geometry: Json) -> Iterator[Part]:
    kind = geometry["type"]
    if kind == "GeometryCollection":
        for member in geometry["geometries"]:
            yield from _parts(member)
    elif kind.startswith("Multi"):
        yield kind.removeprefix("Multi"), geometry["coordinates"]
    else:
        yield kind, [geometry["coordinates"]]


def _point_count(kind: str, coordinates: list[Any]) -> int:
    if kind == "Polygon":
        return sum(map(len, coordinates))
    return 1 if kind == "Point" else len(coordinates)


def _shapes(
    parts: list[Part], to_degrees: ToDegrees, route: RouteFile, where: str
) -> Iterator[BaseGeometry]:
    for kind, many in parts:
        for coordinates in filter(None, many):
            match kind:
                case "Point":
                    yield route.point(to_degrees([coordinates]), where)
                case "LineString":
                    yield route.line(to_degrees(coordinates), lambda i: f"point {i + 1} of {where}")
                case "Polygon":
                    yield polygon(map(to_degrees, coordinates), where)
                case _:
                    raise ValueError(kind)


def _to_degrees(document: Any) -> ToDegrees:
    """GeoJSON from before 2016, and from GIS programs still, may name a projection."""
    crs = document.get("crs") if isinstance(document, dict) else None
    name = str((crs.get("properties") or {}).get("name")) if isinstance(crs, dict) else ""
    code = re.search(r"EPSG:+(\d{4,6})$", name, re.IGNORECASE)
    if not code or code[1] == "4326":
        return as_positions
    try:
        transformer = pyproj.Transformer.from_crs(int(code[1]), 4326, always_xy=True)
    except pyproj.exceptions.ProjError:
        raise BadInput(f"EPSG:{code[1]} is not a known projection. Save in WGS 84.") from None
    return lambda pairs: np.column_stack(transformer.transform(*as_positions(pairs).T))
