"""A trail's line and mile markers."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from trailtext.errors import NotFound
from trailtext.sources.trail import Trail
from trailtext_workers.context import Context
from trailtext_workers.frames import CRS
from trailtext_workers.places.resolve import resolve_trail
from trailtext_workers.retrieved import Retrieved
from trailtext_workers.trails.trail import Trail as Line

AROUND_MILES = 60
"""How much trail is drawn each way from a single mile."""


def retrieve(source: Trail, context: Context) -> Retrieved:
    located = resolve_trail(context, source.trail_name)
    trail, stretch = located.trail, located.place.stretch
    if trail is None or stretch is None:
        raise NotFound("That place is not on a trail. Ask for the trail's name.")
    margin = AROUND_MILES if located.place.kind == "point" else 0
    miles = stretch.from_mile - margin, stretch.to_mile + margin
    return Retrieved(
        context.cached("trail-rows", (trail, miles), lambda: _rows(trail.between(*miles))),
        feature_count=1,
        place=located.place,
        title={"en": trail.name, "es": trail.name},
        credit=trail.credit,
    )


def _rows(part: Line) -> gpd.GeoDataFrame:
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
