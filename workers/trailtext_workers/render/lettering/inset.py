"""The locator: a small, wide map in a corner, for a view too close to be recognised alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.path import Path

from trailtext.style import StyleLayer
from trailtext.types import METRES_PER_MILE
from trailtext_workers.render.basemap.relief import paint_plain
from trailtext_workers.render.drawing.canvas import GREY, INK, WHITE, Canvas, rectangle
from trailtext_workers.render.drawing.painter import paint
from trailtext_workers.render.drawing.text import Face, shortened, width, write
from trailtext_workers.render.drawing.view import SIZE, TILE, Box, Floats, View, metres_per_world
from trailtext_workers.render.lettering.labels import Label, town_labels
from trailtext_workers.render.lettering.layout import Layout, beside
from trailtext_workers.render.scene.model import Scene
from trailtext_workers.render.scene.plot import Mark, Plot, plot
from trailtext_workers.render.scene.subjects import is_destination

WIDE_PX, HIGH_PX = 280, 230

_INSIDE = Box(0, 0, WIDE_PX, HIGH_PX)
_ROOM = _INSIDE.grown(-32)
_SMALLEST_MILES = 80
_NAME = Face(22, GREY, halo=2.5)
_MOST_TOWNS = 2
_THINNER = 0.5
_DOT = Path.circle(radius=3.5)


def draw_inset(
    canvas: Canvas,
    at: Box,
    scene: Scene,
    plots: Sequence[Plot],
    shown: Box,
    beyond: Sequence[tuple[Label, Box]],
) -> None:
    """`shown` is the ground of the main map, and `beyond` the told hazards outside it, with their
    labels. Both are in world coordinates.
    """
    view = _view(shown, [whole for _, whole in beyond])
    inset = Canvas(WIDE_PX, HIGH_PX)
    paint_plain(inset, view)
    for each in plots:
        if is_destination(each.record) or each.record.role in ("hazard", "trail"):
            for mark in plot(each.record, each.features, view).marks:
                paint(inset, _thinner(mark), mark.shapes)
    outline = _pixels(view, shown)
    inset.stroke(rectangle(outline), WHITE, 6)
    inset.stroke(rectangle(outline), INK, 3)

    layout = Layout(_INSIDE, [])
    layout.reserve(outline)
    for label, whole in beyond:
        box = _pixels(view, whole)
        face = replace(_NAME, color=label.lines[0][1].color, weight="Bold")
        _name(
            inset,
            layout,
            label.name,
            face,
            np.array([box.middle]),
            max(box.width, box.height) / 2 + 5,
        )
    (west, north), (east, south) = view.lonlat([[0, 0], [WIDE_PX, HIGH_PX]]).tolist()
    named = 0
    for town in town_labels(scene.towns((west, south, east, north)), view, _INSIDE, None, False):
        if named < _MOST_TOWNS and _name(inset, layout, town.name, _NAME, town.anchors, 6):
            inset.stamp(_DOT, town.anchors, GREY, WHITE, 1)
            named += 1
    canvas.paste(inset.pixels, at.left, at.top)
    canvas.stroke(rectangle(at), INK, 2)


def _view(shown: Box, beyond: Sequence[Box]) -> View:
    """A view whose top left corner is the inset."""
    x, y = shown.middle
    half = max(_SMALLEST_MILES * METRES_PER_MILE / metres_per_world(y), 3 * shown.height) / 2
    ground = shown
    for box in beyond:
        ground = ground.union(box)
    scale = min(_ROOM.width / ground.width, _ROOM.height / ground.height, HIGH_PX / 2 / half)
    x, y = ground.middle
    offset = (SIZE - WIDE_PX) / 2, (SIZE - HIGH_PX) / 2
    return View(x + offset[0] / scale, y + offset[1] / scale, float(np.log2(scale / TILE)))


def _pixels(view: View, world: Box) -> Box:
    return Box.around(view.pixels(np.reshape(world, (2, 2))))


def _thinner(mark: Mark) -> StyleLayer:
    sizes = ("line-width", "circle-radius", "circle-stroke-width")
    painting = {k: v * _THINNER if k in sizes else v for k, v in mark.style.paint.items()}
    layout = mark.style.layout | {"icon-size": mark.style.layout.get("icon-size", 1) * 0.65}
    return mark.style.model_copy(update={"paint": painting, "layout": layout})


def _name(inset: Canvas, layout: Layout, name: str, face: Face, at: Floats, gap: float) -> bool:
    text = shortened(name, face, WIDE_PX * 0.7)
    boxes = beside(at, np.array([gap]), width(text, face), face.size)
    choice = layout.claim(boxes, np.arange(len(boxes), dtype=float))
    if choice is not None:
        write(inset, text, face, boxes[choice, 0], boxes[choice, 1] + face.size * 0.82)
    return choice is not None
