"""What a notation makes of a stretch of text."""

from dataclasses import dataclass, field
from typing import Literal

from trailtext.records.place import Position
from trailtext.types import Span

Repair = Literal["sign", "swap"]
Reason = Literal["link", "incomplete", "impossible"]


@dataclass(frozen=True)
class Found:
    position: Position
    repair: Repair | None
    span: Span


@dataclass(frozen=True)
class Unclear:
    """Someone tried to send a position, and the text does not settle it."""

    reason: Reason
    span: Span = field(default=(0, 0), compare=False)


Reading = Found | Unclear


def exactly(lat: float, lon: float, span: Span, repair: Repair | None = None) -> Reading:
    """The point as given, if the Earth has one."""
    # Receivers without a fix report 0, 0.
    if not (abs(lat) <= 90 and abs(lon) <= 180) or lat == lon == 0:
        return Unclear("impossible", span)
    return Found(Position(lat=round(lat, 6), lon=round(lon, 6)), repair, span)
