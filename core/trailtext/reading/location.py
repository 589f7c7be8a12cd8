"""The one grammar of places: what a text or a tool's `location` says about where it is.

It reads all that needs no gazetteer. The workers look the words left over up.
"""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache

from trailtext.geography.jurisdictions import JURISDICTIONS
from trailtext.geography.names import STATE_WORDS
from trailtext.geography.positions import Found, Unclear, find_positions
from trailtext.geography.positions.links import LINK
from trailtext.geography.trails import profiles
from trailtext.reading.addresses import read_addresses
from trailtext.reading.miles import Mile, read_heading, read_miles
from trailtext.reading.place_words import Word, any_of, fold, listed, lists, pattern_for, words_in
from trailtext.reading.unread_text import DISTANCE, NUMBER, UnreadText, in_miles
from trailtext.records.base import Value
from trailtext.types import Heading, Span

_LONGEST_TEXT = 4096
_MOST_DAYS = 200
_PHONE_NUMBER = r"(?<![\d.])(?:\+?1\W?)?\(?\d{3}\)?[ .-]?\d{3}[ .-]?\d{4}(?!\d)"
_PERCENTAGE = re.compile(r"(?<!\d)\d{1,3} ?%")
_ZIP_SUFFIX = r"(?<=\b\d{5})-\d{4}\b"
_TIME_OR_DATE = (
    r"\b\d{1,2}[:/]\d{1,2}(?:/\d{2,4})?(?: ?[ap]m)?\b|\$\d[\d,.]*|\b\d+(?:st|nd|rd|th)\b"
)
_BEARINGS = {"n": 0, "ne": 45, "e": 90, "se": 135, "s": 180, "sw": 225, "w": 270, "nw": 315}


class TrailName(Value):
    profile_id: str
    span: Span


class SectionName(Value):
    letters: list[str]
    """One capital letter, or the first and last of a run."""
    state: str | None = None
    span: Span


class Offset(Value):
    """As in "10 miles north of". It applies to the place that follows it."""

    miles: float
    bearing: float | None
    """None for "5 miles past", which is along the way. "5 miles before" has negative miles."""
    span: Span


class LocationReading(Value):
    """Every span is of the text as it was given."""

    positions: list[Found] = []
    unread: list[Unclear] = []
    """Links, grid references and pairs of numbers that may have been meant as a position."""
    addresses: list[Span] = []
    """A house number and a street. The town is among the words left over."""
    trails: list[TrailName] = []
    """Long trails. The workers know the names of others."""
    miles: list[Mile] = []
    section: SectionName | None = None
    offsets: list[Offset] = []
    heading: Heading | None = None
    ahead_miles: float | None = None
    """As in "the next 50 miles"."""
    radius_miles: float | None = None
    miles_per_day: float | None = None
    days: float | None = None
    """A length of time: "for 3 days"."""
    days_ago: float | None = None
    """As in "two days ago", "yesterday" or "since Tuesday"."""
    here: bool = False
    """It says "near me" or the like."""
    taken: list[Span] = []
    """All that the grammar understood."""
    words: list[Word] = []
    """The words left over."""


def read_location(
    text: str, today: date | None = None, trails: Sequence[Span] = ()
) -> LocationReading:
    """`today` is the sender's date, which turns "since Tuesday" into days.

    `trails` are where the text names trails that only the workers know.
    """
    text = text[:_LONGEST_TEXT]
    rest, reading = UnreadText(fold(text)), LocationReading()
    for span in trails:
        rest.blank(span)
    _read_positions(text, rest, reading)
    rest.take(_PHONE_NUMBER)
    rest.take(_ZIP_SUFFIX)
    rest.take(_PERCENTAGE)
    reading.addresses = read_addresses(rest)
    rest.take(_TIME_OR_DATE)
    reading.trails = _read_trails(text, rest)
    _read_time(rest, reading, today)
    _read_distances(rest, reading)
    reading.section = _read_section(rest)
    named = [*trails, *(trail.span for trail in reading.trails)]
    reading.miles = read_miles(rest, named)
    reading.heading = read_heading(rest, reading.miles, named) or reading.heading
    reading.here = bool(rest.take(_patterns()["here"]))
    reading.taken, reading.words = sorted(rest.taken), words_in(rest.text)
    return reading


