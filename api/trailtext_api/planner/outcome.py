"""What a plan hands back, beside the calls that it made."""

from dataclasses import dataclass, field

from trailtext.records.conversation import Question
from trailtext.types import Json
from trailtext_api.replies.references import Cite


@dataclass
class Outcome:
    cites: list[Cite] = field(default_factory=list)
    """What to say, in order. With none, the reply is the standard report."""
    drawing: Json | None = None
    """The arguments of the map that is wanted."""
    question: Question | None = None
    """Set if the reply asks something back."""
    is_plain: bool = False
    """The text was understood well enough to set the classifier's doubt aside."""
