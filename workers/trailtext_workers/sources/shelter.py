"""Open shelters near a place."""

from trailtext.records.layer import Details
from trailtext.sources.shelter import Shelters
from trailtext_workers.analysis import shelters
from trailtext_workers.context import Context
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved


def retrieve(source: Shelters, context: Context) -> Retrieved:
    found = shelters.near(context, resolve(context, source.location), source.radius_miles)
    return found.retrieved(
        note="The list can lag by a day.", details=Details(shelter=shelters.nearest(found))
    )
