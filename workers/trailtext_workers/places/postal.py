"""US towns and ZIP codes, from the zipcodes package."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import zipcodes

from trailtext.geography.names import STATES
from trailtext_workers.geometry.entry import Entry

_CITY_ZIP_COUNT = 3
_SAME_TOWN_DEGREES = 0.04


class Zip(NamedTuple):
    city: str
    state: str
    lat: float
    lon: float
    kind: str


@dataclass(frozen=True)
class Postal:
    zips: dict[str, Zip]
    towns: list[Entry]
    districts: list[Entry]
    """Suburbs and post offices that go by a name of their own within another town."""


def read_postal() -> Postal:
    zips: dict[str, Zip] = {}
    by_town: defaultdict[tuple[str, str], list[Zip]] = defaultdict(list)
    by_other_name: defaultdict[tuple[str, str], list[Zip]] = defaultdict(list)
    for state in STATES:
        for row in zipcodes.filter_by(state=state):
            lat, lon = float(row["lat"] or 0), float(row["long"] or 0)
            if not lat or row["zip_code_type"] == "MILITARY":
                continue
            code = zips[row["zip_code"]] = Zip(row["city"], state, lat, lon, row["zip_code_type"])
            if row["active"] and code.kind != "UNIQUE":
                by_town[code.city, state].append(code)
                for name in row["acceptable_cities"]:
                    by_other_name[name, state].append(code)
    towns: list[Entry] = []
    districts: list[Entry] = []
    for town, codes in by_town.items():
        is_alias = all(code.kind == "PO BOX" for code in codes) and any(
            abs(host.lat - codes[0].lat) + abs(host.lon - codes[0].lon) < _SAME_TOWN_DEGREES
            for host in by_other_name.get(town, ())
        )
        (districts if is_alias else towns).append(_entry(*town, codes, len(codes)))
    for town, codes in by_other_name.items():
        # In the country, another name in the same ZIP code can be twenty miles from its centre.
        urban = [c for c in codes if len(by_town[c.city, c.state]) >= _CITY_ZIP_COUNT]
        if urban and town not in by_town:
            districts.append(_entry(*town, urban, len(urban) / 2))
    return Postal(zips, towns, districts)


def _entry(name: str, state: str, codes: list[Zip], weight: float) -> Entry:
    if len(codes) == 1:
        return Entry(name, state, codes[0].lat, codes[0].lon, weight)
    # A box's ZIP code is at the post office, while a street one's centre can be out in the hills.
    central = [code for code in codes if code.kind == "PO BOX"] if len(codes) <= 4 else codes
    lat = median(code.lat for code in central or codes)
    lon = median(code.lon for code in central or codes)
    return Entry(name, state, round(lat, 4), round(lon, 4), weight)
