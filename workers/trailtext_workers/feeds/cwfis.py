"""Natural Resources Canada's CWFIS: each agency's fires, and outlines estimated from heat."""

import re
from datetime import timedelta
from typing import Any

import geopandas as gpd
import pandas as pd

from trailtext.errors import Unavailable
from trailtext.hazards import PLANNED_BURN, WILDFIRE
from trailtext.locales import words
from trailtext.records.base import now
from trailtext.settings import Settings
from trailtext.types import ACRES_PER_HECTARE
from trailtext_workers.context import Context
from trailtext_workers.feeds import wfs
from trailtext_workers.feeds.feed import DAY_S, Expectations, Feed, Pace
from trailtext_workers.feeds.geojson import epoch_times, iso_times, labels, numbers, to_frame
from trailtext_workers.feeds.screening import EDITED, ENDED, is_on_earth
from trailtext_workers.frames import CRS

FIRES_URL = "https://geoserver.cwfif.nrcan.gc.ca/geoserver/ows"
OUTLINES_URL = "https://cwfis.cfs.nrcan.gc.ca/geoserver/ows"
CREDIT = "Natural Resources Canada"

_FIELDS = (
    "national_fire_id",
    "agency_code",
    "agency_fire_id",
    "stage_of_control_status",
    "fire_size",
    "latitude",
    "longitude",
    "status_date",
    "record_start",
    "record_end",
)
_STAGES = {"OC": "Out of Control", "BH": "Being Held", "UC": "Under Control", "EX": "Out"}
_MOST_FIRES = 5000
"""The layer is a history of some 200,000 rows, so more than this means that the filter is lost."""
_HEAT_DAYS = 7
_MATCH_METRES = 10_000
_ORIGIN_METRES = 100
_CANADA_LAMBERT = "EPSG:3978"


def fetch_fires(context: Context) -> gpd.GeoDataFrame:
    at = now()
    valid = f"record_start <= '{at:%FT%TZ}' AND record_end > '{at:%FT%TZ}'"
    params = _query("cwfif_national_activefires", valid) | {"sortBy": "id"}
    features = wfs.features(context.http, FIRES_URL, params, page_size=1000, most=_MOST_FIRES)
    # Their geometry is in metres, so the position comes from the properties.
    raw = to_frame(features, _FIELDS, ("fire_was_prescribed", "percent_contained"))
    points = gpd.points_from_xy(numbers(raw["longitude"]), numbers(raw["latitude"]), crs=CRS)
    agency, stage = labels(raw["agency_code"]), labels(raw["stage_of_control_status"])
    is_burn = numbers(raw["fire_was_prescribed"]) == 1
    names = map(_name, agency.fillna(""), labels(raw["agency_fire_id"], 30).fillna(""))
    columns = {
        "id": labels(raw["national_fire_id"]),
        "name": pd.Series(list(names), raw.index, dtype="str"),
        "kind": is_burn.map({True: PLANNED_BURN.name, False: WILDFIRE.name}).astype("str"),
        "acres": (_known(raw["fire_size"]) * ACRES_PER_HECTARE).round(2),
        "contained": _known(raw["percent_contained"]),
        "state": agency.mask(agency == "PC"),  # Parks Canada's fires can be in any province.
        "status": stage.replace(_STAGES),
        "mapped": False,
        "discovered_at": epoch_times(pd.Series(None, index=raw.index)),
        "observed_at": iso_times(raw["status_date"]),
        EDITED: iso_times(raw["record_start"]),
        # British Columbia's own feed is quicker, and has names and mapped perimeters.
        ENDED: (stage == "EX") | (agency == "BC"),
    }
    fires = gpd.GeoDataFrame(columns, geometry=points)
    return fires[~(iso_times(raw["record_end"]) <= at)].reset_index(drop=True)


def fetch_outlines(context: Context) -> gpd.GeoDataFrame:
    """An outline has no ID, so it takes that of the nearest fire. One with no fire is only heat."""
    since = now() - timedelta(days=_HEAT_DAYS)
    params = _query("m3_polygons_current", f"lastdate >= '{since:%FT%TZ}'")
    features = wfs.features(context.http, OUTLINES_URL, params | {"srsName": "EPSG:4326"})
    raw = to_frame(features, ("lastdate",))
    if len(raw) and raw.geometry.isna().all():
        raise Unavailable("The feed's outlines are no longer in longitude and latitude.")
    fires = fetch_fires(context).drop(columns=EDITED)
    fires = fires[is_on_earth(fires.geometry.to_numpy())].to_crs(_CANADA_LAMBERT)
    outlines = raw.dropna(subset="geometry").to_crs(_CANADA_LAMBERT)
    # Of several fires inside one outline, the largest that is still burning takes it.
    pairs = outlines.sjoin_nearest(fires.assign(origin=fires.geometry), max_distance=_MATCH_METRES)
    pairs = pairs.sort_values([ENDED, "acres"], ascending=[True, False])
    pairs = pairs[~pairs.index.duplicated()].reset_index(drop=True)
    # An estimate can miss the place where the fire was reported, which still counts as part of it.
    origins = gpd.GeoSeries(pairs["origin"], crs=_CANADA_LAMBERT).buffer(_ORIGIN_METRES, 2)
    shapes = pairs.geometry.make_valid().union(origins).to_crs(CRS).make_valid()
    matched = gpd.GeoDataFrame(pairs[fires.columns.drop("geometry")], geometry=shapes).assign(
        mapped=True, outline="estimated", observed_at=iso_times(pairs["lastdate"])
    )
    out = fires[fires[ENDED]].to_crs(CRS)
    return gpd.GeoDataFrame(pd.concat([matched, out], ignore_index=True))


def _query(layer: str, where: str) -> dict[str, str]:
    return {
        "version": "2.0.0",
        "typeNames": f"public:{layer}",
        "outputFormat": "application/json",
        "CQL_FILTER": where,
    }


def _name(agency: str, number: str) -> str:
    """A fire has only its agency's number: "EWF-031-2026" is "EWF-031", and "239" is "NL #239"."""
    short = re.sub(r"^20\d\d(?!\d)[-_ ]?(?=\w)|(?<=\w)[-_ ]20\d\d$", "", number)
    short = re.sub(r"(?i)_(?:fire_)?", " ", short)
    return f"{agency} #{short}".strip() if short[:1].isdigit() else short or "Unnamed"


def _known(column: "pd.Series[Any]") -> "pd.Series[float]":
    values = numbers(column)
    return values.mask(values == -1)


def _pace(settings: Settings) -> Pace:
    return Pace(3 * settings.feed_refresh_s, 2 * settings.feed_stale_s, settings.feed_expired_s)


FIRES = Feed(
    "cwfis-fires",
    words("feed.canada_fires"),
    fetch_fires,
    _pace,
    on_demand=True,
    vital=True,
    expect=Expectations(quiet_s=14 * DAY_S),
)
OUTLINES = Feed(
    "cwfis-outlines",
    words("feed.canada_outlines"),
    fetch_outlines,
    _pace,
    on_demand=True,
    # An outline leaves the reply a week after its last heat, which is no loss.
    expect=Expectations(observed_for_s=_HEAT_DAYS * DAY_S),
)
FEEDS = (OUTLINES, FIRES)
