"""GeoJSON features as a frame: fields checked, shapes repaired."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import geopandas as gpd
import numpy as np
import orjson
import pandas as pd
import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.errors import Unavailable
from trailtext.types import Json
from trailtext_workers.frames import CRS

_POLYGONAL = ("Polygon", "MultiPolygon")


def features_of(reply: Any, service: str) -> list[Json]:
    """The features of a collection. Anything else is a failure, never an empty list."""
    features = reply.get("features") if isinstance(reply, dict) else None
    if not isinstance(features, list) or not all(isinstance(f, dict) for f in features):
        raise Unavailable(f"{service} sent no list of features.")
    return features


def to_frame(
    features: Sequence[Json], fields: Collection[str], optional: Collection[str] = ()
) -> gpd.GeoDataFrame:
    """The named properties and valid 2D geometry, which is None where a feature has no shape.

    A field that no feature has means that the schema has changed. Optional ones become nulls.
    """
    rows = [feature.get("properties") or {} for feature in features]
    if rows and (absent := [f for f in fields if not any(f in row for row in rows)]):
        raise Unavailable(f"The feed no longer has the fields {', '.join(absent)}.")
    columns = {
        f: pd.Series([row.get(f) for row in rows], dtype=object) for f in (*fields, *optional)
    }
    shapes = gpd.GeoSeries(np.array(_shapes(f.get("geometry") for f in features), object), crs=CRS)
    west, south, east, north = shapely.bounds(shapes.to_numpy()).T
    if ((np.fmax(-west, east) > 180.001) | (np.fmax(-south, north) > 90)).any():
        raise Unavailable("The feed's coordinates are not longitude and latitude.")
    return gpd.GeoDataFrame(columns, geometry=shapes)


def repair(shape: BaseGeometry) -> BaseGeometry:
    """WFIGS sends a fire's many parts as one polygon's rings, with the main one as a "hole".

    Only `make_valid` by linework recovers it; `buffer(0)` keeps just the first ring.
    """
    if shape.is_valid:
        return shape
    mended = shapely.make_valid(shape, method="linework")
    if shape.geom_type not in _POLYGONAL or mended.geom_type in _POLYGONAL:
        return mended
    parts = shapely.get_parts(shapely.get_parts(mended))
    polygons = [part for part in parts if part.geom_type == "Polygon"]
    return shapely.MultiPolygon(polygons) if polygons else mended.representative_point()


def numbers(column: "pd.Series[Any]") -> "pd.Series[float]":
    return pd.to_numeric(column, errors="coerce").astype(float)


def epoch_times(column: "pd.Series[Any]") -> "pd.Series[pd.Timestamp]":
    """ArcGIS dates are epoch milliseconds."""
    times = pd.to_datetime(numbers(column), unit="ms", utc=True, errors="coerce")
    return times.dt.as_unit("ms")


def labels(column: "pd.Series[Any]", limit: int = 80) -> "pd.Series[str]":
    """Free text from a feed on one short line, null where it is blank."""
    text = column.astype("str").str.replace(r"[\s\x00-\x1f]+", " ", regex=True).str.strip()
    return text.str[:limit].mask(text == "")


def _shapes(geometries: Iterable[Any]) -> list[BaseGeometry | None]:
    shapes: list[BaseGeometry | None] = []
    for geometry in geometries:
        shape = _parse(geometry) if geometry else None
        shapes.append(None if shape is None or shape.is_empty else repair(shapely.force_2d(shape)))
    return shapes


def _parse(geometry: Json) -> BaseGeometry:
    # GEOS reads JSON several times faster, but refuses unclosed rings, which shapely closes.
    shape = shapely.from_geojson(orjson.dumps(geometry), on_invalid="ignore")
    try:
        return shape if shape is not None else shapely.geometry.shape(geometry)
    except (ValueError, TypeError, KeyError, AttributeError, shapely.errors.ShapelyError):
        raise Unavailable("The feed holds a shape that cannot be read.") from None
