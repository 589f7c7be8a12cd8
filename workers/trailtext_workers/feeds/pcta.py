"""The PCTA's centreline and half-mile markers, joined once so that workers only read them."""

import geopandas as gpd
import numpy as np
import shapely

from trailtext.errors import Unavailable
from trailtext.records.base import now
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.feed import DAY_S, REFERENCE, Feed, Pace
from trailtext_workers.feeds.geojson import numbers, to_frame
from trailtext_workers.frames import CRS
from trailtext_workers.geometry.mileage import Floats
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.http import Http

ROOT = "https://services5.arcgis.com/ZldHa25efPFpMmfB/arcgis/rest/services"
CENTERLINE_URL = f"{ROOT}/PCTA_Centerline/FeatureServer/0"

ID, NAME, CREDIT = "pct", "PCT", "Pacific Crest Trail Association"

_MARKER_NAMINGS = ("PCT_Mile_Markers_{year}", "PCTA_Mile_Markers_{year}")
_OLDEST_YEAR = 2024
_THINNING_DEGREES = 0.00003
"""About 3 m."""
_LEAST_SHARE_ON_LINE = 0.9
_LONGEST_UNMARKED_MILES = 100


def fetch(context: Context) -> gpd.GeoDataFrame:
    """A row for each connected part, holding its vertices' miles, and a last row of markers."""
    parts = _centreline(context.http)
    markers = _markers(context.http)
    trail = Trail.build(ID, NAME, CREDIT, parts, markers)
    if len(trail.markers) < _LEAST_SHARE_ON_LINE * len(np.unique(markers[:, 0])):
        raise Unavailable("The PCTA's mile markers do not lie along its centreline.")
    unmarked = np.diff([trail.first_mile, *trail.markers[:, 0], trail.last_mile]).max()
    if unmarked > _LONGEST_UNMARKED_MILES:
        raise Unavailable(f"The PCTA's mile markers leave out {unmarked:.0f} miles of the trail.")
    miles = [*np.split(trail.miles, trail.starts[1:]), trail.markers[:, 0]]
    shapes = [*shapely.get_parts(trail.geometry), shapely.MultiPoint(trail.markers[:, 1:])]
    return gpd.GeoDataFrame(
        {"miles": [row.astype("<f8").tobytes() for row in miles]}, geometry=shapes, crs=CRS
    )


def unpack(frame: gpd.GeoDataFrame) -> Trail:
    """The trail that `fetch` stored."""
    *miles, marker_miles = (np.frombuffer(row, "<f8") for row in frame["miles"])
    *lines, spots = (shapely.get_coordinates(shape) for shape in frame.geometry)
    lon, lat = np.concatenate(lines).T.copy()
    starts = np.cumsum([0, *map(len, lines[:-1])], dtype=np.intp)
    markers = np.column_stack([marker_miles, spots])
    return Trail(ID, NAME, CREDIT, lon, lat, np.concatenate(miles), starts, markers)


def _centreline(http: Http) -> list[shapely.LineString]:
    features = arcgis.query(http, CENTERLINE_URL, extra={"maxAllowableOffset": _THINNING_DEGREES})
    parts = shapely.get_parts(to_frame(features, ()).geometry.to_numpy())
    lines = [part for part in parts if isinstance(part, shapely.LineString)]
    if not lines:
        raise Unavailable("The PCTA sent no centreline.")
    return list(shapely.get_parts(shapely.line_merge(shapely.MultiLineString(lines))))


def _markers(http: Http) -> Floats:
    """The service is named for its year, so take the newest that answers."""
    reason = ""
    for year in range(now().year, _OLDEST_YEAR - 1, -1):
        for naming in _MARKER_NAMINGS:
            try:
                return _marker_layer(http, f"{ROOT}/{naming.format(year=year)}/FeatureServer/0")
            except Unavailable as failure:
                reason = reason or str(failure)
    raise Unavailable(f"Found no PCT mile markers for any year. {reason}")


def _marker_layer(http: Http, url: str) -> Floats:
    frame = to_frame(arcgis.query(http, url), ["Mile"])
    frame = frame[(frame.geom_type == "Point") & numbers(frame["Mile"]).notna()]
    if len(frame) < 2:
        raise Unavailable("The layer is empty.")
    return np.column_stack([numbers(frame["Mile"]), shapely.get_coordinates(frame.geometry)])


PCT = Feed(
    ID,
    {"en": "the PCT's route", "es": "la ruta del PCT"},
    fetch,
    pace=lambda _: Pace(DAY_S, stale_after_s=30 * DAY_S, expires_after_s=730 * DAY_S),
    patience_s=20,
    expect=REFERENCE,
)
