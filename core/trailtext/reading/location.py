"""The one grammar of places: what a text or a tool's `location` says about where it is."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from trailtext.geography.positions import Found, Unclear
from trailtext.types import Heading, Span


class Word(NamedTuple):
    text: str
    """In lower case, without accents or apostrophes."""
    start: int
    end: int


@dataclass(frozen=True)
class LocationReading:
    """Every span is of the text as it was given."""

    positions: tuple[Found, ...] = ()
    unread: tuple[Unclear, ...] = ()
    """Links, grid references and pairs of numbers that were meant as a position and failed."""
    heading: Heading | None = None
    ahead_miles: float | None = None
    """As in "the next 50 miles"."""
    radius_miles: float | None = None
    miles_per_day: float | None = None
    days: float | None = None
    """A length of time: "for 3 days", "next week"."""
    days_ago: float | None = None
    """As in "two days ago", "yesterday" or "since Tuesday"."""
    here: bool = False
    """It says "near me" or the like."""
    taken: tuple[Span, ...] = ()
    """All that the grammar understood."""
    words: tuple[Word, ...] = ()
    """The words left over."""


def read_location(text: str, today: date | None = None) -> LocationReading:
    """`today` is the sender's date, which turns "since Tuesday" into days."""
    raise NotImplementedError
