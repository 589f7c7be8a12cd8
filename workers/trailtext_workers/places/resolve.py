"""Turns any `location` into a place, and a stored place back into a shape."""

import contextlib
import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.errors import NotFound, Pending, TrailtextError, Unavailable
from trailtext.geography.jurisdictions import country_named, coverage
from trailtext.geography.names import key_of
from trailtext.geography.trails import profile_named
from trailtext.locales import words
from trailtext.reading.location import LocationReading, read_location
from trailtext.reading.place_words import listed
from trailtext.records.layer import layer_key
from trailtext.records.place import FIRE_REF, Hints, Place, Position
from trailtext.stores.stacks import scope_key
from trailtext_workers.context import Context
from trailtext_workers.feeds.feed import DAY_S
from trailtext_workers.geometry.entry import Entry
from trailtext_workers.places import gazetteer, geocoder
from trailtext_workers.places import trail_catalogue as catalogue
from trailtext_workers.places.activity import Activity, current_activity
from trailtext_workers.places.choice import Evidence
from trailtext_workers.places.coverage import state_at
from trailtext_workers.places.finder import find
from trailtext_workers.places.locate import (
    CORRIDOR,
    amended,
    at_entry,
    at_position,
    corridor,
    line_of,
    over_area,
    with_stretch,
)
from trailtext_workers.places.located import Located
from trailtext_workers.places.named_fires import at_fire
from trailtext_workers.places.names import Names
from trailtext_workers.places.parsed import Asked
from trailtext_workers.places.stretches import Walk

_ADVICE = "Ask for a nearby town and its state, a ZIP code, a trail mile or coordinates."
_LONGEST_TEXT = 300
_MOST_HINTS = 4
_LAYER_ID = re.compile(r"[a-z][a-z0-9_-]*-\d+")
_KEPT = re.compile(r"(.*) #([a-p]{12})\b(.*)")
_DEGREES = re.compile(r"(-?[1-8]?\d\.\d+), ?(-?(?:1[0-7]\d|\d\d?)\.\d+)")


def resolve(context: Context, text: str) -> Located:
    """Raises `Ambiguous`, `NotFound`, `Unavailable`, or `Pending` while a feed is fetched."""
    if text in context.places:
        return rebuild(context, context.places[text])
    text = " ".join(text[:_LONGEST_TEXT].split())
    return _known(context, text) or search_outside(context, text, evidence_for(context, text))


def resolve_trail(context: Context, text: str) -> Located:
    """As `resolve`, for a text that is known to mean a trail: "Wonderland", or "Oregon"."""
    text = " ".join(text[:_LONGEST_TEXT].split())
    evidence, located = evidence_for(context, text), _known(context, text)
    if located and located.trail:
        return located
    if located:
        walk = Walk(context, catalogue.usual(context), evidence)
        entry = _as_entry(located)
        if walk.miles_of(entry) or located.place.given_as != "name" or _KEPT.fullmatch(text):
            return walk.around(entry)
    near = next((anchor.bounds for anchor in evidence.anchors), None)
    return Walk(context, catalogue.by_name(context, text, near), evidence).whole()


def rebuild(context: Context, place: Place) -> Located:
    """A stored place with its shape. A point does not need its trail, so never waits for it."""
    stretch, ref = place.stretch, place.ref or place.name
    if place.kind == "point":
        trail = None
        if stretch:
            with contextlib.suppress(TrailtextError, Pending):
                trail = catalogue.by_id(context, stretch.trail_id)
        return Located(place, shapely.Point(place.lon, place.lat), trail)
    if stretch:
        trail = catalogue.by_id(context, stretch.trail_id)
        return Located(place, line_of(trail, stretch), trail)
    if place.kind == "layer":
        return Located(place, _of_layer(context, ref).shape)
    if ref.startswith(CORRIDOR):
        return Located(place, corridor(ref))
    if ref.startswith(FIRE_REF) and (
        fire := current_activity(context).fire(ref.removeprefix(FIRE_REF))
    ):
        return Located(place, at_fire(fire).shape)
    area = Names(context, Evidence(Activity(), tuple)).area(ref)
    return Located(place, area.shape if area else shapely.box(*place.bbox))


