"""Photon or Nominatim, for names that nothing offline knows. Off unless the operator says so."""

import hashlib
import re
import time
from collections.abc import Iterator
from typing import Any, NamedTuple, cast

import orjson
import shapely
from rapidfuzz import fuzz

from trailtext.errors import Unavailable
from trailtext.geography.names import STATE_WORDS, key_of
from trailtext.stores.stacks import scope_key
from trailtext_workers.context import Context
from trailtext_workers.feeds.feed import DAY_S
from trailtext_workers.feeds.geojson import features_of
from trailtext_workers.geometry.entry import Entry, pinned
from trailtext_workers.places.coverage import state_at

URLS = {"photon": "https://photon.komoot.io", "nominatim": "https://nominatim.openstreetmap.org"}

_GATE = "geocoder:gate"
_SPACING_MS = 1100
"""Nominatim allows one request a second from the whole application."""
_QUEUE_S = 2.5
_TIMEOUT_S = 4
_LEAST_LIKENESS = 85
_KINDS = frozenset({"place", "natural", "boundary", "mountain_pass", "water", "leisure"})
_SUBKINDS = frozenset({"trailhead", "camp_site", "alpine_hut", "wilderness_hut", "waterfall"})


class _Hit(NamedTuple):
    name: str
    kind: str
    subkind: str
    lat: float
    lon: float


def search(context: Context, text: str) -> list[Entry]:
    """Covered places that bear the name. A geocoder offers something for any text."""
    if context.settings.geocoder == "off":
        return []
    key = key_of(text)
    names = {(key, None)} | {
        (key.removesuffix(f" {word}"), code)
        for word, code in STATE_WORDS.items()
        if key.endswith(f" {word}")
    }
    entries: dict[tuple[float, float], Entry] = {}
    for hit in _cached(context, text):
        if hit.kind not in _KINDS and hit.subkind not in _SUBKINDS:
            continue
        state = state_at(shapely.Point(hit.lon, hit.lat))
        if state and any(
            stated in (None, state) and fuzz.ratio(name, key_of(hit.name)) >= _LEAST_LIKENESS
            for name, stated in names
        ):
            label = pinned(f"{hit.name}, {state}", hit.lat, hit.lon)
            entry = Entry(hit.name, state, hit.lat, hit.lon, 1, "feature", qualified=label)
            entries.setdefault((round(hit.lat, 1), round(hit.lon, 1)), entry)
    return list(entries.values())


def _cached(context: Context, text: str) -> list[_Hit]:
    """Kept under the sender's scope, since what they looked for is theirs to erase."""
    redis = context.runtime.redis
    digest = hashlib.sha256(f"{context.settings.geocoder} {key_of(text)}".encode()).hexdigest()
    key = scope_key(context.scope, f"geocoded:{digest[:24]}")
    if held := redis.get(key):
        return [_Hit(*row) for row in orjson.loads(cast(str, held))]
    deadline = time.monotonic() + _QUEUE_S
    while not redis.set(_GATE, 1, nx=True, px=_SPACING_MS):
        if time.monotonic() > deadline:
            raise Unavailable("The geocoder is busy.")
        time.sleep(0.1)
    try:
        hits = [hit._replace(name=_tidy(hit.name)) for hit in _ask(context, text)]
    except (KeyError, TypeError, ValueError, AttributeError):
        raise Unavailable("The geocoder's reply cannot be read.") from None
    redis.set(key, orjson.dumps([list(hit) for hit in hits]), ex=DAY_S)
    return hits


def _ask(context: Context, text: str) -> Iterator[_Hit]:
    service = context.settings.geocoder
    root = (context.settings.geocoder_url or URLS[service]).rstrip("/")

    def call(path: str, **params: str) -> Any:
        query = {"q": text, "limit": "10", **params}
        return context.http.request(f"{root}/{path}", query, timeout_s=_TIMEOUT_S).json()

    if service == "photon":
        for feature in features_of(call("api", lang="en"), "The geocoder"):
            tags, (lon, lat) = feature["properties"], feature["geometry"]["coordinates"]
            kind, subkind = tags.get("osm_key", ""), tags.get("osm_value", "")
            yield _Hit(tags.get("name", ""), kind, subkind, float(lat), float(lon))
    else:
        for row in call("search", format="jsonv2", countrycodes="us,ca"):
            name = row.get("name") or row["display_name"].split(",")[0]
            kind = row.get("category") or row.get("class", "")
            yield _Hit(name, kind, row.get("type", ""), float(row["lat"]), float(row["lon"]))


def _tidy(name: str) -> str:
    """Anyone can edit these names, and they end up in replies."""
    return " ".join(re.sub(r"[^\w'-]", " ", name).split())[:60]
