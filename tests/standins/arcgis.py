"""Fires and the PCT on a `Mirror`, in the live services' schemas.

    serve_fires(mirror, [perimeter("Alder", -121.3, 47.5, acres=900)], [incident("Elk", -121, 47)])
    serve_fires(mirror, recorded_fires("perimeters_current_2024-06-26_west.geojson"))
    serve_pct(mirror)                   # the schematic sample trail
    serve_pct(mirror, recorded=True)    # the PCTA's own line; skips without the recordings

For any other service, `mirror.serve(layer_url, ArcGISLayer(features))`.
"""

import math
import time
from functools import cache

import orjson

from tests.shared import shared
from trailtext_cli.sample.arcgis import ArcGISLayer, feature
from trailtext_cli.sample.trail import CENTERLINE_URL, MARKERS_URL, pcta_layers, sample_trail
from trailtext_cli.sample.wfigs import INCIDENTS_URL, PERIMETERS_URL, Fire

__all__ = [
    "CENTERLINE_URL",
    "INCIDENTS_URL",
    "MARKERS_URL",
    "PERIMETERS_URL",
    "ArcGISLayer",
    "feature",
    "incident",
    "perimeter",
    "recorded_fires",
    "serve_fires",
    "serve_pct",
    "square",
]

ACRE_M2 = 4046.856


def square(lon, lat, acres):
    """A ring of this area, centred on a position."""
    half_m = math.sqrt(acres * ACRE_M2) / 2
    dx, dy = half_m / (111_500 * math.cos(math.radians(lat))), half_m / 111_150
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    return [[lon + x * dx, lat + y * dy] for x, y in corners]


def incident(name, lon, lat, acres=None, *, fields=None, **details):
    """A WFIGS point. `details` go to `Fire` (contained, category, ...); `fields` are raw fields."""
    made = Fire(name, lon, lat, acres, **details).incident()
    made["properties"] |= fields or {}
    return made


def perimeter(name, lon, lat, acres=1000, *, rings=None, fields=None, **details):
    """A WFIGS perimeter: a square of `acres`, or your `rings`. Joins an incident of its name."""
    fire = Fire(name, lon, lat, acres, **details)
    made = fire.perimeter(rings or [square(lon, lat, acres)], None if rings else acres)
    made["properties"] |= fields or {}
    return made


def recorded_fires(name):
    """A recorded WFIGS file's features, with all dates moved so that the last edit is 1 h old."""
    features = orjson.loads(shared(f"samples/fire/wfigs/{name}").read_bytes())["features"]
    dates = [
        (item["properties"], field, value)
        for item in features
        for field, value in item["properties"].items()
        if ("Date" in field or "TimePeriod" in field) and isinstance(value, int)
    ]
    edits = [value for _, field, value in dates if "Modified" in field or "DateCurrent" in field]
    shift = int(time.time() - 3600) * 1000 - max(edits, default=0)
    for properties, field, value in dates:
        properties[field] = value + shift
    return features


def serve_fires(mirror, perimeters=(), incidents=None, *, page_size=2000):
    """Serve both WFIGS layers. With no `incidents` given, each perimeter gets its point."""
    perimeters = list(perimeters)
    if incidents is None:
        incidents = [_origin(item) for item in perimeters if item["geometry"]]
    mirror.serve(PERIMETERS_URL, ArcGISLayer(perimeters, page_size=page_size))
    mirror.serve(INCIDENTS_URL, ArcGISLayer(incidents, page_size=page_size))


def _origin(item):
    fields = {k[5:]: v for k, v in item["properties"].items() if k.startswith("attr_")}
    position = [fields.get("InitialLongitude"), fields.get("InitialLatitude")]
    if None in position:
        position = item["geometry"]["coordinates"]
        while not isinstance(position[0], int | float):
            position = position[0]
    return feature("Point", position, fields)


def serve_pct(mirror, *, recorded=False):
    for url, layer in _pct(recorded).items():
        mirror.serve(url, layer)


@cache
def _pct(recorded):
    if not recorded:
        return sample_trail()
    line, points = (
        orjson.loads(shared(f"samples/geo/pcta/{name}.geojson").read_bytes())["features"]
        for name in ("centerline_simplified", "mile_markers_2025")
    )
    markers = [(p["properties"]["Mile"], p["geometry"]["coordinates"][:2]) for p in points]
    layers = pcta_layers(line[0]["geometry"]["coordinates"], markers)
    # The live layer also has nine rows with no position.
    rows = layers[MARKERS_URL].features
    blank = {name: None for name in rows[0]["properties"] if name != "OBJECTID"}
    rows = rows + [{"type": "Feature", "geometry": None, "properties": blank}] * 9
    return layers | {MARKERS_URL: ArcGISLayer(rows)}