def keep(context: Context, place: Place) -> str:
    """A location that stands for exactly this place, with how it was chosen, for a day.

    After that, or in another conversation, it is read as the place's name.
    """
    stored = place.model_dump_json()
    # Letters alone, so that no reader of numbers can take it for a mile or a position.
    tag = "".join(
        chr(ord("a") + byte % 16) for byte in hashlib.sha256(stored.encode()).digest()[:12]
    )
    context.runtime.redis.set(scope_key(context.scope, f"place:{tag}"), stored, ex=DAY_S)
    return f"{place.name} #{tag}"


def evidence_for(context: Context, text: str, answer: str | None = None) -> Evidence:
    home = profile_named(context.settings.home_trail)
    anchors = partial(_hinted_shapes, context, text)
    return Evidence(current_activity(context), anchors, answer, home.id if home else None)


def search_outside(context: Context, name: str, evidence: Evidence) -> Located:
    """For a name that nothing to hand knows. It may wait for a download or ask the geocoder."""
    key, caveat = key_of(name), ""
    if _is_abroad(key):
        message = "That is outside the area that Trailtext covers."
        raise NotFound(message).told_as(words("place.abroad", coverage=coverage()))
    if key in listed("vague"):
        raise NotFound(f"That is too large to check. {_ADVICE}").told_as(words("place.too_large"))
    if key in listed("common") or not re.search("[a-z]{2}", key):
        raise NotFound(f"That does not name one place. {_ADVICE}")
    if not Names(context, evidence).await_downloads():
        caveat = " The national list of peaks and lakes could not be checked."
    try:
        if entries := geocoder.search(context, name):
            chosen = evidence.choose(entries)
            return amended(at_entry(context, chosen.entry), chosen=chosen.had_rivals)
    except Unavailable:
        caveat += " The geocoder could not be asked."
    if guesses := gazetteer.lookalikes(key):
        caveat += f" The closest name is {guesses[0].label}."
    raise NotFound(f"No place of that name is known.{caveat} {_ADVICE}")


def _is_abroad(key: str) -> bool:
    """Whether it ends in another country, or is one of their large cities."""
    parts = key.split()
    endings = [key, *(" ".join(parts[-size:]) for size in (1, 2))]
    return any(gazetteer.population_abroad(e) and not country_named(e) for e in endings)


def _known(context: Context, text: str, *, may_ask_outside: bool = True) -> Located | None:
    """None if the text holds a name that is not known."""
    is_id = _LAYER_ID.fullmatch(text)
    if is_id and context.runtime.tables.layers.get(layer_key(context.scope, text)):
        return _of_layer(context, text)
    evidence = evidence_for(context, text)
    if kept := _KEPT.fullmatch(text):
        if stored := context.runtime.redis.get(scope_key(context.scope, f"place:{kept[2]}")):
            located = rebuild(context, Place.model_validate_json(cast(str, stored)))
            return _onward(context, located, read_location(kept[3]), evidence)
        text = kept[1] + kept[3]
    if (last := context.hints.place) and text.startswith(last.name):
        rest = read_location(text.removeprefix(last.name))
        is_whole = text[len(last.name) :][:1] in ("", " ")
        if is_whole and not (
            rest.words or rest.miles or rest.section or rest.positions or rest.trails
        ):
            # How it was chosen has been said already.
            again = amended(rebuild(context, last), chosen=False, repair=None)
            return _onward(context, with_stretch(again, reversed_mile=None), rest, evidence)
    if (pair := _DEGREES.fullmatch(text)) and not read_location(text).positions:
        # Too coarse to be picked out of a message, but a location can be nothing else.
        return at_position(context, Position(lat=float(pair[1]), lon=float(pair[2])))
    asked = Asked(text, is_location=True, may_ask_outside=may_ask_outside)
    parsed, outcome = find(context, asked, evidence)
    reading, left = parsed.reading, parsed.sentence.words
    first = outcome.places[0].located.place if outcome.places else None
    is_exact = first and (first.given_as != "name" or first.address)
    if outcome.failures and not is_exact:
        raise outcome.failures[0][1]
    if outcome.fires and not is_exact:
        return at_fire(outcome.fires[0][1])
    if outcome.places and (is_exact or not (outcome.unknown or reading.unread)):
        return _onward(context, outcome.places[0].located, reading, evidence)
    if reading.unread:
        raise NotFound("That position cannot be read. Ask for it like 47.4267, -121.4154.")
    if outcome.unknown or not all(map(parsed.sentence.is_plain, range(len(left)))):
        return _of_layer(context, text) if is_id else None
    if reading.ahead_miles:
        walk = Walk(context, catalogue.usual(context), evidence, reading.heading)
        return walk.onward(walk.senders_mile(), reading.ahead_miles)
    if reading.here or key_of(text) in listed("self"):
        if context.hints.position is None:
            raise NotFound(f"The sender's position is not known. {_ADVICE}")
        return with_stretch(at_position(context, context.hints.position), heading=reading.heading)
    if not listed("the_trail").isdisjoint(left):
        return Walk(context, catalogue.usual(context), evidence, reading.heading).whole()
    return None


