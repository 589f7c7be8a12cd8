"""The closest approach between one shape, of any size, and many others.

No one projection is true along a 2,650-mile trail. So the shape's edges are split into zones, each
indexed in a plane of its own. GEOS finds the closest pair of points there, and the pair is measured
on the ellipsoid.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self, cast

import numpy as np
import shapely

from trailtext.types import BBox
from trailtext_workers.analysis.edges import Edges, cut_at_antimeridian
from trailtext_workers.geometry.geodesy import (
    MILES_PER_DEGREE,
    Floats,
    Indices,
    Plane,
    Shapes,
    bounds_of,
    miles_between,
    widen,
)

_ZONE_DEGREES = 4
"""A plane's distances from anywhere in a zone this size are true to about 0.1%."""
_SLACK = 1.02
"""Allows for a plane's error wherever a shape is ruled out without being measured."""
_TOUCHING_MILES = 1e-6
_WORTH_KEEPING_VERTICES = 2000


@dataclass(frozen=True)
class Gaps:
    """For each shape measured. Positions are longitude, latitude, and NaN for one in an area."""

    miles: Floats
    """0 where they touch or one holds the other. Infinite beyond the radius."""
    starts: Floats
    """The closest point on the ruler's own shape."""
    ends: Floats

    def take(self, positions: Indices) -> "Gaps":
        return Gaps(self.miles[positions], self.starts[positions], self.ends[positions])


@dataclass(frozen=True)
class _Zone:
    bounds: BBox
    plane: Plane
    edges: shapely.Geometry
    """In the plane, and prepared."""
    reach_miles: float

    @classmethod
    def of(cls, coordinates: Floats, line: Indices) -> Self:
        (west, south), (east, north) = coordinates.min(axis=0), coordinates.max(axis=0)
        plane = Plane((west + east) / 2, (south + north) / 2)
        points = plane.project(coordinates)
        edges: shapely.Geometry = shapely.Point(0, 0)
        if reach_miles := float(np.hypot(*points.T).max()):
            edges = cast(shapely.Geometry, shapely.multilinestrings(_lines(points, line)))
            shapely.prepare(edges)
        return cls((west, south, east, north), plane, edges, reach_miles)

    def links(self, projected: Shapes) -> Floats:
        """For each shape, the closest point on the zone and the closest on the shape."""
        lines = shapely.shortest_line(self.edges, projected)
        return shapely.get_coordinates(lines).reshape(-1, 2, 2)

    def project(self, shapes: Shapes) -> Shapes:
        edges = Edges.of(shapes)
        lines = _lines(self.plane.project(edges.coordinates), edges.line)
        return np.asarray(shapely.multilinestrings(lines, indices=edges.owner))


