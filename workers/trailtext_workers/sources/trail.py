"""A trail's line and mile markers."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from trailtext.errors import NotFound
from trailtext.sources.trail import Trail
from trailtext_workers.context import Context
from trailtext_workers.frames import CRS
from trailtext_workers.geometry.trail import Trail as Line
from trailtext_workers.places.resolve import resolve_trail
from trailtext_workers.retrieved import SHARED, Retrieved

AROUND_MILES = 60
"""At least this much trail is drawn each way from a single mile."""
_BLOCK_MILES = 20
"""Hikers within one block get the same rows, which are then built, encoded and read once."""


def retrieve(source: Trail, context: Context) -> Retrieved:
    located = resolve_trail(context, source.trail_name)
    trail, stretch = located.trail, located.place.stretch
    if trail is None or stretch is None:
        raise NotFound("That place is not on a trail. Ask for the trail's name.")
    miles = stretch.from_mile, stretch.to_mile
    if located.place.kind == "point":
        block = stretch.from_mile // _BLOCK_MILES * _BLOCK_MILES
        miles = block - AROUND_MILES, block + _BLOCK_MILES + AROUND_MILES
    return Retrieved(
        context.cached(
            "trail-rows", (trail, miles), lambda: trail_rows(trail.between(*miles)), SHARED
        ),
        feature_count=1,
        place=located.place,
        title={"en": trail.name},
        credit=trail.credit,
    )


def trail_rows(part: Line) -> gpd.GeoDataFrame:
    miles = part.markers[:, 0].tolist()
    columns = {
        "id": [part.id, *(f"{part.id}-{mile:g}" for mile in miles)],
        "name": [part.name, *(f"{mile:g}" for mile in miles)],
        "kind": ["trail", *["marker"] * len(miles)],
        "mile": [np.nan, *miles],
        "observed_at": pd.Series(pd.NaT, range(len(miles) + 1), "datetime64[ms, UTC]"),
    }
    shapes = [part.geometry, *np.asarray(shapely.points(part.markers[:, 1:]))]
    return gpd.GeoDataFrame(columns, geometry=shapes, crs=CRS)
