"""What recent answers have told a sender about a watch's own ground."""

from collections.abc import Iterator
from datetime import timedelta

from trailtext.queries.hazard import Hazard
from trailtext.queries.place_check import CheckPlace, PlaceCheck
from trailtext.queries.proximity import MeasureProximity, Proximity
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
        distances: dict[tuple[str, str], list[float | None]] = {}
        for place, hazard in _measured(turn):
            miles = _miles_from(watched, place, hazard)
            distances.setdefault((hazard.kind, hazard.id), []).append(miles)
        for sent in turn.reply.told if turn.reply else ():
            key = sent.kind, sent.id
            # If it was also measured from other ground, that may be what they were told.
            if (found := distances.get(key)) and None not in found:
                miles = max(each or 0 for each in found)
                told[key] = min(miles, told.get(key, miles))
    return told


def _measured(turn: Turn) -> Iterator[tuple[Place, Hazard]]:
    for call in turn.calls:
        if call.finding and call.name == MeasureProximity.tool:
            near = Proximity.model_validate(call.finding)
            yield from ((near.place, hazard) for hazard in near.nearest)
        elif call.finding and call.name == CheckPlace.tool:
            check = PlaceCheck.model_validate(call.finding)
            yield from ((check.place, hazard) for hazard in check.hazards)


def _miles_from(watched: Place, answered: Place, hazard: Hazard) -> float | None:
    if all(abs(a - b) < _SAME_DEGREES for a, b in zip(watched.bbox, answered.bbox, strict=True)):
        return hazard.miles
    ours, theirs, mile = watched.stretch, answered.stretch, hazard.trail_mile
    if watched.kind == "trail" and ours and theirs and ours.trail_id == theirs.trail_id:
        is_beside = mile is not None and ours.from_mile <= mile <= ours.to_mile
        return hazard.off_trail_miles if is_beside else None
    return None
