"""The places that a name could mean, from the cheapest source that knows it."""

import contextlib
import re
from dataclasses import replace

from rapidfuzz.distance import OSA

from trailtext.errors import NotFound, Pending, Unavailable
from trailtext.geography.names import FEATURE_WORDS, Name, key_of, readings, words_of
from trailtext_workers.context import Context
from trailtext_workers.feeds import gnis
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.places import gazetteer, geocoder

ADVICE = "Ask for a nearby town and its state, a ZIP code, a trail mile or coordinates."

_HERE = re.compile(
    r"(?:(?:near|around|by|close to|right|cerca de|por) )?(?:me|here|us|mi|aqui|nearby)"
    r"|(?:my|our|current|my current|user|users|sender|senders|mi) "
    r"(?:location|position|area|ubicacion|posicion)|where (?:i am|we are)|donde estoy"
)
_ZIP = re.compile(r"(?:^(?:zip(?: ?code)?\W*)?|[a-z],? )(\d{5})(?:-\d{4})?(?:,? usa?)?$", re.I)
_LEAD = re.compile(
    r"^(?:(?:near|around|at|in|by|close to|outside(?: of)?|downtown|(?:town|city|top|summit) of"
    r"|cerca de|en|(?:north|south)?(?:east|west)? of|[nsew]{1,2} of) )+",
    re.I,
)
_TAIL = re.compile(
    r" (?:area|region|vicinity|town|trailhead|th|summit|resort|lodge|campground|ski area"
    r"|wilderness|state park)(?=$|,| [a-z]{2}$)",
    re.I,
)
_ROAD = re.compile(r"\b(?:(?:at|on) )?(?:hwy|highway|us|i|sr)[ -]?\d{1,3}\b(?: at)?", re.I)
_ARTICLE = re.compile(r"^(la|le|el|de|du)(?=[a-z]{4})")
_TOO_VAGUE = {"canada", "mexico", "usa", "us", "america", "united states", "home", "town", "camp"}
"""Some village bears each of these names, and nobody means it."""
_NICKNAMES = {
    "la": "Los Angeles, CA",
    "nyc": "New York, NY",
    "pdx": "Portland, OR",
    "sf": "San Francisco, CA",
    "slc": "Salt Lake City, UT",
    "vegas": "Las Vegas, NV",
}
_VILLAGE_WEIGHT = 2
_CITY_WEIGHT = 5


def is_here(text: str) -> bool:
    return _HERE.fullmatch(" ".join(words_of(text))) is not None


def offline(text: str, *, exact: bool) -> list[Entry]:
    """Unless `exact`, a slip in the name of a PCT place or a region counts too."""
    if (code := _ZIP.search(text)) and (entry := gazetteer.zip_code(code[1])):
        return [entry]
    if key_of(text) in _TOO_VAGUE:
        return []
    for name in _readings(_NICKNAMES.get(key_of(text), text)):
        if entries := gazetteer.lookup(name):
            if max(entry.weight for entry in entries) <= _VILLAGE_WEIGHT:
                # Lapine is a village in Alabama, and also how people write La Pine.
                spaced = replace(name, key=_ARTICLE.sub(r"\1 ", name.key))
                entries = list(dict.fromkeys(entries + gazetteer.lookup(spaced)))
            # "New York, NY" is the city.
            points = [entry for entry in entries if not entry.outline]
            return points if name.state and points else entries
    if exact:
        return []
    return [entry for entry, _ in _misspelt(text) if entry.weight >= gazetteer.LANDMARK_WEIGHT]


def known(context: Context, text: str) -> list[Entry]:
    """From what is already to hand. Never waits or fails for want of GNIS."""
    entries = offline(text, exact=True)
    if entries and not _may_be_a_landform(text, entries):
        return entries
    if key_of(text) not in _TOO_VAGUE and (entries or gnis.is_fetched(context)):
        with contextlib.suppress(Pending, Unavailable):
            taken = {entry.state for entry in entries}
            entries = entries + [e for e in _from_gnis(context, text) if e.state not in taken]
    return entries or offline(text, exact=False)


def anywhere(context: Context, text: str) -> list[Entry]:
    """At least one place. For a name that is not known offline, this may wait or ask outside."""
    if key_of(text) in _TOO_VAGUE or not re.search("[a-z]{2}", key_of(text)):
        raise NotFound(f"That does not name one place. {ADVICE}")
    guesses = _misspelt(text)
    likely = [entry for entry, name in guesses if name.state or _is_likely(entry, name)]
    caveat = ""
    try:
        if entries := _from_gnis(context, text):
            return entries
    except Unavailable:
        caveat = " The national list of peaks and lakes could not be checked."
    try:
        if entries := likely or geocoder.search(context, text):
            return entries
    except Unavailable:
        caveat += " The geocoder could not be asked."
    if guesses:
        caveat += f" The closest name is {guesses[0][0].label}."
    raise NotFound(f"No place of that name is known.{caveat} {ADVICE}")


def _readings(text: str) -> list[Name]:
    bare = _LEAD.sub("", text)
    variants = dict.fromkeys([text, bare, _TAIL.sub("", bare), _ROAD.sub("", bare)])
    return [name for variant in variants for name in readings(variant)]


def _misspelt(text: str) -> list[tuple[Entry, Name]]:
    for name in _readings(text):
        if entries := gazetteer.lookalikes(name):
            return [(entry, name) for entry in entries]
    return []


def _is_likely(entry: Entry, typed: Name) -> bool:
    """Among thousands of villages, some name is a letter away from almost any word."""
    is_close = len(typed.key) >= 6 and OSA.distance(typed.key, key_of(entry.name)) <= 1
    return is_close and entry.weight >= _CITY_WEIGHT


def _may_be_a_landform(text: str, entries: list[Entry]) -> bool:
    """There is a Mirror Lake post office in New Hampshire, and a Mirror Lake on the PCT."""
    is_village = max(entry.weight for entry in entries) <= _VILLAGE_WEIGHT
    return is_village and not FEATURE_WORDS.isdisjoint(key_of(text).split())


def _from_gnis(context: Context, text: str) -> list[Entry]:
    return next(filter(None, (gnis.lookup(context, name) for name in _readings(text))), [])
