"""The places that a name could mean, from each source that is to hand."""

import contextlib
from dataclasses import dataclass, replace
from functools import cache, cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from trailtext.errors import Pending, Unavailable
from trailtext.geography.names import is_misspelling, key_of
from trailtext.reading.place_words import listed
from trailtext_workers.context import Context
from trailtext_workers.feeds import gnis, lands, snapshots
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.places import gazetteer
from trailtext_workers.places.activity import CurrentFire
from trailtext_workers.places.choice import Evidence
from trailtext_workers.places.fetched import already_fetched
from trailtext_workers.places.lands import lands_by_key
from trailtext_workers.places.towns import VILLAGE_POPULATION

_SMALL_TOWN = 2_000
_CITY = 10_000
_LARGE_CITY = 60_000
_MOST_FEATURES = 40
_SAME_PLACE_DEGREES = 0.15
_ZIP_CODE_DEGREES = 0.5
_TURNED = {"lake": ("lake",), "mount": ("mountain", "peak")}
"""People say both Lake Shasta and Shasta Lake."""


@dataclass(frozen=True)
class Names:
    context: Context
    evidence: Evidence

    def exact(self, key: str) -> list[Entry]:
        """From the gazetteer, and from the lands whose outlines have been fetched."""
        if len(key) == 5 and key.isdigit():
            return list(filter(None, [gazetteer.zip_code(key)]))
        entries = gazetteer.lookup(key)
        if not self._lands:
            return entries
        # An agency's outline takes the place of a rough one, under all of that one's names.
        known = [self._official(entry) for entry in entries]
        labels = {entry.label for entry in known}
        return known + [e for e in self._lands.get(key, ()) if e.label not in labels]

    def knows(self, key: str) -> bool:
        is_a_fire = key in self.evidence.activity.fires_by_key
        return is_a_fire or bool(self.exact(key) or self.translated(key))

    def translated(self, key: str) -> list[Entry]:
        """ "Condado de Riverside" is Riverside County, and "Zion park" is Zion National Park."""
        name, _, last = key.rpartition(" ")
        if name and last in ("park", "forest") and (found := self.exact(f"{name} national {last}")):
            return found
        for start, ending in _turned().get(key.partition(" ")[0], ()):
            rest = key.removeprefix(f"{start} ")
            if rest != key and (found := self.exact(f"{rest} {ending}")):
                return found
        return []

    def with_features(self, key: str, entries: list[Entry]) -> list[Entry]:
        """Adds GNIS's peaks, lakes and hamlets, unless a notable place has the name."""
        largest = max((entry.weight for entry in entries), default=0) if " " not in key else 0
        if largest >= _LARGE_CITY:
            return entries
        features = self._features(key)
        entries = [_pinpointed(entry, features) for entry in entries]
        found = [e for e in features if not any(_is_same(e, other) for other in entries)]
        if largest > _SMALL_TOWN:
            # Beside a town, a hamlet counts only if it is by a fire or by the conversation.
            local = filter(self.evidence.is_local, found[:_MOST_FEATURES])
            return entries + [replace(entry, weight=_SMALL_TOWN) for entry in local]
        first, _, rest = key.partition(" ")
        for ending in _TURNED.get(first, ()) if rest and not (entries or found) else ():
            found += self.exact(f"{rest} {ending}") or self._features(f"{rest} {ending}")
        return entries + found

    def request_features(self, entries: list[Entry]) -> None:
        """A village's name is likely a hamlet's too, so start to fetch GNIS. Never waits."""
        if all(entry.weight <= _SMALL_TOWN for entry in entries) and not self._has_gnis:
            with contextlib.suppress(Pending, Unavailable):
                snapshots.read(self.context, gnis.GNIS)

    def misspelt(self, key: str, state: str | None) -> list[Entry]:
        """Among thousands of villages, some name is a letter away from almost any word."""

        def is_likely(entry: Entry) -> bool:
            if entry.is_by_a_trail or entry.kind in ("region", "state") or entry.state == state:
                return True
            slips = OSA.distance(key.replace(" ", ""), key_of(entry.name).replace(" ", ""))
            is_close = slips == 0 or (len(key) >= 6 and slips <= 1 + (" " in key))
            is_local = entry.weight > _SMALL_TOWN and self.evidence.is_local(entry)
            is_local = is_local or (is_close and self.evidence.activity.is_at_risk(entry))
            return (is_close and entry.weight >= _CITY) or (len(key) >= 5 and is_local)

        likely = [entry for entry in gazetteer.lookalikes(key) if is_likely(entry)] or [
            entry
            for entry in gazetteer.soundalikes(key)
            if entry.is_by_a_trail or entry.state == state or self.evidence.is_local(entry)
        ]
        return [self._official(entry) for entry in likely]

    def misspelt_fires(self, key: str) -> list[CurrentFire]:
        """ "Shelley fire" is the large Shelly Fire, though Shelley is a small town."""
        by_key, towns = self.evidence.activity.fires_by_key, self.exact(key)
        for name, *_ in process.extract(key, list(by_key), scorer=OSA.distance, score_cutoff=2):
            is_respaced = name.replace(" ", "") == key.replace(" ", "")
            is_free = not any(t.weight >= _CITY or self.evidence.is_local(t) for t in towns)
            is_alike = is_misspelling(key, name, frozenset()) or (
                gazetteer.sound_of(key) == gazetteer.sound_of(name)
            )
            if is_respaced or (is_free and is_alike):
                return [fire for fire in by_key[name] if fire.is_large or not towns]
        return []

    def await_downloads(self) -> bool:
        """Start the lists that are fetched on first need. Returns whether GNIS could be read.

        Raises `Pending` while they are fetched.
        """
        with contextlib.suppress(Unavailable):
            return (
                gnis.GNIS.name
                in snapshots.gather(self.context, [gnis.GNIS, *lands.FEEDS]).snapshots
            )
        return False

    def area(self, label: str) -> Entry | None:
        """The state, county or region that a stored place refers to."""
        name = label.rpartition(", ")[0] or label
        keys = (key_of(label), key_of(name), key_of(label.rpartition(" ")[0]))
        found = (entry for key in keys for entry in self.exact(key))
        return next((entry for entry in found if entry.outline and entry.label == label), None)

    def _official(self, entry: Entry) -> Entry:
        same = self._lands.get(key_of(entry.name), ()) if entry.kind == "region" else ()
        return next((land for land in same if key_of(land.label) == key_of(entry.name)), entry)

    def _features(self, key: str) -> list[Entry]:
        with contextlib.suppress(Pending, Unavailable):
            return gnis.lookup(self.context, key) if self._has_gnis else []
        return []

    @cached_property
    def _has_gnis(self) -> bool:
        return bool(already_fetched(self.context, [gnis.GNIS]))

    @cached_property
    def _lands(self) -> dict[str, list[Entry]]:
        return lands_by_key(self.context)


@cache
def _turned() -> dict[str, list[tuple[str, str]]]:
    """Each start of a name and its English ending, by the first word."""
    by_word: dict[str, list[tuple[str, str]]] = {}
    for start, _, ending in (pair.partition("=") for pair in sorted(listed("turned"))):
        by_word.setdefault(start.split()[0], []).append((start, ending))
    return by_word


def _pinpointed(entry: Entry, features: list[Entry]) -> Entry:
    """A village is known by its ZIP code, whose centre can be ten miles out in the hills."""
    if entry.kind != "town" or entry.weight != VILLAGE_POPULATION:
        return entry
    gaps = {abs(f.lat - entry.lat) + abs(f.lon - entry.lon): f for f in features}
    if not gaps or min(gaps) > _ZIP_CODE_DEGREES:
        return entry
    return replace(entry, lat=gaps[min(gaps)].lat, lon=gaps[min(gaps)].lon)


def _is_same(one: Entry, other: Entry) -> bool:
    """A name and a state mean the place that is better known."""
    apart = abs(one.lat - other.lat) + abs(one.lon - other.lon)
    return apart < _SAME_PLACE_DEGREES or (one.state == other.state and other.weight > _SMALL_TOWN)
