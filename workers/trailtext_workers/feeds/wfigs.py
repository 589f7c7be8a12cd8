"""NIFC's WFIGS: the perimeters and origin points of current US fires."""

import re
from collections.abc import Mapping

import geopandas as gpd
import pandas as pd
import shapely
import structlog

from trailtext.hazards import PLANNED_BURN, WILDFIRE
from trailtext.locales import words
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis, fire_history
from trailtext_workers.feeds.feed import DAY_S, Expectations, Feed
from trailtext_workers.feeds.geojson import epoch_times, labels, numbers, to_frame
from trailtext_workers.feeds.screening import EDITED
from trailtext_workers.geometry.mileage import GEOD

ROOT = "https://services3.arcgis.com/T4QMspbfLg3qTGWY/arcgis/rest/services"
PERIMETERS_URL = f"{ROOT}/WFIGS_Interagency_Perimeters_Current/FeatureServer/0"
INCIDENTS_URL = f"{ROOT}/WFIGS_Incident_Locations_Current/FeatureServer/0"

_FIELDS = (
    "IrwinID",
    "IncidentName",
    "IncidentTypeCategory",
    "IncidentSize",
    "PercentContained",
    "FireDiscoveryDateTime",
    "ModifiedOnDateTime_dt",
)
_OPTIONAL = ("UniqueFireIdentifier", "POOState")
_SQUARE_METRES_PER_ACRE = 4046.8564224
_DISPATCH_NUMBER = re.compile(r"^0\d{2,3} (?:[A-Z]{2} )?(?=\S)")

log = structlog.get_logger()


def fetch_perimeters(context: Context) -> gpd.GeoDataFrame:
    raw = to_frame(
        arcgis.query(context.http, PERIMETERS_URL),
        [*(f"attr_{field}" for field in _FIELDS), "poly_DateCurrent", "poly_PolygonDateTime"],
        [*(f"attr_{field}" for field in _OPTIONAL), "poly_Acres_AutoCalc"],
    )
    raw.columns = raw.columns.str.removeprefix("attr_")
    edited_at = epoch_times(raw["poly_DateCurrent"])
    fires = _incidents(raw).assign(
        mapped=raw.geom_type != "Point",
        mapped_acres=numbers(raw.geometry.map(_acres, na_action="ignore")),
        observed_at=epoch_times(raw["poly_PolygonDateTime"]).fillna(edited_at),
        previous_acres=float("nan"),
        previous_at=epoch_times(pd.Series(None, index=raw.index)),
    )
    published = numbers(raw["poly_Acres_AutoCalc"])
    if off := int(((fires["mapped_acres"] - published).abs() > published * 0.1 + 1).sum()):
        log.warning("repaired perimeters differ from their published areas", count=off)
    # The reported size and the shape each lag the other at times. The larger is the newer.
    fires["acres"] = fires[["acres", "mapped_acres"]].max(axis=1)
    fires[f"{EDITED}_shape"] = edited_at
    return fires


def fetch_incidents(context: Context) -> gpd.GeoDataFrame:
    raw = to_frame(arcgis.query(context.http, INCIDENTS_URL), _FIELDS, _OPTIONAL)
    edited_at = epoch_times(raw["ModifiedOnDateTime_dt"])
    fires = _incidents(raw).assign(mapped=False)
    fires["observed_at"] = edited_at.fillna(fires["discovered_at"])
    return fires


def remember_growth(new: gpd.GeoDataFrame, old: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Give each fire the size and time of the last perimeter that differed from its current one."""
    largest = old.sort_values("mapped_acres", ascending=False).drop_duplicates("id")
    before = largest.set_index("id").reindex(new["id"]).set_axis(new.index)
    acres = new.groupby("id")["mapped_acres"].transform("max")
    changed = (acres - before["mapped_acres"]).abs() >= 0.1
    return new.assign(
        previous_acres=before["mapped_acres"].where(changed, before["previous_acres"]),
        previous_at=before["observed_at"].where(changed, before["previous_at"]),
    )


def fire_name(given: object) -> str:
    """ "0289 NE DARLENE 3" is "Darlene 3", and "Bedrock Fire" is "Bedrock"."""
    if not isinstance(given, str):
        return "Unnamed"
    name = re.sub(r"(?i) fire$", "", _DISPATCH_NUMBER.sub("", given))
    if name.isupper() or name.islower():
        return re.sub(r"\b[^\W\d][^\W\d]*(?:'\w)?\b", lambda word: word[0].capitalize(), name)
    return name


def _incidents(raw: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """The columns that both layers share. A null size, status or ID never costs a fire its row."""
    irwin = labels(raw["IrwinID"]).str.strip("{}").str.upper()
    kinds: Mapping[bool, str] = {True: PLANNED_BURN.name, False: WILDFIRE.name}
    columns = {
        "id": irwin.fillna(labels(raw["UniqueFireIdentifier"])),
        "name": labels(raw["IncidentName"], 60).map(fire_name).astype("str"),
        "kind": (raw["IncidentTypeCategory"] == "RX").map(kinds).astype("str"),
        "acres": numbers(raw["IncidentSize"]),
        "contained": numbers(raw["PercentContained"]),
        "state": labels(raw["POOState"]).str.removeprefix("US-"),
        "discovered_at": epoch_times(raw["FireDiscoveryDateTime"]),
        EDITED: epoch_times(raw["ModifiedOnDateTime_dt"]),
    }
    return gpd.GeoDataFrame(columns, geometry=raw.geometry)


def _acres(shape: shapely.Geometry) -> float:
    parts = shapely.get_parts(shapely.orient_polygons(shape))
    rings = map(shapely.get_coordinates, shapely.get_rings(parts))
    # Given arrays, pyproj is many times faster than given the shape. A hole's area is negative.
    area_m2 = sum(GEOD.polygon_area_perimeter(*ring.T)[0] for ring in rings)
    return round(abs(area_m2) / _SQUARE_METRES_PER_ACRE, 1)


PERIMETERS = Feed(
    "wfigs-perimeters",
    words("feed.fire_perimeters"),
    fetch_perimeters,
    patience_s=20,
    vital=True,
    carry=remember_growth,
    after_refresh=fire_history.remember,
    # In winter it holds a few fires or none, and they may go unedited for days.
    expect=Expectations(quiet_s=14 * DAY_S),
)
INCIDENTS = Feed(
    "wfigs-incidents",
    words("feed.fire_reports"),
    fetch_incidents,
    patience_s=20,
    vital=True,
    expect=Expectations(quiet_s=3 * DAY_S, never_empty=True),
)
