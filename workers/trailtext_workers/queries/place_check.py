"""Orders, closures and heat around a place. One failed feed never costs the answer the others."""

from collections.abc import Callable
from typing import TypeAlias

import geopandas as gpd

from trailtext.errors import NotCovered, Pending, Unavailable
from trailtext.queries.hazard import Hazard
from trailtext.queries.place_check import Check, CheckPlace, PlaceCheck
from trailtext_workers.analysis import current
from trailtext_workers.analysis.cut import Cut
from trailtext_workers.analysis.hazards import describe, hazard_of, nearest_first
from trailtext_workers.analysis.sightings import (
    AHEAD_MILES,
    CORRIDOR_MILES,
    shortlist,
    sight,
    walker_at,
)
from trailtext_workers.context import Context
from trailtext_workers.places.located import Located
from trailtext_workers.places.resolve import rebuild

RADIUS_MILES = 30
LIMIT = 3

_Cutter: TypeAlias = Callable[[Context, Located, float], Cut]
_Chooser: TypeAlias = Callable[[gpd.GeoDataFrame, Located], tuple[list[Hazard], int]]
_URGENCY = ("order", "warning", "other")


def answer(query: CheckPlace, context: Context) -> PlaceCheck:
    located = rebuild(context, query.place)
    checks: list[Check] = []
    waits: list[Pending] = []
    # Every first fetch is started before any is waited for.
    for cutter, choose in (
        (current.orders, _most_urgent),
        (current.closures, _nearest),
        (current.heat, _nearest_and_newest),
    ):
        try:
            checks.append(_check(context, located, cutter, choose))
        except Pending as wait:
            waits.append(wait)
    if waits:
        raise waits[0]
    orders, closures, heat = checks
    return PlaceCheck(
        place=query.place, checks={"order": orders, "closure": closures, "heat": heat}
    )


def _check(context: Context, located: Located, cutter: _Cutter, choose: _Chooser) -> Check:
    reach_miles = AHEAD_MILES + CORRIDOR_MILES if walker_at(located, None) else RADIUS_MILES
    try:
        found = cutter(context, located, reach_miles)
        hazards, count = choose(found.frame, located) if len(found.frame) else ([], 0)
        if found.if_empty and not hazards:
            raise found.if_empty
    except NotCovered:
        return Check(outcome="not_covered")
    except Unavailable:
        return Check(outcome="unavailable")
    return Check(
        outcome="found" if hazards else "none",
        hazards=hazards,
        count=count,
        within_miles=RADIUS_MILES,
        checked_at=found.checked_at,
        stale=found.stale,
        missing=found.missing,
    )


def _nearest(frame: gpd.GeoDataFrame, located: Located) -> tuple[list[Hazard], int]:
    return describe(frame, located, radius_miles=RADIUS_MILES, limit=LIMIT)


def _most_urgent(frame: gpd.GeoDataFrame, located: Located) -> tuple[list[Hazard], int]:
    """Each level is shortlisted alone, so that many warnings cannot crowd out one order."""
    walker = walker_at(located, None)
    sightings = sight(frame, located, RADIUS_MILES, walker)
    levels = frame["level"].to_numpy()
    by_level = [
        sighting
        for level in _URGENCY
        for sighting in shortlist([s for s in sightings if levels[s.row] == level], LIMIT, walker)
    ]
    covering_first = sorted(by_level, key=lambda sighting: sighting.miles > 0)
    return [hazard_of(s, located, walker) for s in covering_first[:LIMIT]], len(sightings)


def _nearest_and_newest(frame: gpd.GeoDataFrame, located: Located) -> tuple[list[Hazard], int]:
    """Adds the nearest heat of each newer pass. So if any heat is both closer and newer than a
    fire's edge, one of these is.
    """
    hazards, count = _nearest(frame, located)
    times = frame.loc[frame["distance_miles"] <= RADIUS_MILES, "observed_at"]
    newer = times.cummax().unique()[1:]
    for seen_at in newer:
        of_pass = frame[frame["observed_at"] == seen_at]
        hazards += describe(of_pass, located, radius_miles=RADIUS_MILES, limit=1)[0]
    return nearest_first({hazard.id: hazard for hazard in reversed(hazards)}.values()), count
