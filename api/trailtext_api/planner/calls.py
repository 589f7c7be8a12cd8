"""Calling tools as the planner, and citing the catalogue."""

import re
from dataclasses import replace
from typing import TypeAlias

from trailtext.records.turn import UNRESOLVED, Call
from trailtext.statements import phrasebook
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.statements.voice import Voice
from trailtext.types import Json
from trailtext_api.session import Session

Asked: TypeAlias = tuple[str, Json]


async def call_once(session: Session, *asked: Asked) -> list[Call]:
    """Make calls, except those that the model made before it failed."""
    made = [_by_model(session, *call) for call in asked]
    lacking = [call for call, earlier in zip(asked, made, strict=True) if earlier is None]
    fresh = iter(await session.call("planner", *lacking))
    return [earlier or next(fresh) for earlier in made]


def _by_model(session: Session, name: str, arguments: Json) -> Call | None:
    if "location" in arguments:
        # The tag after a name pins one of its namesakes, as a receipt's name does.
        arguments = arguments | {"location": re.sub(r" #\w+$", "", arguments["location"])}
    for call in session.turn.calls:
        if call.by == "model" and call.name == name and call.result:
            understood = call.arguments | {"location": call.result.get("place")}
            is_good = not call.is_error and call.status not in UNRESOLVED
            if is_good and arguments in (call.arguments, understood):
                return call
    return None


def voice_of(session: Session) -> Voice:
    return Voice.of(session.conversation, session.turn.created_at)


def note(session: Session, key: str, rank: Rank = Rank.NOTE, **values: object) -> Statement:
    """A message of the catalogue that must be told."""
    return Statement("caution", key, voice_of(session).forms(key, **values), rank, Need.MUST)


def vital(session: Session, name: str, rank: Rank = Rank.ADVICE) -> Statement:
    """A phrase that must be told, in the operator's words if they gave their own."""
    voice = voice_of(session)
    found = phrasebook.look_up(name, voice, session.settings, session.example_mile)
    found = found or phrasebook.phrase(name, voice)
    return replace(found, need=Need.MUST, rank=rank)
