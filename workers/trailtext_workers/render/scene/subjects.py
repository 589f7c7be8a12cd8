"""The hazards that a map is about: those its reply told of, and the nearest of each layer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from trailtext.records.layer import Layer
from trailtext.types import METRES_PER_MILE
from trailtext_workers.render.drawing.shapes import POINT, SHELL, Shapes
from trailtext_workers.render.drawing.view import Box, Floats, Ints, Mask, metres_per_world
from trailtext_workers.render.scene.expressions import flagged, matches
from trailtext_workers.render.scene.features import Features
from trailtext_workers.render.scene.model import Scene

Layers: TypeAlias = Sequence[tuple[Layer, Features]]

_EDGE_POINTS = 100


@dataclass(frozen=True)
class MapSubject:
    """One hazard. Its boxes are in world coordinates."""

    layer: int
    row: int
    edge: Box
    """The point of its edge that is nearest to the place."""
    whole: Box
    miles: float
    """From the place to that point."""
    covers_place: bool
    is_threat: bool
    """Its style says that someone near it needs to see their neighbourhood."""


def without_repeats(layers: Layers) -> Layers:
    """A hazard that is in two layers of one source is left only in the upper one."""
    kept = []
    for index, (record, features) in enumerate(layers):
        if record.role != "hazard" or not features.has("id"):
            kept.append((record, features))
            continue
        repeats = _redundant_points(features)
        for upper, other in layers[index + 1 :]:
            if upper.source == record.source:
                ids = set(other.column("id")) - {None}
                repeats |= np.array([id_ in ids for id_ in features.column("id")], dtype=bool)
        kept.append((record, features.without(repeats) if repeats.any() else features))
    return kept


def _redundant_points(features: Features) -> Mask:
    """Points, such as a fire's origin, of a hazard that has an area nearer to the place."""
    redundant, shapes = np.zeros(features.count, dtype=bool), features.shapes
    if points := shapes.rows[shapes.kinds == POINT].tolist():
        areas = shapes.rows[shapes.kinds == SHELL].tolist()
        ids, miles = features.column("id"), features.numbers("distance_miles")
        area_miles = {ids[row]: miles[row] for row in areas if ids[row]}
        for row in points:
            redundant[row] = area_miles.get(ids[row], np.nan) <= miles[row]
        redundant[areas] = False
    return redundant


def overhead(layers: Layers, place: Box) -> list[MapSubject]:
    """For each context layer, such as smoke, the row over the place that is drawn topmost."""
    found = []
    for index, (record, features) in enumerate(layers):
        shapes = features.shapes
        over = (features.numbers("distance_miles")[shapes.rows] == 0) & (shapes.kinds == SHELL)
        for style in reversed(record.style if record.role == "context" else []):
            if len(rows := shapes.rows[over & matches(style.filter, features, shapes)]):
                found.append(_subject(layers, index, shapes.rows == rows[-1], place))
                break
    return found


def is_destination(record: Layer) -> bool:
    return any(style.metadata.get("destination") for style in record.style)


def destinations(layers: Layers, place: Box) -> list[MapSubject]:
    """The nearest row of each layer of places to go to, such as shelters."""
    return [
        subject
        for index, (record, _) in enumerate(layers)
        if is_destination(record)
        for subject in nearest(layers, index, place, 1)
    ]


def told(scene: Scene, layers: Layers, place: Box) -> list[MapSubject]:
    """In the order told. One that no layer holds is left out."""
    found = []
    for hazard in scene.request.told:
        source = scene.sources_by_kind.get(hazard.kind)
        for index, (record, features) in reversed(list(enumerate(layers))):
            parts = features.rows_with("id", hazard.id)[features.shapes.rows]
            if source in (None, record.source) and record.role != "trail" and parts.any():
                found.append(_subject(layers, index, parts, place))
                break
    return found


def nearest(layers: Layers, index: int, place: Box, count: int) -> list[MapSubject]:
    """A layer's nearest rows. Those that the style calls minor come last."""
    record, features = layers[index]
    shapes = features.shapes.beside(place.middle[0])
    if not len(shapes):
        return []
    measured = features.numbers("distance_miles")[shapes.rows]
    minor = flagged(record, "minor", features, shapes)
    rows = shapes.rows[np.lexsort((_gaps(shapes.row_boxes, place), measured, minor))]
    firsts = np.sort(np.unique(rows, return_index=True)[1])[:count]
    return [_subject(layers, index, shapes.rows == row, place) for row in rows[firsts]]


def _subject(layers: Layers, index: int, parts: Mask, place: Box) -> MapSubject:
    record, features = layers[index]
    shapes = features.shapes.where(parts).beside(place.middle[0])
    whole = Box.around(shapes.xy)
    xy, rows = _edge_points(shapes, whole)
    gaps = _gaps(np.hstack([xy, xy]), place)
    closest = int(gaps.argmin())
    row, (x, y) = int(rows[closest]), xy[closest].tolist()
    areas = shapes.rows[shapes.kinds == SHELL]
    # A fire's origin may be nearer than its perimeter, but the figures are the perimeter's.
    row = int(areas[0]) if len(areas) and row not in areas else row
    return MapSubject(
        index,
        row,
        Box(x, y, x, y),
        whole,
        miles=float(gaps[closest]) * metres_per_world(y) / METRES_PER_MILE,
        covers_place=bool(len(areas))
        and whole.overlaps(place)
        and not features.numbers("distance_miles")[row] > 0,
        is_threat=bool(flagged(record, "threat", features, shapes).any()),
    )


def _edge_points(shapes: Shapes, whole: Box) -> tuple[Floats, Ints]:
    """Points along the edge, and the row of each. A zone may have only its four corners."""
    scale = _EDGE_POINTS / (max(whole.width, whole.height) or 1)
    corner = np.array(whole[:2])
    dense = replace(shapes, xy=(shapes.xy - corner) * scale).densified(1)
    return dense.xy / scale + corner, dense.rows.repeat(dense.counts)


def _gaps(boxes: Floats, box: Box) -> Floats:
    left, top, right, bottom = boxes.T
    across = np.maximum(left - box.right, box.left - right).clip(0)
    down = np.maximum(top - box.bottom, box.top - bottom).clip(0)
    return np.asarray(np.hypot(across, down))
