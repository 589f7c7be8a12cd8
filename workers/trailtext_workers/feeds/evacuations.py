"""Evacuation zones, as California, Oregon and British Columbia publish them."""

import re
from collections.abc import Collection

import geopandas as gpd
import pandas as pd

from trailtext.errors import Unavailable
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.feed import Feed
from trailtext_workers.feeds.geojson import epoch_times, labels, numbers, to_frame

CALIFORNIA_URL = (
    "https://services.arcgis.com/BLN4oKB0N1YSgvY8/arcgis/rest/services"
    "/CA_EVACUATIONS_CalOESHosted_view/FeatureServer/0"
)
OREGON_URL = (
    "https://services.arcgis.com/uUvqNMGPm7axC2dD/arcgis/rest/services"
    "/Fire_Evacuation_Areas_Public/FeatureServer/0"
)
BC_URL = (
    "https://services6.arcgis.com/ubm4tcTYICKBpist/arcgis/rest/services"
    "/Evacuation_Orders_and_Alerts/FeatureServer/0"
)

_OREGON_LEVELS = {1: "Level 1: Be Ready", 2: "Level 2: Be Set", 3: "Level 3: Go Now"}
# The first that matches decides, so "Evacuation Order Lifted" is no order.
_LEVELS = (
    ("other", re.compile(r"(?i)lifted|rescind|cancel|\bno evac|shelter")),
    ("warning", re.compile(r"(?i)warning|alert|voluntary|be set")),
    ("order", re.compile(r"(?i)order|mandatory|tactical|immediate|go now")),
)


def fetch_california(context: Context) -> gpd.GeoDataFrame:
    optional = ("ZONE_NAME", "EDIT_DATE", "EditDate")
    raw = _read(context, CALIFORNIA_URL, ("STATUS", "ZONE_ID", "COUNTY"), optional)
    zone = labels(raw["ZONE_ID"])
    as_on_county_maps = zone.str.replace(r"^US-CA-\w+-", "", regex=True)
    return _zones(
        raw,
        key="CA-" + zone,
        name=labels(raw["ZONE_NAME"]).fillna("Zone " + as_on_county_maps),
        status=labels(raw["STATUS"]),
        issuer=_county(raw["COUNTY"]).fillna("Cal OES"),
        observed_at=epoch_times(raw["EDIT_DATE"]).fillna(epoch_times(raw["EditDate"])),
    )


def fetch_oregon(context: Context) -> gpd.GeoDataFrame:
    optional = ("Evac_Area_Name", "Fire_Name", "County", "last_edited_date")
    raw = _read(context, OREGON_URL, ("Fire_Evacuation_Level",), optional)
    level = raw["Fire_Evacuation_Level"]
    return _zones(
        raw,
        key="OR-" + _corners(raw),  # its only ID is a row number, which a reload may change
        name=labels(raw["Evac_Area_Name"]).fillna(labels(raw["Fire_Name"])),
        status=numbers(level).map(_OREGON_LEVELS).astype("str").fillna("Level " + labels(level)),
        issuer=_county(raw["County"]).fillna("Oregon OEM"),
        observed_at=epoch_times(raw["last_edited_date"]),
    )


def fetch_bc(context: Context) -> gpd.GeoDataFrame:
    optional = ("EMRG_OAA_SYSID", "ORDER_ALERT_NAME", "EVENT_NAME", "ISSUING_AGENCY")
    raw = _read(context, BC_URL, ("ORDER_ALERT_STATUS", "DATE_MODIFIED"), optional)
    zones = _zones(
        raw,
        key="BC-" + labels(raw["EMRG_OAA_SYSID"]),
        name=labels(raw["ORDER_ALERT_NAME"]).fillna(labels(raw["EVENT_NAME"])),
        status=labels(raw["ORDER_ALERT_STATUS"]),
        issuer=labels(raw["ISSUING_AGENCY"]).fillna("Province of BC"),
        observed_at=epoch_times(raw["DATE_MODIFIED"]),
    )
    return zones[zones["status"] != "All Clear"].reset_index(drop=True)


def level_of(status: object) -> str:
    """How urgent the issuer's words are: "order" means go now."""
    return next((level for level, words in _LEVELS if words.search(str(status))), "other")


def outlast_rebuild(new: gpd.GeoDataFrame, old: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Cal OES empties its layer to rebuild it, so a sudden drop counts only when seen twice."""
    gone = old[~old["id"].isin(new["id"]) & ~old["held"]]
    if gone.empty or not (new.empty or len(gone) > max(len(new), 10)):
        return new
    return gpd.GeoDataFrame(pd.concat([new, gone.assign(held=True)], ignore_index=True))


def _read(
    context: Context, url: str, fields: Collection[str], optional: Collection[str]
) -> gpd.GeoDataFrame:
    raw = to_frame(arcgis.query(context.http, url, order_by=None), fields, optional)
    if len(raw) and raw.geometry.isna().all():
        raise Unavailable("The feed's records have no shapes.")
    return raw[raw.geometry.notna()].reset_index(drop=True)


def _zones(
    raw: gpd.GeoDataFrame,
    *,
    key: "pd.Series[str]",
    name: "pd.Series[str]",
    status: "pd.Series[str]",
    issuer: "pd.Series[str]",
    observed_at: "pd.Series[pd.Timestamp]",
) -> gpd.GeoDataFrame:
    level = status.map(level_of).astype("str")
    columns = {
        # A zone that goes from warning to order is news, and may be listed as both at once.
        "id": key.fillna(_corners(raw)) + ":" + level,
        "name": name.fillna("Evacuation zone"),
        "kind": "order",
        "level": level,
        "status": status,
        "issuer": issuer,
        "observed_at": observed_at,
        "held": False,
    }
    return gpd.GeoDataFrame(columns, geometry=raw.geometry)


def _corners(raw: gpd.GeoDataFrame) -> "pd.Series[str]":
    return pd.Series([f"{x:.4f},{y:.4f}" for x, y, *_ in raw.bounds.to_numpy()], dtype="str")


def _county(column: "pd.Series[str]") -> "pd.Series[str]":
    return labels(column, 40).str.title().str.removesuffix(" County") + " County"


CALIFORNIA = Feed(
    "evacuations-ca",
    {"en": "California evacuations", "es": "evacuaciones de California"},
    fetch_california,
    carry=outlast_rebuild,
)
OREGON = Feed(
    "evacuations-or", {"en": "Oregon evacuations", "es": "evacuaciones de Oregón"}, fetch_oregon
)
BC = Feed("evacuations-bc", {"en": "BC evacuations", "es": "evacuaciones de BC"}, fetch_bc)
FEEDS = (CALIFORNIA, OREGON, BC)
