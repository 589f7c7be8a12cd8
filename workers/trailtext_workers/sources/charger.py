"""Charging stations near a place."""

from trailtext.errors import NotCovered
from trailtext.locales import words
from trailtext.sources.charger import NOT_LIVE, Chargers
from trailtext_workers.context import Context
from trailtext_workers.places.coverage import CANADA, US, covered
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved
from trailtext_workers.roadside import afdc
from trailtext_workers.roadside.spots import Circle, spots


def retrieve(source: Chargers, context: Context) -> Retrieved:
    located = resolve(context, source.location)
    if covered(located, US | CANADA) == "none":
        raise NotCovered("Chargers are listed only for the US and Canada.")
    circle = Circle.around(located, source.radius_miles, afdc.MOST_MILES)
    return spots(
        context,
        f"afdc {circle} {source.fast_only}",
        lambda: afdc.stations(context, circle, source.fast_only),
        afdc.COLUMNS,
        located,
        source.radius_miles,
        if_cut=words("gap.chargers"),
        note=NOT_LIVE,
    )
