"""A statement: one fact that code measured or one fixed sentence, worded for one reader."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import Literal, TypeAlias

from trailtext.queries.hazard import Hazard
from trailtext.records.place import Place
from trailtext.records.told import ToldMiles

Kind: TypeAlias = Literal[
    "place",
    "hazard",
    "count",
    "none",
    "gap",
    "caution",
    "measurement",
    "forecast",
    "row",
    "question",
    "watch",
    "phrase",
    "own_words",
]
"""`none` is comfort: something was checked and nothing found. A `gap` is a check that failed."""


class Rank(IntEnum):
    """The order of a reply, which is also the order in which statements are given room."""

    SAMPLE = 0
    ORDER = 1
    PLACE = 2
    OUTAGE = 3
    PREFACE = 4
    HEAT = 5
    URGENT = 6
    CLOSURE = 7
    ANSWER = 8
    NEARBY = 9
    MORE = 10
    TALLY = 11
    NOTE = 12
    AGE = 13
    ADVICE = 14


class Need(IntEnum):
    MUST = 0
    """Sent whether or not it is cited."""
    WANTED = 1
    """In the standard report, and given room before any statement is told at length."""
    SPARE = 2
    """In the standard report if room is left."""
    EXTRA = 3
    """Sent only when it is cited."""


@dataclass(frozen=True)
class Statement:
    kind: Kind
    key: str
    """What it says. Of two statements with one key, only one is sent."""
    forms: Sequence[str]
    """Whole sentences, from long to short. Each must be true whatever stands beside it."""
    rank: Rank = Rank.ANSWER
    need: Need = Need.WANTED
    place: Place | None = None
    hazard: Hazard | None = None
    observed_at: datetime | None = None
    squeezed: Sequence[str] = ()
    """Still shorter forms, for a message so crowded that it would otherwise be left out."""
    answers: frozenset[str] = frozenset()
    """The names by which it can be cited before it exists, such as "growth"."""
    replaces: frozenset[str] = frozenset()
    """The keys of statements that would only repeat or weaken it."""
    recount: Callable[[Sequence["Statement"]], Sequence[str]] | None = None
    """For one that depends on the others, such as a count of what is left out: its wordings, given
    what is sent. It returns none if there is then nothing to say."""
    miles: ToldMiles | None = None
    """What a map marks on the trail when this is sent."""
