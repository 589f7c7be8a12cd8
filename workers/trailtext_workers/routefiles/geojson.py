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
from trailtext_workers.routefiles.feature import (
    MAX_DEPTH,
    Feature,
    gathered,
    limit_shapes,
    line,
    point,
    polygon,
)

Unproject = Callable[[Any], Any]
Part = tuple[str, list[Any]]
"""A kind of single geometry, and the coordinates of each one."""

_NAME_KEYS = ("name", "title", "trailname", "incidentname", "firename", "label", "nombre")
_TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} levels deep."


def read(text: str) -> list[Feature]:
    document = _parse(text)
    try:
        unproject = _unprojection(document)
        entries = [(list(_parts(shape)), properties) for shape, properties in _entries(document)]
        limit_shapes(sum(len(coordinates) for parts, _ in entries for _, coordinates in parts))
        return [
            feature
            for parts, properties in entries
            for feature in gathered(name_in(properties), _shapes(parts, unproject), properties)
        ]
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
    bare = re.sub(rb'"(?:[^"\\]++|\\.)*+"', b"", text.encode())
    brackets = np.frombuffer(bare.translate(None, bytes(set(range(256)) - set(b"[]{}"))), np.uint8)
    if np.cumsum(np.where(np.isin(brackets, list(b"[{")), 1, -1)).max(initial=0) > MAX_DEPTH:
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


def _shapes(parts: list[Part], unproject: Unproject) -> Iterator[BaseGeometry]:
    for kind, many in parts:
        for coordinates in filter(None, many):
            match kind:
                case "Point":
                    yield point(unproject([coordinates])[0])
                case "LineString":
                    yield line(unproject(coordinates))
                case "Polygon":
                    yield polygon(map(unproject, coordinates))
                case _:
                    raise ValueError(kind)


def _unprojection(document: Any) -> Unproject:
    """GeoJSON from before 2016, and from GIS programs still, may name a projection."""
    crs = document.get("crs") if isinstance(document, dict) else None
    name = str((crs.get("properties") or {}).get("name")) if isinstance(crs, dict) else ""
    code = re.search(r"EPSG:+(\d{4,6})$", name, re.IGNORECASE)
    if not code or code[1] == "4326":
        return lambda pairs: pairs
    try:
        transformer = pyproj.Transformer.from_crs(int(code[1]), 4326, always_xy=True)
    except pyproj.exceptions.ProjError:
        raise BadInput(f"EPSG:{code[1]} is not a known projection. Save in WGS 84.") from None
    return lambda pairs: [transformer.transform(float(p[0]), float(p[1])) for p in pairs]
