"""What recent answers have told a sender about a watch's own ground."""

from collections.abc import Iterator
from datetime import timedelta

from trailtext.queries.hazard import Hazard
from trailtext.queries.place_check import PlaceCheck
from trailtext.queries.proximity import Proximity
from trailtext.records.base import now
from trailtext.records.place import Place
from trailtext.records.turn import Turn
from trailtext.stores.tables import Tables

_RECENT = timedelta(hours=1)
_MOST_TURNS = 10
_SAME_DEGREES = 0.002


def recent_answers(tables: Tables, scope: str) -> list[Turn]:
    turns = tables.turns.page(_MOST_TURNS, scope=scope).items
    return [turn for turn in turns if turn.reply and now() - turn.created_at < _RECENT]


def told_by(turns: list[Turn], watched: Place) -> dict[tuple[str, str], float]:
    """By each hazard's kind and ID, how far from the place it was said to be.

    A tool may find more than a reply has room for, so only what was sent counts. And being told
    of a fire near one place says nothing of how near it is to another.
    """
    told: dict[tuple[str, str], float] = {}
    for turn in turns:
        sent = {
            (statement.place, statement.hazard.kind, statement.hazard.id)
            for statement in (turn.reply.statements if turn.reply else ())
            if statement.hazard and statement.fate != "dropped"
        }
        for place, hazard in _measured(turn):
            miles, key = _miles_from(watched, place, hazard), (hazard.kind, hazard.id)
            if miles is not None and (place.name, *key) in sent:
                told[key] = min(miles, told.get(key, miles))
    return told


def _measured(turn: Turn) -> Iterator[tuple[Place, Hazard]]:
    for call in turn.calls:
        if near := call.found(Proximity):
            yield from ((near.place, hazard) for hazard in near.nearest)
        elif check := call.found(PlaceCheck):
            yield from ((check.place, hazard) for hazard in check.hazards)


def _miles_from(watched: Place, answered: Place, hazard: Hazard) -> float | None:
    if all(abs(a - b) < _SAME_DEGREES for a, b in zip(watched.bbox, answered.bbox, strict=True)):
        return hazard.miles
    ours, theirs, mile = watched.stretch, answered.stretch, hazard.trail_mile
    if watched.kind == "trail" and ours and theirs and ours.trail_id == theirs.trail_id:
        is_beside = mile is not None and ours.from_mile <= mile <= ours.to_mile
        return hazard.off_trail_miles if is_beside else None
    return None
