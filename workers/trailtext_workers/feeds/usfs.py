"""The Forest Service's fire closure orders in Oregon and Washington."""

from functools import partial

import geopandas as gpd

from trailtext.errors import Unavailable
from trailtext.records.base import now
from trailtext.settings import Settings
from trailtext.style import Words
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.feed import Feed, Pace
from trailtext_workers.feeds.geojson import epoch_times, labels, to_frame

ROOT = (
    "https://services1.arcgis.com/gGHDlz6USftL5Pau/arcgis/rest/services"
    "/R06_FireClosureOrders_PublicView/FeatureServer"
)
LAYERS = {"site": 0, "route": 1, "area": 2}

_FIELDS = ("ClosureOrderName", "ClosureStartDate", "ClosureEndDate")
_OPTIONAL = ("ClosureStatus", "ClosureOrderNumber", "FireName", "RouteName", "RouteNum")


def fetch(extent: str, context: Context) -> gpd.GeoDataFrame:
    url = f"{ROOT}/{LAYERS[extent]}"
    features = arcgis.query(context.http, url, where="ClosureStatus='Active'", order_by=None)
    raw = to_frame(features, _FIELDS, _OPTIONAL)
    if len(raw) and raw.geometry.isna().all():
        raise Unavailable("The feed's records have no shapes.")
    order = labels(raw["ClosureOrderName"]).fillna(labels(raw["FireName"])).fillna("Fire closure")
    # One order closes many routes. Naming each keeps a closed side road from reading as the trail.
    route = labels(raw["RouteName"]).fillna("Route " + labels(raw["RouteNum"]))
    number = labels(raw["ClosureOrderNumber"]).fillna(order)
    ends_at = epoch_times(raw["ClosureEndDate"])
    starts_at = epoch_times(raw["ClosureStartDate"])
    columns = {
        "id": number + f":{extent}:" + route.fillna(""),
        "name": route.fillna(order),
        "kind": "closure",
        "extent": extent,
        "status": order,
        "issuer": "USFS",
        "observed_at": starts_at.where(starts_at <= now()),
        "starts_at": starts_at.where(starts_at > now()),
        # Orders are extended without their dates being changed: active counts, a past end does not.
        "ends_at": ends_at.where(ends_at > now()),
    }
    closures = gpd.GeoDataFrame(columns, geometry=raw.geometry)
    active = labels(raw["ClosureStatus"]).fillna("Active").str.lower() == "active"
    return closures[active & raw.geometry.notna()].reset_index(drop=True)


def _pace(settings: Settings) -> Pace:
    """Orders are signed and entered by hand, and last for weeks."""
    return Pace(3 * settings.feed_refresh_s, 6 * settings.feed_stale_s, settings.feed_expired_s)


def _feed(extent: str, title: Words) -> Feed:
    return Feed(f"usfs-closed-{extent}s", title, partial(fetch, extent), _pace)


FEEDS = (
    _feed("area", {"en": "closed areas", "es": "zonas cerradas"}),
    _feed("route", {"en": "closed trails and roads", "es": "senderos y caminos cerrados"}),
    _feed("site", {"en": "closed sites", "es": "sitios cerrados"}),
)
