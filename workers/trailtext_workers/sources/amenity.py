"""Amenities near a place."""

from trailtext.locales import words
from trailtext.sources.amenity import Amenities
from trailtext_workers.context import Context
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved
from trailtext_workers.roadside import amenities
from trailtext_workers.roadside.spots import Circle, spots


def retrieve(source: Amenities, context: Context) -> Retrieved:
    located = resolve(context, source.location)
    circle = Circle.around(located, source.radius_miles, amenities.MOST_MILES)
    return spots(
        context,
        f"amenities {circle} {source.kind}",
        lambda: amenities.amenities(context, circle, source.kind),
        amenities.COLUMNS,
        located,
        source.radius_miles,
        if_cut=words("gap.amenities"),
    )
