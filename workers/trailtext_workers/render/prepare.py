"""Work done once when a layer is fetched, so that it is not done for every map."""

import numpy as np
import shapely
from geopandas import GeoDataFrame

from trailtext_workers.render.drawing.shapes import flatten
from trailtext_workers.render.scene import outline

_MADE_FROM = "_outline_of"


def prepare(frame: GeoDataFrame) -> GeoDataFrame:
    """Add the `_outline` column to a frame in EPSG:4326.

    Rows that have one keep it, unless their geometry has since been clipped or moved.
    """
    geometries = frame.geometry.to_numpy()
    corners = shapely.bounds(geometries) @ np.sqrt([2, 3, 5, 7])
    signatures = np.nan_to_num(corners + shapely.length(geometries))
    outlines = np.full(len(frame), None, dtype=object)
    due = np.ones(len(frame), dtype=bool)
    if outline.COLUMN in frame and _MADE_FROM in frame:
        outlines[:] = frame[outline.COLUMN].to_numpy()
        changed = frame[_MADE_FROM].to_numpy(dtype=float, na_value=np.nan) != signatures
        due = changed | frame[outline.COLUMN].isna().to_numpy()
    count = int(due.sum())
    packed = outline.pack(flatten(geometries[due], np.arange(count)), count)
    outlines[due] = np.array(packed, dtype=object)
    prepared = frame.copy(deep=False)
    prepared[outline.COLUMN] = outlines
    prepared[_MADE_FROM] = signatures
    return prepared
