"""The Forest Service's fire closure orders in Oregon and Washington."""

from functools import partial

import geopandas as gpd

from trailtext import hazards
from trailtext.locales import words
from trailtext.records.base import now
from trailtext.settings import Settings
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.feed import Feed, Pace
from trailtext_workers.feeds.geojson import epoch_times, labels, to_frame
from trailtext_workers.feeds.screening import ENDED

ROOT = (
    "https://services1.arcgis.com/gGHDlz6USftL5Pau/arcgis/rest/services"
    "/R06_FireClosureOrders_PublicView/FeatureServer"
)
LAYERS = {"site": 0, "route": 1, "area": 2}

_FIELDS = ("ClosureOrderName", "ClosureStartDate", "ClosureEndDate")
_OPTIONAL = ("ClosureStatus", "ClosureOrderNumber", "FireName", "RouteName", "RouteNum")
_OVER = ("inactive", "expired", "terminated", "rescinded")
"""A status that we have never seen does not reopen anything."""


def fetch(extent: str, context: Context) -> gpd.GeoDataFrame:
    url = f"{ROOT}/{LAYERS[extent]}"
    features = arcgis.query(context.http, url, where="ClosureStatus='Active'", order_by=None)
    raw = to_frame(features, _FIELDS, _OPTIONAL)
    order = labels(raw["ClosureOrderName"]).fillna(labels(raw["FireName"]))
    # One order closes many routes. Naming each keeps a closed side road from reading as the trail.
    route = labels(raw["RouteName"]).fillna("FS " + labels(raw["RouteNum"]))
    number = labels(raw["ClosureOrderNumber"]).fillna(order).fillna("unnumbered")
    ends_at = epoch_times(raw["ClosureEndDate"])
    starts_at = epoch_times(raw["ClosureStartDate"])
    columns = {
        "id": number + f":{extent}:" + route.fillna(""),
        "name": route.fillna(order),
        "kind": hazards.CLOSURE.name,
        "extent": extent,
        "status": order,
        "issuer": "USFS",
        "observed_at": starts_at.where(starts_at <= now()),
        "starts_at": starts_at.where(starts_at > now()),
        # Orders are extended without their dates being changed: active counts, a past end does not.
        "ends_at": ends_at.where(ends_at > now()),
        ENDED: labels(raw["ClosureStatus"]).str.lower().isin(_OVER),
    }
    return gpd.GeoDataFrame(columns, geometry=raw.geometry)


def _pace(settings: Settings) -> Pace:
    """Orders are signed and entered by hand, and last for weeks."""
    return Pace(3 * settings.feed_refresh_s, 6 * settings.feed_stale_s, settings.feed_expired_s)


FEEDS = tuple(
    Feed(f"usfs-closed-{extent}s", words(f"feed.closed_{extent}s"), partial(fetch, extent), _pace)
    for extent in ("area", "route", "site")
)
