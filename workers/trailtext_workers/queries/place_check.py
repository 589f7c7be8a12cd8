"""check_place: every kind of hazard that is looked for whether or not it was asked about."""

import contextlib
from functools import partial

from trailtext.errors import Pending, TrailtextError
from trailtext.hazards import MESSAGE
from trailtext.hazards.registry import kinds
from trailtext.queries.place_check import Check, CheckPlace, PlaceCheck
from trailtext.queries.proximity import AHEAD_MILES
from trailtext.records.shelter import Shelter
from trailtext.sources.shelter import SHELTER_MILES
from trailtext_workers.analysis import shelters
from trailtext_workers.analysis.checks import check
from trailtext_workers.analysis.sightings import walker_on
from trailtext_workers.context import Context
from trailtext_workers.places.located import Located
from trailtext_workers.places.resolve import rebuild
from trailtext_workers.sources.by_kind import cut_of


def answer(query: CheckPlace, context: Context) -> PlaceCheck:
    place = query.place
    if query.heading and place.stretch:
        stretch = place.stretch.model_copy(update={"heading": query.heading})
        place = place.model_copy(update={"stretch": stretch})
    located = rebuild(context, place)
    ahead_miles = AHEAD_MILES if walker_on(located) else 0
    checks: dict[str, Check] = {}
    waits: list[Pending] = []
    # Every first fetch is started before any is waited for.
    for kind in kinds(context.settings).checked:
        if kind.name not in query.skip:
            miles = kind.check_miles or 0
            fetch = partial(cut_of, context, kind, located, miles + ahead_miles)
            try:
                checks[kind.name] = check(kind, located, miles, fetch)
            except Pending as wait:
                waits.append(wait)
    if waits:
        raise waits[0]
    return PlaceCheck(place=query.place, checks=checks, shelter=_shelter(context, located, checks))


def _shelter(context: Context, located: Located, checks: dict[str, Check]) -> Shelter | None:
    """Nobody asked, so a list that is down or old is passed over without remark."""
    here = [h for each in checks.values() for h in each.hazards if h.miles == 0]
    may_leave = any(h.level in ("order", "warning") or h.kind == MESSAGE.name for h in here)
    if may_leave and located.place.kind == "point":
        with contextlib.suppress(TrailtextError):
            found = shelters.near(context, located, SHELTER_MILES)
            return None if found.stale else shelters.nearest(found)
    return None
