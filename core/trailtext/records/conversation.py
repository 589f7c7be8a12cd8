"""What is remembered about one sender, or about one admin or MCP scope."""

from datetime import datetime

from pydantic import AwareDatetime, Field

from trailtext.records.base import Record, Value, now
from trailtext.records.place import Fix, Place
from trailtext.records.told import Told
from trailtext.types import Device, Language, Units


class Question(Value):
    """A question that we asked back, so that a bare "ca" can answer it."""

    text: str
    """The sender's original text."""
    location: str | None = None
    """The name that was ambiguous; None when we asked where they are."""
    choices: list[str] = []


class Exchange(Value):
    """A text and its answer as plain words, with what a follow-up may refer to."""

    text: str
    reply: str
    at: AwareDatetime
    turn_id: str | None = None
    question: Question | None = None
    fires: list[str] = []
    """The fires that the reply names, in its order."""
    about_fires: bool = False
    """It was about fires by name, and any place in it is only the town nearest to one."""
    told: list[Told] = []
    """Every hazard that the reply tells of, in its order."""
    definition: str | None = None
    """The phrase that explains the reply's main term, for "what does that mean"."""
    tools: list[str] = []
    """Those that were called, so that "what about Belden" can ask the same of another place."""


class Alarm(Value):
    """A text that got the fixed reply to an emergency."""

    at: AwareDatetime
    is_crisis: bool = False
    """It told of thoughts of suicide."""


class Conversation(Record):
    """`id` and `scope` are the same: for a sender, a keyed hash of their number."""

    address: str | None = None
    """The sender's number, as Twilio gives it."""
    via: str | None = None
    """The number that they last texted. None while they have only come through the admin API."""
    active_at: AwareDatetime = Field(default_factory=now)
    device: Device = "phone"
    language: Language = "en"
    units: Units = "mi"
    text_only: bool = False
    position: Fix | None = None
    place: Place | None = None
    """The place last answered about."""
    place_at: AwareDatetime | None = None
    """When the sender last named it."""
    alarm: Alarm | None = None
    last_map_id: str | None = None
    history: list[Exchange] = []

    def before(self, turn_id: str) -> list[Exchange]:
        """The history as a turn found it, even if the turn is being run again."""
        return [exchange for exchange in self.history if exchange.turn_id != turn_id]

    @property
    def sorted_at(self) -> datetime:
        return self.active_at
