"""Closures near a place: the Forest Service's and the operator's."""

from dataclasses import replace

from trailtext.sources.closure import Closures
from trailtext_workers.analysis import current
from trailtext_workers.analysis.course import ALONGSIDE_MILES
from trailtext_workers.context import Context
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved


def retrieve(source: Closures, context: Context) -> Retrieved:
    located = resolve(context, source.location)
    found = current.closures(context, located, source.radius_miles)
    if located.trail:
        # One order can close hundreds of roads. Only what meets the trail is drawn boldly.
        rows = found.frame
        meets = (rows["extent"] == "route") & (rows["distance_miles"] <= ALONGSIDE_MILES)
        found = replace(found, frame=rows.assign(extent=rows["extent"].mask(meets, "stretch")))
    return found.retrieved(
        note="Parks and other agencies are not listed, so none does not mean open."
    )
