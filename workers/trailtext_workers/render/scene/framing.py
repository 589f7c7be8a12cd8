"""Where to look: at what was asked about and the hazards nearest to it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from trailtext.records.layer import Layer
from trailtext.records.map import MapRequest
from trailtext.records.place import Place, Position
from trailtext.types import METRES_PER_MILE, BBox
from trailtext_workers.render.drawing.view import (
    SIZE,
    TILE,
    Box,
    Floats,
    View,
    metres_per_world,
    to_world,
)
from trailtext_workers.render.scene.expressions import matches
from trailtext_workers.render.scene.features import Features

_NORTH_AMERICA: BBox = (-128, 24, -65, 52)
_SHALLOWEST, _DEEPEST = 0, 18
_PADDING_PX = 56
_SMALLEST_MILES = 16
_SMALLEST_OWN_MILES = 1
"""For a map of the layers alone, which may be one short walk."""
_NEXT_NEAREST = 4
_GROWTH = 1.4
"""How much wider the frame may grow for things that are only nice to have in it."""


@dataclass(frozen=True)
class _Hazard:
    nearest: Box
    """The point of it that is nearest to the place."""
    whole: Box


def frame(request: MapRequest, layers: Sequence[tuple[Layer, Features]], window: Box) -> View:
    """The view that puts the subject in the middle of the window."""
    center = request.center if isinstance(request.center, Position) else None
    if center and request.zoom is not None:
        return _centred(center, request.zoom)
    room = window.grown(-min(_PADDING_PX, window.height / 8))
    subject = _subject(request, layers, room.width / room.height)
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


def _subject(request: MapRequest, layers: Sequence[tuple[Layer, Features]], aspect: float) -> Box:
    place = request.place
    if place is None:
        return _everything(layers, request.position)
    asked = _world_box(place.bbox)
    ranked = [_hazards(*layer, asked) for layer in layers if layer[0].role == "hazard"]
    box = asked
    for hazards in ranked:
        box = box.union(hazards[0].nearest) if hazards else box
    for record, features in layers:
        if record.role == "data" and len(features.shapes):
            corners = features.shapes.beside(asked.middle[0]).boxes.reshape(-1, 2)
            box = box.union(Box.around(corners))
    # With nothing near, show a good part of the ground that was checked.
    radii = [record.radius_miles or 0 for record, _ in layers if record.role == "hazard"]
    miles = _SMALLEST_MILES if any(ranked) else max([_SMALLEST_MILES, *radii])

    def span(of: Box) -> float:
        return max(of.width / aspect, of.height)

    limit = _GROWTH * span(_at_least(box, miles))
    for extra in _extras(ranked, request.position, asked):
        if span(wider := box.union(extra)) <= limit:
            box = wider
    return _at_least(box, miles)


def _extras(ranked: list[list[_Hazard]], position: Position | None, asked: Box) -> Iterator[Box]:
    if position:
        yield _point(position, asked)
    for rank in range(_NEXT_NEAREST + 1):
        for hazards in ranked:
            for hazard in hazards[rank : rank + 1]:
                yield hazard.nearest
                yield hazard.whole


def _hazards(record: Layer, features: Features, asked: Box) -> list[_Hazard]:
    """The nearest few rows. Those that the style calls minor come last."""
    shapes = features.shapes.beside(asked.middle[0])
    if not len(shapes):
        return []
    boxes, measured = shapes.row_boxes, features.numbers("distance_miles")[shapes.rows]
    minor = np.zeros(len(shapes), dtype=bool)
    for style in record.style:
        if style.metadata.get("minor"):
            minor |= matches(style.filter, features, shapes)
    order = np.lexsort((_gaps(boxes, asked), measured, minor))
    _, firsts = np.unique(shapes.rows[order], return_index=True)
    hazards = []
    for part in order[np.sort(firsts)[: _NEXT_NEAREST + 1]]:
        xy = shapes.of_row(shapes.rows[part])
        nearest = xy[np.argmin(_gaps(np.hstack([xy, xy]), asked))]
        whole = Box(*boxes[part].tolist())
        # The far edge of something that covers the place is no reason to pull back.
        over = _gaps(boxes[[part]], asked)[0] == 0 and not measured[part] > 0
        hazards.append(_Hazard(asked if over else Box(*nearest, *nearest), whole))
    return hazards


def _gaps(boxes: Floats, box: Box) -> Floats:
    left, top, right, bottom = boxes.T
    across = np.maximum(left - box.right, box.left - right).clip(0)
    down = np.maximum(top - box.bottom, box.top - bottom).clip(0)
    return np.asarray(np.hypot(across, down))


def _everything(layers: Sequence[tuple[Layer, Features]], position: Position | None) -> Box:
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
    return box.union(Box(x, y, x, y).grown(miles * METRES_PER_MILE / metres_per_world(y) / 2))
