"""Towns and neighbourhoods: GeoNames' for the US and Canada, and smaller ones from ZIP codes."""

import gzip
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from statistics import median
from typing import NamedTuple

import zipcodes

from trailtext.geography.jurisdictions import codes_in
from trailtext_workers.geometry.entry import Entry

VILLAGE_POPULATION = 300
"""Assumed for a place with a post office that GeoNames lacks. GeoNames starts at 500."""

_DISTRICT_POPULATION = 3000
_CITY_ZIP_COUNT = 3
_SAME_TOWN_DEGREES = 0.04


class Zip(NamedTuple):
    city: str
    state: str
    lat: float
    lon: float
    is_box: bool


@dataclass(frozen=True)
class Postal:
    zips: dict[str, Zip]
    shared: set[tuple[str, str]]
    """The towns, with their states, whose streets are split among several ZIP codes."""
    towns: list[Entry]
    districts: list[Entry]
    """Suburbs and post offices that go by a name of their own within another town."""


def read_geonames() -> Iterator[Entry]:
    """Largest first."""
    for name, state, lat, lon, population in _rows("towns.tsv.gz"):
        weight = int(population) or VILLAGE_POPULATION
        yield Entry(name, sys.intern(state), float(lat), float(lon), weight)


def read_abroad() -> Iterator[tuple[str, int]]:
    """Other countries and their largest cities, with their populations."""
    return ((name, int(population)) for name, population in _rows("abroad.tsv.gz"))


def read_postal() -> Postal:
    zips: dict[str, Zip] = {}
    by_town: defaultdict[tuple[str, str], list[Zip]] = defaultdict(list)
    by_other_name: defaultdict[tuple[str, str], list[Zip]] = defaultdict(list)
    for state in sorted(codes_in("US")):
        for row in zipcodes.filter_by(state=state):
            lat, lon, kind = float(row["lat"] or 0), float(row["long"] or 0), row["zip_code_type"]
            if not lat or kind == "MILITARY":
                continue
            code = Zip(sys.intern(row["city"]), state, lat, lon, kind == "PO BOX")
            zips[row["zip_code"]] = code
            if row["active"] and kind != "UNIQUE":
                by_town[code.city, state].append(code)
                for name in row["acceptable_cities"]:
                    by_other_name[name, state].append(code)
    towns: list[Entry] = []
    districts: list[Entry] = []
    for town, codes in by_town.items():
        is_alias = all(code.is_box for code in codes) and any(
            abs(host.lat - codes[0].lat) + abs(host.lon - codes[0].lon) < _SAME_TOWN_DEGREES
            for host in by_other_name.get(town, ())
        )
        weight = VILLAGE_POPULATION * len(codes) ** 2
        (districts if is_alias else towns).append(_entry(*town, codes, min(weight, 20_000)))
    for town, codes in by_other_name.items():
        # In the country, another name in the same ZIP code can be twenty miles from its centre.
        urban = [c for c in codes if len(by_town[c.city, c.state]) >= _CITY_ZIP_COUNT]
        if urban and town not in by_town:
            districts.append(_entry(*town, urban, _DISTRICT_POPULATION))
    shared = {town for town, codes in by_town.items() if sum(not c.is_box for c in codes) > 1}
    return Postal(zips, shared, towns, districts)


def _entry(name: str, state: str, codes: list[Zip], weight: float) -> Entry:
    if len(codes) == 1:
        return Entry(name, state, codes[0].lat, codes[0].lon, weight)
    # A box's ZIP code is at the post office, while a street one's centre can be out in the hills.
    central = [code for code in codes if code.is_box] if len(codes) <= 4 else codes
    lat = median(code.lat for code in central or codes)
    lon = median(code.lon for code in central or codes)
    return Entry(name, state, round(lat, 4), round(lon, 4), weight)


def _rows(name: str) -> Iterator[list[str]]:
    packed = files("trailtext.geography").joinpath(f"data/{name}").read_bytes()
    return (line.split("\t") for line in gzip.decompress(packed).decode().splitlines())
