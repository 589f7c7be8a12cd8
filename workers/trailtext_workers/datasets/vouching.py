"""Where a layer's silence means that nothing is there."""

import numpy as np
import shapely
from numpy.typing import NDArray

from trailtext.hazards import WILDFIRE
from trailtext.records.layer import Layer
from trailtext_workers.analysis.ruler import ruler_for
from trailtext_workers.analysis.searched import searched_around
from trailtext_workers.context import Context
from trailtext_workers.geometry.geodesy import Shapes
from trailtext_workers.places.boundaries import ELSEWHERE
from trailtext_workers.places.coverage import CANADA, jurisdictions, jurisdictions_of
from trailtext_workers.places.located import Located
from trailtext_workers.places.resolve import rebuild

_SLACK_MILES = 0.01
"""For the metres by which two ways of measuring differ."""


def vouched(
    context: Context, layer: Layer, shapes: Shapes, within_miles: float
) -> NDArray[np.bool_]:
    """For each shape, whether the layer's search took in all the ground this near it."""
    sure = ~(shapely.is_missing(shapes) | shapely.is_empty(shapes)) & (not layer.missing)
    if layer.place is None or layer.radius_miles is None or not sure.any():
        return sure
    area, radius_miles = rebuild(context, layer.place), layer.radius_miles
    around = np.full(len(shapes), -np.inf)
    points = sure & (shapely.get_type_id(shapes) == shapely.GeometryType.POINT)
    if points.any():
        around[points] = radius_miles - ruler_for(area.shape).measure(shapes[points]).miles
    # A line or an area has far ends, and a point deep in a region has more ground around it.
    is_deep = (around == radius_miles) & (radius_miles < within_miles)
    spot = layer.place.model_copy(update={"stretch": None})
    for row in np.flatnonzero(sure & (~points | is_deep)):
        around[row] = searched_around(Located(spot, shapes[row]), area, radius_miles)
    sure &= around + _SLACK_MILES >= within_miles
    beyond = {ELSEWHERE} | (set() if layer.source == WILDFIRE.source else CANADA)
    if layer.role == "hazard" and beyond & jurisdictions(area, radius_miles):
        # The search reached over a border, to ground that the layer's feeds may not cover.
        for row in np.flatnonzero(sure):
            sure[row] = beyond.isdisjoint(jurisdictions_of(shapes[row], within_miles))
    return sure