def _read_positions(text: str, rest: UnreadText, reading: LocationReading) -> None:
    for found in find_positions(text):
        rest.blank(found.span)
        if isinstance(found, Found):
            reading.positions.append(found)
        else:
            reading.unread.append(found)
    # Any link may be a shared location, whatever its host.
    reading.unread += [Unclear("link", link.span()) for link in rest.take(LINK)]


def _read_trails(text: str, rest: UnreadText) -> list[TrailName]:
    found = []
    for profile_id, (names, initials) in _trail_patterns().items():
        spans = [match.span() for match in rest.take(names)]
        for match in initials.finditer(rest.text) if initials else ():
            if _means_the_trail(text, rest.text, match):
                spans.append(rest.blank(match.span()))
        found += [TrailName(profile_id=profile_id, span=span) for span in spans]
    return sorted(found, key=lambda trail: trail.span)


def _means_the_trail(text: str, folded: str, initials: re.Match[str]) -> bool:
    """Two letters, such as AT or CT, are more often a word or a state."""
    typed, before = text[slice(*initials.span())], folded[: initials.start()].split()[-1:]
    if len(typed) > 2 or (before and before[0] in listed("articles")):
        return True
    is_before_a_mile = _patterns()["trail word"].match(folded, initials.end()) is not None
    if typed.upper() in JURISDICTIONS:
        return is_before_a_mile
    is_stressed = typed.isupper() and (not text.isupper() or text.strip() == typed)
    return is_stressed or (before == ["on"] and is_before_a_mile)


def _read_time(rest: UnreadText, reading: LocationReading, today: date | None) -> None:
    patterns = _patterns()
    for pace in rest.take(patterns["pace"]):
        reading.miles_per_day = min(in_miles(pace["number"], pace[0]), 100) or None
    for span in rest.take(patterns["days"]):
        count = _counted("counts").get(span["count"]) or in_miles(span["count"], "")
        days = min(count * (7 if span["week"] else 1), _MOST_DAYS) or None
        if span["before"] or span["after"]:
            reading.days_ago = days
        else:
            reading.days = days
    if rest.take(patterns["day before"]):
        reading.days_ago = reading.days_ago or 2
    if rest.take(patterns["yesterday"]):
        reading.days_ago = reading.days_ago or 1
    weekday = patterns["weekday"].search(rest.text)
    if weekday and today and patterns["past"].search(rest.text) and not reading.days_ago:
        reading.days_ago = (today.weekday() + 1 - _counted("weekdays")[weekday[0]]) % 7 or 7


def _read_distances(rest: UnreadText, reading: LocationReading) -> None:
    patterns = _patterns()
    for match in rest.take(patterns["offset"]):
        point = "".join(name[0] for name in ("north", "south", "east", "west") if match[name])
        if (bearing := _BEARINGS.get(point or match["short"] or "")) is not None:
            miles = in_miles(match["number"], match[0])
            reading.offsets.append(Offset(miles=miles, bearing=bearing, span=match.span()))
    for match in rest.take(patterns["along"]):
        miles = in_miles(match["number"], match[0]) * (-1 if match["short"] else 1)
        reading.offsets.append(Offset(miles=miles, bearing=None, span=match.span()))
    for match in rest.take(patterns["radius"]):
        miles = in_miles(match["number"] or match["other"], match[0])
        reading.radius_miles = min(round(miles, 1), 500) or None
    for match in rest.take(patterns["ahead"]):
        miles = in_miles(match["number"] or match["other"] or match["onward"], match[0])
        reading.ahead_miles = min(round(miles, 1), 3000) or None
        if way := match["way"] or match["then"]:
            reading.heading = "northbound" if way in listed("north") else "southbound"


def _read_section(rest: UnreadText) -> SectionName | None:
    match = _patterns()["section"].search(rest.text) or _patterns()["short section"].match(
        rest.text
    )
    if match is None:
        return None
    parts = match.groupdict()
    state = parts["before"] or parts.get("after")
    following = words_in(rest.text[match.end() : match.end() + 20].split("\0")[0])[:1]
    # In "the section I am on" and "this section a lot", the letter is a word.
    is_a_word = match["first"] in "ai" and not (state or parts.get("last"))
    goes_on = following and rest.text[match.end()] == " "
    if (
        is_a_word
        and goes_on
        and rest.word_before(match.start()) in listed("determiners", "articles")
    ):
        return None
    letters = [letter.upper() for letter in (match["first"], parts.get("last")) if letter]
    return SectionName(
        letters=letters, state=STATE_WORDS.get(state or ""), span=rest.blank(match.span())
    )


