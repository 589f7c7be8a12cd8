"""Whole replies that never vary. Each fits one satellite message."""

from datetime import datetime, timedelta
from typing import Literal, TypeAlias

from trailtext.channels import gsm
from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.place import Fix
from trailtext.statements.voice import Voice
from trailtext.style import Words

Fixed: TypeAlias = Literal[
    "emergency", "help", "stopped", "started", "forgotten", "apology", "too_many", "over_budget"
]


def say(text: Fixed, reader: Conversation, example: Words | None = None) -> str:
    """The replies to HELP and START teach the `example`, a mile of the home trail."""
    voice = Voice.of(reader, now())
    mile = voice.pick(example or {})
    return gsm.plain(voice.say(f"fixed.{text}", example=mile), satellite=voice.terse)


def emergency(reader: Conversation, fix: Fix | None, asked_at: datetime) -> str:
    """A position from an earlier text goes with its age."""
    if fix is None:
        return say("emergency", reader)
    voice = Voice(asked_at, reader.language, terse=True)
    is_old = asked_at - fix.at > timedelta(seconds=30)
    key = "fixed.old_position" if is_old else "fixed.position"
    position = voice.say(key, position=fix, age=voice.age(fix.at))
    return f"{say('emergency', reader)} {gsm.plain(position, satellite=True)}"


def admit_delay(body: str, reader: Conversation, asked_at: datetime) -> str:
    """A fixed reply with an apology after it, as long as there is room for."""
    voice = Voice.of(reader, now())
    limit = gsm.SATELLITE_LIMIT if voice.terse else gsm.PHONE_LIMIT
    forms = voice.forms("caution.late", age=voice.age(asked_at))
    longer = (f"{body} {gsm.plain(form, satellite=voice.terse)}" for form in forms)
    return next((text for text in longer if gsm.length(text) <= limit), body)
