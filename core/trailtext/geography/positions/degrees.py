"""Latitude and longitude in degrees, with or without minutes and seconds.

Hikers' texts are full of number pairs. The less a pair looks like coordinates by itself, the more
it needs from elsewhere: precision, a place in coverage, or words that introduce a position.
"""

import itertools
import re
from collections.abc import Iterator

from trailtext.geography.positions.angles import START, Angle, angles_at
from trailtext.geography.positions.coverage import in_coverage, settle
from trailtext.geography.positions.readings import Found, Reading, Unclear

_SEPARATOR = re.compile(
    r"\s{0,4}(?:[,;/|&_]{1,2}|\.(?=\s)|(?:and|by|y|x)\b)?\s{0,4}(?:(?:my |mi |\")(?=l))?", re.I
)
_AFTER_A_MINUS = re.compile(r"(?<=-)(?<![^\s(,:=]-)\d")
"""A minus that touches only its number is a sign, even where dropping it would give a US place."""
_DASH = re.compile(r" ?- ?")
_INTRODUCTION = re.compile(
    r"(?:\b(?:at|near|around|gps|co?ord\w*|position|posici[oó]n|loc|location|ubicaci[oó]n"
    r"|lat|lon|long|ll|fires?|en|cerca de)(?: is| are| es)?|@)\W{0,3}$",
    re.I,
)
_QUANTITY_BEFORE = re.compile(
    r"(?:[$€£#]|\b(?:miles?|millas?|markers?|mi|mm|kms?|nobo|sobo|pct|hwy|highway|route|fr|road"
    r"|version|v|between|entre)\b\.?:?) {0,2}$",
    re.I,
)
_QUANTITY_AFTER = re.compile(
    r" ?(?:%|(?:miles?|millas?|mi|kms?|ft|feet|m|meters|acres?|ac|[mk]?hz|mph|lbs?|kg|oz|usd"
    r"|dollars|bucks|[ap]m|f|c|hours?|hrs?)\b)",
    re.I,
)
_OTHER_SUBJECT = re.compile(
    r"\b(?:freq\w*|frecuencias?|radio|repeater|simplex|channel|tone|[mk]hz|aqi|pm ?2\.5|temps?"
    r"|temperatures?|highs?|lows?|costs?|prices?|paid|weigh\w*|miles|millas)\b",
    re.I,
)
_CONTEXT_CHARS = 40
_MOST_NUMBERS = 100
"""Each is read in up to nine ways, which for a text of nothing else would stall the API."""


def read_degrees(text: str) -> Iterator[Reading]:
    """Readings may overlap: the most convincing come first."""
    ranked: list[tuple[tuple[int, ...], Reading]] = []
    halves: list[Reading] = []
    for start in itertools.islice(START.finditer(text), _MOST_NUMBERS):
        if _AFTER_A_MINUS.match(text, start.start()):
            continue
        for first in angles_at(text, start.start()):
            if _is_half_a_position(text, first):
                halves.append(Unclear("incomplete", (first.start, first.end)))
            for second in _angles_after(text, first):
                if reading := _read_pair(text, first, second):
                    ranked.append((_rank(reading, first, second), reading))
    ranked.sort(key=lambda entry: entry[0], reverse=True)
    yield from (reading for _, reading in ranked)
    yield from halves


def _angles_after(text: str, first: Angle) -> Iterator[Angle]:
    gap = _SEPARATOR.match(text, first.end)
    yield from angles_at(text, gap.end() if gap else first.end)
    if first.hemisphere and (dash := _DASH.match(text, first.end)):
        yield from (angle for angle in angles_at(text, dash.end()) if angle.hemisphere)


def _rank(reading: Reading, first: Angle, second: Angle) -> tuple[int, ...]:
    length = second.end - first.start
    if first.axis and second.axis:
        return (2, first.axis != second.axis, length)
    if isinstance(reading, Unclear):
        return (0, length)
    # A lone letter beside a pair is often a word: "47.4284, -121.4137 n of the pass".
    return (1, in_coverage(reading), reading.repair is None, length)


