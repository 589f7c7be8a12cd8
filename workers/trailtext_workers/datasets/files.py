"""A table as a file that other programs open. Text stays text in each format."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import geopandas as gpd
import orjson
import pandas as pd
import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.errors import BadInput
from trailtext.queries.export import FileFormat
from trailtext_workers import frames
from trailtext_workers.datasets.cells import records

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def _csv(frame: pd.DataFrame, _: str) -> bytes:
    table = pd.DataFrame(frame)
    if isinstance(frame, gpd.GeoDataFrame):
        shapes = table.pop(str(frame.geometry.name)).to_numpy()
        points = (shapely.get_type_id(shapes) <= 0).all() and not shapely.is_empty(shapes).any()
        if points and not {"latitude", "longitude"} & set(table):
            table = table.assign(latitude=shapely.get_y(shapes), longitude=shapely.get_x(shapes))
        else:
            table["geometry"] = shapely.to_wkt(shapes)
    buffer = io.StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_inert, table.columns))
    writer.writerows(map(_inert, row.values()) for row in records(table))
    text = buffer.getvalue()
    # Excel reads accents correctly only after a byte order mark.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _inert(cell: Any) -> Any:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    if isinstance(cell, list | dict):
        return orjson.dumps(cell).decode()
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _geojson(frame: pd.DataFrame, credit: str) -> bytes:
    shapes = shapely.to_geojson(shapely.orient_polygons(_shapes(frame)))
    features = [
        {"type": "Feature", "properties": row, "geometry": shape and orjson.Fragment(shape)}
        for row, shape in zip(records(frame), shapes, strict=True)
    ]
    return orjson.dumps({"type": "FeatureCollection", "attribution": credit, "features": features})


def _gpx(frame: pd.DataFrame, credit: str) -> bytes:
    """Points become waypoints. Lines, and the edges of areas, become tracks."""
    root = Element(
        "gpx", version="1.1", creator="Trailtext", xmlns="http://www.topografix.com/GPX/1/1"
    )
    SubElement(SubElement(root, "metadata"), "desc").text = _NOT_XML.sub("", credit)
    tracks = []
    for shape, row in zip(_shapes(frame), records(frame), strict=True):
        parts = list(_strokes(shape))
        for point in (part for part in parts if isinstance(part, shapely.Point)):
            root.append(_described(_position("wpt", point.x, point.y), row))
        if lines := [part for part in parts if not isinstance(part, shapely.Point)]:
            tracks.append(_described(Element("trk"), row))
            for line in lines:
                segment = SubElement(tracks[-1], "trkseg")
                segment.extend([_position("trkpt", x, y) for x, y in shapely.get_coordinates(line)])
    # The schema wants every waypoint before the first track.
    root.extend(tracks)
    data: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return data


def _strokes(shape: BaseGeometry | None) -> Iterator[BaseGeometry]:
    if shape is None or shape.is_empty:
        return
    if isinstance(shape, shapely.Polygon):
        yield from shapely.get_rings(shape)
    elif isinstance(shape, shapely.Point | shapely.LineString):
        yield shape
    else:
        for part in shapely.get_parts(shape):
            yield from _strokes(part)


def _position(tag: str, lon: float, lat: float) -> Element:
    return Element(tag, lat=f"{lat:.6f}", lon=f"{lon:.6f}")


def _described(element: Element, row: dict[str, Any]) -> Element:
    facts = "; ".join(f"{k}: {v}" for k, v in row.items() if k != "name" and v is not None)
    for tag, text in (("name", row.get("name")), ("desc", facts)):
        if text:
            SubElement(element, tag).text = _NOT_XML.sub("", str(text))
    return element


def _shapes(frame: pd.DataFrame) -> Any:
    if not isinstance(frame, gpd.GeoDataFrame):
        raise BadInput("This dataset has no geometry. Ask for csv.")
    return frame.geometry.to_numpy()


@dataclass(frozen=True)
class Format:
    suffix: str
    media_type: str
    write: Callable[[pd.DataFrame, str], bytes]
    """From the rows and their credit."""


FORMATS: dict[FileFormat, Format] = {
    "csv": Format("csv", "text/csv; charset=utf-8", _csv),
    "geojson": Format("geojson", "application/geo+json", _geojson),
    "gpx": Format("gpx", "application/gpx+xml", _gpx),
    "geoparquet": Format("parquet", frames.PARQUET, lambda frame, _: frames.encode(frame)),
}
