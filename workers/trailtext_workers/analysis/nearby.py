"""The rows of a frame that lie near a place."""

import geopandas as gpd
import numpy as np
import shapely

from trailtext_workers.analysis.geodesy import Indices
from trailtext_workers.analysis.ruler import Gaps, ruler_for
from trailtext_workers.places.located import Located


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
    ruler = ruler_for(shape)
    rows = np.unique(frame.sindex.query(ruler.boxes(radius_miles))[1])
    gaps = ruler.measure(np.asarray(frame.geometry.array)[rows], radius_miles)
    order = np.argsort(gaps.miles, kind="stable")[: np.isfinite(gaps.miles).sum()]
    return rows[order], gaps.take(order)
