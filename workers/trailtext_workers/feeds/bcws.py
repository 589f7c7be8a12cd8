"""The BC Wildfire Service: the perimeters and origin points of British Columbia's fires."""

from collections.abc import Collection
from typing import Any

import geopandas as gpd
import pandas as pd

from trailtext import hazards
from trailtext.locales import words
from trailtext.types import ACRES_PER_HECTARE
from trailtext_workers.context import Context
from trailtext_workers.feeds import fire_history, wfs
from trailtext_workers.feeds.feed import Expectations, Feed
from trailtext_workers.feeds.geojson import epoch_times, labels, numbers, to_frame
from trailtext_workers.feeds.screening import ENDED
from trailtext_workers.feeds.wfigs import fire_name, remember_growth

URL = "https://openmaps.gov.bc.ca/geo/pub/ows"
POINTS_LAYER = "pub:WHSE_LAND_AND_NATURAL_RESOURCE.PROT_CURRENT_FIRE_PNTS_SP"
PERIMETERS_LAYER = "pub:WHSE_LAND_AND_NATURAL_RESOURCE.PROT_CURRENT_FIRE_POLYS_SP"


def fetch_points(context: Context) -> gpd.GeoDataFrame:
    raw = _read(context, POINTS_LAYER, ("INCIDENT_NAME", "CURRENT_SIZE", "IGNITION_DATE"))
    name = labels(raw["INCIDENT_NAME"], 60).fillna(labels(raw["FIRE_NUMBER"]))
    started_at = _dates(raw["IGNITION_DATE"])
    return _fires(
        raw,
        name=name.map(fire_name).astype("str"),
        acres=_acres(raw["CURRENT_SIZE"]),
        mapped=False,
        discovered_at=started_at,
        observed_at=started_at,
    )


def fetch_perimeters(context: Context) -> gpd.GeoDataFrame:
    """A perimeter has no name of its own: it takes its point's when the two are merged."""
    raw = _read(context, PERIMETERS_LAYER, ("FIRE_SIZE_HECTARES", "TRACK_DATE", "LOAD_DATE"))
    never = epoch_times(pd.Series(None, index=raw.index))
    return _fires(
        raw,
        name=pd.Series(None, index=raw.index, dtype="str"),
        acres=_acres(raw["FIRE_SIZE_HECTARES"]),
        mapped_acres=_acres(raw["FIRE_SIZE_HECTARES"]),
        mapped=raw.geom_type != "Point",
        discovered_at=never,
        observed_at=_dates(raw["TRACK_DATE"]).fillna(_dates(raw["LOAD_DATE"])),
        previous_acres=float("nan"),
        previous_at=never,
    )


def _read(context: Context, layer: str, fields: Collection[str]) -> gpd.GeoDataFrame:
    query = {"version": "1.1.0", "outputFormat": "json", "srsName": "EPSG:4326", "typeName": layer}
    features = wfs.features(context.http, URL, query)
    return to_frame(features, ("FIRE_NUMBER", "FIRE_YEAR", "FIRE_STATUS", *fields))


def _fires(raw: gpd.GeoDataFrame, **columns: object) -> gpd.GeoDataFrame:
    """Only "Out" is out: "Out of Control" is not, and neither is a status we have never seen."""
    status = labels(raw["FIRE_STATUS"])
    shared = {
        "id": labels(raw["FIRE_YEAR"]).fillna("BC") + "-" + labels(raw["FIRE_NUMBER"]),
        "kind": hazards.WILDFIRE.name,
        "contained": float("nan"),
        "state": "BC",
        "status": status,
        "issuer": "BC Wildfire Service",
        ENDED: status == "Out",
    }
    return gpd.GeoDataFrame(shared | columns, geometry=raw.geometry)


def _acres(hectares: "pd.Series[Any]") -> "pd.Series[float]":
    return (numbers(hectares) * ACRES_PER_HECTARE).round(2)


def _dates(column: "pd.Series[Any]") -> "pd.Series[pd.Timestamp]":
    """Local dates, written "2026-04-24Z". A day's first moment never makes a shape seem newer."""
    days = pd.to_datetime(labels(column, 10), format="%Y-%m-%d", errors="coerce")
    return days.dt.tz_localize("America/Vancouver").dt.tz_convert("UTC").dt.as_unit("ms")


PERIMETERS = Feed(
    "bc-perimeters",
    words("feed.bc_perimeters"),
    fetch_perimeters,
    on_demand=True,
    vital=True,
    carry=remember_growth,
    after_refresh=fire_history.remember,
)
POINTS = Feed(
    "bc-fires",
    words("feed.bc_fires"),
    fetch_points,
    on_demand=True,
    vital=True,
    # The layer keeps the whole year's fires, extinguished or not.
    expect=Expectations(never_empty=True),
)
FEEDS = (PERIMETERS, POINTS)
