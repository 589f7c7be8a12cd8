"""Points that a service lists around a place. It is told the place only to about a kilometre."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from trailtext.errors import BadInput
from trailtext.records.base import now
from trailtext.records.gap import Gap
from trailtext.style import Words
from trailtext.types import Json
from trailtext_workers.analysis.nearby import within
from trailtext_workers.context import Context
from trailtext_workers.feeds.lookups import remembered
from trailtext_workers.frames import CRS
from trailtext_workers.geometry.geodesy import compass, miles_between
from trailtext_workers.places.located import Located
from trailtext_workers.retrieved import Retrieved

_KEEP_S = 600


@dataclass(frozen=True)
class Circle:
    lat: float
    lon: float
    miles: int

    @classmethod
    def around(cls, located: Located, radius_miles: float, most_miles: int) -> Self:
        """One that holds everything within the radius of the place."""
        centre = np.round([located.place.lon, located.place.lat], 2)
        corners = shapely.get_coordinates(located.shape.convex_hull)
        farthest = miles_between(np.broadcast_to(centre, corners.shape), corners).max()
        miles = math.ceil(max(farthest, 1) + radius_miles)
        if miles > most_miles:
            raise BadInput(
                f"That is too much ground: this source searches {most_miles} miles around one "
                "spot. Name a town, or lower radiusMiles."
            )
        return cls(float(centre[1]), float(centre[0]), miles)


@dataclass(frozen=True)
class SpotRows:
    rows: list[Json]
    """Each has `lat` and `lon`."""
    is_whole: bool


def spots(
    context: Context,
    subject: str,
    fetch: Callable[[], SpotRows],
    types: Mapping[str, str],
    located: Located,
    radius_miles: float,
    if_cut: Words,
    note: str | None = None,
) -> Retrieved:
    """The listed rows within the radius, nearest first. `subject` names the request."""
    held = remembered(context, subject, _KEEP_S, lambda: vars(fetch()) | {"at": now().timestamp()})
    table = pd.DataFrame(held["rows"], columns=[*types, "lon", "lat"], dtype=object)
    points = gpd.points_from_xy(table.pop("lon"), table.pop("lat"), crs=CRS)
    for name, kind in types.items():
        cells = table[name]
        is_time = kind == "time"
        table[name] = (
            pd.to_datetime(cells, utc=True, format="ISO8601", errors="coerce")
            if is_time
            else cells.astype(pd.api.types.pandas_dtype(kind))
        )
    rows = within(gpd.GeoDataFrame(table, geometry=points), located, radius_miles)
    if isinstance(located.shape, shapely.Point):
        start = shapely.get_coordinates(located.shape)[0]
        ways = [compass(start, end) for end in shapely.get_coordinates(rows.geometry.to_numpy())]
        rows["direction"] = pd.Series(ways, dtype="str")
    else:
        rows["direction"] = pd.Series(None, index=rows.index, dtype="str")
    return Retrieved(
        rows,
        place=located.place,
        radius_miles=radius_miles,
        checked_at=datetime.fromtimestamp(held["at"], UTC),
        missing=[] if held["is_whole"] else [Gap(title=if_cut)],
        note=note,
    )
