"""A schematic PCT through the table of real places, and straight lines for other long trails."""

import bisect
from collections.abc import Sequence
from functools import cache

import numpy as np

from trailtext.geography.trails import profiles
from trailtext_cli.sample.arcgis import ArcGISLayer, Feature, feature

_ROOT = "https://services5.arcgis.com/ZldHa25efPFpMmfB/arcgis/rest/services"
CENTERLINE_URL = f"{_ROOT}/PCTA_Centerline/FeatureServer/0"
MARKERS_URL = f"{_ROOT}/PCT_Mile_Markers_2026/FeatureServer/0"
LENGTH_MILES = 2655.84
_STEP_MILES = 4

Position = tuple[float, float]


@cache
def _stops() -> tuple[list[float], list[Position]]:
    stops = {
        p.mile: (p.lon, p.lat)
        for p in profiles()["pct"].landmarks
        if p.on_trail and p.mile is not None
    }
    miles = sorted(stops)
    return miles, [stops[mile] for mile in miles]


def position_at(mile: float) -> Position:
    """Longitude and latitude, on the straight line between the places on either side."""
    miles, positions = _stops()
    after = min(max(bisect.bisect(miles, mile), 1), len(miles) - 1)
    share = (mile - miles[after - 1]) / (miles[after] - miles[after - 1])
    (lon0, lat0), (lon1, lat1) = positions[after - 1], positions[after]
    return round(lon0 + share * (lon1 - lon0), 6), round(lat0 + share * (lat1 - lat0), 6)


def pcta_layers(
    line: Sequence[Position], markers: Sequence[tuple[float, Position]]
) -> dict[str, ArcGISLayer]:
    """The centreline and mile marker layers, by URL."""
    points = [
        feature(
            "Point",
            [lon, lat],
            {
                "Mile": mile,
                "Mile_SoBo": round(LENGTH_MILES - mile, 2),
                "lat": lat,
                "lon": lon,
                "RouteID": "PCT",
                "Input": mile,
            },
        )
        for mile, (lon, lat) in markers
    ]
    return {
        CENTERLINE_URL: ArcGISLayer([feature("LineString", line, {})]),
        MARKERS_URL: ArcGISLayer(points),
    }


@cache
def _straight_markers(trail_id: str) -> list[Feature]:
    """Another long trail, as a straight line from one end to the other."""
    profile = profiles()[trail_id]
    start, end = profile.landmarks[0], profile.landmarks[-1]
    assert profile.markers and end.mile
    shares = np.linspace(0, 1, int(end.mile / _STEP_MILES))
    rows = np.outer(1 - shares, (start.lon, start.lat, 0)) + np.outer(
        shares, (end.lon, end.lat, end.mile)
    )
    fields = {"Label": "CDT Primary Route"}
    return [
        feature("Point", [lon, lat], fields | {profile.markers.mile_field: mile})
        for lon, lat, mile in rows.round(4).tolist()
    ]


def sample_trail() -> dict[str, ArcGISLayer]:
    miles, _ = _stops()
    halves = [half / 2 for half in range(1, int(miles[-1] * 2) + 1)]
    line = [position_at(mile) for mile in sorted({*miles, *halves})]
    others = {
        profile.markers.urls[0]: ArcGISLayer(_straight_markers(profile.id))
        for profile in profiles().values()
        if profile.markers and not profile.line
    }
    return others | pcta_layers(line, [(mile, position_at(mile)) for mile in halves])
