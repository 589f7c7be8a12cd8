"""What a plan hands back, beside the calls that it made."""

from dataclasses import dataclass, field

from trailtext.records.conversation import Conversation, Question
from trailtext.types import Json
from trailtext.wording import fixed
from trailtext.wording.lines import Line, Rank


@dataclass(frozen=True)
class Outcome:
    lines: list[Line] = field(default_factory=list)
    """What to say beside the templates for its calls."""
    drawing: Json | None = None
    """The arguments of the map that is wanted."""
    question: Question | None = None
    """Set if the reply asks something back."""


def saying(text: fixed.Fixed, reader: Conversation, question: Question | None = None) -> Outcome:
    return Outcome([Line(Rank.ANSWER, [fixed.say(text, reader)], "always")], question=question)
