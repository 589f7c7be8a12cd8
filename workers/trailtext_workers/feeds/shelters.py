"""FEMA's open shelters, which it copies from the Red Cross and may list up to a day late."""

import geopandas as gpd
import pandas as pd

from trailtext.locales import words
from trailtext.settings import Settings
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.feed import Expectations, Feed, Pace
from trailtext_workers.feeds.geojson import labels, numbers, properties_of, to_frame
from trailtext_workers.feeds.screening import ENDED
from trailtext_workers.frames import CRS

URL = "https://gis.fema.gov/arcgis/rest/services/NSS/OpenShelters/FeatureServer/0"

_FIELDS = ("shelter_id", "shelter_name", "address", "city", "state", "shelter_status")
_DAY_CENTRES = ("CC", "WC")
"""Cooling and warming centres."""


def fetch(context: Context) -> gpd.GeoDataFrame:
    """Capacity, pets and access are often placeholders, so they are not read."""
    features = [
        each | {"properties": {name.lower(): value for name, value in properties_of(each).items()}}
        for each in arcgis.query(context.http, URL, order_by=None)
    ]
    raw = to_frame(features, _FIELDS, ("subfacility_code", "latitude", "longitude"))
    lons, lats = numbers(raw["longitude"]), numbers(raw["latitude"])
    stated = gpd.GeoSeries(gpd.points_from_xy(lons, lats), crs=CRS).where(lons.notna(), None)
    is_open = labels(raw["shelter_status"]).str.upper() == "OPEN"
    columns = {
        "id": labels(raw["shelter_id"]),
        "name": _cased(labels(raw["shelter_name"])).fillna("Shelter"),
        "kind": "shelter",
        "address": _cased(labels(raw["address"])),
        "city": _cased(labels(raw["city"])),
        "state": labels(raw["state"]).str.upper(),
        ENDED: ~is_open | labels(raw["subfacility_code"]).isin(_DAY_CENTRES),
    }
    return gpd.GeoDataFrame(columns, geometry=raw.geometry.fillna(stated))


def _cased(text: "pd.Series[str]") -> "pd.Series[str]":
    """ "229 NE 3RD ST" is "229 NE 3rd St"."""
    word = r"\b(?![NS][EW]\b|US\b)\w+(?:'S)?"
    cased = text.str.replace(word, lambda match: match[0].capitalize(), regex=True)
    return cased.where(text.str.isupper(), text)


def _pace(settings: Settings) -> Pace:
    """FEMA updates it every 20 minutes."""
    return Pace(4 * settings.feed_refresh_s, 3 * settings.feed_stale_s, settings.feed_expired_s)


SHELTERS = Feed(
    "fema-shelters",
    words("feed.shelters"),
    fetch,
    _pace,
    on_demand=True,
    # An answer that tells an order waits for it.
    patience_s=3,
    expect=Expectations(unlisted_share=0, keeps_shapeless=True),
)
