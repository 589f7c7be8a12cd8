"""Where shapes lie along a trail: the mile at which each is closest, and the miles it covers."""

from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
import shapely
from cachetools import LRUCache

from trailtext_workers.analysis.edges import Edges, densify
from trailtext_workers.analysis.ruler import ruler_for
from trailtext_workers.geometry.geodesy import Floats, Shapes, compass, miles_between
from trailtext_workers.geometry.trail import Trail

Run: TypeAlias = tuple[float, float]
"""Unbroken trail miles, lower first."""

_STEP_DEGREES = 0.0004
"""At most 45 m north to south. Miles covered are rounded outwards to a step."""
_STEPS_PER_PIECE = 64
ALONGSIDE_MILES = 0.06
"""Two surveys of one path, such as a closure's line and the trail's, can differ by this much."""
_SHORTEST_ALONGSIDE_MILES = 0.2
_LINE_SAMPLES = 300


class Approach(NamedTuple):
    """How close something comes to a trail."""

    mile: float
    miles_off: float
    direction: str | None
    runs: list[Run]
    """The miles that it covers, in order."""


class Course:
    """A trail in short, indexed pieces. Get one from `course_of`."""

    def __init__(self, trail: Trail) -> None:
        self._ruler = ruler_for(trail.geometry)
        part = np.searchsorted(trail.starts, np.arange(len(trail.miles)), side="right")
        vertices, part = densify(
            np.column_stack([trail.lon, trail.lat, trail.miles]), part, _STEP_DEGREES
        )
        self._coordinates, self._miles = vertices[:, :2], vertices[:, 2]
        self._along = np.r_[0, np.hypot(*np.diff(self._coordinates, axis=0).T).cumsum()]
        ends = np.flatnonzero(np.r_[np.diff(part) > 0, True])
        self._spans = np.array(
            [
                (first, min(first + _STEPS_PER_PIECE, end))
                for start, end in zip([0, *(ends[:-1] + 1)], ends, strict=True)
                for first in range(start, end, _STEPS_PER_PIECE)
            ]
        )
        self._pieces = np.array(
            [shapely.linestrings(self._coordinates[a : b + 1]) for a, b in self._spans]
        )
        self._tree = shapely.STRtree(self._pieces)
        self._known: LRUCache[tuple[int, ...], tuple[Shapes, Approach]] = LRUCache(64)

    def approach(self, shapes: Shapes) -> Approach:
        """For the shapes of one hazard, taken together."""
        # Many senders ask about one snapshot's fire. Holding its shapes keeps their IDs their own.
        key = tuple(map(id, shapes))
        if key not in self._known:
            self._known[key] = shapes, self._approach(shapes)
        return self._known[key][1]

    def _approach(self, shapes: Shapes) -> Approach:
        gaps = self._ruler.measure(shapes)
        near = shapes[gaps.miles <= ALONGSIDE_MILES]
        if runs := merge([run for shape in near for run in self._covered(shape)]):
            return Approach(runs[0][0], 0, None, runs)
        best = int(gaps.miles.argmin())
        start, end, miles_off = gaps.starts[best], gaps.ends[best], float(gaps.miles[best])
        return Approach(
            self.mile_at(start), miles_off, compass(start, end) if miles_off else None, []
        )

    def mile_at(self, position: Floats) -> float:
        """The mile of a longitude, latitude that is on the trail."""
        return float(self._locate(position[None])[0][0])

    def _locate(self, positions: Floats) -> tuple[Floats, Floats]:
        """For positions on or right beside the trail: their miles, and their miles off it."""
        points = np.asarray(shapely.points(positions))
        piece = self._tree.query_nearest(points, all_matches=False)[1]
        first, last = self._spans[piece].T
        along = self._along[first] + shapely.line_locate_point(self._pieces[piece], points)
        step = np.clip(np.searchsorted(self._along, along) - 1, first, last - 1)
        length = np.maximum(self._along[step + 1] - self._along[step], 1e-12)
        share = np.clip((along - self._along[step]) / length, 0, 1)
        here, there = self._coordinates[step], self._coordinates[step + 1]
        miles = self._miles[step] + share * (self._miles[step + 1] - self._miles[step])
        return miles, miles_between(positions, here + share[:, None] * (there - here))

    def _covered(self, shape: shapely.Geometry) -> list[Run]:
        if isinstance(shape, shapely.GeometryCollection):
            return [run for part in shape.geoms for run in self._covered(part)]
        if (dimensions := shapely.get_dimensions(shape)) < 1:
            return []
        return self._touched(shape) + (self._alongside(shape) if dimensions == 1 else [])

    def _touched(self, shape: shapely.Geometry) -> list[Run]:
        shapely.prepare(shape)
        pieces = self._tree.query(shape, predicate="intersects")
        whole = shapely.contains_properly(shape, self._pieces[pieces])
        runs = [(self._miles[a], self._miles[b]) for a, b in self._spans[pieces[whole]]]
        for first, last in self._spans[pieces[~whole]]:
            steps = np.arange(first, last)
            lines = shapely.linestrings(self._coordinates[np.column_stack([steps, steps + 1])])
            steps = steps[shapely.intersects(shape, lines)]
            runs += zip(self._miles[steps], self._miles[steps + 1], strict=True)
        return runs

    def _alongside(self, line: shapely.Geometry) -> list[Run]:
        """A line drawn along the trail covers it, though the two may never quite meet."""
        samples, spacing_miles = Edges.of(np.array([line])).sample(_LINE_SAMPLES)
        miles, miles_off = self._locate(samples)
        beside = [(mile, mile) for mile in miles[miles_off <= ALONGSIDE_MILES]]
        # Markers count switchbacks that a line may smooth over, so its samples spread out in miles.
        runs = merge(beside, gap_miles=3 * spacing_miles + _SHORTEST_ALONGSIDE_MILES)
        return [(low, high) for low, high in runs if high - low >= _SHORTEST_ALONGSIDE_MILES]


course_of = lru_cache(maxsize=8)(Course)


def merge(runs: list[Run], gap_miles: float = 0) -> list[Run]:
    merged: list[Run] = []
    for low, high in sorted(runs):
        if merged and low <= merged[-1][1] + gap_miles:
            merged[-1] = (merged[-1][0], max(float(high), merged[-1][1]))
        else:
            merged.append((float(low), float(high)))
    return merged
