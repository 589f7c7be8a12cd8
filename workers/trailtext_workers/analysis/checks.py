"""One kind of hazard around a place, as a `Check`: what was found, or why nothing can be said."""

from collections.abc import Callable

import structlog
from redis import RedisError

from trailtext.errors import NotCovered, Pending, TrailtextError
from trailtext.hazards import CLOSURE, FIRE_KINDS, HEAT, ORDER, HazardKind
from trailtext.hazards.threat import by_threat, urgency
from trailtext.queries.hazard import Hazard
from trailtext.queries.place_check import Check
from trailtext.records.base import now
from trailtext_workers.analysis.cut import Cut
from trailtext_workers.analysis.hazards import describe, hazard_of, nearest_first
from trailtext_workers.analysis.reported import number
from trailtext_workers.analysis.shortlist import shortlist
from trailtext_workers.analysis.sightings import Sighting, sight, walker_at, walker_on
from trailtext_workers.places.located import Located

LIMIT = 3

log = structlog.get_logger()


def check(kind: HazardKind, located: Located, miles: float, fetch: Callable[[], Cut]) -> Check:
    """Whatever goes wrong with one kind costs an answer only that kind. May raise `Pending`."""
    try:
        found = fetch()
        hazards, count = _chosen(kind, found, located, miles)
        if found.if_empty and not hazards:
            raise found.if_empty
    except NotCovered:
        return Check(outcome="not_covered")
    except (Pending, RedisError):
        raise
    except Exception as error:
        if not isinstance(error, TrailtextError):
            log.exception("a kind of hazard could not be checked", kind=kind.name)
        return Check(outcome="unavailable")
    return Check(
        outcome="found" if hazards else "none",
        hazards=hazards,
        count=count,
        within_miles=miles,
        checked_at=found.checked_at,
        stale=found.stale,
        missing=found.missing,
    )


def _chosen(
    kind: HazardKind, found: Cut, located: Located, miles: float
) -> tuple[list[Hazard], int]:
    walker = walker_on(located) if kind is CLOSURE else walker_at(located, None)
    sightings = [
        s for s in sight(found.frame, located, miles, walker, kind.name) if _counts(s, kind)
    ]
    hazards = [hazard_of(s, located, walker) for s in shortlist(sightings, LIMIT, walker)]
    if kind.name in FIRE_KINDS:
        return by_threat(hazards, now()), len(sightings)
    if kind is ORDER:
        return sorted(hazards, key=urgency), len(sightings)
    if kind is HEAT and hazards:
        hazards += _newer_heat(found, located, miles)
        hazards = list({hazard.id: hazard for hazard in reversed(hazards)}.values())
    return nearest_first(hazards), len(sightings)


def _counts(sighting: Sighting, kind: HazardKind) -> bool:
    severity = number(sighting, "severity")
    if severity is not None and severity < (kind.minor_below or 0):
        return False
    # That a zone is back to normal matters only to those who are in it.
    return sighting.miles == 0 or sighting.value("level") != "normal"


def _newer_heat(found: Cut, located: Located, miles: float) -> list[Hazard]:
    """The nearest heat of each newer pass. So if any heat is both closer and newer than a fire's
    edge, one of these is.
    """
    frame = found.frame
    times = frame.loc[frame["distance_miles"] <= miles, "observed_at"]
    passes = (frame[frame["observed_at"] == seen_at] for seen_at in times.cummax().unique()[1:])
    return [h for rows in passes for h in describe(rows, located, radius_miles=miles, limit=1)[0]]
