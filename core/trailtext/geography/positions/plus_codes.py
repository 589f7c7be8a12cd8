"""Plus codes: whole ones, and short ones that name a US town."""

import re
from collections.abc import Iterator

import zipcodes
from anyascii import anyascii
from openlocationcode import openlocationcode as olc

from trailtext.geography.names import STATE_WORDS
from trailtext.geography.positions.readings import Reading, Unclear, exactly
from trailtext.types import Span

_DIGIT = "[2-9CFGHJMPQRVWX]"
_CODE = re.compile(rf"(?<![\w+])(?:{_DIGIT}{{2}}){{2,4}}\+{_DIGIT}{{2,5}}(?![\w+])", re.I | re.A)
_WORD = re.compile(r"[ ,.]{1,3}([^\W\d_]{1,20})")
_LONGEST_TOWN_WORDS = 4
_SPELT_OUT = {"Mt": "Mount", "St": "Saint", "Ft": "Fort"}


def read_plus_codes(text: str) -> Iterator[Reading]:
    for match in _CODE.finditer(text):
        code = match[0].upper()
        if not (re.search("[A-Z]", code) or olc.isFull(code)):  # A sum, such as 2425+25.
            continue
        if olc.isFull(code):
            yield _centre(code, match.span())
        elif olc.isShort(code):
            yield _near_town(code, text, match.span())
        else:
            yield Unclear("impossible", match.span())


def _centre(code: str, span: Span) -> Reading:
    area = olc.decode(code)
    return exactly(area.latitudeCenter, area.longitudeCenter, span)


def _near_town(code: str, text: str, span: Span) -> Reading:
    """A short code repeats every degree, so it needs exactly one town to stand near."""
    words, ends = [], [span[1]]
    while len(ends) <= 2 * _LONGEST_TOWN_WORDS and (word := _WORD.match(text, ends[-1])):
        words.append(anyascii(word[1]).title())
        ends.append(word.end())
    first = 1 if words[:1] in (["In"], ["Near"], ["En"]) else 0
    for last in range(min(len(words), first + _LONGEST_TOWN_WORDS), first, -1):
        name = " ".join(_SPELT_OUT.get(word, word) for word in words[first:last])
        if not (rows := zipcodes.filter_by(city=name)):
            continue
        state, state_words = _state(words[last:])
        centres = [
            (float(row["lat"]), float(row["long"]))
            for row in rows
            if state in (None, row["state"]) and float(row["lat"])
        ]
        codes = {olc.recoverNearest(code, lat, lon) for lat, lon in centres}
        if len(codes) == 1:
            return _centre(codes.pop(), (span[0], ends[last + state_words]))
        break
    return Unclear("incomplete", span)


def _state(words: list[str]) -> tuple[str | None, int]:
    """The state that the words begin with, and how many words name it."""
    for count in range(min(3, len(words)), 0, -1):
        if state := STATE_WORDS.get(" ".join(words[:count]).lower()):
            return state, count
    return None, 0
