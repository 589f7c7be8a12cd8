"""The closures that the operator has entered, in the same columns as the Forest Service's."""

import geopandas as gpd
import pandas as pd
import shapely

from trailtext.hazards import CLOSURE
from trailtext.records.base import now
from trailtext.records.closure import Closure
from trailtext_workers.context import Context
from trailtext_workers.frames import CRS
from trailtext_workers.render.prepare import prepare

_EXTENTS = ("site", "route", "area")
"""By a shape's dimension."""


def entered_closures(context: Context) -> gpd.GeoDataFrame | None:
    """Those that have not ended, or None if there are none."""
    table = context.runtime.tables.closures
    keys = table.keys(None)
    ended = set(table.keys(now())) if keys else set()  # they are indexed by their ends
    current = [key for key in keys if key not in ended]
    if not current:
        return None
    return context.cached(
        "entered-closures", tuple(current), lambda: closure_rows(table.many(current))
    )


def closure_rows(closures: list[Closure]) -> gpd.GeoDataFrame | None:
    if not closures:
        return None
    rows = [
        {
            "id": closure.row_id,
            "name": closure.name,
            "kind": CLOSURE.name,
            "extent": "stretch" if closure.stretch else _EXTENTS[shapely.get_dimensions(shape)],
            "issuer": closure.issuer,
            "observed_at": pd.Timestamp(closure.created_at).tz_convert("UTC"),
            "ends_at": closure.ends_at,
            "_entered": "operator",
            "_trail_id": closure.stretch and closure.stretch.trail_id,
            "_trail_name": closure.stretch and closure.stretch.trail_name,
            "_from_mile": closure.stretch and closure.stretch.from_mile,
            "_to_mile": closure.stretch and closure.stretch.to_mile,
            "geometry": shape,
        }
        for closure in closures
        for shape in [shapely.geometry.shape(closure.shape)]
    ]
    frame = gpd.GeoDataFrame(rows, crs=CRS)
    return prepare(frame.assign(ends_at=pd.to_datetime(frame["ends_at"], utc=True)))
