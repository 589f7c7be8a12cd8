"""The edges of shapes of any type, as plain lines in arrays.

As in GeoJSON, an edge is straight in longitude and latitude, however long it is.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely
import shapely.affinity

from trailtext_workers.geometry.geodesy import MILES_PER_DEGREE, Floats, Indices, Shapes

_STEP_DEGREES = 0.02
"""An edge this short bends by centimetres when it is projected."""
_WORLD = shapely.box(-180, -90, 180, 90)


@dataclass(frozen=True)
class Edges:
    """Each ring or part is one line. A point is a line from itself to itself."""

    coordinates: Floats
    line: Indices
    """The line that each vertex is on, ascending."""
    owner: Indices
    """The shape that each line belongs to, ascending."""

    @classmethod
    def of(cls, shapes: Shapes) -> Self:
        """Long edges gain vertices, so that they keep their course in any projection."""
        lines, owner = _lines(shapes)
        coordinates, line = shapely.get_coordinates(lines, return_index=True)
        if (lone := np.bincount(line) == 1).any():
            copies = np.where(lone, 2, 1)[line]
            coordinates, line = coordinates.repeat(copies, axis=0), line.repeat(copies)
        return cls(*densify(coordinates, line, _STEP_DEGREES), owner)

    def sample(self, count: int) -> tuple[Floats, float]:
        """Every line's ends and about `count` points between, and the most miles between two."""
        steps = np.diff(self.coordinates, axis=0)
        steps[:, 0] *= np.cos(np.radians(self.coordinates[1:, 1]))
        breaks = np.diff(self.line) > 0
        lengths = np.where(breaks, 0, np.hypot(*steps.T)) * MILES_PER_DEGREE * 1.01
        along = np.r_[0, lengths.cumsum()]
        ends = self.coordinates[np.r_[True, breaks] | np.r_[breaks, True]]
        if along[-1] == 0:
            return ends[::2], 0
        stops = (np.arange(count) + 0.5) * along[-1] / count
        between = np.column_stack([np.interp(stops, along, axis) for axis in self.coordinates.T])
        return np.vstack([ends, between]), float(along[-1] / count)


def densify(vertices: Floats, line: Indices, step_degrees: float) -> tuple[Floats, Indices]:
    """Split longer steps evenly. Columns after longitude and latitude are interpolated too."""
    steps = np.diff(vertices, axis=0, append=vertices[-1:])
    longest = np.maximum(np.abs(steps[:, 0]), np.abs(steps[:, 1]))
    longest[:-1][line[1:] != line[:-1]] = 0
    if longest.max(initial=0) <= step_degrees:
        return vertices, line
    pieces = np.maximum(np.ceil(longest / step_degrees), 1).astype(np.intp)
    source = np.arange(len(vertices)).repeat(pieces)
    share = (np.arange(len(source)) - (pieces.cumsum() - pieces)[source]) / pieces[source]
    return vertices[source] + steps[source] * share[:, None], line[source]


def cut_at_antimeridian(shape: shapely.Geometry) -> shapely.Geometry:
    """A shape that steps from 179 to -179 means the short way, not one around the world."""
    coordinates, line = shapely.get_coordinates(_lines(np.array([shape]))[0], return_index=True)
    steps = np.abs(np.diff(coordinates[:, 0]))[np.diff(line) == 0]
    if not ((steps > 180) & (steps < 360)).any():
        return shape
    east = shapely.make_valid(
        shapely.transform(shape, lambda xy: np.column_stack([xy[:, 0] % 360, xy[:, 1]]))
    )
    west = shapely.affinity.translate(east, -360)
    return shapely.union(east.intersection(_WORLD), west.intersection(_WORLD))


def _lines(shapes: Shapes) -> tuple[Shapes, Indices]:
    parts, owner = shapes, np.arange(len(shapes))
    while True:
        kinds = shapely.get_type_id(parts)
        areas = (kinds == shapely.GeometryType.POLYGON) | (
            kinds == shapely.GeometryType.MULTIPOLYGON
        )
        if not (areas | (kinds >= shapely.GeometryType.MULTIPOINT)).any():
            present = ~shapely.is_empty(parts)
            return parts[present], owner[present]
        parts = parts.copy()
        parts[areas] = shapely.boundary(parts[areas])
        parts, source = shapely.get_parts(parts, return_index=True)
        owner = owner[source]
