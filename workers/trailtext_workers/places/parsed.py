"""A text as the grammar and the gazetteer read it, before any choice is made among places."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from trailtext.errors import Ambiguous, NotFound, Unavailable
from trailtext.reading.location import LocationReading, Offset, read_location
from trailtext.reading.place_words import any_of, fold, listed, words_in
from trailtext.types import Span
from trailtext_workers.context import Context
from trailtext_workers.places import trail_catalogue as catalogue
from trailtext_workers.places.activity import CurrentFire
from trailtext_workers.places.choice import Evidence
from trailtext_workers.places.located import Located
from trailtext_workers.places.mentions import Scanner
from trailtext_workers.places.names import Names
from trailtext_workers.places.phrases import Phrases, read_phrases
from trailtext_workers.places.sentence import Sentence
from trailtext_workers.trails import uploads

_WITH_OSM_ID = re.compile(rf"(?:^[^()]*\()?{catalogue.OSM_ID.pattern}\)?", re.IGNORECASE)
_CHOICE_DETAIL = re.compile(r"(?<=, [A-Z]{2}) \(near [^()]{1,40} mile \d+\)")


@dataclass(frozen=True)
class Asked:
    text: str
    is_location: bool = False
    """It is a tool's location, and not a sender's text."""
    understood: Sequence[Span] = ()
    told: Sequence[str] = ()
    about_fires: bool = False
    on_foot: bool = False
    may_ask_outside: bool = True


class Settled(NamedTuple):
    span: Span
    located: Located
    between: bool = False


@dataclass
class PlaceOutcome:
    """Accounts for every part of a text that may be a place."""

    places: list[Settled] = field(default_factory=list)
    fires: list[tuple[Span, CurrentFire]] = field(default_factory=list)
    failures: list[tuple[Span, Ambiguous | NotFound | Unavailable]] = field(default_factory=list)
    unknown: list[Span] = field(default_factory=list)

    @contextlib.contextmanager
    def trying(self, span: Span) -> Iterator[None]:
        """A failure to settle one part of the text costs only that part."""
        try:
            yield
        except (Ambiguous, NotFound, Unavailable) as failure:
            self.failures.append((span, failure))


@dataclass(frozen=True)
class Parsed:
    context: Context
    asked: Asked
    evidence: Evidence
    reading: LocationReading
    sentence: Sentence
    phrases: Phrases
    """Each is removed from its list once it is settled."""
    own_trail: tuple[str, Span] | None
    """An uploaded trail's or an OpenStreetMap ID, and where the text gives it."""

    def words_between(self, one: Span, other: Span) -> list[str]:
        return [word.text for word in words_in(fold(self.asked.text[one[1] : other[0]]))]

    def starts_from_the_last_place(self, span: Span) -> bool:
        """Whether it ends a way such as "between there and Etna", or "from here to mile 1600"."""
        before = " ".join(self.words_between((0, 0), span)[-4:])
        return re.search(
            rf"{any_of('there')} {any_of('and', 'to')}( \w+)?$", before
        ) is not None and (any(word in listed("between", "of") for word in before.split()))

    def offset_before(self, span: Span) -> Offset | None:
        for offset in self.reading.offsets:
            link = self.words_between(offset.span, span)
            if offset.span[1] <= span[0] and listed("articles").issuperset(link):
                return offset
        return None


def parse(context: Context, asked: Asked, evidence: Evidence) -> Parsed:
    text, own = asked.text, None
    text = _CHOICE_DETAIL.sub(lambda detail: " " * len(detail[0]), text)
    if with_id := _WITH_OSM_ID.search(text):
        own = f"osm-{with_id[1].lower()}", with_id.span()
    own = own or uploads.find(context, text)
    reading = read_location(text, trails=[own[1]] if own else [])
    sentence = Sentence(text, reading, asked.understood)
    names, told = Names(context, evidence), asked.told
    scanner = Scanner(sentence, names, told, asked.is_location, asked.about_fires, asked.on_foot)
    return Parsed(context, asked, evidence, reading, sentence, read_phrases(scanner), own)
