"""How a fire has changed, from the perimeters that this service has seen."""

import contextlib

import geopandas as gpd
import numpy as np

from trailtext.errors import Unavailable
from trailtext.queries.hazard import Hazard
from trailtext_workers.analysis.ruler import ruler_for
from trailtext_workers.context import Context
from trailtext_workers.feeds import fire_history
from trailtext_workers.feeds.fires import current_fires
from trailtext_workers.geometry.geodesy import tenths
from trailtext_workers.places.located import Located

_KEPT = 32


def history(context: Context, fire_id: str) -> gpd.GeoDataFrame:
    """`observed_at`, `acres` and `geometry` of each perimeter, oldest first and current last.

    Empty for a fire that is unmapped or not listed.
    """
    fires, _ = current_fires(context)
    rows = fires[fires["id"] == fire_id]
    return fire_history.with_current(context, rows) if len(rows) else fire_history.outline(rows)


def measure_previous(context: Context, fire: Hazard, located: Located) -> None:
    """Fill in how far the fire's previous perimeter was from the place, if that was kept."""
    if (previous := fire.previous) is None:
        return
    with contextlib.suppress(Unavailable, LookupError):
        shapes = context.cached(
            "previous-perimeter",
            (fire.id, previous.observed_at, previous.acres),
            lambda: _shapes_before(context, fire),
            _KEPT,
        )
        previous.miles = tenths(float(ruler_for(located.shape).measure(shapes).miles[0]))


def _shapes_before(context: Context, fire: Hazard) -> np.ndarray:
    """A miss is raised, and so not cached: the history is written just after the snapshot."""
    kept = fire_history.earlier(context, fire.id)
    same = kept[kept["observed_at"] == (fire.previous and fire.previous.observed_at)]
    if same.empty:
        raise LookupError(fire.id)
    return np.asarray(same.geometry.array[-1:])
