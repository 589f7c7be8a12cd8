"""Evacuation zones near a place."""

from trailtext.sources.evacuation import Evacuations
from trailtext_workers.analysis import current
from trailtext_workers.context import Context
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved


def retrieve(source: Evacuations, context: Context) -> Retrieved:
    found = current.orders(context, resolve(context, source.location), source.radius_miles)
    return found.retrieved(
        note="Not every county reports here, so none listed is not an all-clear."
    )
