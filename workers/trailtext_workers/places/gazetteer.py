"""Every place that is known offline: PCT landmarks, regions, and US towns."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import tzfpy
from rapidfuzz import process
from rapidfuzz.distance import OSA

from trailtext.geography.landmarks import Landmark, landmarks
from trailtext.geography.names import STATES, Name, is_misspelling, key_of
from trailtext.types import METRES_PER_MILE, BBox
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.geometry.mileage import GEOD, Floats
from trailtext_workers.places.coverage import jurisdictions_of
from trailtext_workers.places.postal import Zip, read_postal
from trailtext_workers.places.regions import regions

LANDMARK_WEIGHT = 24

_PCT_STOP_RANK = 2
_RANK_FLOORS = (40, 12, 4, 2)
"""The least weight of each rank but the last."""
_ON_TRAIL_MILES = 12
_NEARBY_MILES = 40


@dataclass(frozen=True, slots=True)
class Settlement:
    name: str
    state: str
    lat: float
    lon: float
    rank: int
    """From 0, a large city, to 4, a village. PCT stops are 2."""


@dataclass(frozen=True)
class _Index:
    by_key: dict[str, list[Entry]]
    keys_by_initial: dict[str, list[str]]
    zips: dict[str, Zip]
    settlements: list[Settlement]
    """Most important first."""
    positions: Floats
    """The settlements' longitudes, and their latitudes."""


def warm() -> None:
    """Load the offline data now, so that forked workers share it."""
    _index()
    tzfpy.get_tz(0, 0)


def lookup(name: Name) -> list[Entry]:
    """The places with exactly this name, in the state if one is given."""
    entries = _index().by_key.get(name.key, [])
    if name.county:
        counties = [c.shape for c in lookup(Name(f"{name.county} county", name.state))]
        entries = [e for e in entries if any(county.intersects(e.shape) for county in counties)]
    if name.state is None:
        return entries
    if stated := [entry for entry in entries if entry.state == name.state]:
        return stated
    # "Cascades, WA" means that state's share of the range, if it has a name, or else all of it.
    for entry in entries:
        if entry.state is None and name.state in jurisdictions_of(entry.shape):
            return lookup(Name(key_of(f"{STATES[name.state]} {entry.name}"))) or [entry]
    return []


def lookalikes(name: Name) -> list[Entry]:
    """The places of which this is the likeliest misspelling."""
    keys = _index().keys_by_initial.get(name.key[0], [])
    close = process.extract(name.key, keys, scorer=OSA.distance, score_cutoff=3, limit=None)
    found: list[Entry] = []
    least = None
    for key, distance, _ in close:
        if least is not None and distance > least:
            break
        if is_misspelling(name.key, key) and (entries := lookup(replace(name, key=key))):
            found, least = found + entries, distance
    return list(dict.fromkeys(found))


def zip_code(code: str) -> Entry | None:
    found = _index().zips.get(code)
    if found is None:
        return None
    label = f"{found.city}, {found.state} {code}"
    return Entry(found.city, found.state, found.lat, found.lon, 1, qualified=label)


def towns_in(bbox: BBox) -> list[Settlement]:
    """Most important first."""
    west, south, east, north = bbox
    index = _index()
    lon, lat = index.positions
    across = (lon >= west) & (lon <= east) if west <= east else (lon >= west) | (lon <= east)
    inside = np.flatnonzero(across & (lat >= south) & (lat <= north))
    return [index.settlements[number] for number in inside]


def landmark_near(lon: float, lat: float, *, on_trail: bool) -> str | None:
    """A name that lets a reader confirm a position. On the PCT, places along it come first."""
    marks, positions = _confirming()
    miles = _miles_to(lon, lat, positions)
    if on_trail and miles.min() <= _ON_TRAIL_MILES:
        return marks[int(miles.argmin())].name
    nearby = towns_in((lon - 1, lat - 0.6, lon + 1, lat + 0.6))
    names = [mark.name for mark in marks] + [town.name for town in nearby]
    if nearby:
        towns = np.array([(town.lon, town.lat) for town in nearby]).T
        miles = np.concatenate([miles, _miles_to(lon, lat, towns)])
    return names[int(miles.argmin())] if miles.min() <= _NEARBY_MILES else None


def _miles_to(lon: float, lat: float, positions: Floats) -> Floats:
    count = positions.shape[1]
    metres = GEOD.inv(np.full(count, lon), np.full(count, lat), *positions)[2]
    miles: Floats = np.asarray(metres) / METRES_PER_MILE
    return miles


@cache
def _confirming() -> tuple[list[Landmark], Floats]:
    """Hikers know the towns and passes. A lesser lake or summit would confirm little."""
    marks = [m for m in landmarks() if m.kind not in ("peak", "lake", "spot")]
    return marks, np.array([(mark.lon, mark.lat) for mark in marks]).T


@cache
def _index() -> _Index:
    by_key: defaultdict[str, list[Entry]] = defaultdict(list)
    settlements = []
    for mark in landmarks():
        detail = None if mark.mile is None else f"near PCT mile {mark.mile:.0f}"
        entry = Entry(mark.name, mark.state, mark.lat, mark.lon, LANDMARK_WEIGHT, detail)
        for key in {key_of(name) for name in (mark.name, *mark.aliases)}:
            by_key[key].append(entry)
        if mark.kind == "town":
            settlements.append(
                Settlement(mark.name, mark.state, mark.lat, mark.lon, _PCT_STOP_RANK)
            )
    for entry, names in regions():
        for key in {key_of(name) for name in names}:
            by_key[key].append(entry)
    postal = read_postal()
    for entries in (postal.towns, postal.districts):
        for entry in entries:
            namesakes = by_key[key_of(entry.name)]
            # A name and a state mean one place, and a state's own name goes without the state.
            twin = next((other for other in namesakes if other.state == entry.state), None)
            if twin is None:
                namesakes.append(entry)
            elif twin.outline and twin.name == entry.name:
                namesakes.insert(0, entry)
            else:
                continue
            if entries is postal.towns and entry.state:
                rank = sum(entry.weight < floor for floor in _RANK_FLOORS)
                settlements.append(Settlement(entry.name, entry.state, entry.lat, entry.lon, rank))
    settlements.sort(key=lambda town: town.rank)
    keys_by_initial: defaultdict[str, list[str]] = defaultdict(list)
    for key in by_key:
        keys_by_initial[key[0]].append(key)
    positions = np.array([(town.lon, town.lat) for town in settlements]).T.copy()
    return _Index(dict(by_key), dict(keys_by_initial), postal.zips, settlements, positions)
