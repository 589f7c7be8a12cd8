"""Turns any `location` into a place."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from trailtext.errors import NotFound, Pending, TrailtextError
from trailtext.geography.names import state_of
from trailtext.geography.positions import Found, Unclear, find_position, write_position
from trailtext.records.layer import layer_key
from trailtext.records.place import Hints, Place, Position
from trailtext.types import KM_PER_MILE, METRES_PER_MILE, BBox
from trailtext_workers.context import Context
from trailtext_workers.feeds import pcta
from trailtext_workers.geometry.mileage import GEOD
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places import gazetteer, search
from trailtext_workers.places import trail_catalogue as catalogue
from trailtext_workers.places.choice import Anchors, choose
from trailtext_workers.places.coverage import state_at
from trailtext_workers.places.locate import at_entry, at_point, line_of, over_area
from trailtext_workers.places.located import Located
from trailtext_workers.places.phrases import NAMED_TRAIL, Phrase, read_phrase
from trailtext_workers.places.stretches import Walk, ends_of, names_section, places_meant
from trailtext_workers.trails import pct

_LONGEST_TEXT = 300
_MOST_HINTS = 4
_LONG_TRAIL_MILES = 150
_LAYER_ID = re.compile(r"[a-z][a-z0-9_-]*-\d+")
_ASIDE = re.compile(r"(.+?) ?\(([^()]+)\)")
_DEGREES = re.compile(r"(-?[1-8]?\d\.\d+), ?(-?(?:1[0-7]\d|\d\d?)\.\d+)")
_COMPASS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")
_AWAY = re.compile(
    r"(\d{1,3}(?:\.\d+)?) ?(mi|miles?|km) ((?:north|south|[ns])?[ -]?(?:east|west|[ew])?) of (.+)",
    re.I,
)


def resolve(context: Context, text: str) -> Located:
    """Raises `Ambiguous`, `NotFound`, `Unavailable`, or `Pending` while a feed is fetched."""
    if text in context.places:
        return rebuild(context, context.places[text])
    text = " ".join(text[:_LONGEST_TEXT].split())
    if located := _to_hand(context, text):
        return located
    if other := NAMED_TRAIL.fullmatch(text):
        return _on_named_trail(context, other[1], other[2])
    return at_entry(context, choose(search.anywhere(context, text), _anchors(context, text)))


def resolve_trail(context: Context, text: str) -> Located:
    """As `resolve`, for a text that is known to mean a trail: "Wonderland", or "Oregon"."""
    text = " ".join(text[:_LONGEST_TEXT].split())
    located = _to_hand(context, text)
    if located is None:
        other = NAMED_TRAIL.fullmatch(text)
        return _on_named_trail(context, *(other.groups() if other else (text, "")))
    if located.trail:
        return located
    place = located.place
    here = replace(context, hints=Hints(position=Position(lat=place.lat, lon=place.lon)))
    where = place.name if search.known(context, place.name) else "here"
    try:
        return _walk(here, pct.load(context), text).stretch(read_phrase(where))
    except NotFound:
        if where == "here":
            raise NotFound("The PCT is not near there. Ask for the trail's name.") from None
        return _on_named_trail(context, text, "")


def _on_named_trail(context: Context, name: str, rest: str) -> Located:
    """A trail from OpenStreetMap. A state or place after its name says where to look."""
    phrase = read_phrase(rest)
    near: BBox | None = None
    if entries := search.offline(phrase.rest, exact=True):
        near = choose(entries, _anchors(context, name)).shape.bounds
    elif (anchor := next(iter(_anchors(context, name + rest)()), None)) is not None:
        near = anchor.bounds
    trail = catalogue.from_osm(context, name, near)
    if entries and trail.last_mile < _LONG_TRAIL_MILES:
        phrase = replace(phrase, rest="")
    return _walk(context, trail, name + rest).stretch(phrase)


def rebuild(context: Context, place: Place) -> Located:
    """A stored place with its shape. A point does not need its trail, so never waits for it."""
    stretch = place.stretch
    if place.kind == "point":
        trail = None
        if stretch:
            with contextlib.suppress(TrailtextError, Pending):
                trail = _trail(context, stretch.trail_id)
        return Located(place, shapely.Point(place.lon, place.lat), trail)
    if stretch:
        trail = _trail(context, stretch.trail_id)
        return Located(place, line_of(trail, stretch), trail)
    if place.kind == "layer":
        return Located(place, _of_layer(context, place.ref or place.name).shape)
    regions = [e for e in search.offline(place.ref or "", exact=True) if e.label == place.ref]
    return Located(place, regions[0].shape if regions else shapely.box(*place.bbox))


def _to_hand(context: Context, text: str) -> Located | None:
    """Everything that needs no search of an outside service."""
    is_id = _LAYER_ID.fullmatch(text)
    if is_id and context.runtime.tables.layers.get(layer_key(context.scope, text)):
        return _of_layer(context, text)
    if search.is_here(text):
        if context.hints.position is None:
            raise NotFound(f"The sender's position is not known. {search.ADVICE}")
        return _at_position(context, context.hints.position)
    found = find_position(text)
    if isinstance(found, Found):
        return _at_coordinates(context, text, found)
    if pair := _DEGREES.fullmatch(text):
        # Too coarse to be picked out of a message, but a location can be nothing else.
        return _at_position(context, Position(lat=float(pair[1]), lon=float(pair[2])))
    if chosen := catalogue.OSM_ID.search(text):
        trail = catalogue.by_id(context, chosen[0].lower())
        return _walk(context, trail, text).stretch(read_phrase(text[chosen.end() :]))
    if own := catalogue.uploaded(context, text):
        return _walk(context, own[0], text).stretch(read_phrase(own[1]))
    if located := _by_name(context, text):
        return located
    if isinstance(found, Unclear):
        raise NotFound("Those coordinates cannot be read. Ask for them like 47.4267, -121.4154.")
    return _of_layer(context, text) if is_id else None


def _by_name(context: Context, text: str) -> Located | None:
    if aside := _ASIDE.fullmatch(text):
        head, remark = aside.groups()
        if not (state_of(remark) or read_phrase(remark).heading or read_phrase(head).is_bare):
            clues = [remark, *context.hints.locations]
            hints = context.hints.model_copy(update={"locations": clues})
            return _by_name(replace(context, hints=hints), head)
    phrase = read_phrase(text)
    if phrase.names_pct or names_section(phrase):
        return _walk(context, pct.load(context), text).stretch(phrase)
    is_a_name = not phrase.is_bare and search.offline(text, exact=True)
    if not is_a_name and (located := _on_a_trail(context, text, phrase)):
        return located
    if entries := search.known(context, text):
        return at_entry(context, choose(entries, _anchors(context, text)))
    if phrase.heading and not phrase.miles and (entries := search.known(context, phrase.rest)):
        return _heading_from(at_entry(context, choose(entries, _anchors(context, text))), phrase)
    if (away := _AWAY.fullmatch(text)) and (origin := _by_name(context, away[4])):
        return _displaced(context, origin.place, away)
    return None


def _on_a_trail(context: Context, text: str, phrase: Phrase) -> Located | None:
    """Miles, or two places, with no trail named."""
    if (named := NAMED_TRAIL.fullmatch(text)) and (phrase.rest or named[1] == "AT"):
        return None
    last = context.hints.place.stretch if context.hints.place else None
    numbered = phrase.miles and (phrase.marked or last) and _is_beside_the_pct(phrase.rest)
    if numbered or phrase.ahead_miles or (phrase.is_bare and "trail" in text.lower().split()):
        if last and last.trail_id != pcta.ID:
            with contextlib.suppress(NotFound):
                return _walk(context, _trail(context, last.trail_id), text).stretch(phrase)
        return _walk(context, pct.load(context), text).stretch(phrase)
    for ends in ends_of(phrase.rest):
        if all(_has_landmark(context, end) for end in ends):
            return _walk(context, pct.load(context), text).between(*ends, phrase.heading)
    return None


def _is_beside_the_pct(rest: str) -> bool:
    """Whether what follows a mile leaves it a PCT mile, as "Hwy 97" and "Alaska" do not."""
    place = re.sub(r"^(?:to|until) | to$", "", rest)
    if not place or state_of(place) in pct.STATE_ENDS or place in ("north", "south", "canada"):
        return True
    entries = search.offline(place, exact=False)
    return any(entry.weight == gazetteer.LANDMARK_WEIGHT for entry in entries)


def _has_landmark(context: Context, text: str) -> bool:
    return any(e.weight == gazetteer.LANDMARK_WEIGHT for e in places_meant(context, text))


def _heading_from(located: Located, phrase: Phrase) -> Located:
    if located.place.stretch is None:
        return located
    stretch = located.place.stretch.model_copy(update={"heading": phrase.heading})
    return replace(located, place=located.place.model_copy(update={"stretch": stretch}))


def _displaced(context: Context, origin: Place, away: re.Match[str]) -> Located | None:
    """ "10 miles north of Etna"."""
    direction = re.sub(r"orth|outh|ast|est|\W", "", away[3].lower())
    if direction not in _COMPASS:
        return None
    metres = float(away[1]) * METRES_PER_MILE / (KM_PER_MILE if away[2].lower() == "km" else 1)
    lon, lat, _ = GEOD.fwd(origin.lon, origin.lat, 45 * _COMPASS.index(direction), metres)
    return _at_position(context, Position(lat=lat, lon=lon))


def _at_coordinates(context: Context, text: str, found: Found) -> Located:
    start, end = found.span
    phrase = read_phrase(f"{text[:start]} {text[end:]}")
    if phrase.ahead_miles:
        here = replace(context, hints=context.hints.model_copy(update={"position": found.position}))
        located = _walk(here, pct.load(context), text).stretch(replace(phrase, miles=(), rest=""))
    else:
        located = _heading_from(_at_position(context, found.position), phrase)
    return replace(located, place=located.place.model_copy(update={"repair": found.repair}))


def _at_position(context: Context, position: Position) -> Located:
    return at_point(context, write_position(position), position.lon, position.lat)


def _of_layer(context: Context, layer_id: str) -> Located:
    layer = context.layer(layer_id)
    if layer.role == "trail" and layer.place and layer.place.stretch:
        return rebuild(context, layer.place)
    shapes = context.features(layer).geometry.dropna()
    shape = shapely.union_all(shapely.make_valid(np.asarray(shapes)))
    if shape.is_empty:
        raise NotFound(f"{layer.id} has no features, so it is not a place. Name the place itself.")
    return over_area(layer.id, "layer", shape, state_at(shape.envelope))


def _trail(context: Context, trail_id: str) -> Trail:
    return pct.load(context) if trail_id == pcta.ID else catalogue.by_id(context, trail_id)


def _walk(context: Context, trail: Trail, text: str) -> Walk:
    return Walk(context, trail, _anchors(context, text))


def _anchors(context: Context, text: str) -> Anchors:
    """Worked out only if a name turns out to need them."""
    return cache(lambda: list(_hinted_shapes(context, text)))


def _hinted_shapes(context: Context, text: str) -> Iterator[BaseGeometry]:
    hints, unhinted = context.hints, replace(context, hints=Hints())
    others = [other for other in hints.locations if other.casefold() != text.casefold()]
    for other in others[:_MOST_HINTS]:
        with contextlib.suppress(TrailtextError, Pending):
            if located := _to_hand(unhinted, other):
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
