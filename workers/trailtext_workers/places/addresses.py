"""Settles a street address, or falls back to its town and marks the place as only that."""

import contextlib
import hashlib
from typing import cast

import orjson
import shapely

from trailtext.errors import NotFound, Unavailable
from trailtext.geography.jurisdictions import codes_in
from trailtext.geography.names import key_of
from trailtext.locales import words
from trailtext.stores.stacks import scope_key
from trailtext.types import Span
from trailtext_workers.context import Context
from trailtext_workers.feeds import census
from trailtext_workers.feeds.feed import DAY_S
from trailtext_workers.places.choice import MOST_CHOICES, ask_which, miles_between
from trailtext_workers.places.locate import amended, at_entry, at_point
from trailtext_workers.places.located import Located
from trailtext_workers.places.parsed import Parsed, PlaceOutcome, Settled

_MOST_ADDRESSES = 2
_MOST_WORDS_APART = 2
_TOWN_REACH_MILES = 30
"""The geocoder corrects silently, so a match that is farther from the town is another place."""
_SAME_ADDRESS_MILES = 0.2


def read_addresses(parsed: Parsed, outcome: PlaceOutcome) -> None:
    """The town of each address is removed from the parsed text's phrases."""
    spans = parsed.reading.addresses
    outcome.unknown += spans[_MOST_ADDRESSES:]
    town: Located | None = None
    for span in spans[:_MOST_ADDRESSES]:
        with outcome.trying(span):
            town = _town_of(parsed, span) or town
            outcome.places.append(Settled(span, _located(parsed, span, town or _last_town(parsed))))


def mark_unread_address(parsed: Parsed, outcome: PlaceOutcome) -> None:
    """A town that stands beside a street or a house number is not the house, and says so."""
    sentence = parsed.sentence
    parts = [
        sentence.span(run)
        for run in parsed.phrases.streets
        if not sentence.is_in(run.first, "roads", "kinds") and sentence.with_article(run) == run
    ]
    # In "412 mariposa altadena" a name follows the number directly.
    starts = {w.start for n, w in enumerate(sentence.tokens) if not sentence.is_plain(n)}
    numbers = (mile.span for mile in parsed.reading.miles if mile.sign in ("bare", "placed"))
    parts += [span for span in numbers if span[1] + 1 in starts]
    for number, settled in enumerate(outcome.places):
        place = settled.located.place
        is_a_town = place.kind == "point" and place.given_as == "name" and not place.address
        gaps = (parsed.words_between(*sorted((span, settled.span))) for span in parts)
        if is_a_town and any(len(gap) <= _MOST_WORDS_APART for gap in gaps):
            located = amended(settled.located, address="town")
            outcome.places[number] = settled._replace(located=located)


def _town_of(parsed: Parsed, address: Span) -> Located | None:
    """The first town or ZIP code after the address, or else the last before it."""
    places, span_of = parsed.phrases.places, parsed.sentence.span
    towns = [mention for mention in places if not mention.entries[0].outline]
    after = [mention for mention in towns if span_of(mention.run) > address]
    if not towns:
        return None
    mention = after[0] if after else towns[-1]
    places.remove(mention)
    chosen = parsed.evidence.choose(mention.entries)
    return amended(at_entry(parsed.context, chosen.entry), chosen=chosen.had_rivals)


def _last_town(parsed: Parsed) -> Located | None:
    """The conversation's, unless the text names another that is not known."""
    last, phrases = parsed.context.hints.place, parsed.phrases
    if last is None or phrases.unknown or phrases.places or last.address == "matched":
        return None
    is_a_town = last.kind == "point" and last.given_as == "name"
    return Located(last, shapely.Point(last.lon, last.lat)) if is_a_town else None


def _located(parsed: Parsed, span: Span, town: Located | None) -> Located:
    context, street = parsed.context, " ".join(parsed.asked.text[slice(*span)].split())
    if town is None:
        failure = NotFound("An address needs a town and state, or a ZIP code. Ask for them.")
        raise failure.told_as(words("place.address_needs_town"))
    found: list[census.Match] = []
    is_allowed = context.settings.address_lookup and parsed.asked.may_ask_outside
    if is_allowed and town.place.state in codes_in("US"):
        # Only the street and the town leave the server, never the rest of the text.
        parts = town.place.name.split(", ")
        with contextlib.suppress(Unavailable):
            found = _matches(context, f"{street}, {parts[0]}, {parts[-1]}")
    spots = [shapely.Point(match.lon, match.lat) for match in found]
    miles = miles_between(town.shape, spots)
    found = [match for match, apart in zip(found, miles, strict=True) if apart <= _TOWN_REACH_MILES]
    if not found:
        return amended(town, address="town")
    typed = [match for match in found if key_of(match.address).startswith(key_of(street))]
    match = _one_of(typed or found, parsed.evidence.answer)
    located = at_point(context, match.address, match.lon, match.lat, state=town.place.state)
    return amended(located, address="matched", stretch=None, chosen=town.place.chosen)


def _one_of(found: list[census.Match], answer: str | None) -> census.Match:
    """ "412 Mariposa St" may be both the east one and the west one."""
    by_address = {match.address: match for match in reversed(found)}
    if answer in by_address:
        return by_address[answer]
    spots = [shapely.Point(match.lon, match.lat) for match in found]
    if len(by_address) == 1 or miles_between(spots[0], spots).max() <= _SAME_ADDRESS_MILES:
        return found[0]
    choices = list(dict.fromkeys(match.address for match in found))[:MOST_CHOICES]
    streets = [choice.split(",")[0] for choice in choices]
    short = streets if len(set(streets)) == len(streets) else choices
    raise ask_which(f"{len(by_address)} addresses fit. Ask which is meant.", choices, short)


def _matches(context: Context, address: str) -> list[census.Match]:
    """Kept for a day under the sender's scope, so that it is erased with them."""
    if len(address) > census.LONGEST_ADDRESS:
        return []
    redis, digest = context.runtime.redis, hashlib.sha256(key_of(address).encode()).hexdigest()
    key = scope_key(context.scope, f"address:{digest[:24]}")
    if held := redis.get(key):
        return [census.Match(*row) for row in orjson.loads(cast(str, held))]
    found = census.matches(context.http, address)
    redis.set(key, orjson.dumps([list(match) for match in found]), ex=DAY_S)
    return found
