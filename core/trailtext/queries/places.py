"""The places and fires that a sender's text names."""

from typing import Literal

from pydantic import Field

from trailtext.queries.base import Finding, Query
from trailtext.records.base import Value
from trailtext.records.place import Place, Position
from trailtext.style import Words
from trailtext.types import Json, Span


class NamedPlace(Value):
    place: Place
    span: Span
    location: str
    """Stands for exactly this place in any tool's `location`."""
    between: bool = False
    """It is the ground between two places, in a straight line. Roads are not checked."""


class NamedFire(Value):
    id: str
    name: str
    """As the feed lists it: "Shelly"."""
    span: Span
    position: Position
    """A point on the fire. As `describe_fire`'s location, it tells the fire from its namesakes."""


class Unsettled(Value):
    """Words that surely name a place, which could not be settled."""

    status: Literal["ambiguous", "not_found", "unavailable"]
    span: Span
    choices: list[str] = []
    """Each fits only one place or fire. `FindPlaces.choice` takes the one that the sender picks."""
    wordings: list[Words] = []
    """What to tell the sender, from long to short, if there is more to say than the status."""


class FoundPlaces(Finding):
    places: list[NamedPlace] = []
    """Positions and trail miles first, then places with a hazard, then the rest as written."""
    fires: list[NamedFire] = []
    unsettled: list[Unsettled] = []
    unknown: list[Span] = []
    """Words that could be a place or a fire that is not known."""

    @property
    def names_nothing(self) -> bool:
        """Only then may a remembered place stand in, and only if no position went unread."""
        return not (self.places or self.fires or self.unsettled or self.unknown)

    def brief(self) -> Json:
        return {
            "places": [named.place.name for named in self.places],
            "fires": [fire.name for fire in self.fires],
            "unsettled": [problem.status for problem in self.unsettled],
            "unknown": len(self.unknown),
        }


class FindPlaces(Query):
    """Look a text's words up in the gazetteer, among the trails and among the current fires.

    The job's hints give the last place, the sender's position and the conversation's trail.
    """

    tool = "find_places"
    finding = FoundPlaces
    offered = False

    text: str = Field("", max_length=4096)
    understood: list[Span] = []
    """Spans already read as a request. A longer name may still include one, as Angel Fire does."""
    told: list[str] = []
    """The names of the fires that the sender was last told of."""
    about_fires: bool = False
    """It asks for a fire's size or growth, so a fire's name wins over a town's."""
    on_foot: bool = False
    """The sender is likely on a trail, so a trail's landmark wins over a town of its name."""
    choice: str | None = None
    """The sender's answer to a question about this text: one of an `Unsettled`'s choices."""
