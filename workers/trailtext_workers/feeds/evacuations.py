"""Evacuation zones, as California, Oregon and British Columbia publish them."""

import re
from collections.abc import Collection

import geopandas as gpd
import pandas as pd

from trailtext.hazards import ORDER
from trailtext.locales import words
from trailtext.queries.hazard import Level
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.feed import Feed
from trailtext_workers.feeds.geojson import epoch_times, labels, numbers, to_frame
from trailtext_workers.feeds.screening import ENDED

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
_ENDED = r"lifted|rescind|cancel|repopulat"
# The first that matches decides. An end is believed only when the words say nothing else, so
# "Order Partially Lifted" is neither an order to go nor leave to return.
_LEVELS: tuple[tuple[Level, str], ...] = (
    ("normal", r"^(?:normal|no evacuations?(?: orders?)?)$"),
    ("lifted", r"^(?:evacuation )?(?:(?:order|warning|alert)s? )?(?:lifted|rescinded|cancell?ed)$"),
    ("lifted", r"^(?:clear to repopulate|repopulation|all clear)$"),
    ("shelter", rf"^(?!.*(?:{_ENDED})).*shelter[ -]in[ -]place"),
    ("other", _ENDED),
    ("warning", r"warning|alert|voluntary|be set"),
    ("order", r"order|mandatory|tactical|immediate|go now"),
)
_LONGEST_CAUSE = 40
_CAUSES = r"(?i)\b(wildfire|(?:brush )?fire|flood(?:ing)?|debris flow|landslide|tsunami|hazmat)\b"


def fetch_california(context: Context) -> gpd.GeoDataFrame:
    optional = ("ZONE_NAME", "EDIT_DATE", "EVENT_TYPE", "NOTES")
    raw = _read(context, CALIFORNIA_URL, ("STATUS", "ZONE_ID", "COUNTY"), optional)
    zone = labels(raw["ZONE_ID"])
    as_on_county_maps = zone.str.replace(r"^US-CA-\w+-", "", regex=True)
    return _zones(
        raw,
        key="CA-" + zone,
        name=labels(raw["ZONE_NAME"]).fillna("Zone " + as_on_county_maps),
        status=labels(raw["STATUS"]),
        issuer=_county(raw["COUNTY"]).fillna("Cal OES"),
        cause=labels(raw["EVENT_TYPE"], _LONGEST_CAUSE).fillna(_cause_in(raw["NOTES"])),
        observed_at=epoch_times(raw["EDIT_DATE"]),  # EditDate is when the layer was last rebuilt
    )


def fetch_oregon(context: Context) -> gpd.GeoDataFrame:
    optional = ("Evac_Area_Name", "Fire_Name", "County", "GlobalID", "HazardType", "created_date")
    raw = _read(context, OREGON_URL, ("Fire_Evacuation_Level",), optional)
    level = raw["Fire_Evacuation_Level"]
    return _zones(
        raw,
        key="OR-" + labels(raw["GlobalID"]).str.strip("{}").str.lower(),
        name=labels(raw["Evac_Area_Name"]).fillna(labels(raw["Fire_Name"])),
        status=numbers(level).map(_OREGON_LEVELS).astype("str").fillna("Level " + labels(level)),
        issuer=_county(raw["County"]).fillna("Oregon OEM"),
        cause=_oregon_cause(raw),
        observed_at=epoch_times(raw["created_date"]),  # last_edited_date is a recalculation
    )


def fetch_bc(context: Context) -> gpd.GeoDataFrame:
    optional = ("EMRG_OAA_SYSID", "ORDER_ALERT_NAME", "EVENT_NAME", "EVENT_TYPE", "ISSUING_AGENCY")
    raw = _read(context, BC_URL, ("ORDER_ALERT_STATUS", "DATE_MODIFIED"), optional)
    zones = _zones(
        raw,
        key="BC-" + labels(raw["EMRG_OAA_SYSID"]),
        name=labels(raw["ORDER_ALERT_NAME"]).fillna(labels(raw["EVENT_NAME"])),
        status=labels(raw["ORDER_ALERT_STATUS"]),
        issuer=labels(raw["ISSUING_AGENCY"]).fillna("Province of BC"),
        cause=labels(raw["EVENT_TYPE"], _LONGEST_CAUSE),
        observed_at=epoch_times(raw["DATE_MODIFIED"]),
    )
    return zones.assign(**{ENDED: zones["status"] == "All Clear"})


def level_of(status: object) -> Level:
    """How urgent the issuer's words are: "order" means go now."""
    text = " ".join(str(status).lower().split())
    return next((level for level, words in _LEVELS if re.search(words, text)), "other")


def _cause_in(notes: "pd.Series[str]") -> "pd.Series[str]":
    """Notes are free text, often a whole alert. Only a cause that they name is taken from them."""
    return labels(notes, 400).str.extract(_CAUSES)[0].str.capitalize()


def _oregon_cause(raw: gpd.GeoDataFrame) -> "pd.Series[str]":
    """`Fire_Name` names the incident, whatever it is: "Fielders Mountain", "HWY 229 Landslide"."""
    hazard, incident = (labels(raw[f], _LONGEST_CAUSE) for f in ("HazardType", "Fire_Name"))
    fire = incident.str.replace(r"(?i) fire$", "", regex=True) + " Fire"
    return incident.mask(hazard == "Fire", fire).fillna(hazard.mask(hazard == "Other"))


def _read(
    context: Context, url: str, fields: Collection[str], optional: Collection[str]
) -> gpd.GeoDataFrame:
    return to_frame(arcgis.query(context.http, url, order_by=None), fields, optional)


def _zones(
    raw: gpd.GeoDataFrame,
    *,
    key: "pd.Series[str]",
    name: "pd.Series[str]",
    status: "pd.Series[str]",
    issuer: "pd.Series[str]",
    cause: "pd.Series[str]",
    observed_at: "pd.Series[pd.Timestamp]",
) -> gpd.GeoDataFrame:
    level = status.map(level_of).astype("str")
    columns = {
        # A zone that goes from warning to order is news, and may be listed as both at once.
        "id": key.fillna(_corners(raw)) + ":" + level,
        "name": name.fillna("Evacuation zone"),
        "kind": ORDER.name,
        "level": level,
        "status": status,
        "issuer": issuer,
        "cause": cause,
        "observed_at": observed_at,
    }
    return gpd.GeoDataFrame(columns, geometry=raw.geometry)


def _corners(raw: gpd.GeoDataFrame) -> "pd.Series[str]":
    return pd.Series([f"{x:.4f},{y:.4f}" for x, y, *_ in raw.bounds.to_numpy()], dtype="str")


def _county(column: "pd.Series[str]") -> "pd.Series[str]":
    return labels(column, 40).str.title().str.removesuffix(" County") + " County"


CALIFORNIA = Feed("evacuations-ca", words("feed.evacuations_ca"), fetch_california, vital=True)
OREGON = Feed("evacuations-or", words("feed.evacuations_or"), fetch_oregon, vital=True)
BC = Feed("evacuations-bc", words("feed.evacuations_bc"), fetch_bc, vital=True)
FEEDS = (CALIFORNIA, OREGON, BC)
