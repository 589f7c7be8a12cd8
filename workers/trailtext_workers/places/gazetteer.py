"""Every place that is known offline: towns, trails' landmarks, states, counties and regions."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files

import jellyfish
import numpy as np
import tzfpy
from rapidfuzz import process
from rapidfuzz.distance import OSA

from trailtext.geography.names import is_misspelling, key_of
from trailtext.geography.trails import Landmark, profiles
from trailtext.locales import ENGLISH
from trailtext.reading.place_words import listed
from trailtext.types import METRES_PER_MILE, BBox
from trailtext_workers.geometry.entry import Entry, pinned
from trailtext_workers.geometry.mileage import GEOD, Floats
from trailtext_workers.places import boundaries, frequencies, regions, towns
from trailtext_workers.places.prebuilt import PackedDict, prebuilt

_LANDMARK_WEIGHTS = {"town": 80_000, "spot": 5_000}
_LANDMARK_WEIGHT = 40_000
"""Senders name a trail's pass or resupply stop as often as a town of this size."""
_SHORT_PASS_WEIGHT = 4_000
"""Hikers say "Harts" for Harts Pass."""
_PASSES = ("Pass", "Saddle", "Gap", "Meadows")
_PART_WEIGHT = 1_000
"""What a part of a name counts for: Pine Cove, or Maui for Maui County."""
_SHORTEST_RESPACED = 7
_ZIP_REACH_DEGREES = 0.8
_SHORTEST_BY_SOUND = 7
_SAME_PLACE_DEGREES = 0.25
_JOINED_ARTICLE = re.compile(r"^(la|le|el|de|du|mc) ")
_STOP_RANK = 2
_RANK_FLOORS = (400_000, 100_000, 20_000, 3_000)
"""The least population of each rank but the last."""
_ON_TRAIL_MILES = 2
_NEARBY_MILES = 40


@dataclass(frozen=True, slots=True)
class Settlement:
    name: str
    state: str
    lat: float
    lon: float
    population: int
    """GeoNames' figure, or an estimate for a village that it lacks."""
    is_trail_stop: bool = False

    @property
    def rank(self) -> int:
        """From 0, a large city, to 4, a village. A trail's stops are at least 2."""
        rank = sum(self.population < floor for floor in _RANK_FLOORS)
        return min(rank, _STOP_RANK) if self.is_trail_stop else rank


@dataclass
class _Index:
    by_key: dict[str, list[Entry]] = field(default_factory=dict)
    keys_by_initial: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    keys_by_sound: dict[str, list[str]] = field(default_factory=dict)
    zips: dict[str, towns.Zip] = field(default_factory=dict)
    split_towns: set[tuple[str, str]] = field(default_factory=set)
    abroad: dict[str, int] = field(default_factory=dict)
    settlements: list[Settlement] = field(default_factory=list)
    """Largest first."""
    positions: Floats = field(default_factory=lambda: np.empty((2, 0)))
    """The settlements' longitudes, and their latitudes."""

    def add(self, entry: Entry, names: Iterable[str]) -> None:
        for key in {key_of(name) for name in names}:
            # People write La Pine as Lapine.
            for spelling in {key, _JOINED_ARTICLE.sub(r"\1", key)}:
                self.by_key.setdefault(spelling, []).append(entry)

    def twin(self, entry: Entry, degrees: float) -> Entry | None:
        """The same place, if another source has given it already."""
        for other in self.by_key.get(key_of(entry.name), ()):
            apart = abs(other.lat - entry.lat) + abs(other.lon - entry.lon)
            is_namesake = other.weight != _SHORT_PASS_WEIGHT and not other.outline
            if other.state == entry.state and is_namesake and apart < degrees:
                return other
        return None


def warm() -> None:
    """Load the offline data now, so that forked workers share it."""
    _index()
    boundaries.warm()
    tzfpy.get_tz(0, 0)


def lookup(key: str) -> list[Entry]:
    """The places with exactly this name, each under a label that fits only itself."""
    entries = _index().by_key.get(key, [])
    return [_by_county(entry) if _needs_county(entry, entries) else entry for entry in entries]


def lookalikes(key: str) -> list[Entry]:
    """The places of which this is the likeliest misspelling."""
    keys = _index().keys_by_initial.get(key[0], [])
    close = process.extract(key, keys, scorer=OSA.distance, score_cutoff=3, limit=None)
    fitting = [
        (d, k) for k, d, _ in close if is_misspelling(key, k, listed("features", "prefixes"))
    ]
    return list(dict.fromkeys(e for d, k in fitting if d == fitting[0][0] for e in lookup(k)))


