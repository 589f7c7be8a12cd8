"""One latitude or longitude: every way to read the text that starts at an offset."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

Axis = Literal["lat", "lon"]

_HEMISPHERE = r"(?:north|south|east|west|norte|sur|este|oeste|[nsewo])(?![a-z])"
_LABEL = r"(?:lat(?:itude?)?|lon(?:g(?:itude?)?)?|lng)(?![a-z])"
_DEGREE = r" ?(?:[°*^]|(?:degrees?|degs?|grados?|d)(?![a-z])\.?)"
_MINUTE = r" ?(?:'(?!')|(?:minutes?|minutos?|mins?|m)(?![a-z])\.?)"
# A bare "s" means seconds only after a bare "m". Anywhere else it means south.
_SECOND = (
    r"(?: ?(?:\"|''?|(?:seconds?|segundos?|secs?)(?![a-z]))|(?(letter)s(?![a-df-mp-rt-vx-z])))"
)
_FRACTION = r"(?:[.,]\d{1,20})?(?!\.?\d)"
_GAP = r"(?: {1,3}|[:.-])"
_THEN_MINUTES = rf"(?P<d>\d{{1,3}})(?:(?P<mark>{_DEGREE}) {{0,3}}|{_GAP})"

START = re.compile(
    rf"(?:(?<![a-z0-9'])|(?<=[a-z]{{2}})(?=\d\d\.\d{{3}}))(?<!\d\.)"
    rf"(?:{_LABEL}|{_HEMISPHERE}|[+-]|\d)",
    re.I | re.A,
)
_PREFIX = re.compile(
    rf"(?:(?P<label>{_LABEL})(?: is| es)?[\s.:=\"]{{0,5}})?"
    rf"(?:(?P<hemisphere>{_HEMISPHERE})[ :.]{{0,3}})?"
    r"(?:(?P<sign>[+-]|(?:minus|negative|menos)\b) ?)?",
    re.I,
)
_SUFFIX = re.compile(
    rf"(?: {{0,2}}(?P<hemisphere>{_HEMISPHERE}))?(?: {{0,2}}(?P<label>{_LABEL}))?", re.I
)
_BODIES = [
    re.compile(body, re.I | re.A)
    for body in (
        rf"(?P<d>\d{{1,3}}{_FRACTION})(?P<mark>{_DEGREE})?",
        rf"{_THEN_MINUTES}(?<!\d\.)(?P<m>\d{{1,2}}{_FRACTION})(?:{_MINUTE})?",
        rf"{_THEN_MINUTES}(?P<m>\d{{1,2}})(?:(?:(?P<letter> ?m(?![a-z]))|{_MINUTE}) {{0,3}}|{_GAP})"
        rf"(?P<s>\d{{1,2}}{_FRACTION})(?:{_SECOND})?",
        # Run together, as aviation notices and NMEA write them: 472542N, 4725.704N.
        r"(?P<packed>)(?P<d>\d{2,3})(?P<m>\d\d)(?P<s>\d\d(?:\.\d{1,6})?)(?!\.?\d)",
        r"(?P<packed>)(?P<d>\d{2,3})(?P<m>\d\d\.\d{1,6})(?!\.?\d),?",
    )
]


@dataclass(frozen=True)
class Angle:
    start: int
    end: int
    parts: tuple[str, ...]
    """Degrees, then any minutes and seconds, as typed."""
    sign: str
    marked: bool
    """It has a degree sign."""
    odd: bool
    """Its parts are joined as a date's or a phone number's are, or not at all."""
    hemisphere: str
    label: str

    @property
    def axis(self) -> Axis | None:
        if self.hemisphere:
            return "lat" if self.hemisphere in "ns" else "lon"
        if self.label:
            return "lat" if self.label.startswith("lat") else "lon"
        return None

    @property
    def decimals(self) -> int:
        return len(self.parts[-1].replace(",", ".").partition(".")[2])

    @property
    def negative(self) -> bool:
        return self.sign not in ("", "+") or self.hemisphere in ("s", "w", "o")

    @property
    def possible(self) -> bool:
        """Whether the minutes and seconds exist. Apps round 59.96 seconds up to 60."""
        return all(number <= 60 for number in self._numbers[1:])

    @property
    def values(self) -> tuple[float, ...]:
        """In degrees as written, then negated if nothing states the sign."""
        size = sum(number / 60**place for place, number in enumerate(self._numbers))
        if self.negative:
            return (-size,)
        return (size,) if self.sign or self.hemisphere else (size, -size)

    @property
    def _numbers(self) -> list[float]:
        return [float(part.replace(",", ".")) for part in self.parts]


def angles_at(text: str, start: int) -> Iterator[Angle]:
    """A letter after the number may belong to the next one, so both readings are given."""
    prefix = _PREFIX.match(text, start)
    for pattern in _BODIES:
        if not prefix or not (body := pattern.match(text, prefix.end())):
            continue
        groups = body.groupdict()
        parts = tuple(groups[name] for name in "dms" if name in groups)
        angle = Angle(
            start=start,
            end=body.end(),
            parts=parts,
            sign=prefix["sign"] or "",
            marked=bool(groups.get("mark")),
            odd="packed" in groups or (len(parts) > 1 and text[body.end("d")] in ".-"),
            hemisphere=(prefix["hemisphere"] or "")[:1].lower(),
            label=(prefix["label"] or "").lower(),
        )
        yield angle
        if suffix := _SUFFIX.match(text, angle.end):
            if suffix["hemisphere"] and not angle.hemisphere:
                letter = suffix["hemisphere"][0].lower()
                angle = replace(angle, end=suffix.end("hemisphere"), hemisphere=letter)
                yield angle
            if suffix["label"] and not angle.label:
                yield replace(angle, end=suffix.end(), label=suffix["label"].lower())
