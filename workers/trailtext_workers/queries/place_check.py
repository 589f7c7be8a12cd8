"""check_place: every kind of hazard that is looked for whether or not it was asked about."""

from functools import partial

from trailtext.errors import Pending
from trailtext.hazards.registry import kinds
from trailtext.queries.place_check import Check, CheckPlace, PlaceCheck
from trailtext_workers.analysis.checks import check
from trailtext_workers.analysis.sightings import AHEAD_MILES, CORRIDOR_MILES, walker_at
from trailtext_workers.context import Context
from trailtext_workers.places.resolve import rebuild
from trailtext_workers.sources.by_kind import cut_of


def answer(query: CheckPlace, context: Context) -> PlaceCheck:
    place = query.place
    if query.heading and place.stretch:
        stretch = place.stretch.model_copy(update={"heading": query.heading})
        place = place.model_copy(update={"stretch": stretch})
    located = rebuild(context, place)
    ahead_miles = AHEAD_MILES + CORRIDOR_MILES if walker_at(located, None) else 0
    checks: dict[str, Check] = {}
    waits: list[Pending] = []
    # Every first fetch is started before any is waited for.
    for kind in kinds(context.settings).checked:
        if kind.name not in query.skip:
            miles = kind.check_miles or 0
            fetch = partial(cut_of, context, kind, located, max(miles, ahead_miles))
            try:
                checks[kind.name] = check(kind, located, miles, fetch)
            except Pending as wait:
                waits.append(wait)
    if waits:
        raise waits[0]
    return PlaceCheck(place=query.place, checks=checks)
