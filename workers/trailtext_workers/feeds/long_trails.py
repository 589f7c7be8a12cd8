"""Each long trail's line and mile markers, joined once so that workers only read them."""

from dataclasses import replace
from functools import partial

import geopandas as gpd
import numpy as np
import shapely
from numpy.typing import NDArray

from trailtext.errors import Unavailable
from trailtext.geography.trails import LineLayer, MarkerLayer, TrailProfile, profile_named, profiles
from trailtext.locales import words
from trailtext.records.base import now
from trailtext.settings import Settings
from trailtext.types import METRES_PER_MILE
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.feed import DAY_S, REFERENCE, Feed, Pace
from trailtext_workers.feeds.geojson import numbers, to_frame
from trailtext_workers.frames import CRS
from trailtext_workers.geometry.mileage import GEOD, Floats
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.http import Http

_OLDEST_YEAR = 2024
_LEAST_SHARE_ON_LINE = 0.9
_LONGEST_UNMARKED_MILES = 100
_LONGEST_STRAIGHT_MILES = 5
_STEP_SLACK_MILES = 2
"""Real half-mile markers lie over a mile apart where the trail was moved or takes a ferry."""


def fetch(profile: TrailProfile, posts: MarkerLayer, context: Context) -> gpd.GeoDataFrame:
    """A row for each connected part, holding its vertices' miles, and a last row of markers."""
    name = profile.name
    moved = dict(pair.partition("=")[::2] for pair in context.settings.trail_marker_urls.split())
    if url := moved.get(profile.id):
        posts = posts.model_copy(update={"urls": [url]})
    parts = _centreline(context.http, name, profile.line) if profile.line else None
    markers = _markers(context.http, name, posts)
    if parts:
        trail = Trail.build(profile.id, name, profile.credit, parts, markers)
    else:
        trail = _from_marker_to_marker(profile, markers)
    if len(trail.markers) < _LEAST_SHARE_ON_LINE * len(np.unique(markers[:, 0])):
        raise Unavailable(f"The {name}'s mile markers do not lie along its centreline.")
    unmarked = np.diff([trail.first_mile, *trail.markers[:, 0], trail.last_mile]).max()
    if unmarked > _LONGEST_UNMARKED_MILES:
        raise Unavailable(f"The {name}'s mile markers leave out {unmarked:.0f} miles of the trail.")
    miles = [*np.split(trail.miles, trail.starts[1:]), trail.markers[:, 0]]
    shapes = [*shapely.get_parts(trail.geometry), shapely.MultiPoint(trail.markers[:, 1:])]
    return gpd.GeoDataFrame(
        {"miles": [row.astype("<f8").tobytes() for row in miles]}, geometry=shapes, crs=CRS
    )


def unpack(profile: TrailProfile, frame: gpd.GeoDataFrame) -> Trail:
    """The trail that `fetch` stored."""
    *miles, marker_miles = (np.frombuffer(row, "<f8") for row in frame["miles"])
    *lines, spots = (shapely.get_coordinates(shape) for shape in frame.geometry)
    lon, lat = np.concatenate(lines).T.copy()
    starts = np.cumsum([0, *map(len, lines[:-1])], dtype=np.intp)
    markers = np.column_stack([marker_miles, spots])
    about = profile.id, profile.name, profile.credit
    return Trail(*about, lon, lat, np.concatenate(miles), starts, markers)


def _from_marker_to_marker(profile: TrailProfile, markers: Floats) -> Trail:
    """A marker that is far from both its neighbours is a stray, and is left out."""
    markers = markers[np.unique(markers[:, 0], return_index=True)[1]]
    is_leap = _leaps(markers)
    markers = markers[~(np.append(True, is_leap) & np.append(is_leap, True))]
    if len(markers) < 2 or _leaps(markers).any():
        raise Unavailable(f"The {profile.name}'s mile markers do not make one line.")
    if (longest := np.diff(markers[:, 0]).max()) > _LONGEST_STRAIGHT_MILES:
        raise Unavailable(f"The {profile.name}'s mile markers leave out {longest:.0f} miles.")
    miles, lon, lat = markers.T.copy()
    about = profile.id, profile.name, profile.credit
    return Trail(*about, lon, lat, miles, np.zeros(1, np.intp), markers)


def _leaps(markers: Floats) -> NDArray[np.bool_]:
    """For each step, whether it is much longer than its markers' miles allow."""
    steps = np.asarray(GEOD.line_lengths(markers[:, 1], markers[:, 2])) / METRES_PER_MILE
    return np.asarray(steps > np.diff(markers[:, 0]) + _STEP_SLACK_MILES)


def _centreline(http: Http, name: str, layer: LineLayer) -> list[shapely.LineString]:
    features = arcgis.query(http, layer.url, extra={"maxAllowableOffset": layer.thinning_degrees})
    parts = shapely.get_parts(to_frame(features, ()).geometry.to_numpy())
    lines = [part for part in parts if isinstance(part, shapely.LineString)]
    if not lines:
        raise Unavailable(f"The {name}'s centreline is empty.")
    return list(shapely.get_parts(shapely.line_merge(shapely.MultiLineString(lines))))


def _markers(http: Http, name: str, layer: MarkerLayer) -> Floats:
    """Where the service is named for its year, take the newest that answers."""
    years, reason = range(now().year, _OLDEST_YEAR - 1, -1), ""
    for url in dict.fromkeys(
        url.replace("{year}", str(year)) for year in years for url in layer.urls
    ):
        try:
            return _marker_layer(http, url, layer)
        except Unavailable as failure:
            reason = reason or str(failure)
    raise Unavailable(f"Found no {name} mile markers. {reason}")


def _marker_layer(http: Http, url: str, layer: MarkerLayer) -> Floats:
    features = arcgis.query(http, url, where=layer.where, order_by=layer.order_by)
    frame = to_frame(features, [layer.mile_field])
    miles = numbers(frame[layer.mile_field])
    kept = (frame.geom_type == "Point") & miles.notna()
    if kept.sum() < 2:
        raise Unavailable("The layer is empty.")
    return np.column_stack([miles[kept], shapely.get_coordinates(frame.geometry[kept])])


FEEDS = {
    profile.id: Feed(
        profile.id,
        words("place.feed.trail", trail=profile.name),
        partial(fetch, profile, profile.markers),
        pace=lambda _: Pace(DAY_S, stale_after_s=30 * DAY_S, expires_after_s=730 * DAY_S),
        on_demand=True,
        patience_s=20,
        expect=REFERENCE,
    )
    for profile in profiles().values()
    if profile.markers
}
"""By the trail's ID."""


def of_home_trail(settings: Settings) -> list[Feed]:
    """Its feed is fetched from the start, and not only once it is asked for."""
    home = profile_named(settings.home_trail)
    return [replace(FEEDS[home.id], on_demand=False)] if home and home.id in FEEDS else []
