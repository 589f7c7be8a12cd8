"""Made-up layers and scenes, and ways to look at the pictures that come of them."""

import hashlib
import io
import math
from datetime import UTC, datetime

import geopandas as gpd
import numpy as np
import shapely
from PIL import Image

from trailtext.records.layer import Layer
from trailtext.records.map import MapRequest
from trailtext.records.place import Place, Position
from trailtext.sources.satellite import SatelliteBase
from trailtext.sources.trail import Trail
from trailtext.sources.wildfire import Wildfires
from trailtext_workers.render.prepare import prepare
from trailtext_workers.render.scene.model import Scene, SceneLayer

CHECKED = datetime(2024, 6, 26, 21, 10, tzinfo=UTC)
OBSERVED = datetime(2024, 6, 26, 9, 30, tzinfo=UTC)
HERE = Position(lat=47.5, lon=-121.0)


def frame(geometries, **columns):
    return gpd.GeoDataFrame(
        columns, geometry=list(geometries), crs=4326, index=range(len(geometries))
    )


def layer(source, rows, *, prepared=True, **fields):
    data = None
    if rows is not None:
        out = io.BytesIO()
        (prepare(rows) if prepared else rows).to_parquet(out, compression=None)
        data = out.getvalue()
    record = {
        "id": f"{source.name}-0",
        "source": source.name,
        "order": 0,
        "role": source.role,
        "title": source.title,
        "credit": source.credit,
        "style": source.style,
        "task_id": "task",
        "status": "queued",
        "checked_at": data and CHECKED,
        "digest": data and hashlib.sha256(data).hexdigest(),
    }
    return SceneLayer(Layer(**record | fields), data)


def fires(*geometries, prepared=True, **columns):
    rows = frame(geometries, **{"kind": "wildfire", "name": None} | columns)
    return layer(Wildfires, rows, prepared=prepared, observed_at=OBSERVED)


def trail(*geometries, **columns):
    return layer(Trail, frame(geometries, **{"kind": "trail"} | columns))


def imagery():
    return layer(SatelliteBase, None)


def place(name="Here", kind="point", bbox=None, at=HERE):
    bbox = bbox or (at.lon, at.lat, at.lon, at.lat)
    return Place(
        name=name, kind=kind, bbox=bbox, lat=at.lat, lon=at.lon, timezone="America/Los_Angeles"
    )


def scene(*layers, towns=(), sample=False, **request):
    asked = MapRequest(layer_ids=[each.record.id for each in layers], **request)
    return Scene(layers, asked, lambda bbox: towns, sample)


def pixel(picture, lon, lat):
    """By the textbook formula, not the renderer's."""

    def northing(degrees):
        return math.log(math.tan(math.pi / 4 + math.radians(degrees) / 2)) / math.tau

    scale = 256 * 2**picture.zoom
    east = (lon - picture.center.lon + 180) % 360 - 180
    return 512 + east / 360 * scale, 512 - (northing(lat) - northing(picture.center.lat)) * scale


def pixels(picture):
    return np.asarray(Image.open(io.BytesIO(picture.jpeg))).astype(int)


def colour(picture, lon, lat):
    x, y = pixel(picture, lon, lat)
    return pixels(picture)[int(y), int(x)]


def redness(rgb):
    return rgb[..., 0] - (rgb[..., 1] + rgb[..., 2]) / 2


def fixed(*layers, zoom=9, **request):
    """Always the same view, so that few tiles are fetched."""
    return scene(*layers, center=HERE, zoom=zoom, **request)


def at(east_px, south_px, zoom=9):
    """The longitude and latitude at an offset from the middle of the `fixed` view."""
    scale = 256 * 2**zoom
    northing = math.asinh(math.tan(math.radians(HERE.lat))) - south_px / scale * math.tau
    return HERE.lon + east_px / scale * 360, math.degrees(math.atan(math.sinh(northing)))


def square(east_px, south_px, half_px, *, clockwise=False, zoom=9):
    west, south = at(east_px - half_px, south_px + half_px, zoom)
    east, north = at(east_px + half_px, south_px - half_px, zoom)
    return shapely.box(west, south, east, north, ccw=not clockwise)


def is_red(picture, lon, lat):
    return redness(colour(picture, lon, lat)) > 60