class Ruler:
    """Measures from one shape in EPSG:4326. Get one from `ruler_for`."""

    def __init__(self, shape: shapely.Geometry) -> None:
        self._shape = cut_at_antimeridian(shape) if _is_wide(shapely.bounds(shape)) else shape
        shapely.prepare(self._shape)
        self._is_area = shapely.get_dimensions(shape) == 2
        self._zones = _zones(Edges.of(np.array([self._shape])))

    def boxes(self, radius_miles: float) -> Shapes:
        """Boxes that between them touch every shape within the radius."""
        bounds = [box for zone in self._zones for box in widen(zone.bounds, radius_miles)]
        bounds += [bounds_of(self._shape)] if self._is_area else []
        # The box of a shape that was not cut at the antimeridian leaves out the shape itself.
        bounds += [(0, s, 0, n) for w, s, e, n in bounds if max(-w, e) > 150]
        return np.asarray(shapely.box(*np.array(bounds).T))

    def depth_miles(self, shape: shapely.Geometry) -> float | None:
        """How far from our edge a shape stays, if ours is an area that holds all of it."""
        if not self._is_area or not shapely.covers(self._shape, shape):
            return None
        return float(self._to_edges(np.array([shape]), np.array([np.inf]), np.inf).miles[0])

    def measure(self, shapes: Shapes, radius_miles: float = np.inf) -> Gaps:
        """None of the shapes may be missing or empty."""
        if (wide := _is_wide(shapely.bounds(shapes))).any():
            shapes = shapes.copy()
            shapes[wide] = [cut_at_antimeridian(shape) for shape in shapes[wide]]
        miles = np.full(len(shapes), np.inf)
        if self._is_area:
            miles[shapely.intersects(self._shape, shapes)] = 0
        gaps = self._to_edges(shapes, miles, radius_miles)
        miles[miles < _TOUCHING_MILES] = 0
        # A shape may hold ours without their edges meeting.
        around = np.flatnonzero((miles > 0) & (miles <= _circles(shapes)[1]))
        miles[around[shapely.intersects(self._shape, shapes[around])]] = 0
        miles[miles > radius_miles] = np.inf
        return gaps

    def _to_edges(self, shapes: Shapes, miles: Floats, radius_miles: float) -> Gaps:
        """Lowers each of `miles` to the distance from edge to edge."""
        gaps = Gaps(miles, *np.full((2, len(shapes), 2), np.nan))
        centres, spreads = _circles(shapes)
        for zone, rows, links in self._candidates(centres, spreads, miles > 0, radius_miles):
            if (broad := spreads[rows] > 0).any():
                links[broad] = zone.links(zone.project(shapes[rows[broad]]))
            starts, ends = zone.plane.unproject(links[:, 0]), zone.plane.unproject(links[:, 1])
            found = miles_between(starts, ends)
            best = found < miles[rows]
            rows = rows[best]
            miles[rows], gaps.starts[rows], gaps.ends[rows] = found[best], starts[best], ends[best]
        return gaps

    def _candidates(
        self, centres: Floats, spreads: Floats, wanted: np.ndarray, radius_miles: float
    ) -> list[tuple[_Zone, Indices, Floats]]:
        """For each zone, the shapes that it may be the closest to, and links to their centres."""
        ceilings = np.where(wanted, radius_miles, -np.inf)
        rough = []
        for zone in self._zones:
            points = zone.plane.project(centres)
            floors = np.hypot(*points.T) / _SLACK - zone.reach_miles - spreads
            rows = np.flatnonzero(floors <= ceilings)
            links = zone.links(np.asarray(shapely.points(points[rows])))
            miles = np.hypot(*(links[:, 0] - links[:, 1]).T)
            ceilings[rows] = np.minimum(ceilings[rows], miles * _SLACK + spreads[rows])
            rough.append((zone, rows, links, miles / _SLACK - spreads[rows]))
        return [
            (zone, rows[near], links[near])
            for zone, rows, links, floors in rough
            if (near := floors <= ceilings[rows]).any()
        ]


def ruler_for(shape: shapely.Geometry) -> Ruler:
    """Rulers of long trails and large regions are kept, as their indexes are costly to build."""
    large = shapely.get_num_coordinates(shape) > _WORTH_KEEPING_VERTICES
    return _kept_ruler(_Key(bounds_of(shape), shape)) if large else Ruler(shape)


@dataclass(frozen=True)
class _Key:
    """Hashing a whole trail takes longer than measuring from it."""

    bounds: BBox
    shape: shapely.Geometry = field(hash=False)


@lru_cache(maxsize=24)
def _kept_ruler(key: _Key) -> Ruler:
    return Ruler(key.shape)


def _zones(edges: Edges) -> list[_Zone]:
    coordinates = edges.coordinates
    cells = (coordinates - coordinates.min(axis=0)) // _ZONE_DEGREES
    cell = cells[:, 0] * 1000 + cells[:, 1]
    if not cell.any():
        return [_Zone.of(coordinates, edges.line)]
    steps = np.flatnonzero(np.diff(edges.line) == 0)
    zones = []
    for key in np.unique(cell[steps]):
        own = steps[cell[steps] == key]
        run = np.r_[0, np.diff(own) > 1].cumsum()
        last = np.flatnonzero(np.r_[np.diff(run) > 0, True])
        vertices = np.insert(own, last + 1, own[last] + 1)
        zones.append(_Zone.of(coordinates[vertices], np.insert(run, last + 1, run[last])))
    return zones


def _lines(points: Floats, line: Indices) -> Shapes:
    """Repeated vertices move microns apart: GEOS 3.14 crashes if the closest edge has no length."""
    repeats = np.flatnonzero((points[1:, 0] == points[:-1, 0]) & (points[1:, 1] == points[:-1, 1]))
    points[repeats + 1, 0] += 1e-9 * (1 + repeats % 2)
    return np.asarray(shapely.linestrings(points, indices=line))


def _circles(shapes: Shapes) -> tuple[Floats, Floats]:
    """The centre of each shape's box, and miles from there that reach all of the shape."""
    west, south, east, north = shapely.bounds(shapes).T
    widest = np.cos(np.radians(np.clip(0, south, north)))
    spreads = np.hypot((east - west) * widest, north - south) / 2 * MILES_PER_DEGREE * _SLACK
    return np.column_stack([(west + east) / 2, (south + north) / 2]), spreads


def _is_wide(bounds: Floats) -> np.ndarray:
    return np.asarray(bounds[..., 2] - bounds[..., 0] > 180)
