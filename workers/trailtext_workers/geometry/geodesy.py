"""Distances and directions on the WGS84 ellipsoid, and flat planes that are true near a centre."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyproj
import shapely
from numpy.typing import NDArray

from trailtext.types import METRES_PER_MILE, BBox

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Shapes: TypeAlias = NDArray[np.object_]

MILES_PER_DEGREE = 69.1
"""Of latitude, to within 0.6%."""

_WGS84 = pyproj.Geod(ellps="WGS84")
_COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")


def miles_between(starts: Floats, ends: Floats) -> Floats:
    """Geodesic miles between two arrays of longitude, latitude rows."""
    columns = [array[:, axis].tolist() for array in (starts, ends) for axis in (0, 1)]
    metres: Floats = np.array(_WGS84.inv(*columns)[2], dtype=float)
    return metres / METRES_PER_MILE


def compass(start: Floats, end: Floats) -> str:
    """The eight-point direction in which one longitude, latitude lies from another."""
    bearing = _WGS84.inv(float(start[0]), float(start[1]), float(end[0]), float(end[1]))[0]
    return _COMPASS[round(bearing / 45) % 8]


def tenths(miles: float) -> float:
    """Zero means inside, so a near miss is never rounded to it."""
    return math.copysign(max(round(abs(float(miles)), 1), 0.1), miles) if miles else 0.0


def bounds_of(shape: shapely.Geometry) -> BBox:
    west, south, east, north = shapely.bounds(shape).tolist()
    return west, south, east, north


def widen(bounds: BBox, miles: float) -> list[BBox]:
    """Boxes that hold everything within `miles` of a box: two where it passes the antimeridian."""
    west, south, east, north = bounds
    degrees = miles / MILES_PER_DEGREE * 1.01 + 1e-9
    south, north = max(south - degrees, -90), min(north + degrees, 90)
    across = degrees / math.cos(math.radians(max(-south, north)))
    west, east = west - across, east + across
    if east - west >= 360:
        return [(-180, south, 180, north)]
    turns = [turn for turn in (-360, 0, 360) if west + turn <= 180 and east + turn >= -180]
    return [(west + turn, south, east + turn, north) for turn in turns]


@dataclass(frozen=True)
class Plane:
    """An azimuthal equidistant plane in miles, scaled to the ellipsoid's curvature at its centre.

    It only finds which two points are closest; their distance is then measured on the ellipsoid.
    PROJ's own version solves a geodesic for each vertex, which is too slow for whole perimeters.
    """

    lon: float
    lat: float

    def project(self, coordinates: Floats) -> Floats:
        lon, lat = np.radians(coordinates[:, 0] - self.lon), np.radians(coordinates[:, 1])
        sin, cos, scale = self._frame()
        sin_lat, cos_lat = np.sin(lat), np.cos(lat)
        forward = cos_lat * np.cos(lon)
        east, north = cos_lat * np.sin(lon), cos * sin_lat - sin * forward
        flat = np.maximum(np.sqrt(east * east + north * north), 1e-300)
        stretch = np.arctan2(flat, sin * sin_lat + cos * forward) / flat
        return np.column_stack([east * stretch * scale[0], north * stretch * scale[1]])

    def unproject(self, points: Floats) -> Floats:
        sin, cos, scale = self._frame()
        x, y = (points / scale).T
        angle = np.hypot(x, y)
        shrink, up = np.sinc(angle / np.pi), np.cos(angle)
        east, north = x * shrink, y * shrink
        forward = cos * up - sin * north
        lon = self.lon + np.degrees(np.arctan2(east, forward))
        lat = np.degrees(np.arctan2(sin * up + cos * north, np.hypot(east, forward)))
        return np.column_stack([(lon + 180) % 360 - 180, lat])

    def _frame(self) -> tuple[float, float, Floats]:
        """The centre's sine and cosine of latitude, and its miles per radian east and north."""
        sin, cos = math.sin(math.radians(self.lat)), math.cos(math.radians(self.lat))
        squash = 1 - _WGS84.es * sin * sin
        east = _WGS84.a / math.sqrt(squash) / METRES_PER_MILE
        return sin, cos, np.array([east, east * (1 - _WGS84.es) / squash])
