"""The US Census Bureau's geocoder, which estimates where a street address lies."""

import re
from typing import NamedTuple

from trailtext.errors import Unavailable
from trailtext.records.place import Position
from trailtext_workers.http import Http

URL = "https://geocoding.geo.census.gov/geocoder/locations/onelineaddress"
LONGEST_ADDRESS = 100

_TIMEOUT_S = 4
_STAYS_IN_CAPITALS = re.compile(r"\b(?:[NS][EW]|US)\b|(?<=, )[A-Z]{2}\b(?=,| \d|$)")


class Match(NamedTuple):
    address: str
    """As the Census matched it, which may differ from what was asked."""
    lat: float
    lon: float


def matches(http: Http, address: str) -> list[Match]:
    """Raises `Unavailable`. The address needs a town and state, or a ZIP code."""
    params = {"address": address, "benchmark": "Public_AR_Current", "format": "json"}
    reply = http.request(URL, params, timeout_s=_TIMEOUT_S, deadline_s=_TIMEOUT_S + 1).json()
    try:
        found = []
        for row in reply["result"]["addressMatches"]:
            at = Position(lat=row["coordinates"]["y"], lon=row["coordinates"]["x"])
            found.append(Match(_tidy(row["matchedAddress"]), at.lat, at.lon))
    except (KeyError, TypeError, ValueError):
        raise Unavailable("The Census geocoder's reply cannot be read.") from None
    return found


def _tidy(matched: str) -> str:
    """ "412 E MARIPOSA ST, ALTADENA, CA, 91001" is "412 E Mariposa St, Altadena, CA 91001"."""
    plain = " ".join(re.sub(r"[^A-Za-z0-9,' -]", " ", matched).split())[:LONGEST_ADDRESS]
    plain = re.sub(r",(?= \d{5}$)", "", plain)
    kept = {match.start() for match in _STAYS_IN_CAPITALS.finditer(plain)}
    return re.sub(r"[\w']+", lambda w: w[0] if w.start() in kept else w[0].capitalize(), plain)
