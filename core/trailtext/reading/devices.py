"""What inReach, ZOLEO and SPOT messengers add to the words that someone typed."""

import re
from dataclasses import dataclass

from trailtext.geography.positions import write_position
from trailtext.geography.positions.readings import Found, exactly
from trailtext.records.inbound import Inbound
from trailtext.records.place import Position
from trailtext.types import Device

_LAT = r"(?P<lat>[-+]?\d{1,3}\.\d{1,15})"
_LON = r"(?P<lon>[-+]?\d{1,3}\.\d{1,15})"
_LABELLED = rf"Lat(?:itude)?:? ?{_LAT}[\s,]{{1,4}}Lon(?:gitude)?:? ?{_LON}"
_HTTP = r"(?:https?://)?(?:www\.)?"
_GARMIN_LINK = (
    rf"{_HTTP}(?:inreachlink\.com|\binr\.ch/|(?:\w{{1,8}}\.)?explore\.garmin\.com/textmessage)"
    r"[^\s(]*"
)
_GARMIN_POSITION = rf"{_GARMIN_LINK}\s{{0,4}}\( ?{_LAT}, ?{_LON} ?\)"
_SIGNATURE = r" - [^\s?]{1,30}(?: [^\s?]{1,30}){0,3}\s{0,4}\Z"
_ZOLEO_LINK = rf"(?:\bMap:?\s{{0,3}})?{_HTTP}(?:sms2zoleo\.com|\bzoleo\.com/(?=\w))\S*"
_SPOT_LINK = rf"{_HTTP}(?:\bfms\.ws|(?:\w{{1,8}}\.)?findmespot\.com)/"


def _patterns(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.I | re.A | re.M) for pattern in patterns]


# Any of these shows a messenger. Those that hold a position come before those that would split it.
_SUFFIXES = _patterns(
    rf"{_GARMIN_POSITION}(?:{_SIGNATURE})?",
    rf"{_GARMIN_LINK}\s{{1,4}}{_LABELLED}",
    rf"{_GARMIN_LINK}(?:\s{{0,4}}\([-\d., ]{{0,30}}\Z|{_SIGNATURE})?",
    rf"sent this message from:?\s{{1,4}}{_LABELLED}",
    rf"(?:\b(?:my|current) )?location(?: is|:) {_LAT}, ?{_LON}[\s.,]{{1,4}}{_ZOLEO_LINK}",
    _ZOLEO_LINK,
    rf"{_SPOT_LINK}[\w-]{{1,20}}/{_LAT}(?P<ns>[NS])/{_LON}(?P<ew>[EW])",
    rf"{_SPOT_LINK}\S*",
    r"GPS location Date/Time: ?[\d/: -]{0,24}[A-Z]{0,5}",
)
# A person could have typed these, so they go only once a suffix has shown a messenger.
_BOILERPLATE = _patterns(
    rf"^Latitude: ?{_LAT}\s{{1,4}}Longitude: ?{_LON}",
    r"View the location or send a reply(?: to [^:\n]{1,40})?:",
    r"(?:Click the link below to see where I am located|Do not reply directly to this message)\.?",
    r"^ ?Message: ?",
)


@dataclass(frozen=True)
class Stripped:
    text: str
    satellite: bool
    position: Position | None


def strip_suffix(body: str) -> Stripped:
    """A device's link opens a page with the sender's position, so none is left in the text."""
    text, matches = _remove(_SUFFIXES, body)
    if not matches:
        return Stripped(body, satellite=False, position=None)
    text, more = _remove(_BOILERPLATE, text)
    position = next(filter(None, map(_position, matches + more)), None)
    if position and _is_pasted(matches[0]):
        return Stripped(f"{text} {write_position(position)}", satellite=False, position=None)
    return Stripped(text, satellite=True, position=position)


def device_of(inbound: Inbound, before: Device) -> Device:
    """A messenger may leave its suffix off, so it is remembered until a picture is asked for."""
    wants_picture = not {"map", "maps_on"}.isdisjoint(inbound.requests)
    return inbound.device or ("phone" if wants_picture else before)


def _is_pasted(suffix: re.Match[str]) -> bool:
    """An inReach puts its suffix last, so words after it were typed on a phone."""
    after = _remove(_SUFFIXES + _BOILERPLATE, suffix.string[suffix.end() :])[0]
    has_later_suffix = any(p.search(suffix.string, suffix.end()) for p in _SUFFIXES)
    return suffix.re is _SUFFIXES[0] and not has_later_suffix and len(after.split()) > 1


def _remove(patterns: list[re.Pattern[str]], text: str) -> tuple[str, list[re.Match[str]]]:
    matches: list[re.Match[str]] = []
    for pattern in patterns:
        # A forwarded message holds someone else's suffix. The sender's own comes last.
        if found := list(pattern.finditer(text)):
            matches += reversed(found)
            text = pattern.sub(" ", text)
    return text, matches


def _position(match: re.Match[str]) -> Position | None:
    """Never repaired: a receiver does not mistype."""
    groups = match.groupdict()
    if "lat" not in groups:
        return None
    lat, lon = float(groups["lat"]), float(groups["lon"])
    reading = exactly(
        -abs(lat) if groups.get("ns") in ("S", "s") else lat,
        -abs(lon) if groups.get("ew") in ("W", "w") else lon,
        match.span(),
    )
    return reading.position if isinstance(reading, Found) else None
