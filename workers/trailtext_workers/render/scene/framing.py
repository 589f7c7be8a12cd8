"""Where to look: at what was asked about and the hazards nearest to it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np

from trailtext.records.map import MapRequest
from trailtext.records.place import Place, Position
from trailtext.types import METRES_PER_MILE, BBox
from trailtext_workers.render.drawing.view import (
    SIZE,
    TILE,
    Box,
    View,
    metres_per_world,
    to_world,
)
from trailtext_workers.render.scene.expressions import flagged
from trailtext_workers.render.scene.subjects import Layers, MapSubject, destinations, nearest

_NORTH_AMERICA: BBox = (-128, 24, -65, 52)
_SHALLOWEST, _DEEPEST = 0, 18
_PADDING_PX = 56
_AROUND_PLACE = 0.06
_SMALLEST_MILES = 16
_SMALLEST_OWN_MILES = 1
"""For a map of the layers alone, which may be one short walk."""
_NEXT_NEAREST = 4
_FOR_EXTRAS, _FOR_WHOLE = 1.4, 2.5
"""How much wider the frame may grow for what is nice to have, and to show a told fire whole."""
_NEAR_MILES = 3
"""A threat this near gets a close view, of between `_CLOSE_MILES` and the most below."""
_CLOSE_MILES = 4
_MOST_CLOSE_MILES, _MOST_CLOSE_MILES_ON_TRAIL = 7, 14


def asked_about(request: MapRequest, layers: Layers) -> Box:
    """The place in world coordinates, or with no place all that the layers hold."""
    return (
        _world_box(request.place.bbox) if request.place else _everything(layers, request.position)
    )


def frame(request: MapRequest, layers: Layers, told: Sequence[MapSubject], window: Box) -> View:
    """The view that puts the subject in the middle of the window."""
    center = request.center if isinstance(request.center, Position) else None
    if center and request.zoom is not None:
        return _centred(center, request.zoom)
    room = window.grown(-min(_PADDING_PX, window.height / 8))
    subject = _subject(request, layers, told, room.width / room.height)
    if request.place and request.place.kind == "point":
        # The reader looks for their own place first, so it is never at the very edge.
        around = _AROUND_PLACE * max(subject.width, subject.height)
        subject = subject.union(_point(request.place, subject).grown(around))
    if center:
        return _centred(center, _fitting(subject, room))
    zoom = _allowed(_fitting(subject, room) if request.zoom is None else request.zoom)
    if request.place and zoom > _fitting(subject, room) + 0.25:
        # Zooming in closes on the place, not on the empty ground between it and a fire.
        subject = _point(request.place, subject)
    x, y = subject.middle
    return View(x % 1, y + (SIZE / 2 - window.middle[1]) / (TILE * 2**zoom), zoom)


def _centred(center: Position, zoom: float) -> View:
    x, y = to_world([center.lon, center.lat]).tolist()
    return View(x, y, _allowed(zoom))


def _allowed(zoom: float) -> float:
    """Two decimals, which is as exact as a Mapbox image can be."""
    return round(min(_DEEPEST, max(_SHALLOWEST, zoom)), 2)


def _fitting(subject: Box, room: Box) -> float:
    """In quarter steps, so that neighbours' maps share a scale."""
    scale = min(room.width / subject.width, room.height / subject.height)
    return math.floor(4 * math.log2(scale / TILE)) / 4


