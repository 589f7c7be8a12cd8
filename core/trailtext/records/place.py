"""A location as it was understood. Its shape stays with the workers."""

from typing import Literal

from pydantic import AwareDatetime, Field

from trailtext.records.base import Value
from trailtext.style import Words
from trailtext.types import BBox, Heading

FIRE_REF = "fire "
"""Starts the `ref` of a fire as a place, whose ID follows."""


class Position(Value):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-180, le=180)

    def __str__(self) -> str:
        return f"{self.lat:.4f},{self.lon:.4f}"


class Fix(Position):
    """Where a sender said they were, and when."""

    at: AwareDatetime
    is_own: bool = False
    """It came from their device. One that was typed or pasted may be someone else's."""


class Stretch(Value):
    """Part of a trail, in its own northbound miles. One mile marker has equal ends."""

    trail_id: str
    trail_name: str
    from_mile: float
    to_mile: float
    heading: Heading | None = None
    reversed_mile: float | None = None
    """The mile as the sender gave it, if they counted from the trail's far end."""
    counted_from: Words = {}
    """That end: "Canada"."""


class Place(Position):
    """`lat` and `lon` are the point itself, or a point on the shape."""

    name: str
    """As replies name it: "Stehekin, WA", "PCT WA Section J", "PCT mile 2400"."""
    names: Words = {}
    """The name in each language, where code worded it. Otherwise `name` serves them all."""
    given_as: Literal["name", "coordinates", "mile"] = "name"
    """What `name` is. "mile" is one mile or a range, which `stretch` gives."""
    chosen: bool = False
    """The name fits other places too, and this one was chosen on evidence. The reply says so."""
    address: Literal["matched", "town"] | None = None
    """Set if a street address was given. With "town" it could not be looked up."""
    kind: Literal["point", "region", "trail", "layer"]
    bbox: BBox
    timezone: str
    state: str | None = None
    """Postal code of the state or province, if the place lies in just one."""
    near: str | None = None
    """A landmark that lets the reader confirm a mile or coordinates: "Snoqualmie Pass"."""
    stretch: Stretch | None = None
    """Set for a trail, and for a point that was given as a trail mile or lies on a trail."""
    ref: str | None = None
    """What rebuilds the shape of a region or layer: its key."""
    repair: Literal["sign", "swap"] | None = None
    """How mistyped coordinates were mended. The reply says so."""


class Hints(Value):
    """What is already known that can settle an ambiguous name."""

    locations: list[str] = []
    """Other locations named in this turn or on the stack, newest first."""
    place: Place | None = None
    """The place last answered about."""
    position: Position | None = None
    """The sender's position, if it is recent."""
    trail_id: str | None = None
    """The trail that the conversation was last about. It wins over the home trail."""
