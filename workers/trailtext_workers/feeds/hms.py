"""NOAA's Hazard Mapping System: smoke plumes, which analysts draw about twice a day."""

from datetime import timedelta
from typing import Any

import geopandas as gpd
import pandas as pd

from trailtext.errors import Unavailable
from trailtext.records.base import now
from trailtext.settings import Settings
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.feed import Feed, Pace
from trailtext_workers.feeds.geojson import labels, to_frame
from trailtext_workers.feeds.wfigs import FIRE_SEASON

URL = (
    "https://services2.arcgis.com/C8EMgrsFcRFL6LrL/arcgis/rest/services"
    "/NOAA_Satellite_Smoke_Detection_(v1)/FeatureServer/0"
)
DENSITIES = ("Light", "Medium", "Heavy")
FROZEN_AFTER = timedelta(days=2)


def fetch(context: Context) -> gpd.GeoDataFrame:
    raw = to_frame(arcgis.query(context.http, URL, order_by=None), ("Start", "End_", "Density"))
    raw = raw[raw.geometry.notna()].reset_index(drop=True)
    status = labels(raw["Density"])
    density = status.str.capitalize().where(lambda word: word.isin(DENSITIES))
    starts_at = _times(raw["Start"])
    seen_at = _times(raw["End_"]).fillna(starts_at)
    if raw.empty:
        if now().month in FIRE_SEASON:
            raise Unavailable("The feed shows no smoke on the continent: today's is not drawn yet.")
    elif density.isna().all():
        raise Unavailable("The feed's Density is no longer Light, Medium or Heavy.")
    elif seen_at.isna().any():
        raise Unavailable("The feed's Start and End_ are no longer a year, a day and a time.")
    elif now() - (newest := seen_at.max()) > FROZEN_AFTER:
        raise Unavailable(f"The feed is frozen: its newest record is from {newest:%Y-%m-%d}.")
    columns = {
        "id": "smoke-" + raw.index.to_series().astype("str"),
        "name": "Smoke",
        "kind": "smoke",
        # A plume of unknown density is still smoke.
        "density": density.fillna("Light"),
        "status": status,
        "issuer": "NOAA",
        "starts_at": starts_at.fillna(seen_at),
        "observed_at": seen_at,
    }
    return gpd.GeoDataFrame(columns, geometry=raw.geometry)


def _times(column: "pd.Series[Any]") -> "pd.Series[pd.Timestamp]":
    times = pd.to_datetime(labels(column), format="%Y%j %H%M", utc=True, errors="coerce")
    return times.dt.as_unit("ms")


def _pace(settings: Settings) -> Pace:
    return Pace(3 * settings.feed_refresh_s, 6 * settings.feed_stale_s, settings.feed_expired_s)


SMOKE = Feed("hms-smoke", {"en": "smoke", "es": "humo"}, fetch, _pace, on_demand=True)
