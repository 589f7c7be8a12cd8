"""How far around one place a search that was made around another can speak for."""

import numpy as np
import shapely

from trailtext_workers.analysis.edges import Edges
from trailtext_workers.analysis.ruler import ruler_for
from trailtext_workers.geometry.geodesy import MILES_PER_DEGREE, Floats, bounds_of
from trailtext_workers.places.located import Located

_SAMPLES = 400
_GRID = 24


def searched_around(located: Located, searched: Located, radius_miles: float) -> float:
    """Everything this near `located` is within the radius of `searched`. Negative if not all of
    `located` itself is. It errs on the small side.
    """
    shape, area = located.shape, searched.shape
    if _is_part_of(located, searched) or shape == area:
        return radius_miles
    ruler = ruler_for(area)
    if (depth_miles := ruler.depth_miles(shape)) is not None:
        return radius_miles + depth_miles
    samples, spacing_miles = Edges.of(np.array([shape])).sample(_SAMPLES)
    # The farthest ground from a point is on an edge. From a winding trail it can be anywhere.
    if shapely.get_dimensions(shape) == 2 and not isinstance(area, shapely.Point):
        inner, diagonal_miles = _interior(shape)
        samples, spacing_miles = np.vstack([samples, inner]), spacing_miles + 2 * diagonal_miles
    gaps = ruler.measure(np.asarray(shapely.points(samples)), radius_miles)
    return radius_miles - float(gaps.miles.max()) - spacing_miles / 2


def _is_part_of(located: Located, searched: Located) -> bool:
    part, whole = located.place.stretch, searched.place.stretch
    if part is None or whole is None or not located.place.kind == searched.place.kind == "trail":
        return False
    low, high = sorted((whole.from_mile, whole.to_mile))
    return part.trail_id == whole.trail_id and all(
        low <= mile <= high for mile in (part.from_mile, part.to_mile)
    )


def _interior(shape: shapely.Geometry) -> tuple[Floats, float]:
    """A grid of points inside an area, and the miles across one of its cells."""
    west, south, east, north = bounds_of(shape)
    x, y = np.meshgrid(np.linspace(west, east, _GRID), np.linspace(south, north, _GRID))
    inside = shapely.intersects_xy(shape, x, y)
    width = (east - west) * np.cos(np.radians(np.clip(0, south, north)))
    diagonal_miles = float(np.hypot(width, north - south)) / (_GRID - 1) * MILES_PER_DEGREE
    return np.column_stack([x[inside], y[inside]]), diagonal_miles
