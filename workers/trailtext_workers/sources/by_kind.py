"""The hazards of one kind near a place that is already known, whichever source lists them."""

from dataclasses import replace

import geopandas as gpd

from trailtext.errors import Unavailable
from trailtext.hazards import HazardKind
from trailtext.records.base import now
from trailtext.sources.registry import sources
from trailtext_workers.analysis import current
from trailtext_workers.analysis.cut import Cut
from trailtext_workers.context import Context
from trailtext_workers.places.located import Located
from trailtext_workers.retrieved import Retrieved
from trailtext_workers.sources.registry import retriever

_LOCATION = "the place that is being checked"


def retrieve_at(context: Context, tool: str, located: Located, radius_miles: float) -> Retrieved:
    """Run an area source as its tool would, so that it needs to know nothing of checks."""
    source = sources(context.settings)[tool].model_validate(
        {"location": _LOCATION, "radius_miles": radius_miles}
    )
    return retriever(source)(source, replace(context, places={_LOCATION: located.place}))


def cut_of(context: Context, kind: HazardKind, located: Located, radius_miles: float) -> Cut:
    """Raises `NotCovered`, `Unavailable` or `Pending`."""
    if cutter := current.CUTTERS.get(kind.name):
        return cutter(context, located, radius_miles)
    found = retrieve_at(context, kind.tool, located, radius_miles)
    if not isinstance(found.frame, gpd.GeoDataFrame):
        raise Unavailable(f"{kind.tool} gave no shapes to measure.")
    return Cut(
        located,
        radius_miles,
        found.frame,
        found.credit or "",
        found.checked_at or now(),
        found.stale,
        found.missing,
    )
