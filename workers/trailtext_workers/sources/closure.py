"""Closures near a place: the Forest Service's and the operator's."""

from trailtext.sources.closure import Closures
from trailtext_workers.analysis import current
from trailtext_workers.context import Context
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved


def retrieve(source: Closures, context: Context) -> Retrieved:
    found = current.closures(context, resolve(context, source.location), source.radius_miles)
    return found.retrieved(
        note="Parks and other agencies are not listed, so none does not mean open."
    )
