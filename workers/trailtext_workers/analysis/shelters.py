"""The open shelters that someone at a place could go to."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

import geopandas as gpd
import numpy as np
import shapely

from trailtext.errors import Pending, TrailtextError
from trailtext.locales import words
from trailtext.queries.hazard import shorten
from trailtext.records.gap import Gap
from trailtext.records.shelter import Shelter
from trailtext_workers.analysis import current
from trailtext_workers.analysis.cut import Cut, Region, Topic, cut, stack
from trailtext_workers.analysis.nearby import within
from trailtext_workers.analysis.ruler import ruler_for
from trailtext_workers.context import Context
from trailtext_workers.feeds.shelters import SHELTERS
from trailtext_workers.feeds.snapshots import read
from trailtext_workers.geometry.geodesy import compass, tenths
from trailtext_workers.places.coverage import US, jurisdictions
from trailtext_workers.places.located import Located
from trailtext_workers.places.resolve import resolve

_TOPIC = Topic(
    SHELTERS.title, [Region(US, [SHELTERS], "FEMA")], "Shelters are listed only in the US. Ask 211."
)


def near(context: Context, located: Located, radius_miles: float) -> Cut:
    """Nearest first, without any that people may have been told to leave."""
    found = cut(context, _TOPIC, located, radius_miles)
    rows, missing = found.frame.assign(approximate=False), found.missing
    listed = read(context, SHELTERS).frame
    unplaced = listed[listed.geometry.isna()]
    if len(unplaced):
        unplaced = unplaced[unplaced["state"].isin(jurisdictions(located, radius_miles))]
        towns = [_town(context, *where) for where in unplaced[["city", "state"]].to_numpy()]
        by_town = unplaced.set_geometry(gpd.GeoSeries(np.array(towns), unplaced.index, rows.crs))
        rows = stack([rows, within(by_town, located, radius_miles).assign(approximate=True)])
        missing = [*missing, Gap(title=words("gap.some_shelters"))] if None in towns else missing
    for area in _evacuated(context, located, radius_miles) if len(rows) else ():
        rows = rows[rows["approximate"] | ~rows.intersects(area)]
    rows = rows.sort_values("distance_miles", ignore_index=True)
    return replace(found, frame=rows, missing=missing)


def nearest(found: Cut) -> Shelter | None:
    if found.frame.empty:
        return None
    row = found.frame.iloc[0].dropna()
    gap = ruler_for(found.located.shape).measure(np.array([row["geometry"]]))
    return Shelter(
        **{name: shorten(row[name]) for name in ("name", "address", "city") if name in row},
        miles=tenths(float(gap.miles[0])),
        direction=compass(gap.starts[0], gap.ends[0]) if gap.miles[0] else None,
        approximate=bool(row["approximate"]),
    )


def _town(context: Context, city: object, state: str) -> shapely.Point | None:
    with contextlib.suppress(TrailtextError, Pending):
        place = resolve(context, f"{city}, {state}").place
        if isinstance(city, str) and place.kind == "point" and place.state == state:
            return shapely.Point(place.lon, place.lat)
    return None


def _evacuated(
    context: Context, located: Located, radius_miles: float
) -> Iterator[shapely.Geometry]:
    """Orders, and messages that have an outline: those have no level, so any may be an order."""
    with contextlib.suppress(TrailtextError):
        zones = current.orders(context, located, radius_miles).frame
        yield shapely.GeometryCollection(list(zones.geometry[zones["level"] == "order"]))
    with contextlib.suppress(TrailtextError):
        messages = current.messages(context, located, radius_miles).frame
        yield shapely.GeometryCollection(list(messages.geometry[messages["part_of"].isna()]))
