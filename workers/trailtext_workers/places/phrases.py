"""How hikers name part of a trail, read without knowing the trail."""

import re
from dataclasses import dataclass

from anyascii import anyascii

from trailtext.types import KM_PER_MILE, Heading

_NUMBER = r"(?<![\w.])\d+(?:\.\d+)?"
_KM = r"(?:kms?|kilomet(?:er|re|ro)s?)"
_UNIT = rf"(?:miles?|millas?|mi|{_KM})"
_MARKER = rf"(?:(?:mile|km) ?(?:marker|post)s?|markers?|mm|mp|{_UNIT})"
_NORTH = r"(?:nobo|north ?bound|nb)"
_SOUTH = r"(?:sobo|south ?bound|sb)"
_GOING = r"(?:heading|headed|going|walking|hiking|travell?ing|moving|hacia el|rumbo al)"

NAMED_TRAIL = re.compile(
    r"(?:the )?(.*\w (?:trail|loop|route)|jmt|cdt|pnt|trt|azt|(?-i:AT(?! [A-Z]{2})))\b(.*)", re.I
)
"""Text that is plainly a trail: its name, and the rest. In capitals, "AT MILE 5" is not one."""

_PCT = re.compile(
    r"\b(?:p\.?c\.?t\b\.?|pac[a-z]{3,6} cre?a?st(?: national scenic)?(?: trail)?\b"
    r"|sendero (?:del macizo |de la cresta )?del pacifico\b)"
)
_TRAVEL = re.compile(rf"\b{_GOING} (?:(north|norte|{_NORTH})|south|sur|{_SOUTH})\b")
_BOUND = re.compile(rf"\b(?:({_NORTH})|{_SOUTH})\b")
_SOUTHBOUND_MILE = re.compile(rf"\b{_SOUTH} (?:{_MARKER} )?\d")
_COUNTED_FROM = re.compile(
    r"\b(?:count(?:ing|ed) )?from (?:the )?"
    r"(?:(canada|canadian border|northern terminus)|mexico|mexican border|southern terminus)\b"
)
_AHEAD = re.compile(
    rf"\b(?:next|nxt|proxim[oa]s|siguientes) ({_NUMBER})(?: ({_UNIT}))?\b(?! days?| dias?| h)"
    rf"|({_NUMBER}) ({_UNIT}) (?:ahead|(north|south))\b(?! of| from)"
)
_OFFSET = re.compile(rf"({_NUMBER}) ({_UNIT}) (north|south|n|s) (?:of|from)\b")
_NOT_A_MILE = re.compile(
    rf"{_NUMBER} (?:mpd|{_UNIT} (?:a|per|al) d(?:ay|ia))\b|\bwithin {_NUMBER} {_UNIT}\b"
)
_RANGE = (
    rf"({_NUMBER})(?: ?(?:-+|to|thru|through|until|and|al?|hasta) ?(?:{_MARKER} )?({_NUMBER}))?"
)
_MARKED = re.compile(rf"\b{_MARKER} {_RANGE}\b")
_UNMARKED = re.compile(rf"{_RANGE}(?: {_MARKER})?\b")
_FILLER = re.compile(
    r"^(?:\W|\b(?:the|on|of|at|in|im|i am|we are|from|for|near|around|about|approx|by|along|"
    r"starting|trail|whole|entire|all|full|between|del?|en|cerca|desde|and)\b)+"
    r"|(?:\W|\b(?:the|on|of|at|in|from|for|along|trail|corridor|route|area|portion|del?|en|el|and)\b)+$"
)


@dataclass(frozen=True)
class Phrase:
    names_pct: bool
    heading: Heading | None
    miles: tuple[float, ...]
    """No mile, one, or the two ends of a range, as given but converted from km."""
    marked: bool
    """Whether a word such as "mile" or "nobo" says that the numbers are trail miles."""
    from_far_end: bool
    """Whether the miles count from the northern end."""
    count_is_clear: bool
    """False with "sobo", since southbound hikers count from either end."""
    ahead_miles: float | None
    """As in "next 50 miles"."""
    offset_miles: float
    """As in "10 miles north of", which is towards higher miles."""
    rest: str
    """What is left, less the filler at its ends: a section, a state, places, or nothing."""

    @property
    def is_bare(self) -> bool:
        return not (self.miles or self.ahead_miles or self.rest)


def read_phrase(text: str) -> Phrase:
    text, names_pct = _PCT.subn(" ", _spaced(text))
    text = _NOT_A_MILE.sub(" ", " ".join(text.split()))
    travel, text = _take(_TRAVEL, text)
    from_far_end = _SOUTHBOUND_MILE.search(text) is not None
    bound, text = _take(_BOUND, text)
    heading: Heading | None = None
    if said := travel or bound:
        heading = "northbound" if said[1] else "southbound"
    ahead, text = _take(_AHEAD, text)
    if ahead and ahead[5]:
        heading = "northbound" if ahead[5] == "north" else "southbound"
    offset, text = _take(_OFFSET, text)
    origin, uncounted = _take(_COUNTED_FROM, text)
    numbers, rest = _take(_MARKED, uncounted)
    marked = bool(numbers or bound or origin)
    if numbers is None:
        numbers, rest = _take(_UNMARKED, uncounted)
        # In "Hwy 20" and "100 Mile House" the number is part of a name.
        if numbers is None or _FILLER.sub("", rest):
            numbers, rest, origin = None, text, None
    given = [number for number in numbers.groups() if number] if numbers else []
    return Phrase(
        names_pct=bool(names_pct),
        heading=heading,
        miles=tuple(_in_miles(number, numbers[0]) for number in given if numbers),
        marked=marked,
        from_far_end=bool(origin[1]) if origin else from_far_end,
        count_is_clear=bool(origin or not bound or bound[1]),
        ahead_miles=_in_miles(ahead[1] or ahead[3], ahead[0]) if ahead else None,
        offset_miles=_signed(offset) if offset else 0,
        rest=_FILLER.sub("", rest),
    )


def _spaced(text: str) -> str:
    """Lower case, with "mm2,400" as "mm 2400" and "2400km" as "2400 km"."""
    text = anyascii(text.replace("→", " to ")).lower().replace("'", "").replace("->", " to ")
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    text = re.sub(r"(?<=\d),(?=\d\b)", ".", text)
    text = re.sub(r"[#:~()?!=@_]|(?<=[a-z]{2})\.", " ", text)
    text = re.sub(r"(?<=[a-z])(?=\d)|(?<=\d)(?=[a-z])", " ", text)
    return " ".join(text.split())


def _take(pattern: re.Pattern[str], text: str) -> tuple[re.Match[str] | None, str]:
    match = pattern.search(text)
    if match is None:
        return None, text
    return match, " ".join(f"{text[: match.start()]} {text[match.end() :]}".split())


def _in_miles(number: str, surroundings: str) -> float:
    return float(number) / (KM_PER_MILE if re.search(rf"\b{_KM}\b", surroundings) else 1)


def _signed(offset: re.Match[str]) -> float:
    return _in_miles(offset[1], offset[2]) * (1 if offset[3].startswith("n") else -1)
