"""GeoJSON features as a frame: fields checked, shapes repaired."""

from collections.abc import Collection, Sequence
from typing import Any

import geopandas as gpd
import numpy as np
import orjson
import pandas as pd
import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.errors import Unavailable
from trailtext.types import Json
from trailtext_workers.feeds.screening import is_on_earth
from trailtext_workers.frames import CRS

_POLYGONAL = ("Polygon", "MultiPolygon")
_FAR_OFF_MS = 9e12
"""The year 2255. A date in the wrong unit stops here, where it is impossible but can be held."""


def features_of(reply: Any, service: str) -> list[Json]:
    """The features of a collection. Anything else is a failure, never an empty list."""
    features = reply.get("features") if isinstance(reply, dict) else None
    if not isinstance(features, list):
        raise Unavailable(f"{service} sent no list of features.")
    return [feature if isinstance(feature, dict) else {} for feature in features]


def properties_of(feature: Json) -> Json:
    properties = feature.get("properties")
    return properties if isinstance(properties, dict) else {}


def to_frame(
    features: Sequence[Json], fields: Collection[str], optional: Collection[str] = ()
) -> gpd.GeoDataFrame:
    """The named properties and valid 2D geometry, which is None where it is absent or unusable.

    A field that no feature has means that the schema has changed. Optional ones become nulls.
    """
    rows = [properties_of(feature) for feature in features]
    if rows and (absent := [f for f in fields if not any(f in row for row in rows)]):
        raise Unavailable(f"The feed no longer has the fields {', '.join(absent)}.")
    columns = {
        f: pd.Series([row.get(f) for row in rows], dtype=object) for f in (*fields, *optional)
    }
    shapes = np.array([shape_of(feature.get("geometry")) for feature in features], object)
    return gpd.GeoDataFrame(columns, geometry=gpd.GeoSeries(shapes, crs=CRS))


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
    counts = numbers(column).clip(-_FAR_OFF_MS, _FAR_OFF_MS).round()
    return pd.to_datetime(counts, unit="ms", utc=True).dt.as_unit("ms")


def iso_times(column: "pd.Series[Any]") -> "pd.Series[pd.Timestamp]":
    times = pd.to_datetime(labels(column), format="ISO8601", utc=True, errors="coerce")
    return times.dt.as_unit("ms")


def labels(column: "pd.Series[Any]", limit: int = 80) -> "pd.Series[str]":
    """Free text from a feed on one short line, null where it is blank."""
    text = column.astype("str").str.replace(r"[\s\x00-\x1f]+", " ", regex=True).str.strip()
    return text.str[:limit].mask(text == "")


def shape_of(geometry: Any) -> BaseGeometry | None:
    """Valid, flat and in longitude and latitude, or else None."""
    if not geometry:
        return None
    try:
        # GEOS reads JSON several times faster, but refuses unclosed rings, which shapely closes.
        shape = shapely.from_geojson(orjson.dumps(geometry), on_invalid="ignore")
        shape = shapely.geometry.shape(geometry) if shape is None else shape
        return repair(shapely.force_2d(shape)) if is_on_earth(np.array([shape]))[0] else None
    except (ValueError, TypeError, LookupError, AttributeError, shapely.errors.ShapelyError):
        return None
