"""The rows of a frame that lie near a place."""

import geopandas as gpd
import numpy as np
import shapely

from trailtext_workers.analysis.ruler import Gaps, ruler_for
from trailtext_workers.geometry.geodesy import Indices
from trailtext_workers.places.located import Located

_NOTHING = np.empty(0, np.intp), Gaps(np.empty(0), np.empty((0, 2)), np.empty((0, 2)))


def within(frame: gpd.GeoDataFrame, located: Located, radius_miles: float) -> gpd.GeoDataFrame:
    """The rows whose nearest edge is within the radius, nearest first, with `distance_miles`.

    Geometry is in EPSG:4326 and is not clipped. The frame is left as it was.
    """
    rows, gaps = search(frame, located.shape, radius_miles)
    return frame.iloc[rows].reset_index(drop=True).assign(distance_miles=gaps.miles)


def search(
    frame: gpd.GeoDataFrame, shape: shapely.Geometry, radius_miles: float
) -> tuple[Indices, Gaps]:
    """The positions of the rows within the radius of a shape, nearest first, and their gaps."""
    return Index(frame).search(shape, radius_miles)


class Index:
    """For many searches of one frame, as reaching its geometry through pandas is slow."""

    def __init__(self, frame: gpd.GeoDataFrame) -> None:
        self._tree = frame.sindex
        self._shapes = np.asarray(frame.geometry.array)

    def search(self, shape: shapely.Geometry, radius_miles: float) -> tuple[Indices, Gaps]:
        if not len(self._shapes):
            return _NOTHING
        ruler = ruler_for(shape)
        rows = np.unique(self._tree.query(ruler.boxes(radius_miles))[1])
        if not len(rows):
            return _NOTHING
        gaps = ruler.measure(self._shapes[rows], radius_miles)
        order = np.argsort(gaps.miles, kind="stable")[: np.isfinite(gaps.miles).sum()]
        return rows[order], gaps.take(order)