def soundalikes(key: str) -> list[Entry]:
    """Places of some size whose names sound like this: Wrightwood for "writewood"."""
    keys = _index().keys_by_sound.get(sound_of(key), []) if len(key) >= _SHORTEST_BY_SOUND else []
    return [entry for k in keys if OSA.distance(key, k) <= len(k) * 0.35 for entry in lookup(k)]


def population_abroad(key: str) -> int:
    """Of the country or large foreign city with this name, if there is one."""
    return _index().abroad.get(key, 0)


def zip_code(code: str) -> Entry | None:
    found = _index().zips.get(code)
    if found is None:
        return None
    label = f"{found.city}, {found.state} {code}"
    entry = Entry(found.city, found.state, found.lat, found.lon, 1, qualified=label)
    # A town's only ZIP code has its centre out in the hills, and most of its people in the town.
    is_whole_town = (found.city, found.state) not in _index().split_towns
    town = _index().twin(entry, _ZIP_REACH_DEGREES) if is_whole_town else None
    return replace(entry, lat=town.lat, lon=town.lon) if town else entry


def towns_in(bbox: BBox) -> list[Settlement]:
    """Largest first."""
    west, south, east, north = bbox
    index = _index()
    lon, lat = index.positions
    across = (lon >= west) & (lon <= east) if west <= east else (lon >= west) | (lon <= east)
    inside = np.flatnonzero(across & (lat >= south) & (lat <= north))
    return [index.settlements[number] for number in inside]


def landmark_near(lon: float, lat: float, *, on_trail: bool) -> str | None:
    """A name that lets a reader confirm a position. A hiker takes it for where they stand."""
    marks, positions = _confirming()
    miles = _miles_to(lon, lat, positions)
    reach = _ON_TRAIL_MILES if on_trail else _NEARBY_MILES
    if on_trail and miles.min() <= reach:
        return marks[int(miles.argmin())].name
    nearby = towns_in((lon - 1, lat - 0.6, lon + 1, lat + 0.6))
    names = [mark.name for mark in marks] + [town.name for town in nearby]
    if nearby:
        spots = np.array([(town.lon, town.lat) for town in nearby]).T
        miles = np.concatenate([miles, _miles_to(lon, lat, spots)])
    return names[int(miles.argmin())] if miles.min() <= reach else None


def sound_of(key: str) -> str:
    # Metaphone sounds the silent "gh" of "right".
    return jellyfish.metaphone(key.replace(" ", "").replace("ght", "t"))


def _keys_by_sound(index: _Index) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for key, entries in index.by_key.items():
        if len(key) >= _SHORTEST_BY_SOUND and any(e.weight >= _RANK_FLOORS[-1] for e in entries):
            keys.setdefault(sound_of(key), []).append(key)
    return keys


def _needs_county(entry: Entry, namesakes: list[Entry]) -> bool:
    """A name and a state mean the place that is far better known."""
    same = (other for other in namesakes if other.state == entry.state and other is not entry)
    return any(other.label == entry.label and other.weight * 4 > entry.weight for other in same)


def _by_county(entry: Entry) -> Entry:
    if county := boundaries.county_at(entry.lon, entry.lat):
        return replace(entry, qualified=f"{entry.name}, {county}, {entry.state}")
    return replace(entry, qualified=pinned(entry.label, entry.lat, entry.lon))


def _miles_to(lon: float, lat: float, positions: Floats) -> Floats:
    count = positions.shape[1]
    metres = GEOD.inv(np.full(count, lon), np.full(count, lat), *positions)[2]
    miles: Floats = np.asarray(metres) / METRES_PER_MILE
    return miles


@cache
def _confirming() -> tuple[list[Landmark], Floats]:
    """Hikers know the towns and passes. A lesser lake or summit would confirm little."""
    every = (mark for profile in profiles().values() for mark in profile.landmarks)
    marks = [mark for mark in every if mark.kind not in ("peak", "lake", "spot")]
    return marks, np.array([(mark.lon, mark.lat) for mark in marks]).T


@prebuilt
def _index() -> _Index:
    """Its largest tables are packed, and so can no longer be added to."""
    index = _build_index()
    index.keys_by_sound = _keys_by_sound(index)
    vars(index).update(by_key=PackedDict(index.by_key), zips=PackedDict(index.zips))
    return index


