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

AROUND_MILES = 60
"""How much trail is drawn each way from a single mile."""


def retrieve(source: Trail, context: Context) -> Retrieved:
    located = resolve_trail(context, source.trail_name)
    trail, stretch = located.trail, located.place.stretch
    if trail is None or stretch is None:
        raise NotFound("That place is not on a trail. Ask for the trail's name.")
    margin = AROUND_MILES if located.place.kind == "point" else 0
    part = trail.between(stretch.from_mile - margin, stretch.to_mile + margin)
    miles = part.markers[:, 0].tolist()
    columns = {
        "id": [trail.id, *(f"{trail.id}-{mile:g}" for mile in miles)],
        "name": [trail.name, *(f"{mile:g}" for mile in miles)],
        "kind": ["trail", *["marker"] * len(miles)],
        "mile": [np.nan, *miles],
        "observed_at": pd.Series(pd.NaT, range(len(miles) + 1), "datetime64[ms, UTC]"),
    }
    shapes = [part.geometry, *np.asarray(shapely.points(part.markers[:, 1:]))]
    return Retrieved(
        gpd.GeoDataFrame(columns, geometry=shapes, crs=CRS),
        feature_count=1,
        place=located.place,
        title={"en": trail.name, "es": trail.name},
        credit=trail.credit,
    )
