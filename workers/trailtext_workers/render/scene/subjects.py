"""The hazards that a map is about: those its reply told of, and the nearest of each layer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from trailtext.records.layer import Layer
from trailtext.types import METRES_PER_MILE
from trailtext_workers.render.drawing.shapes import SHELL, Shapes
from trailtext_workers.render.drawing.view import Box, Floats, Ints, Mask, metres_per_world
from trailtext_workers.render.scene.expressions import flagged
from trailtext_workers.render.scene.features import Features
from trailtext_workers.render.scene.model import Scene

Layers: TypeAlias = Sequence[tuple[Layer, Features]]

_EDGE_POINTS = 100


@dataclass(frozen=True)
class Subject:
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
        above = [f for r, f in layers[index + 1 :] if r.source == record.source]
        if above and record.role == "hazard":
            ids = {id_ for other in above for id_ in other.column("id")} - {None}
            repeats = np.array([id_ in ids for id_ in features.column("id")], dtype=bool)
            kept.append((record, features.without(repeats)))
        else:
            kept.append((record, features))
    return kept


def told(scene: Scene, layers: Layers, place: Box) -> list[Subject]:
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


def nearest(layers: Layers, index: int, place: Box, count: int) -> list[Subject]:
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


def _subject(layers: Layers, index: int, parts: Mask, place: Box) -> Subject:
    record, features = layers[index]
    shapes = features.shapes.where(parts).beside(place.middle[0])
    whole = Box.around(shapes.xy)
    xy, rows = _edge_points(shapes, whole)
    gaps = _gaps(np.hstack([xy, xy]), place)
    closest = int(gaps.argmin())
    row, (x, y) = int(rows[closest]), xy[closest].tolist()
    is_area = bool((shapes.kinds == SHELL).any())
    return Subject(
        index,
        row,
        Box(x, y, x, y),
        whole,
        miles=float(gaps[closest]) * metres_per_world(y) / METRES_PER_MILE,
        covers_place=is_area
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
