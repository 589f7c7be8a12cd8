"""A layer as it falls on the picture: which shapes each of its style layers draws."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from trailtext.records.layer import Layer
from trailtext.style import StyleLayer
from trailtext_workers.render.drawing.shapes import HOLE, LINE, POINT, SHELL, Shapes, extents
from trailtext_workers.render.drawing.view import Mask, View
from trailtext_workers.render.scene.expressions import matches
from trailtext_workers.render.scene.features import Features

TINY_PX = 12
"""A hazard smaller than this could be missed on a phone, so it is drawn as a point."""
_SPECK_PX = 2
_CELL_PX = 2.5
"""One vertex is kept for each cell that a line enters: about the width of an outline."""
_CROWD = 40
"""With more icons than this in view, they shrink."""


@dataclass(frozen=True)
class Mark:
    """One style layer and the shapes, in pixels, that passed its filter. Renderers draw these."""

    style: StyleLayer
    shapes: Shapes


@dataclass(frozen=True)
class Plot:
    record: Layer
    features: Features
    exact: Shapes
    """The rows in view, in pixels, for measuring."""
    shapes: Shapes
    """The same rows as they are drawn."""
    marks: list[Mark]

    @cached_property
    def trace(self) -> Shapes:
        """The shapes with vertices all along them, for labels to aim at or keep off."""
        return self.shapes.densified(6)


def plot(record: Layer, features: Features, view: View) -> Plot:
    exact = features.seen(view)
    tiny, faint = _too_small(exact) if record.role == "hazard" else np.zeros((2, len(exact)), bool)
    shrunk = exact.where(faint)
    # Each row's stand-in goes on its largest part.
    order = np.lexsort((-extents(shrunk.boxes), shrunk.rows))
    rows, first = np.unique(shrunk.rows[order], return_index=True)
    boxes = shrunk.boxes[order[first]]
    stand_ins = Shapes.points((boxes[:, :2] + boxes[:, 2:]) / 2, rows)
    pinholes = (exact.kinds == HOLE) & (extents(exact.boxes) < _SPECK_PX)
    shapes = exact.where(~tiny & ~pinholes).thinned(_CELL_PX)
    if len(rows):
        shapes = Shapes.chained([shapes, stand_ins])
        shapes = shapes.take(np.argsort(shapes.rows, kind="stable"))

    marks: list[Mark] = []
    picked: dict[bytes, Shapes] = {}  # A fill and its outline, or a line and its casing, share.
    unmarked = np.zeros(features.count, dtype=bool)
    unmarked[rows] = True
    crowding = (_CROWD / max(_CROWD, int(np.sum(shapes.kinds == POINT)))) ** 0.25
    for style in record.style:
        drawn = drawn_by(style, features, shapes)
        if drawn.any():
            if (key := drawn.tobytes()) not in picked:
                picked[key] = shapes.where(drawn)
            chosen = picked[key]
            unmarked[chosen.rows[chosen.kinds == POINT]] = False
            marks += _marks(style, chosen, max(0.55, crowding))
    # A tiny hazard whose style has nothing for points becomes a dot of its own colour.
    for style in record.style if unmarked.any() else []:
        due = shrunk.rows[drawn_by(style, features, shrunk) & unmarked[shrunk.rows]]
        if len(due):
            unmarked[due] = False
            marks.append(Mark(_dot(style), stand_ins.where(np.isin(rows, due))))
    return Plot(record, features, exact, shapes, marks)


def _too_small(shapes: Shapes) -> tuple[Mask, Mask]:
    """The parts of rows that a point replaces, and of rows that get a point at all.

    The second are also the rows whose specks are too scattered for one point to replace.
    """
    drawn = shapes.kinds != POINT
    if not drawn.any():
        return drawn, drawn
    tiny = drawn & (extents(shapes.row_boxes) < TINY_PX)
    plain_to_see = shapes.rows[extents(shapes.boxes) >= TINY_PX / 2]
    return tiny, tiny | (drawn & ~np.isin(shapes.rows, plain_to_see, kind="table"))


def drawn_by(style: StyleLayer, features: Features, shapes: Shapes) -> Mask:
    """The parts that pass a style layer's filter and are of a kind that it draws."""
    if style.type == "fill":
        drawable = shapes.kinds >= SHELL
    elif style.type == "line":
        drawable = shapes.kinds >= LINE
    elif style.type == "circle" or "icon-image" in style.layout:
        drawable = shapes.kinds == POINT
    else:
        drawable = np.zeros(len(shapes), dtype=bool)
    return drawable & matches(style.filter, features, shapes) if drawable.any() else drawable


def _marks(style: StyleLayer, shapes: Shapes, icon_scale: float) -> list[Mark]:
    if style.type == "symbol" and icon_scale < 1:
        size = round(style.layout.get("icon-size", 1) * icon_scale, 2)
        style = style.model_copy(update={"layout": {**style.layout, "icon-size": size}})
    if style.type != "line":
        return [Mark(style, shapes)]
    # A line with no length draws nothing, and a spot fire beside a large one must show.
    specks = extents(shapes.boxes) < _SPECK_PX
    if not specks.any():
        return [Mark(style, shapes)]
    paint = {
        "circle-color": style.paint.get("line-color", "#000000"),
        "circle-opacity": style.paint.get("line-opacity", 1),
        "circle-radius": style.paint.get("line-width", 1) / 2 + 0.5,
    }
    dots = StyleLayer(id=f"{style.id}-specks", type="circle", paint=paint)
    return [
        Mark(dots, Shapes.points(shapes.xy[shapes.starts[specks]], shapes.rows[specks])),
        Mark(style, shapes.where(~specks)),
    ]


def _dot(style: StyleLayer) -> StyleLayer:
    color = style.paint.get(f"{style.type}-color", "#000000")
    hollow = "fill-pattern" in style.paint
    paint = {
        "circle-color": "#ffffff" if hollow else color,
        "circle-radius": 4 if hollow else 5.5,
        "circle-stroke-color": color if hollow else "#222222",
        "circle-stroke-width": 3 if hollow else 1.5,
    }
    return StyleLayer(id=f"{style.id}-dot", type="circle", paint=paint, metadata=style.metadata)