def _onward(
    context: Context, located: Located, reading: LocationReading, evidence: Evidence
) -> Located:
    """Applies a heading, and "the next 50 miles", to a point."""
    place = located.place
    if reading.heading:
        located = with_stretch(located, heading=reading.heading)
    if not reading.ahead_miles or place.kind != "point":
        return located
    heading = reading.heading or (place.stretch.heading if place.stretch else None)
    walk = Walk(context, located.trail or catalogue.usual(context), evidence, heading)
    miles = [place.stretch.from_mile] if place.stretch else walk.miles_of(_as_entry(located))
    if not miles:
        raise walk.too_far(place.name)
    return amended(walk.onward(miles[0], reading.ahead_miles), repair=place.repair)


def _as_entry(located: Located) -> Entry:
    place = located.place
    entry = Entry(place.name, place.state, place.lat, place.lon, 1, qualified=place.name)
    if place.kind == "point":
        return entry
    is_state = any(known.kind == "state" for known in gazetteer.lookup(key_of(place.name)))
    return replace(entry, kind="state" if is_state else "region", outline=lambda: located.shape)


def _of_layer(context: Context, layer_id: str) -> Located:
    layer = context.layer(layer_id)
    if layer.role == "trail" and layer.place and layer.place.stretch:
        return rebuild(context, layer.place)
    shapes = context.features(layer).geometry.dropna()
    shape = shapely.union_all(shapely.make_valid(np.asarray(shapes)))
    if shape.is_empty:
        raise NotFound(f"{layer.id} has no features, so it is not a place. Name the place itself.")
    return over_area(layer.id, "layer", shape, state_at(shape.envelope))


def _hinted_shapes(context: Context, text: str) -> Iterator[BaseGeometry]:
    hints, unhinted = context.hints, replace(context, hints=Hints())
    others = [other for other in hints.locations if other.casefold() != text.casefold()]
    for other in others[:_MOST_HINTS]:
        with contextlib.suppress(TrailtextError, Pending):
            if located := _known(unhinted, other[:_LONGEST_TEXT], may_ask_outside=False):
                yield _sketch(located.shape)
    if hints.place:
        with contextlib.suppress(TrailtextError, Pending):
            yield _sketch(rebuild(unhinted, hints.place).shape)
    if hints.position:
        yield shapely.Point(hints.position.lon, hints.position.lat)


def _sketch(shape: BaseGeometry) -> BaseGeometry:
    if isinstance(shape, shapely.LineString | shapely.MultiLineString):
        points = shapely.get_coordinates(shape)
        return shapely.MultiPoint(points[:: len(points) // 200 + 1])
    return shape
