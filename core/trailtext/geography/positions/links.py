"""Map links, geo: URIs and vCards. A link is read and never fetched."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from trailtext.geography.positions.degrees import read_degrees
from trailtext.geography.positions.plus_codes import read_plus_codes
from trailtext.geography.positions.readings import Found, Reading, Unclear, exactly
from trailtext.types import Span

LINK = re.compile(
    r"(?:\bhttps?://|\bgeo:(?=[-+\d])|(?<![\w.-])(?:[a-z0-9-]{1,40}\.){1,4}[a-z]{2,10}(?=/|\?\w+=))"
    # People paste a pair with its space into a link: ?q=47.4284, -121.4137
    r"(?:(?<=\d,) (?=-?\d{1,3}\.\d)|[^\s<>])*(?<![.,;!?])",
    re.I,
)
VCARD = re.compile(r"BEGIN:VCARD.*?(?:END:VCARD|\Z)", re.I | re.S)
_MAP_LINK = re.compile(
    r"geo:|(?:https?://)?(?:[\w-]+\.){0,3}(?:maps\.(?:apple|google|app\.goo)\b|goo\.gl/maps"
    r"|(?:google|bing)\.[a-z.]{2,6}/maps|g\.co/kgs|share\.google|(?:caltopo|sartopo|gaiagps|onxmaps|what3words"
    r"|waze|inreachlink|sms2zoleo|findmespot)\.com|(?:share|explore)\.garmin\.com"
    r"|(?:openstreetmap|osm)\.org|w3w\.co|plus\.codes|fms\.ws|omaps\.app|osmand\.net)",
    re.I,
)
_THREE_WORDS = re.compile(r"///[^\W\d]{2,30}\.[^\W\d]{2,30}\.[^\W\d]{2,30}")

_NUMBER = r"[-+]?\d{1,3}(?:\.\d{1,20})?(?!\.?\d)"
_LAT, _LON = rf"(?P<lat>{_NUMBER})", rf"(?P<lon>{_NUMBER})"
_PAIR = rf"{_LAT}[,~][ +]?{_LON}"


def _patterns(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.I | re.A) for pattern in patterns]


_PINS = _patterns(
    rf".*/maps/dir/.*!1d{_LON}!2d{_LAT}",  # The last stop of a route.
    rf".*!3d{_LAT}!4d{_LON}",  # Google lists the places looked at earlier first.
    rf".*?[?&]popupLoc={_LON}/{_LAT}",
    rf".*?[?&#](?:coordinate|q|query|daddr|destination|pin)=(?:loc:)?[ +]?{_PAIR}",
    rf".*?[?&]mlat={_LAT}&mlon={_LON}",
    rf".*?/maps/(?:place|search|dir/[^/]*)/{_PAIR}",
)
_VIEWS = _patterns(
    rf".*?[?&#]ll={_PAIR}",
    rf"geo:(?!0,0\b(?!\.)){_LAT}[,;]{_LON}",
    rf"(?=.*?[?&#]lat(?:itude)?={_LAT})(?=.*?[?&#](?:lon|lng|long|longitude)={_LON})",
    rf".*?/@{_PAIR}",
    rf".*?[?&]loc=[\d.]{{1,8}}/{_LON}/{_LAT}",
    rf".*?[#&]map=[\d.]{{1,8}}/{_LAT}/{_LON}",
    rf".*?[?&#](?:center|cp|sll)={_PAIR}",
)
# The view of a route is centred between its stops, where nobody is.
_DIRECTIONS = re.compile(r"/maps/dir/|/directions\b|[?&](?:daddr|destination)=", re.I)
# Where a link spells its pin in another notation, such as degrees and minutes or a plus code.
_SPELT_PIN = re.compile(
    r"(?:/maps/(?:place|search)/|[?&](?:q|query)=|plus\.codes/)([^/&?]{6,80})", re.I
)


def read_vcards(text: str) -> Iterator[Reading]:
    for card in VCARD.finditer(text):
        unfolded = re.sub(r"\r?\n[ \t]", "", card[0]).replace("\\", "")
        if readings := list(read_links(unfolded)):
            best = max(readings, key=lambda reading: isinstance(reading, Found))
            yield replace(best, span=card.span())


def read_links(text: str) -> Iterator[Reading]:
    for link in LINK.finditer(text):
        url, span = unquote(link[0]).replace("\\", "").replace("&amp;", "&"), link.span()
        reading = _first(_PINS, url, span) or _spelt(url, span)
        if not reading and not _DIRECTIONS.search(url):
            reading = _first(_VIEWS, url, span)
        if reading:
            yield reading
        elif _MAP_LINK.match(url):
            yield Unclear("link", span)
    yield from (Unclear("link", match.span()) for match in _THREE_WORDS.finditer(text))


def _first(patterns: list[re.Pattern[str]], url: str, span: Span) -> Reading | None:
    for pattern in patterns:
        if match := pattern.match(url):
            if "." not in match["lat"] + match["lon"] and not _MAP_LINK.match(url):
                continue
            return exactly(float(match["lat"]), float(match["lon"]), span)
    return None


def _spelt(url: str, span: Span) -> Reading | None:
    if not (_MAP_LINK.match(url) and (pin := _SPELT_PIN.search(url))):
        return None
    # A plus is a space, except the first in a plus code.
    spaced = pin[1].replace("+", " ")
    for reading in (*read_degrees(spaced), *read_plus_codes(spaced.replace(" ", "+", 1))):
        if isinstance(reading, Found):
            return replace(reading, span=span)
    return None
