"""Mile markers among a file's waypoints, and the line that they trace."""

import re
from collections.abc import Sequence

import numpy as np
from shapely import LineString

from trailtext.types import KM_PER_MILE, METRES_PER_MILE
from trailtext_workers.geometry.mileage import GEOD, Floats
from trailtext_workers.routefiles.feature import Feature, line
from trailtext_workers.routefiles.spreadsheet import GAP_MILES

_MAX_MILE = 100_000
_NUMBER = r"(?P<number>[1-9],\d{3}(?:\.\d+)?(?!\d)|\d+(?:[.,]\d+)?)"
_UNIT = r"(?P<unit>miles?|milla|mileage|mi|mm|mp|km|kilomet(?:er|re))(?:[ _]?(?:marker|post))?"
_NAMED = (
    re.compile(rf"(?<![a-z]){_UNIT}[ _.:#-]*{_NUMBER}"),
    # "3 Mile Creek" is a place, so nothing may follow the unit.
    re.compile(rf"^{_NUMBER} ?{_UNIT}\.?$"),
)


def markers_in(features: Sequence[Feature], *, bare_numbers: bool) -> Floats:
    """Rows of mile, longitude and latitude, in mile order.

    Beside a line, a waypoint called "1072" is as likely a junction's number as a mile.
    """
    rows = [
        (mile, point.x, point.y)
        for feature in features
        if (mile := _mile(feature, bare_numbers)) is not None and abs(mile) < _MAX_MILE
        for point in feature.pieces("Point")[:1]
    ]
    return np.array(sorted(rows), dtype=float).reshape(-1, 3)


def traced(markers: Floats) -> list[LineString]:
    """Straight lines from each marker to the next, except where they are miles apart."""
    apart = np.asarray(GEOD.line_lengths(markers[:, 1], markers[:, 2])) / METRES_PER_MILE
    gaps = np.flatnonzero(np.maximum(apart, np.diff(markers[:, 0])) > GAP_MILES)
    lines = (line(run[:, 1:].tolist()) for run in np.split(markers, gaps + 1))
    return [part for part in lines if not part.is_empty]


def _mile(feature: Feature, bare_numbers: bool) -> float | None:
    for key, value in feature.properties.items():
        if unit := re.fullmatch(rf"(?:trail|nobo)?[ _]?{_UNIT}", key.lower()):
            if isinstance(value, int | float) and not isinstance(value, bool):
                return _in_miles(value, unit["unit"])
            if number := re.fullmatch(_NUMBER, str(value).strip()):
                return _in_miles(_value(number["number"]), unit["unit"])
    name = feature.name.lower()
    for pattern in _NAMED:
        if match := pattern.search(name):
            return _in_miles(_value(match["number"]), match["unit"])
    # Halfmile's waypoints write mile 12.5 as "0012-5".
    bare = re.fullmatch(_NUMBER, re.sub(r"-5$", ".5", name))
    return _value(bare["number"]) if bare and bare_numbers else None


def _value(number: str) -> float:
    grouped = re.match(r"[1-9],\d{3}(?!\d)", number)
    return float(number.replace(",", "" if grouped else "."))


def _in_miles(distance: float, unit: str) -> float:
    return distance / KM_PER_MILE if unit.startswith("k") else distance
