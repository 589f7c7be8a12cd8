"""Whose ground a place is on, so that "not covered" is never read as "nothing found"."""

from collections.abc import Collection
from functools import lru_cache
from typing import Literal

import numpy as np
import shapely
import tzfpy
from shapely.geometry.base import BaseGeometry

from trailtext.geography.jurisdictions import codes_in
from trailtext_workers.geometry.mileage import Floats
from trailtext_workers.places.boundaries import (
    ELSEWHERE,
    boundaries,
    codes_touching,
    nearest,
    touching,
)
from trailtext_workers.places.located import Located

US = codes_in("US")
CANADA = codes_in("CA")

MILES_PER_DEGREE = 69.05

_OFFSHORE_DEGREES = 0.4
_BORDER_SLACK_DEGREES = 0.01
"""Outlines from different sources disagree by this much, which is not a border crossing."""


def jurisdictions(located: Located, radius_miles: float = 0) -> set[str]:
    """The states, provinces and territories within the radius, and "elsewhere" for any other land.

    The open sea gives none.
    """
    place = located.place
    if radius_miles <= 0 and place.state and (place.kind == "region" or place.stretch):
        # These can end exactly on a border, which outlines from different sources blur.
        return {place.state}
    return jurisdictions_of(located.shape, radius_miles)


def covered(located: Located, codes: Collection[str]) -> Literal["all", "part", "none"]:
    touched = jurisdictions(located)
    if touched.isdisjoint(codes):
        return "none"
    return "all" if touched.issubset(codes) else "part"


def state_at(shape: BaseGeometry) -> str | None:
    """The postal code, if the shape lies in just one state or province."""
    codes = jurisdictions_of(shape)
    return codes.pop() if len(codes) == 1 and ELSEWHERE not in codes else None


def jurisdictions_of(shape: BaseGeometry, radius_miles: float = 0) -> set[str]:
    if isinstance(shape, shapely.Point) and not shape.is_empty:
        return set(_around_point(shape, radius_miles))
    return _codes(shape, radius_miles)


@lru_cache(maxsize=16)
def _around_point(point: shapely.Point, radius_miles: float) -> set[str]:
    """Each kind of hazard asks the same of one place."""
    return _codes(point, radius_miles)


def _codes(shape: BaseGeometry, radius_miles: float) -> set[str]:
    known = boundaries()
    outline = _widened(shape, radius_miles) if radius_miles > 0 else _inside(shape)
    codes = codes_touching(outline)
    if codes and shapely.get_num_geometries(shape) == 1 and shape.geom_type != "Point":
        return codes
    # Land with no outline here, water off a coast, and islands too small for a county's outline.
    parts = shapely.get_parts(shape)[:200]
    for point in shapely.point_on_surface(parts[~shapely.is_empty(parts)]):
        if not touching(point):
            if (closest := nearest(point, _OFFSHORE_DEGREES)) is not None:
                codes.add(str(known.codes[closest]))
            elif not tzfpy.get_tz(point.x, point.y).startswith("Etc/"):
                codes.add(ELSEWHERE)
    return codes


def _inside(shape: BaseGeometry) -> BaseGeometry:
    """Drawn back from its edge, so that a state or a trail does not reach over its own border."""
    if shapely.get_dimensions(shape) == 2:
        inner = _thinned(shape, 0.002).buffer(-_BORDER_SLACK_DEGREES, quad_segs=1)
        return shape if inner.is_empty else inner
    if isinstance(shape, shapely.LineString):
        points = _sampled(shape)
        away = [np.hypot(*(points - end).T) > _BORDER_SLACK_DEGREES for end in points[[0, -1]]]
        inner_points = points[away[0].argmax() : len(points) - away[1][::-1].argmax()]
        if len(inner_points) > 1:
            return _thinned(shapely.LineString(inner_points), 0.001)
    return shape


def _widened(shape: BaseGeometry, radius_miles: float) -> BaseGeometry:
    """Buffered in a sinusoidal projection about the shape's own meridian."""
    radius = radius_miles / MILES_PER_DEGREE
    west, _, east, _ = shape.bounds
    meridian = (west + east) / 2

    def scale(points: Floats) -> Floats:
        return np.maximum(np.cos(np.radians(points[:, 1])), 0.01)

    flat = shapely.transform(
        _thinned(shape, radius / 50),
        lambda points: np.column_stack([(points[:, 0] - meridian) * scale(points), points[:, 1]]),
    )
    return shapely.transform(
        flat.buffer(radius),
        lambda points: np.column_stack([points[:, 0] / scale(points) + meridian, points[:, 1]]),
    )


def _thinned(shape: BaseGeometry, tolerance: float) -> BaseGeometry:
    if isinstance(shape, shapely.LineString):
        return shapely.LineString(_sampled(shape)).simplify(tolerance, preserve_topology=False)
    return shape.simplify(tolerance, preserve_topology=shapely.get_dimensions(shape) != 1)


def _sampled(line: shapely.LineString) -> Floats:
    """Going through all of a long trail's vertices would cost more than the rest together."""
    points = shapely.get_coordinates(line)
    return np.concatenate([points[:: len(points) // 4000 + 1], points[-1:]])
