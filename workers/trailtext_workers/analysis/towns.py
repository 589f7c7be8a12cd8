"""The towns nearest to a shape."""

from dataclasses import dataclass

import numpy as np
import shapely

from trailtext_workers.analysis.geodesy import Floats
from trailtext_workers.analysis.ruler import ruler_for
from trailtext_workers.places.gazetteer import Town, towns_in

_RADII_MILES = (3, 15, 60, 250, 500)


@dataclass(frozen=True)
class TownGap:
    town: Town
    miles: float
    start: Floats
    """The shape's closest point."""


def towns_near(shape: shapely.Geometry, count: int) -> list[TownGap]:
    """Nearest first. Fewer than `count` only where there are no more within 500 miles."""
    ruler = ruler_for(shape)
    found: list[TownGap] = []
    for radius_miles in _RADII_MILES:
        boxes = np.clip(shapely.bounds(ruler.boxes(radius_miles)), -180, 180).tolist()
        towns = list(
            {(t.name, t.lon, t.lat): t for box in boxes for t in towns_in(tuple(box))}.values()
        )
        positions = np.array([(town.lon, town.lat) for town in towns]).reshape(-1, 2)
        gaps = ruler.measure(np.asarray(shapely.points(positions)), radius_miles)
        found = [
            TownGap(towns[row], float(gaps.miles[row]), gaps.starts[row])
            for row in np.argsort(gaps.miles, kind="stable")[:count]
            if gaps.miles[row] <= radius_miles
        ]
        if len(found) == count:
            break
    return found
