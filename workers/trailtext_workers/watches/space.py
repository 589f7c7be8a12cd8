"""Positions as x, y, z in miles from the Earth's centre, where distance is plain arithmetic.

A chord is never longer than the geodesic, and at 100 miles it is shorter by under five yards.
"""

import numpy as np
import shapely

from trailtext.types import METRES_PER_MILE
from trailtext_workers.geometry.geodesy import Floats, Shapes

_EQUATOR_MILES = 6378137 / METRES_PER_MILE
_ECCENTRICITY_SQUARED = 0.00669437999014


def in_space(positions: Floats) -> Floats:
    """From rows of longitude and latitude on WGS84."""
    lon, lat = np.radians(positions).T
    normal = _EQUATOR_MILES / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(lat) ** 2)
    flat, up = normal * np.cos(lat), normal * (1 - _ECCENTRICITY_SQUARED) * np.sin(lat)
    return np.column_stack([flat * np.cos(lon), flat * np.sin(lon), up])


def balls(shapes: Shapes) -> tuple[Floats, Floats]:
    """For each shape a centre, and the miles from there that reach all of it. 0 for a point."""
    west, south, east, north = shapely.bounds(shapes).T
    centres = in_space(np.column_stack([(west + east) / 2, (south + north) / 2]))
    vertices, owner = shapely.get_coordinates(shapes, return_index=True)
    spreads = np.zeros(len(shapes))
    np.maximum.at(spreads, owner, np.linalg.norm(in_space(vertices) - centres[owner], axis=1))
    return centres, spreads


def chords(some: Floats, others: Floats) -> Floats:
    """Miles from each of some points, by row, to each of the others."""
    squares = (-2 * some) @ others.T
    squares += np.einsum("ij,ij->i", some, some)[:, None]
    squares += np.einsum("ij,ij->i", others, others)
    miles: Floats = np.sqrt(np.maximum(squares, 0, out=squares), out=squares)
    return miles