def _read_pair(text: str, first: Angle, second: Angle) -> Reading | None:
    if not _alike(first, second):
        return None
    span = (first.start, second.end)
    lat, lon = (second, first) if first.axis == "lon" or second.axis == "lat" else (first, second)
    reading: Reading
    if (first.axis and first.axis == second.axis) or not (lat.possible and lon.possible):
        reading = Unclear("impossible", span)
    else:
        may_swap = not (lat.axis or lon.axis) or (abs(lat.values[0]) > 90 and not lat.hemisphere)
        reading = settle(lat.values, lon.values, span, may_swap=may_swap)
    if not _convincing(text, first, second, reading):
        return None
    # A whole degree is up to 69 miles wide.
    if any(len(angle.parts) == 1 and not angle.decimals for angle in (first, second)):
        return Unclear("incomplete", span)
    return reading


def _alike(first: Angle, second: Angle) -> bool:
    """Whether two angles are written as the halves of one position would be."""
    if len(first.parts) != len(second.parts) and not (first.marked and second.marked):
        # "47 38.500 N 121.4137 W" mixes notations. "Day 47 38.5000 N 121.4137 W" does not.
        is_lettered = bool(first.hemisphere and second.hemisphere)
        return is_lettered and first.decimals != second.decimals and not (first.odd or second.odd)
    if first.odd or second.odd:
        return bool(first.hemisphere and second.hemisphere)
    # In "lat/long 47.4, -121.4" the second label is not the first number's.
    return not (first.label and first.axis == "lon" and not second.axis)


def _convincing(text: str, first: Angle, second: Angle, reading: Reading) -> bool:
    before = text[max(0, first.start - _CONTEXT_CHARS) : first.start]
    after = text[second.end : second.end + _CONTEXT_CHARS]
    decimals = min(first.decimals, second.decimals)
    local = in_coverage(reading)
    named = bool(first.axis and second.axis)
    marked = first.marked and second.marked
    # With no comma or space before it, or a space after it, a minus may be a range's dash.
    dash = text[second.start] == "-" and (
        first.end == second.start
        or (text[second.start + 1] == " " and "," not in text[first.end : second.start])
    )
    signed = first.negative or (second.negative and not dash)
    alone = not re.search(r"\w", before + after)
    introduced = alone or bool(_INTRODUCTION.search(before))

    if first.label and second.label:
        return True
    if (named and marked) or (local and (signed or named) and decimals >= 3):
        return True
    # No quantity is a signed pair that lands in our area: "34.20, -118.14 am i in a zone".
    is_a_quantity = _QUANTITY_AFTER.match(after) and not (local and signed and decimals >= 2)
    if _QUANTITY_BEFORE.search(before) or is_a_quantity:
        return False
    if len(first.parts) > 1 or len(second.parts) > 1:
        fine = len(first.parts) == 3 or decimals >= 2
        if named or marked:
            return marked or local or fine
        if isinstance(reading, Unclear):
            return signed and decimals >= 2
        if local:
            return signed or (fine and (introduced or decimals >= 3))
        return alone and signed and fine
    if named:
        return local or decimals >= 2 or (alone and decimals >= 1)
    if decimals >= 4:
        if isinstance(reading, Unclear):  # Two radio frequencies are both over 90.
            return signed or min(first.values[0], second.values[0]) <= 90
        return signed or local or not _OTHER_SUBJECT.search(before + after)
    if _OTHER_SUBJECT.search(before) and not (local and signed and decimals >= 2):
        return False
    if signed:
        return local or decimals >= 3 or (decimals == 2 and introduced)
    # "12,500" has a thousands separator, and "42.50-109.50" is a range.
    if dash or "," in first.parts[0] + second.parts[0]:
        return False
    if decimals == 3:
        return local or (introduced and isinstance(reading, Found))
    return local and (alone if decimals < 2 else introduced or marked) and decimals > 0


def _is_half_a_position(text: str, angle: Angle) -> bool:
    if angle.odd or abs(angle.values[0]) > (180 if angle.negative or angle.axis == "lon" else 90):
        return False
    before = text[max(0, angle.start - _CONTEXT_CHARS) : angle.start]
    if _QUANTITY_BEFORE.search(before) or _QUANTITY_AFTER.match(text, angle.end):
        return False
    if len(angle.parts) > 1:
        return (angle.marked and bool(angle.axis)) or (bool(angle.axis) and angle.decimals >= 3)
    if "," in angle.parts[0] or _OTHER_SUBJECT.search(before):
        return False
    return angle.decimals >= (2 if angle.label.startswith("lat") else 3 if angle.axis else 4)