def _subject(request: MapRequest, layers: Layers, told: Sequence[MapSubject], aspect: float) -> Box:
    place, asked = request.place, asked_about(request, layers)

    def span(box: Box) -> float:
        return max(box.width / aspect, box.height)

    def widened(box: Box, extras: Iterable[Box], limit: float) -> Box:
        for extra in extras:
            box = box.union(extra) if span(box.union(extra)) <= limit else box
        return box

    if featured := _featured(layers, asked):
        return widened(featured, [asked], _FOR_EXTRAS * span(featured))
    if place is None:
        return asked
    hazard_layers = [i for i, (record, _) in enumerate(layers) if record.role == "hazard"]
    # What a reply tells of decides the frame. Without one, the nearest of each layer do.
    ranked = [] if told else [nearest(layers, i, asked, _NEXT_NEAREST + 1) for i in hazard_layers]
    leading = told or sorted((each[0] for each in ranked if each), key=_miles_away)
    others = [each for several in ranked for each in several[1:]]
    threats = [each for each in leading if each.is_threat]
    position = [_point(request.position, asked)] if request.position else []
    position += _told_miles(request, layers, asked)
    position += _edges(destinations(layers, asked))
    box = _with_data(asked, layers)
    mile = _world_miles(1, asked)

    if threats and _miles_away(threats[0]) <= _NEAR_MILES and span(box) <= _CLOSE_MILES * mile:
        for threat in threats:
            box = box.union(threat.edge.grown(mile / 2)) if threat.miles <= _NEAR_MILES else box
        limit = mile * (_MOST_CLOSE_MILES_ON_TRAIL if place.stretch else _MOST_CLOSE_MILES)
        # A little more ground is better than leaving a told hazard to the inset.
        box = widened(box, _edges(leading), _FOR_EXTRAS * limit)
        extras = [*(threat.whole for threat in threats), *position, *_edges(others)]
        return _at_least(widened(box, extras, max(limit, span(box))), _CLOSE_MILES)

    for edge in _edges(leading):
        box = box.union(edge)
    # With nothing near, show a good part of the ground that was checked.
    radii = [layers[i][0].radius_miles or 0 for i in hazard_layers]
    miles = _SMALLEST_MILES if leading else max([_SMALLEST_MILES, *radii])
    wholes = [threat.whole for threat in (threats if told else threats[:1])]
    box = widened(box, wholes, _FOR_WHOLE * span(_at_least(box, miles)))
    extras = [*position, *(each.whole for each in leading)]
    extras += [part for each in others for part in (each.edge, each.whole)]
    return _at_least(widened(box, extras, _FOR_EXTRAS * span(_at_least(box, miles))), miles)


def _miles_away(subject: MapSubject) -> float:
    return 0 if subject.covers_place else subject.miles


def _edges(subjects: Sequence[MapSubject]) -> list[Box]:
    """The far edge of something that covers the place is no reason to pull back."""
    return [subject.edge for subject in subjects if not subject.covers_place]


def _featured(layers: Layers, beside: Box) -> Box | None:
    """Round the rows that their style says the map is of, such as one fire's perimeters."""
    for record, features in layers:
        shapes = features.shapes.where(flagged(record, "featured", features, features.shapes))
        if len(shapes):
            box = Box.around(shapes.beside(beside.middle[0]).xy)
            return _at_least(box, _SMALLEST_OWN_MILES)
    return None


def _told_miles(request: MapRequest, layers: Layers, beside: Box) -> Iterator[Box]:
    """Round the trail's markers at each road or stretch that the reply tells of."""
    for told, (record, features) in product(request.told_miles, layers):
        miles = features.numbers("mile")[features.shapes.rows]
        near = (miles >= told.from_mile - 0.5) & (miles <= told.to_mile + 0.5)
        if record.role == "trail" and near.any():
            yield Box.around(features.shapes.where(near).beside(beside.middle[0]).xy)


def _with_data(box: Box, layers: Layers) -> Box:
    for record, features in layers:
        if record.role == "data" and len(features.shapes):
            box = box.union(Box.around(features.shapes.beside(box.middle[0]).xy))
    return box


def _everything(layers: Layers, position: Position | None) -> Box:
    drawn = [features.shapes for _, features in layers if len(features.shapes)]
    if not drawn:
        start = _world_box(_NORTH_AMERICA)
        return _at_least(_point(position, start), _SMALLEST_MILES) if position else start
    # The frame's edges go in the widest empty run of longitude, wherever that is.
    xs = np.sort(np.concatenate([s.row_boxes[:, ::2].mean(axis=1) % 1 for s in drawn]))
    gaps = np.diff(xs, append=xs[0] + 1)
    middle = float(xs[gaps.argmax()] + gaps.max() / 2 + 0.5)
    corners = np.concatenate([shapes.beside(middle).boxes for shapes in drawn])
    box = Box.around(corners.reshape(-1, 2))
    return _at_least(box, _SMALLEST_OWN_MILES if box.width or box.height else _SMALLEST_MILES)


def _world_box(bbox: BBox) -> Box:
    west, south, east, north = bbox
    return Box.around(to_world([[west, south], [east + 360 * (east < west), north]]))


def _point(position: Position | Place, beside: Box) -> Box:
    x, y = to_world([position.lon, position.lat]).tolist()
    x += round(beside.middle[0] - x)
    return Box(x, y, x, y)


def _at_least(box: Box, miles: float) -> Box:
    x, y = box.middle
    return box.union(Box(x, y, x, y).grown(_world_miles(miles, box) / 2))


def _world_miles(miles: float, at: Box) -> float:
    return miles * METRES_PER_MILE / metres_per_world(at.middle[1])
