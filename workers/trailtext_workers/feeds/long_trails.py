"""Each long trail's line and mile markers, joined once so that workers only read them."""

from functools import partial

import geopandas as gpd
import numpy as np
import shapely

from trailtext.errors import Unavailable
from trailtext.geography.trails import LineLayer, MarkerLayer, TrailProfile, profiles
from trailtext.locales import words
from trailtext.records.base import now
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.feed import DAY_S, REFERENCE, Feed, Pace
from trailtext_workers.feeds.geojson import numbers, to_frame
from trailtext_workers.frames import CRS
from trailtext_workers.geometry.mileage import Floats
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.http import Http

_OLDEST_YEAR = 2024
_LEAST_SHARE_ON_LINE = 0.9
_LONGEST_UNMARKED_MILES = 100


def fetch(
    profile: TrailProfile, line: LineLayer, posts: MarkerLayer, context: Context
) -> gpd.GeoDataFrame:
    """A row for each connected part, holding its vertices' miles, and a last row of markers."""
    name = profile.name
    parts = _centreline(context.http, name, line)
    markers = _markers(context.http, name, posts)
    trail = Trail.build(profile.id, name, profile.credit, parts, markers)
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
    for url in dict.fromkeys(url.format(year=year) for year in years for url in layer.urls):
        try:
            return _marker_layer(http, url, layer)
        except Unavailable as failure:
            reason = reason or str(failure)
    raise Unavailable(f"Found no {name} mile markers. {reason}")


def _marker_layer(http: Http, url: str, layer: MarkerLayer) -> Floats:
    frame = to_frame(arcgis.query(http, url), [layer.mile_field])
    miles = numbers(frame[layer.mile_field])
    kept = (frame.geom_type == "Point") & miles.notna()
    if kept.sum() < 2:
        raise Unavailable("The layer is empty.")
    return np.column_stack([miles[kept], shapely.get_coordinates(frame.geometry[kept])])


FEEDS = {
    profile.id: Feed(
        profile.id,
        words("place.feed.trail", trail=profile.name),
        partial(fetch, profile, profile.line, profile.markers),
        pace=lambda _: Pace(DAY_S, stale_after_s=30 * DAY_S, expires_after_s=730 * DAY_S),
        on_demand=not profile.prefetch,
        patience_s=20,
        expect=REFERENCE,
    )
    for profile in profiles().values()
    if profile.line and profile.markers
}
"""By the trail's ID."""
