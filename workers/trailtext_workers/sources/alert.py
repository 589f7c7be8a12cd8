"""Fire weather alerts near a place, and every alert that covers a point."""

from dataclasses import replace

import geopandas as gpd

from trailtext.errors import NotCovered, Unavailable
from trailtext.locales import words
from trailtext.records.base import now
from trailtext.records.gap import Gap
from trailtext.records.place import Place
from trailtext.sources.alert import Alerts
from trailtext.types import Json
from trailtext_workers.analysis import current
from trailtext_workers.analysis.cut import Cut, stack
from trailtext_workers.analysis.nearby import within
from trailtext_workers.context import Context
from trailtext_workers.feeds import nws, nws_alerts
from trailtext_workers.feeds.lookups import remembered
from trailtext_workers.feeds.nws_alerts import WeatherAlert
from trailtext_workers.places.located import Located
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved

_KEEP_S = 60
_LOCAL = Gap(title=words("gap.alerts_local"))
_NEARBY = Gap(title=words("gap.alerts_nearby"))


def retrieve(source: Alerts, context: Context) -> Retrieved:
    located = resolve(context, source.location)
    if located.place.kind != "point":
        found = current.fire_alerts(context, located, source.radius_miles)
        return found.retrieved(note="Only fire weather alerts. For all kinds, give a point.")
    try:
        nearby = current.fire_alerts(context, located, source.radius_miles)
    except Unavailable as failure:
        here, is_whole = _at_point(context, located, source.radius_miles)
        missing = [_NEARBY] if is_whole else [_NEARBY, _LOCAL]
        gap = None if is_whole else failure
        alone = Cut(located, source.radius_miles, here, "NWS", now(), False, missing, gap)
        return alone.confirmed().retrieved()
    here, is_whole = _at_point(context, located, source.radius_miles)
    both = stack([here, nearby.frame]).sort_values("distance_miles", kind="stable")
    # The two may hold different copies of an alert that was issued twice.
    both = both.drop_duplicates(["name", "zone", "starts_at", "ends_at", "distance_miles"])
    missing = nearby.missing if is_whole else [*nearby.missing, _LOCAL]
    return replace(nearby, frame=both, missing=missing).retrieved()


def _at_point(
    context: Context, located: Located, radius_miles: float
) -> tuple[gpd.GeoDataFrame, bool]:
    """The alerts that cover a point, and whether both ways of asking were answered.

    A query by point can leave out red flag warnings, so its fire zone is asked for too.
    """
    place, alerts, is_whole = located.place, list[WeatherAlert](), True
    for where in (_by_point, _by_fire_zone):
        try:
            alerts += _active(context, where(context, place))
        except (Unavailable, NotCovered):
            is_whole = False
    frame = nws_alerts.outline(context, nws_alerts.in_force(alerts))
    near = within(frame, located, radius_miles)
    # The service says that these cover the place, whatever became of their outlines.
    unplaced = frame[~frame["id"].isin(near.loc[near["distance_miles"] == 0, "id"])]
    marks = unplaced.drop_duplicates("id").assign(zone="", distance_miles=0.0)
    marks = marks.set_geometry([located.shape] * len(marks), crs=frame.crs)
    return stack([marks, near]), is_whole


def _by_point(_: Context, place: Place) -> dict[str, str]:
    return {"point": nws.coordinates(place)}


def _by_fire_zone(context: Context, place: Place) -> dict[str, str]:
    url = nws.known_point(context, place).fire_weather_zone
    if url is None:
        raise NotCovered("The place lies in no fire zone.")
    return {"zone": url.rpartition("/")[2]}


def _active(context: Context, where: dict[str, str]) -> list[WeatherAlert]:
    def fetch() -> list[Json]:
        return [alert.model_dump(mode="json") for alert in nws_alerts.active(context.http, **where)]

    keep_s = min(_KEEP_S, context.settings.feed_refresh_s)
    return [
        WeatherAlert.model_validate(a)
        for a in remembered(context, f"alerts {where}", keep_s, fetch)
    ]
