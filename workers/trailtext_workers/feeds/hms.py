"""NOAA's Hazard Mapping System: smoke plumes, which analysts draw about twice a day."""

from typing import Any

import geopandas as gpd
import pandas as pd

from trailtext import hazards
from trailtext.errors import Unavailable
from trailtext.locales import words
from trailtext.settings import Settings
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.feed import DAY_S, Expectations, Feed, Pace
from trailtext_workers.feeds.geojson import labels, to_frame
from trailtext_workers.feeds.screening import FAULT

URL = (
    "https://services2.arcgis.com/C8EMgrsFcRFL6LrL/arcgis/rest/services"
    "/NOAA_Satellite_Smoke_Detection_(v1)/FeatureServer/0"
)
DENSITIES = ("Light", "Medium", "Heavy")


def fetch(context: Context) -> gpd.GeoDataFrame:
    raw = to_frame(arcgis.query(context.http, URL, order_by=None), ("Start", "End_", "Density"))
    status = labels(raw["Density"])
    density = status.str.capitalize().where(lambda word: word.isin(DENSITIES))
    starts_at = _times(raw["Start"])
    seen_at = _times(raw["End_"]).fillna(starts_at)
    if len(raw) and density.isna().all():
        raise Unavailable("The feed's Density is no longer Light, Medium or Heavy.")
    drawn = raw.bounds.assign(density=density, starts_at=starts_at, seen_at=seen_at)
    columns = {
        # A plume's only ID is a row number, which every redrawing changes.
        "id": "smoke-" + pd.util.hash_pandas_object(drawn, index=False).astype("str"),
        "name": "Smoke",
        "kind": hazards.SMOKE.name,
        # A plume of unknown density is still smoke.
        "density": density.fillna("Light"),
        "status": status,
        "issuer": "NOAA",
        "starts_at": starts_at.fillna(seen_at),
        "observed_at": seen_at,
        FAULT: pd.Series("an unreadable date", raw.index).where(seen_at.isna()),
    }
    return gpd.GeoDataFrame(columns, geometry=raw.geometry)


def _times(column: "pd.Series[Any]") -> "pd.Series[pd.Timestamp]":
    times = pd.to_datetime(labels(column), format="%Y%j %H%M", utc=True, errors="coerce")
    return times.dt.as_unit("ms")


def _pace(settings: Settings) -> Pace:
    return Pace(3 * settings.feed_refresh_s, 6 * settings.feed_stale_s, settings.feed_expired_s)


SMOKE = Feed(
    "hms-smoke",
    words("feed.smoke"),
    fetch,
    _pace,
    on_demand=True,
    # The layer is empty each morning until the day's plumes are drawn, which is no clear sky.
    expect=Expectations(
        quiet_s=2 * DAY_S,
        never_empty=True,
        observed_for_s=2 * DAY_S,
        unlisted_share=1 / 6,
        refill_s=DAY_S / 2,
    ),
)
