"""Street addresses as the US and Canada write them: a house number and a street."""

import re
from functools import cache

from trailtext.geography.trails import profiles
from trailtext.reading.place_words import any_of, listed, pattern_for
from trailtext.reading.unread_text import UnreadText
from trailtext.types import Span

_COMPASS = r"(?:[ns][ew]|north|south|east|west|[nsew])(?![a-z'])"
_NEARBY_CHARS = 20


def read_addresses(rest: UnreadText) -> list[Span]:
    address, before = _patterns()
    return [
        rest.blank(match.span())
        for match in list(address.finditer(rest.text))
        if not before.search(rest.text[max(match.start() - _NEARBY_CHARS, 0) : match.start()])
        # "2 trees blocking road" is no address, as "2 Elm St" is.
        and (len(match["number"]) > 1 or 0 < len(match["kind"] or "") <= 3)
    ]


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """An address, and what shows a number to be something else when it stands before it."""
    not_names = listed("common", "miles", "km", "units", "day", "northbound", "southbound")
    not_names -= listed("articles", "north", "south", "east", "west", "in_street_names")
    not_names |= {"the", "bound", *listed("going")}
    word = rf"(?!{pattern_for(not_names)})(?:[a-z][a-z'-]{{0,24}}\.?|\d{{1,3}}(?:st|nd|rd|th))"
    road = rf"{any_of('roads')} \d{{1,3}}(?!\d)"
    street = (
        rf"(?:{_COMPASS}\.? )?(?:{word} (?:(?:of (?:the )?)?{word} ){{0,3}}?"
        rf"(?P<kind>{any_of('streets')})"
        rf"(?: {any_of('streets')})?"
        rf"|{any_of('street_first')}(?: del?)?(?: l[ao]s?)? {word}(?![a-z])|{road})"
        rf"(?: (?:[ns][ew])(?![a-z'])| [nsew](?=,))?"
        rf"|[nsew]\.? (?=[a-z0-9]{{3}}){word}(?![a-z'])"
    )
    unit = rf"(?:\.?,? (?:{any_of('dwellings')}\.? ?#?|#) ?[a-z]?\d{{0,4}}[a-z]?(?![a-z0-9]))?"
    counters = any_of("mile_markers", "km_markers", "northbound", "southbound", "roads")
    initials = (profile.initials or "" for profile in profiles().values())
    trails = pattern_for(frozenset(name.lower() for name in initials if len(name) > 2))
    return (
        re.compile(rf"(?<![\w.,:$/-])(?P<number>\d{{1,6}})[a-d]? (?:{street}){unit}"),
        re.compile(rf"(?:{counters}|{trails})[ .#:-]{{0,3}}$"),
    )