@cache
def _counted(name: str) -> dict[str, int]:
    """Each spelling in an ordered list, and its place from 1."""
    return {
        spelling: number
        for entries in lists(name)
        for number, entry in enumerate(entries, start=1)
        for spelling in entry.split("|")
    }


@cache
def _trail_patterns() -> dict[str, tuple[re.Pattern[str], re.Pattern[str] | None]]:
    patterns = {}
    for profile in profiles().values():
        names = {fold(name) for name in profile.names if name != profile.initials}
        dotted = r"\.?".join((profile.initials or "").lower())
        patterns[profile.id] = (
            re.compile(pattern_for(frozenset(names))),
            re.compile(rf"(?<![a-z0-9']){dotted}(?![a-z&'])") if dotted else None,
        )
    return patterns


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    number, other = f"(?P<number>{NUMBER})", f"(?P<other>{NUMBER})"
    sectioned = {state for profile in profiles().values() for state in profile.sections}
    state = pattern_for(frozenset(word for word, code in STATE_WORDS.items() if code in sectioned))
    letter, sections, way = r"[a-z](?![a-z0-9'])", any_of("sections"), any_of("north", "south")
    north, south, east, west = (
        f"(?P<{name}>{'|'.join(sorted(listed(name), key=len, reverse=True))})?"
        for name in ("north", "south", "east", "west")
    )
    sources = {
        "here": any_of("here"),
        "trail word": rf" {any_of('mile_markers', 'sections', 'northbound', 'southbound')}",
        "pace": rf"(?:{NUMBER} ?(?:-|{any_of('range')}) ?)?{number} ?{DISTANCE}? ?"
        rf"(?:{any_of('per_day')}|/ ?{any_of('day')})",
        "days": rf"(?P<before>{any_of('ago_before')} )?"
        rf"(?P<count>{NUMBER}|{pattern_for(frozenset(_counted('counts')))}) ?"
        rf"(?:{any_of('day')}|(?P<week>{any_of('week')}))(?P<after> {any_of('ago_after')})?",
        "day before": any_of("day_before"),
        "yesterday": any_of("yesterday"),
        "weekday": pattern_for(frozenset(_counted("weekdays"))),
        "past": any_of("past"),
        "offset": rf"{number} ?{DISTANCE} (?:al )?(?:(?P<short>ne|nw|se|sw)|(?=[nsewo])"
        rf"{north}{south}[ -]?{east}{west}) {any_of('of')}",
        "along": rf"{number} ?{DISTANCE} (?:{any_of('beyond')}|(?P<short>{any_of('short_of')}))",
        "radius": rf"{any_of('radius_before')} {number}(?: ?{DISTANCE}|(?! ?{any_of('units')}))"
        rf"|{other}[ -]?{DISTANCE} {any_of('radius_after')}",
        "ahead": rf"(?:{any_of('next')} {number}(?: ?{DISTANCE}|(?! ?{any_of('units')}))"
        rf"|{other} ?{DISTANCE} {any_of('ahead')})(?: (?P<way>{way})(?! {any_of('of')}))?"
        rf"|{any_of('and')} (?P<onward>{NUMBER}) ?{DISTANCE} (?P<then>{way})",
        "section": rf"(?:(?P<before>{state})[ ,-]{{1,3}})?{sections}\.? (?P<first>{letter})"
        rf"(?: ?(?:-|&|{any_of('range')}) ?(?:{sections} )?(?P<last>(?!i [a-z]{{2}}){letter}))?"
        rf"(?:[ ,(]{{1,3}}(?:{any_of('within')} )?(?P<after>(?!or [a-z]){state}))?",
        "short section": rf"[\0 ]*(?P<before>{state})[ -](?P<first>{letter})\W*$",
    }
    return {name: re.compile(source) for name, source in sources.items()}
