"""Trail miles and the direction of travel, read without knowing the trail."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal

from trailtext.geography.trails import profiles
from trailtext.reading.place_words import any_of, fold, pattern_for
from trailtext.reading.unread_text import DISTANCE, NUMBER, UnreadText, in_miles
from trailtext.records.base import Value
from trailtext.types import Heading, Span

_MOST_NUMBERS = 40
_NEARBY_CHARS = 40
_YEAR = re.compile(r"19[5-9]\d|20[0-3]\d")
SERVICE_NUMBERS = ("211", "311", "511", "911", "988")


class Mile(Value):
    numbers: list[float]
    """One mile or the two ends of a range, as given but converted from kilometres."""
    span: Span
    sign: Literal["marked", "placed", "bare", "road"]
    """What shows it to be a trail mile: a word such as "mile" or "nobo", only a word such as "at",
    or nothing. With "road" it is a highway's milepost."""
    bound: Heading | None = None
    """The direction that stands right before it, as in "sobo 188"."""
    counted_from: Literal["start", "end"] | None = None
    """The end of the trail that the text says it counts from."""

    @property
    def may_be_a_year(self) -> bool:
        return bool(_YEAR.fullmatch(f"{self.numbers[0]:g}"))


def read_miles(rest: UnreadText, trails: Sequence[Span]) -> list[Mile]:
    """`trails` are where the text names a trail. Other quantities are blanked and left out."""
    patterns, miles = _patterns(), []
    # In "440 sobo, by nobo miles" the second direction is not the sender's.
    ends: dict[Heading, Literal["start", "end"]] = {"northbound": "start", "southbound": "end"}
    counted = next((ends[_bound(m["bound"])] for m in rest.take(patterns["counted as"])), None)
    text = rest.text
    for match in list(patterns["mile"].finditer(text))[:_MOST_NUMBERS]:
        start, end = match.span()
        before, after = text[max(start - _NEARBY_CHARS, 0) : start], text[end:]
        marker = match["marker"] and rest.text[start] == text[start]
        if not marker and (unit := patterns["quantity"].match(after)):
            # "20 miles" is a distance, unlike "100 Mile House" and "day 45 mile 700".
            if not patterns["no distance"].match(after):
                rest.blank((start, end + unit.end()))
            continue
        if not marker and _YEAR.fullmatch(match[0]) and patterns["dated"].search(before):
            rest.blank((start, end))
            continue
        beside_a_trail = any(0 <= start - close <= 2 for _, close in trails)
        is_marked = marker or match["bound"] or match["mark"] or beside_a_trail
        is_marked = is_marked or match["origin"] or patterns["bound after"].match(after)
        digits = match["first"]
        if not is_marked and (
            digits in SERVICE_NUMBERS
            or not patterns["mile-like"].fullmatch(match["last"] or digits)
            or patterns["road before"].search(before)
        ):
            continue
        sign: Literal["marked", "placed", "bare", "road"] = "marked" if is_marked else "bare"
        if not is_marked and patterns["at"].search(before):
            sign = "placed"
        if marker and (patterns["road"].search(before) or patterns["on a road"].match(after)):
            sign = "road"
        numbers = [in_miles(number, match[0]) for number in (digits, match["last"]) if number]
        if len(numbers) == 2 and match["link"] != "-" and patterns["quantity"].match(after):
            del numbers[1]
        origin = match["origin"]
        miles.append(
            Mile(
                numbers=[-numbers[0]] if match["minus"] else numbers,
                span=rest.blank((start, end)),
                sign=sign,
                bound=_bound(match["bound"]) if match["bound"] else None,
                counted_from=_trail_ends()[origin] if origin else counted,
            )
        )
    return miles


