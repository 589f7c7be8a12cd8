"""Reads the figures in a text, each with its unit and what is said right beside it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from trailtext.types import ACRES_PER_HECTARE, KM_PER_MILE

Kind: TypeAlias = Literal[
    "distance",
    "scope",
    "mile",
    "size",
    "percent",
    "speed",
    "temperature",
    "hours",
    "count",
    "clock",
    "date",
    "degrees",
    "number",
]
"""A scope is a distance that says how far was searched or walked, not where something is."""


@dataclass(frozen=True)
class Figure:
    kind: Kind
    value: float
    """In miles, acres, mph, Fahrenheit, hours, minutes after midnight, or month * 100 + day."""
    slack: float = 0
    """How far off it may be and still be the same figure, rounded."""
    way: str | None = None
    """A compass direction, "ahead" or "behind"."""
    from_mile: float | None = None
    at: int = 0
    text: str = ""


COMPASS = (
    r"(?:north|south)[ -]?(?:east|west)|north|south|east|west|nor(?:o?este|te)|sur(?:o?este)?"
    r"|sud(?:o?este)|o?este|(?-i:[NS]{0,2}[EWO]|[EWO][NS][EWO]|[NS])"
)
_NUMBER = r"\d+(?:,\d{3})*(?:[.,]\d+)?(?:k\b)?"
_RANGE = (
    rf"(?P<low>{_NUMBER})(?:(?: ?- ?| (?:to|and|a|y) (?:la |mi |mile |milla )?)"
    # In "mile 2431 and 19mi NE" the second figure starts something new.
    rf"(?(marker)(?![\d.]+ ?(?:mi|km|ac|%)))(?P<high>{_NUMBER}))?"
)
_MARKER = r"(?:mile ?markers?|miles?|millas?|mm|mi)"
_MONTHS = "jan|ene feb mar apr|abr may jun jul aug|ago sep oct nov dec|dic"
_MONTH = rf"(?P<month>{_MONTHS.replace(' ', '|')})"
_UNITS: list[tuple[str, Kind, float]] = [
    (r"mph", "speed", 1),
    (r"km/?h|kph", "speed", 1 / KM_PER_MILE),
    (r"(?:trail |air )?(?:miles?|millas?|mi)", "distance", 1),
    (r"kms?|kilomet(?:er|re|ro)s?", "distance", 1 / KM_PER_MILE),
    (r"(?:yards?|yds?)", "distance", 1 / 1760),
    (r"met(?:er|re|ro)s", "distance", 0.001 / KM_PER_MILE),
    (r"acres?|ac", "size", 1),
    (r"ha|hectar(?:e|ea)s?", "size", ACRES_PER_HECTARE),
    (r"%|percent|pct(?= cont)|por ciento", "percent", 1),
    (r"(?-i:F|C)|deg(?:rees)?|grados", "temperature", 1),
    (r"h|hrs?|hours?|horas?", "hours", 1),
    (r"mins?|minut[eo]s?", "hours", 1 / 60),
    (r"days?|dias?", "hours", 24),
    (
        r"(?:(?:more|other|active|reported|small\w*|new) )*(?:(?:wild)?fires?|incendios?)",
        "count",
        1,
    ),
    (r"more|others?|mas", "count", 1),
]
_NO_UNIT: tuple[Kind, float] = ("number", 1)
_UNIT = "|".join(f"(?P<unit{n}>{words})" for n, (words, _, _) in enumerate(_UNITS))
_FIGURE = re.compile(
    r"(?P<hour>\b\d{1,2})(?::(?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b"
    r"|\b(?P<hour24>\d{1,2}):(?P<minute24>\d\d)\b"
    r"|(?P<degrees>-?\b\d{1,3}\.\d{3,})"
    rf"|(?P<marker>\b{_MARKER}\.? ?)?{_RANGE}(?:[ -]?(?:{_UNIT})(?![a-z]))?",
    re.I,
)
_DATES = [
    re.compile(
        rf"\b{_MONTH}[a-z]*\.? (?P<day>\d{{1,2}})(?:st|nd|rd|th)?\b"
        r"(?![:.]\d| ?[ap]m| ?mi)",
        re.I,
    ),
    re.compile(rf"\b(?P<day>\d{{1,2}}) (?:de )?{_MONTH}(?:\b|[a-z]*(?:o|e|il)\b)", re.I),
]
_WAY = re.compile(
    rf",? \(?(?:away )?(?:(?:to the|due|al|hacia el) )?(?P<compass>{COMPASS})\b"
    r"| (?:(?P<ahead>ahead|up the trail|(?:mas |por )?a?delante)"
    r"|(?P<behind>behind|back|atras|detras))\b",
    re.I,
)
_FROM_MILE = re.compile(rf" (?:of|from|off|de la|del?) (?:\w+ )?{_MARKER} ?({_NUMBER})", re.I)
_SCOPE_BEFORE = re.compile(
    r"(?:within|next|radius of|menos de|radio de|proxim[oa]s|dentro de) $", re.I
)
_SCOPE_AFTER = re.compile(r" ?(?:(?:a|per|al|por|/) ?d(?:ay|ia)|radius|a la redonda)", re.I)
_SPELT = {
    word: number
    for number, words in [
        *enumerate(
            (
                *("zero cero", "one", "two dos", "three tres", "four cuatro", "five cinco"),
                *("six seis", "seven siete", "eight ocho", "nine nueve", "ten diez", "eleven"),
                *("twelve doce dozen", "thirteen trece", "fourteen catorce", "fifteen quince"),
                *("sixteen", "seventeen", "eighteen", "nineteen", "twenty veinte"),
            )
        ),
        *((30, "thirty treinta"), (40, "forty cuarenta"), (50, "fifty cincuenta"), (60, "sixty")),
        *((70, "seventy"), (80, "eighty"), (90, "ninety"), (100, "hundred hundreds cien cientos")),
        (1000, "thousand thousands mil"),
    ]
    for word in words.split()
}
_SPELT_FIGURE = re.compile(
    rf"\b({'|'.join(_SPELT)})(?:[ -](one|two|three|four|five|six|seven|eight|nine))?(?: of| de)?"
    r"(?=[ -](?:miles?|millas?|km|kilom|acres|percent|por ciento"
    r"|more|other|(?:wild)?fires|incendios))",
    re.I,
)


def in_digits(text: str) -> str:
    """A figure that is spelt out is checked like any other."""
    text = re.sub(r"\b(\d{1,3})\.(\d{3})(?= (?:acres|hect|ha\b))", r"\1,\2", text)
    text = re.sub(r"(?i)\b(?:half a mile|media milla)", "0.5 mile", text)
    text = re.sub(r"(?i)\b(?:a mile|una milla)(?= (?!marker|or |o )\w)", "1 mile", text)
    return _SPELT_FIGURE.sub(
        lambda m: str(_SPELT[m[1].lower()] + _SPELT.get((m[2] or "zero").lower(), 0)), text
    )


def compass(words: str) -> str:
    """As its English letters: "suroeste" is SW."""
    if len(words) <= 3 and words.isupper():
        return words.replace("O", "W")
    words = words.lower()
    north_south = "N" if words.startswith("nor") else "S" if words.startswith(("so", "su")) else ""
    is_west = words.endswith(("west", "oeste"))
    return north_south + ("W" if is_west else "E" if words.endswith(("east", "este")) else "")


def figures_in(text: str) -> list[Figure]:
    found: list[Figure] = []
    for pattern in _DATES:
        for date in pattern.finditer(text):
            month = next(n for n, m in enumerate(_MONTHS.split(), 1) if date["month"].lower() in m)
            found.append(
                Figure("date", month * 100 + int(date["day"]), at=date.start(), text=date[0])
            )
        text = pattern.sub(lambda date: "_" * len(date[0]), text)
    return found + [figure for match in _FIGURE.finditer(text) for figure in _read(match)]


def _read(match: re.Match[str]) -> Iterator[Figure]:
    at, text = match.start(), match[0]
    if match["hour"]:
        hour = int(match["hour"]) % 12 + 12 * (match["half"].lower() == "p")
        # "2pm" stands for any time from 1:30 to 2:59.
        minutes, slack = (int(match["minute"]), 5) if match["minute"] else (14.5, 44.5)
        yield Figure("clock", hour * 60 + minutes, slack, at=at, text=text)
    elif match["hour24"]:
        yield Figure(
            "clock", int(match["hour24"]) * 60 + int(match["minute24"]), 5, at=at, text=text
        )
    elif match["degrees"]:
        yield Figure("degrees", abs(float(match["degrees"])), 0.001, at=at, text=text)
    else:
        kind, scale = _kind(match)
        way, from_mile = _beside(match) if kind == "distance" else (None, None)
        for written in filter(None, (match["low"], match["high"])):
            value, slack = _amount(written, kind)
            if kind == "temperature" and text.endswith("C"):
                value, slack = value * 1.8 + 32, 1
            yield Figure(kind, value * scale, slack * scale, way, from_mile, at, text)


def _kind(match: re.Match[str]) -> tuple[Kind, float]:
    units = [unit[1:] for n, unit in enumerate(_UNITS) if match[f"unit{n}"]]
    kind, scale = units[0] if units else _NO_UNIT
    if match["marker"] and kind in ("number", "count"):
        return "mile", 1
    before, after = match.string[: match.start()], match.string[match.end() :]
    if kind == "distance" and (_SCOPE_BEFORE.search(before) or _SCOPE_AFTER.match(after)):
        return "scope", scale
    return kind, scale


def _beside(match: re.Match[str]) -> tuple[str | None, float | None]:
    way, end = None, match.end()
    if said := _WAY.match(match.string, end):
        way, end = compass(said["compass"]) if said["compass"] else said.lastgroup, said.end()
    origin = _FROM_MILE.match(match.string, end)
    return way, _amount(origin[1], "mile")[0] if origin else None


def _amount(written: str, kind: Kind) -> tuple[float, float]:
    """Its value, and how much rounding its last digit allows."""
    thousands = 1000 if written[-1] in "kK" else 1
    digits = re.sub(r",(?=\d{3}\b)", "", written.rstrip("kK")).replace(",", ".")
    if digits.count(".") > 1:
        digits = digits.replace(".", "")
    value, decimals = float(digits) * thousands, len(digits.partition(".")[2])
    step = thousands * 10.0**-decimals
    if kind in ("count", "number") and not decimals and thousands == 1:
        return value, 0.5 if kind == "number" else 0
    if kind in ("mile", "hours") or kind == "percent":
        return value, step * 0.99
    if not decimals and value >= 10 and kind in ("size", "distance"):
        # "4,600 acres" is a round figure, but a distance is not rounded by more than a twentieth.
        zeros = 10.0 ** (len(digits) - len(digits.rstrip("0")))
        step = max(step, min(zeros * thousands, value * (0.2 if kind == "size" else 0.1)))
    return value, step / 2 + (0.05 if kind == "distance" and decimals else 1e-6)
