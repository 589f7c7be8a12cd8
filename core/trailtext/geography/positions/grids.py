"""UTM, and the MGRS and US National Grid references that are built on it."""

import re
from collections.abc import Iterator
from functools import cache

import pygeodesy
from pyproj import Transformer

from trailtext.geography.positions.coverage import in_coverage
from trailtext.geography.positions.readings import Reading, Unclear, exactly
from trailtext.types import Span

_BANDS = "CDEFGHJKLMNPQRSTUVWX"
_BAND_SLACK_DEG = 0.5
_LAST_NAD27_ZONE = 22

_ZONE = r"(?<![a-z0-9])(?<!\d[.:])(?P<zone>[0-5]?[1-9]|[1-6]0)"
_METRES = (
    r"(?:(?:e|easting|x)[ :=]{0,3})?(?P<east>0?[1-8]\d{5})(?:\.\d{1,4})?(?: ?m)?(?: ?e)?"
    r"[\s,;/]{1,4}"
    r"(?:(?:n|northing|y)[ :=]{0,3})?(?P<north>\d{7})(?:\.\d{1,4})?(?: ?m)?(?: ?n)?(?![a-z0-9])"
)
_BAND = r" ?(?P<band>north|south|[c-hj-np-x](?![a-z]))?"
_UTM = (
    re.compile(
        rf"(?:\butm[ :]{{0,3}})?(?:\bzon[ea] ?)?{_ZONE}{_BAND}"
        rf"[\s,;:/]{{0,4}}(?<!\d){_METRES}",
        re.I | re.A,
    ),
    re.compile(
        rf"(?<![a-z0-9.]){_METRES}[\s,;(]{{1,4}}(?:utm ?)?"
        rf"(?:zon[ea] ?|(?=\d\d?[c-x]\b)){_ZONE}{_BAND}(?![a-z0-9])",
        re.I | re.A,
    ),
)
_NORTHING_FIRST = re.compile(
    rf"{_ZONE}{_BAND}[\s,;:/]{{1,4}}(?:n ?)?(?P<north>[1-9]\d{{6}})(?: ?m)?(?: ?n)?[\s,;/]{{1,4}}"
    r"(?:e ?)?(?P<east>0?[1-8]\d{5})(?: ?m)?(?: ?e)?(?![a-z0-9])",
    re.I | re.A,
)
_NO_ZONE = re.compile(rf"(?<![a-z0-9.$]){_METRES}", re.I | re.A)
_CUT_OFF = re.compile(rf"{_ZONE}[c-hj-np-x] 0?[1-8]\d{{5}}\b", re.I | re.A)
_NAD27 = re.compile(r"\bnad[ -]?(?:19)?27\b", re.I)

_GRID_LABEL = r"\b(?:mgrs|usng|grid)[ :]{1,3}"
_MGRS = re.compile(
    rf"(?P<label>{_GRID_LABEL})?{_ZONE}(?P<gap> ?)(?P<band>[c-hj-np-x]) ?"
    r"(?P<square>[a-hj-np-z][a-hj-np-v]) ?(?P<digits>\d{2,5}[ ,]{1,2}\d{2,5}|\d{4,10})(?![a-z0-9])",
    re.I | re.A,
)
_MGRS_NO_ZONE = re.compile(rf"{_GRID_LABEL}(?:[a-z]{{2}} ?)?\d{{3,5}} ?\d{{3,5}}\b", re.I | re.A)


def read_utm(text: str) -> Iterator[Reading]:
    nad27 = bool(_NAD27.search(text))
    for pattern in (*_UTM, _NORTHING_FIRST):
        for match in pattern.finditer(text):
            yield _utm(match, nad27=nad27)
    for pattern in (_NO_ZONE, _CUT_OFF):
        yield from (Unclear("incomplete", match.span()) for match in pattern.finditer(text))


def _utm(match: re.Match[str], *, nad27: bool) -> Reading:
    zone, band, span = int(match["zone"]), (match["band"] or "").upper(), match.span()
    metres = float(match["east"]), float(match["north"])
    south = band == "SOUTH" or "C" <= band <= "M"
    reading = _unproject(zone, *metres, span, south=south, nad27=nad27)
    if band in ("N", "NORTH", "SOUTH") or _in_band(reading, band):
        return reading
    if not band:
        return reading if in_coverage(reading) else Unclear("incomplete", span)
    if band == "S" and not in_coverage(reading):
        # Band S is north of the equator. A northing far from it shows that S meant south.
        return _unproject(zone, *metres, span, south=True)
    return Unclear("impossible", span)


def read_mgrs(text: str) -> Iterator[Reading]:
    for match in _MGRS.finditer(text):
        reading = _mgrs(match)
        # Ordinary words fit the pattern too: "12 pct 1500 1700".
        spelt_as_grid = not match["gap"] and len(match["digits"]) >= 7
        set_apart = not match["gap"] or match.end("band") < match.start("square")
        if match["label"] or spelt_as_grid or (set_apart and in_coverage(reading)):
            yield reading
    yield from (Unclear("incomplete", match.span()) for match in _MGRS_NO_ZONE.finditer(text))


def _mgrs(match: re.Match[str]) -> Reading:
    zone, band, span = int(match["zone"]), match["band"].upper(), match.span()
    groups = re.findall(r"\d+", match["digits"])
    digits = "".join(groups)
    half = len(digits) // 2
    if len(digits) % 2 or len(groups[0]) != len(groups[-1]):
        return Unclear("incomplete", span)
    east, north = ((int(part) + 0.5) * 10 ** (5 - half) for part in (digits[:half], digits[half:]))
    try:
        utm = pygeodesy.Mgrs(zone, match["square"].upper(), east, north, band=band).toUtm()
    except ValueError:
        return Unclear("impossible", span)
    reading = _unproject(zone, utm.easting, utm.northing, span, south=band < "N")
    return reading if _in_band(reading, band) else Unclear("impossible", span)


def _unproject(
    zone: int, east: float, north: float, span: Span, *, south: bool, nad27: bool = False
) -> Reading:
    if nad27 and (south or zone > _LAST_NAD27_ZONE):
        return Unclear("impossible", span)
    epsg = (26700 if nad27 else 32700 if south else 32600) + zone
    lat, lon = _to_wgs84(epsg).transform(east, north)
    return exactly(lat, lon, span)


@cache
def _to_wgs84(epsg: int) -> Transformer:
    return Transformer.from_crs(epsg, 4326)


def _in_band(reading: Reading, band: str) -> bool:
    if not band or isinstance(reading, Unclear):
        return False
    south = -80 + 8 * _BANDS.index(band)
    north = south + (12 if band == "X" else 8)
    return south - _BAND_SLACK_DEG <= reading.position.lat <= north + _BAND_SLACK_DEG
