"""Fires near a place, cut from the snapshots of the US and Canada."""

from trailtext.sources.wildfire import Wildfires
from trailtext_workers.analysis import current
from trailtext_workers.context import Context
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved


def retrieve(source: Wildfires, context: Context) -> Retrieved:
    found = current.fires(context, resolve(context, source.location), source.radius_miles)
    return found.retrieved()