def _build_index() -> _Index:
    index, known, postal = _Index(), list(towns.read_geonames()), towns.read_postal()
    index.zips, index.abroad = postal.zips, {key_of(n): size for n, size in towns.read_abroad()}
    index.split_towns = postal.shared
    stops = _add_landmarks(index, known)
    for state, keys in regions.states(known):
        # As they are, since the key of "MT" would be "mount".
        for key in keys:
            index.by_key.setdefault(key, []).insert(0, state)
    for entry, names in regions.regions():
        index.add(entry, names)
    counties = list(regions.counties())
    for county in counties:
        index.add(county, [county.name])
    offices = {(town.name, town.state): town for town in postal.towns}
    for town in known:
        office = offices.get((town.name, town.state), town)
        if town.weight < _PART_WEIGHT and abs(office.lat - town.lat) > _ZIP_REACH_DEGREES:
            # Of two villages in one state, the name is that of the one with the post office.
            town = replace(town, weight=town.weight / 5)
        twin = index.twin(town, _SAME_PLACE_DEGREES)
        if twin is None:
            # Idyllwild-Pine Cove goes by its first half, and less often by the other.
            halves = town.name.split("-") if town.state != "QC" else []
            index.add(town, [town.name, *(half for half in halves[:1] if len(half) > 4)])
            if later := [half for half in halves[1:] if len(half) > 4]:
                index.add(replace(town, weight=min(town.weight, _PART_WEIGHT)), later)
            index.settlements.append(_settlement(town))
        elif twin in stops:
            stops[twin] = max(stops[twin], town.weight)
    for town in (*postal.towns, *postal.districts):
        if index.twin(town, degrees=2) is None:
            index.add(town, [town.name])
    for town in postal.towns:
        if town in index.by_key[key_of(town.name)]:
            index.settlements.append(_settlement(town))
    for stop, population in stops.items():
        index.settlements.append(_settlement(replace(stop, weight=population)))
    _add_short_counties(index, counties)
    _add_nicknames(index)
    _share_among_spacings(index)
    index.settlements.sort(key=lambda town: -town.population)
    index.positions = np.array([(town.lon, town.lat) for town in index.settlements]).T.copy()
    for key in index.by_key:
        index.keys_by_initial[key[0]].append(key)
    return index


def _add_landmarks(index: _Index, known: list[Entry]) -> dict[Entry, float]:
    """Returns those that are towns, with the population of a village."""
    stops: dict[Entry, float] = {}
    cities = {(t.name, t.state): t.weight for t in known if t.weight > _LANDMARK_WEIGHTS["town"]}
    for profile in profiles().values():
        for mark in profile.landmarks:
            detail = None if mark.mile is None else f"near {profile.name} mile {mark.mile:.0f}"
            entry = Entry(
                *(mark.name, mark.state, mark.lat, mark.lon),
                weight=cities.get((mark.name, mark.state))
                or _LANDMARK_WEIGHTS.get(mark.kind, _LANDMARK_WEIGHT),
                kind="stop" if mark.kind == "town" else "landmark",
                detail=detail,
                trail_id=None if mark.mile is None else profile.id,
            )
            if index.twin(entry, _SAME_PLACE_DEGREES / 10) is None:
                index.add(entry, [mark.name, *mark.aliases])
                short, _, ending = mark.name.rpartition(" ")
                if ending in _PASSES and short not in mark.aliases:
                    index.add(replace(entry, weight=_SHORT_PASS_WEIGHT), [short])
                if entry.kind == "stop":
                    stops[entry] = towns.VILLAGE_POPULATION
    return stops


def _add_short_counties(index: _Index, counties: list[Entry]) -> None:
    """Maui is Maui County, since it is neither an ordinary word nor the name of a town."""
    short = [(county, key_of(county.name.rpartition(" ")[0])) for county in counties]
    for county, key in [each for each in short if each[1] not in index.by_key]:
        if frequencies.usage(key.split()[0], ENGLISH).is_name and key not in listed("features"):
            index.add(replace(county, weight=_PART_WEIGHT), [key])


def _add_nicknames(index: _Index) -> None:
    table = files("trailtext.geography").joinpath("data/nicknames.csv").read_text("utf-8")
    for row in csv.DictReader(table.splitlines()):
        named = index.by_key[key_of(row["name"])]
        index.add(next(entry for entry in named if entry.state == row["state"]), [row["nickname"]])


def _share_among_spacings(index: _Index) -> None:
    """Someone who writes "sun river" may mean Sunriver as well as Sun River."""
    for key in [key for key in index.by_key if " " in key and len(key) > _SHORTEST_RESPACED]:
        if joined := index.by_key.get(key.replace(" ", "")):
            spaced = index.by_key[key]
            for own, others in ((spaced, [*joined]), (joined, [*spaced])):
                own += [
                    replace(e, weight=min(e.weight, _PART_WEIGHT)) for e in others if e not in own
                ]


def _settlement(town: Entry) -> Settlement:
    state, is_stop = town.state or "", town.kind == "stop"
    return Settlement(town.name, state, town.lat, town.lon, int(town.weight), is_stop)
