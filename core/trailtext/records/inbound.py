"""What was read from one text. It is stored with the turn, so that a text is read once."""

from typing import Literal, TypeAlias

from trailtext.geography.positions import Reason, Repair
from trailtext.records.base import Value
from trailtext.records.place import Position
from trailtext.types import Language, Span

Keyword: TypeAlias = Literal["stop", "start", "help", "forget", "yes"]
Urgency: TypeAlias = Literal["none", "possible", "certain", "crisis"]
"""`crisis` is thoughts of suicide."""

_PLAIN_REQUESTS = {"weather", "details", "growth", "smoke_source", "distance", "map", "watch_start"}


class Meaning(Value):
    """The kind of request that the classifier finds likeliest."""

    request: str
    probability: float
    others: list[str] = []
    """What each question of a longer text surely asks, read alone."""
    danger: float = 1
    """The probability that it is urgent. 1 if a phrase says that it may be."""
    crisis: float = 0
    """The probability that it tells of thoughts of suicide."""


class Inbound(Value):
    text: str
    """What the person typed, with each position in decimal degrees and no device suffix."""
    device: Literal["satellite"] | None = None
    typed: Position | None = None
    """The first position in the text: what the question is about."""
    sender: Position | None = None
    """Where the sender is: what their device appended, or their pin."""
    repair: Repair | None = None
    """How `typed` was mended. The reply says so."""
    unclear: Reason | None = None
    """Why an attempt to send a position failed. Set only when there is no position at all."""
    keyword: Keyword | None = None
    urgency: Urgency = "none"
    reaction: bool = False
    language: Language | None = None
    topics: list[str] = []
    """The kinds of hazard that it mentions."""
    requests: dict[str, str] = {}
    """Each cue under `[requests]` in the cue files that it matches, with the sender's words."""
    understood: list[Span] = []
    """The parts of `text` behind `topics` and `requests`, which are not to be taken for places."""
    is_question: bool = False
    meaning: Meaning | None = None
    """None until the classifier has read it, and where there is no classifier."""
    is_after_sos: bool = False
    """The text has had its fixed reply, and this reading is for the question in it."""

    @property
    def position(self) -> Position | None:
        return self.typed or self.sender

    @property
    def is_emergency(self) -> bool:
        """It gets a fixed reply, ahead of every queue and budget."""
        return self.urgency in ("certain", "crisis") and not self.is_after_sos

    @property
    def asks_something(self) -> bool:
        """Whether an answer should follow the SOS reply. Cries for help name fire and smoke."""
        asked = {*self.topics, *(self.requests.keys() & _PLAIN_REQUESTS)} - {"wildfire", "smoke"}
        return self.is_question or bool(asked) or any("_means" in name for name in self.requests)