def read_heading(rest: UnreadText, miles: Sequence[Mile], trails: Sequence[Span]) -> Heading | None:
    """In "sobo at nobo mile 1630" the word beside the mile says only how it is counted."""
    patterns = _patterns()
    travel = [match for match in rest.take(patterns["going"]) if not match["thing"]]
    said = [match["way"] for match in travel] or [m[0] for m in rest.take(patterns["bound"])]
    if not travel and len(set(map(_bound, said))) > 1:
        return None  # A wrong guess would put a hazard on the wrong side.
    for match in rest.take(patterns["going to an end" if miles or trails else "walking to an end"]):
        said.append("north" if _trail_ends()[match["end"]] == "end" else "south")
    ends = {mile.span[1] for mile in miles} | {end for _, end in trails}
    for match in patterns["bare way"].finditer(rest.text) if not said else ():
        if match["trail"] or match.start() in ends:
            said.append(match["way"])
            rest.blank(match.span("way"))
    rest.take(patterns["bound"])
    return _bound(said[-1]) if said else next((m.bound for m in miles if m.bound), None)


def _bound(word: str) -> Heading:
    return "northbound" if _patterns()["north"].fullmatch(word) else "southbound"


@cache
def _trail_ends() -> dict[str, Literal["start", "end"]]:
    ends: dict[str, Literal["start", "end"]] = {}
    for profile in profiles().values():
        for end in filter(None, (profile.start, profile.end)):
            aliases = [a for m in profile.landmarks if m.name == end.landmark for a in m.aliases]
            for name in (end.landmark, *end.names.values(), *aliases):
                ends[fold(name)] = "start" if end is profile.start else "end"
    return ends


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    marker, bound = any_of("mile_markers", "km_markers"), any_of("northbound", "southbound")
    road = rf"{any_of('roads')}[ -]?\d{{1,3}}"
    to_an_end = rf"(?:{any_of('to', 'for')} )?(?P<end>{pattern_for(frozenset(_trail_ends()))})"
    sources = {
        "mile": rf"(?:(?P<bound>{bound})[ \0]{{1,5}})?"
        rf"(?:(?P<marker>{marker})[ .#:~=]{{0,3}}(?:{any_of('about')} )?"
        rf"(?P<minus>(?<= )-)?|(?<![a-z]))"
        rf"(?P<first>{NUMBER})(?:ish)?"
        rf"(?: ?(?P<link>-|-?>|{any_of('range')}) ?(?:{marker} ?)?(?P<last>{NUMBER})"
        rf"(?! ?{any_of('units')}))?"
        rf"(?P<mark> ?{marker} mark(?:er)?\b)?"
        rf"(?:(?: ?{DISTANCE})? {any_of('counted')} (?:the )?"
        rf"(?P<origin>{pattern_for(frozenset(_trail_ends()))}))?",
        "quantity": rf"k\b|[ -]?(?:{DISTANCE}|{any_of('units')})",
        "no distance": r" mile [a-z]| [a-z]+[^s] ?\d",
        "mile-like": r"\d{3,4}(?:[.,]\d\d?)?|\d,\d{3}(?:\.\d\d?)?|\d\d\.\d",
        "counted as": rf"(?P<bound>{bound}) {any_of('mileage')}(?! ?\d)",
        "bound after": rf",? {bound}",
        "at": rf"(?:{any_of('at')} |@ ?)(?:{any_of('about')} |~)?$",
        "dated": rf"{any_of('dated')} $",
        "road before": rf"{any_of('roads')}[ -]?$",
        "road": rf"{road},? (?:{any_of('at')} )?$",
        "on a road": rf" (?:(?:on|of|en|de) (?:the |la )?)?{road}",
        "going": rf"(?P<thing>{any_of('drifting')} (?:[a-z]{{1,5}} )?)?{any_of('going')} "
        rf"(?P<way>{any_of('north', 'south', 'northbound', 'southbound')})(?! {any_of('of')})",
        "going to an end": rf"{any_of('going', 'making_for', 'from_here', 'to')} {to_an_end}",
        "walking to an end": rf"{any_of('walking')} {to_an_end}",
        "bare way": rf"(?P<trail>{any_of('the_trail')})?,? (?P<way>{any_of('north', 'south')})"
        rf"(?! {any_of('of', 'sides', 'features')})(?<![ ][ns](?=\.? [a-z]))",
        "bound": bound,
        "north": any_of("north", "northbound"),
    }
    return {name: re.compile(source) for name, source in sources.items()}
