"""What recent answers have told a sender about a watch's own ground."""

import re
from collections.abc import Iterator
from datetime import timedelta

from trailtext.hazards import FIRE_KINDS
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
_CUES = {
    "heat": re.compile(r"(?i)\b(?:heat|calor)\b"),
    "order": re.compile(r"(?i)evacuation order|orden de evacuacion|go now"),
    "closure": re.compile(r"\b(?:CLOSED|CERRADO|Closure|Cierre)\b"),
    "alert": re.compile(r"(?i)red flag|bandera roja"),
}


def recent_answers(tables: Tables, scope: str) -> list[Turn]:
    turns = tables.turns.page(_MOST_TURNS, scope=scope).items
    return [turn for turn in turns if turn.reply and now() - turn.created_at < _RECENT]


def told_by(turns: list[Turn], watched: Place) -> dict[str, float]:
    """By hazard ID, how far from the place each was said to be.

    A tool may find more than a reply has room for, so only what the words name counts. And being
    told of a fire near one place says nothing of how near it is to another.
    """
    told: dict[str, float] = {}
    for turn in turns:
        for place, hazards in _findings(turn):
            for hazard in _named(hazards, turn.reply.body if turn.reply else ""):
                if (miles := _miles_from(watched, place, hazard)) is not None:
                    told[hazard.id] = min(miles, told.get(hazard.id, miles))
    return told


def _findings(turn: Turn) -> Iterator[tuple[Place, list[Hazard]]]:
    for call in turn.calls:
        if call.finding and call.name == MeasureProximity.tool:
            near = Proximity.model_validate(call.finding)
            yield near.place, near.nearest
        elif call.finding and call.name == CheckPlace.tool:
            check = PlaceCheck.model_validate(call.finding)
            yield check.place, check.hazards


def _named(hazards: list[Hazard], body: str) -> list[Hazard]:
    """Fires by their names. Of each other kind, a reply names the first."""
    fires = [
        hazard
        for hazard in hazards
        if hazard.kind in FIRE_KINDS and re.search(rf"\b{re.escape(hazard.name)}\b", body)
    ]
    firsts = {hazard.kind: hazard for hazard in reversed(hazards)}
    return fires + [
        firsts[kind] for kind, cue in _CUES.items() if kind in firsts and cue.search(body)
    ]


def _miles_from(watched: Place, answered: Place, hazard: Hazard) -> float | None:
    if all(abs(a - b) < _SAME_DEGREES for a, b in zip(watched.bbox, answered.bbox, strict=True)):
        return hazard.miles
    ours, theirs, mile = watched.stretch, answered.stretch, hazard.trail_mile
    if watched.kind == "trail" and ours and theirs and ours.trail_id == theirs.trail_id:
        is_beside = mile is not None and ours.from_mile <= mile <= ours.to_mile
        return hazard.off_trail_miles if is_beside else None
    return None
