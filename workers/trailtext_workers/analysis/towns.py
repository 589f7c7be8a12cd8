"""The towns nearest to a shape."""

from dataclasses import dataclass

import numpy as np
import shapely

from trailtext_workers.analysis.ruler import ruler_for
from trailtext_workers.geometry.geodesy import Floats
from trailtext_workers.places.gazetteer import Settlement, towns_in

_RADII_MILES = (3, 15, 60, 250, 500)


@dataclass(frozen=True)
class TownGap:
    town: Settlement
    miles: float
    start: Floats
    """The shape's closest point."""

    @property
    def label(self) -> str:
        return f"{self.town.name}, {self.town.state}"


def towns_near(shape: shapely.Geometry, count: int) -> list[TownGap]:
    """Nearest first, and largest first among those inside. None is farther than 500 miles."""
    ruler = ruler_for(shape)
    found: list[TownGap] = []
    for radius_miles in _RADII_MILES:
        boxes = shapely.bounds(ruler.boxes(radius_miles)).tolist()
        listed = dict.fromkeys(town for box in boxes for town in towns_in(tuple(box)))
        towns = sorted(listed, key=lambda town: town.rank)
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
