"""Placing and drawing labels. Both renderers' maps are lettered here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, tee

import numpy as np
from matplotlib.path import Path

from trailtext.style import StyleLayer
from trailtext_workers.render.drawing.canvas import WHITE, Canvas, polygon
from trailtext_workers.render.drawing.density import CELL_PX, InkDensity, cells_under
from trailtext_workers.render.drawing.painter import paint, reach
from trailtext_workers.render.drawing.shapes import Shapes
from trailtext_workers.render.drawing.text import width, write
from trailtext_workers.render.drawing.view import SIZE, Box, Floats, Tilt
from trailtext_workers.render.lettering.labels import LEADING, LESSER_PINS, Group, Label, Pin
from trailtext_workers.render.lettering.layout import (
    DIRECTIONS,
    UNITS,
    Layout,
    beside,
)
from trailtext_workers.render.scene.plot import Mark, Plot

_LEADER_PX = np.array([0.0, 26, 60, 110, 170, 240, 330])
_PENALTIES = np.add.outer(
    [0, 16, 34, 300, 600, 900, 1200], np.arange(len(DIRECTIONS)) * 0.5
).ravel()
_COSTS = {"trail": 8, "data": 8, "hazard": 5, "context": 1}
_COVERED_COST = 40
_MOST_COST: dict[Pin | None, float] = {"town": 30, "mile": 60}
_RINGS: dict[Pin | None, int] = {"town": 1, "city": 2, "mile": 2}
_BESIDE_PX = np.array([-1, -1, 1, 1]) * 24
_CENTRED = 6
"""The direction whose lines of text are centred."""
_ARROW_PX = 20
_ICON_ROOM_PX = 6
_MOST_HIDDEN = 30
_CROWD = 120
_TRIES_EACH = 3


def _disc(color: str, radius: float, edge: str, edge_px: float) -> StyleLayer:
    painting = {"circle-color": color, "circle-radius": radius}
    painting |= {"circle-stroke-color": edge, "circle-stroke-width": edge_px}
    return StyleLayer(id="pin", type="circle", paint=painting)


_PINS: dict[Pin, list[StyleLayer]] = {
    "you": [_disc(WHITE, 13, "#0047c2", 3), _disc("#0a66ff", 9, WHITE, 0)],
    "place": [
        _disc(WHITE, 14, WHITE, 0),
        _disc(WHITE, 8, "#111111", 4),
        _disc("#111111", 4, WHITE, 0),
    ],
    "road": [StyleLayer(id="pin", type="symbol", layout={"icon-image": "square"})],
    "city": [_disc("#333333", 5.5, WHITE, 2)],
    "town": [_disc("#333333", 4, WHITE, 2)],
    "mile": [_disc(WHITE, 4, "#0b2f6b", 3)],
}


@dataclass(frozen=True)
class Placed:
    label: Label
    box: Box
    anchor: Floats
    direction: int
    leader_px: float


class Placer:
    """Finds each label its room, in the order given. What finds none is left out."""

    def __init__(
        self, plots: Sequence[Plot], covered: Sequence[Mark], window: Box, tilt: Tilt | None
    ) -> None:
        self._tilt = tilt
        self._move = tilt or (lambda xy: xy)
        self.placed: list[Placed] = []
        clutter = [(self._move(mark.shapes.densified(4).xy), _COVERED_COST) for mark in covered[:1]]
        named, icons = [], []
        for plot in plots:
            trace = self._move(plot.trace.xy)
            clutter.append((trace, _COSTS[plot.record.role]))
            if any("text-field" in style.layout for style in plot.record.style):
                named.append((trace, 1))
                points = [m.shapes.xy for m in plot.marks if m.style.type == "symbol"]
                icons += [self._move(xy) for xy in points]
        self.layout = Layout(window, clutter)
        self._named = InkDensity(named, window)
        # An icon is all that shows of its feature, so no label may hide it, unless in a crowd.
        self._icons = (
            np.vstack(icons) if icons and sum(map(len, icons)) < _CROWD else np.empty((0, 2))
        )

    def pin(self, labels: Sequence[Label]) -> list[Label]:
        """Keep clear the symbols that must show, and return the labels that are in view."""
        moved = [replace(label, anchors=self._move(label.anchors)) for label in labels]
        shown = [label for label in moved if self.layout.window.holds(label.anchors).all()]
        for label in shown:
            self.layout.reserve(_footprint(label))
        for x, y in self._icons[self.layout.window.holds(self._icons)].tolist():
            self.layout.reserve(Box(x, y, x, y).grown(_ICON_ROOM_PX))
        return shown

    def place_group(self, group: Group) -> None:
        before = len(self.placed)
        for label in islice(group.labels, group.limit * _TRIES_EACH):
            if self._try(label) and len(self.placed) == before + group.limit:
                break

    def place_told(self, choices: Iterator[Label]) -> Label | None:
        """The first of a hazard's labels that fits. In a crowd its leader may cross others."""
        for is_crowded, labels in zip((False, True), tee(choices), strict=True):
            for label in labels:
                if self._try(label, may_cross=is_crowded):
                    return label
        return None

    def _try(self, label: Label, may_cross: bool = False) -> bool:
        if self._tilt:
            label = replace(label, anchors=self._tilt(label.anchors))
        footprint = _footprint(label)
        hidden = label.pin and not self.layout.is_free(footprint)
        if hidden and label.pin == "city" and self._is_on_icon(footprint):
            # A fire's icon stands where the dot would, and the city is still the best landmark.
            label, hidden = replace(label, gap=label.gap + 8, is_dotless=True), False
        if hidden or not self.layout.window.overlaps(footprint) or not self.place(label, may_cross):
            return False
        self.layout.reserve(footprint)
        return True

    def place(self, label: Label, may_cross: bool = False) -> bool:
        if label.is_inside:
            return self._place_inside(label)
        wide, high = label.size
        leaders = _LEADER_PX[: None if label.is_told else _RINGS.get(label.pin, 3)]
        boxes = beside(label.anchors, label.gap + leaders, wide, high)
        penalties, ways = _PENALTIES[: len(boxes)], None
        if len(leaders) > 1 and not may_cross:
            starts = label.anchors + UNITS * (label.gap + 8)
            ends = label.anchors + UNITS * (label.gap + leaders[:, None, None])
            ways = np.concatenate([np.minimum(starts, ends), np.maximum(starts, ends)], axis=2)
            ways = ways.reshape(-1, 4)
            if label.feature is not None:
                penalties = penalties + self._confusion(label.feature, boxes, ways)
            ways[: len(DIRECTIONS)] = np.nan
        choice = self.layout.claim(boxes, penalties, _MOST_COST.get(label.pin, np.inf), ways)
        if choice is None:
            return False
        ring, direction = divmod(choice, len(DIRECTIONS))
        anchor = label.anchors[direction % len(label.anchors)]
        box = Box(*boxes[choice].tolist())
        self.placed.append(Placed(label, box, anchor, direction, float(leaders[ring])))
        return True

    def _place_inside(self, label: Label) -> bool:
        half = np.array(label.size) / 2
        boxes = np.hstack([label.anchors - half, label.anchors + half])
        off_centre = np.hypot(*(label.anchors - label.anchors.mean(axis=0)).T)
        # It may hide the area's own fill, but nothing else that is drawn there.
        hides = (
            self.layout.clutter_under(boxes + np.array([1, 0, -1, 0]) * half[0] / 4) > _MOST_HIDDEN
        )
        choice = self.layout.claim(boxes, np.where(hides, np.inf, off_centre / 4), most=SIZE)
        if choice is not None:
            box = Box(*boxes[choice].tolist())
            self.placed.append(Placed(label, box, label.anchors[choice], _CENTRED, 0))
        return choice is not None

    def _is_on_icon(self, footprint: Box) -> bool:
        return bool(footprint.grown(_ICON_ROOM_PX + CELL_PX).holds(self._icons).any())

    def _confusion(self, feature: Floats, boxes: Floats, ways: Floats) -> Floats:
        """The cost of standing beside another feature, or pointing across one, and so naming it."""
        reaches = np.concatenate([boxes + _BESIDE_PX, ways])
        others = self._named.under(reaches) - cells_under(reaches, self._move(feature)) > 0
        return np.asarray(np.array([70.0, 90.0]) @ others.reshape(2, -1))


def _footprint(label: Label) -> Box:
    """The ground that a label's own symbol or feature keeps clear of later labels."""
    xs, ys = label.anchors[: 1 if label.is_inside else None].T.tolist()
    box = Box(min(xs), min(ys), max(xs), max(ys))
    if label.heading is not None:
        return box.grown(_ARROW_PX)
    if label.pin:
        return box.grown(reach(_PINS[label.pin][0]) - 3)
    return Box(xs[0], ys[0], xs[0], ys[0]) if max(box.width, box.height) > 90 else box


def draw_arrow(canvas: Canvas, at: Floats, heading: Floats, color: str) -> None:
    across = np.array([-heading[1], heading[0]])
    half = [(1.2, 0), (0.1, 0.85), (0.1, 0.3), (-1, 0.3)]
    corners = half + [(along, -out) for along, out in reversed(half[1:])]
    arrow = polygon(
        [tuple(at + _ARROW_PX * (along * heading + out * across)) for along, out in corners]
    )
    canvas.stroke(arrow, WHITE, 6)
    canvas.fill(arrow, color)


def draw(canvas: Canvas, own: Sequence[Label], placed: Sequence[Placed]) -> None:
    for item in placed:
        if item.leader_px:
            lengths = np.array(
                [[max(0, item.label.gap - 8)], [item.label.gap + item.leader_px - 2]]
            )
            leader = Path(item.anchor + UNITS[item.direction] * lengths)
            canvas.stroke(leader, WHITE, 5.5, 0.9)
            canvas.stroke(leader, item.label.lines[0][1].color, 2)
        if item.label.heading is not None:
            draw_arrow(canvas, item.anchor, item.label.heading, item.label.lines[0][1].color)
    # The sender's own pins go on top, and are drawn even if their names found no room.
    pinned = [item.label for item in placed if item.label.pin in LESSER_PINS]
    pinned = [label for label in pinned if not label.is_dotless] + list(own)
    for pin, styles in reversed(_PINS.items()):
        if anchors := [label.anchors for label in pinned if label.pin == pin]:
            for style in styles:
                paint(canvas, style, Shapes.points(np.vstack(anchors), np.arange(len(anchors))))
    for item in placed:
        y, lean = item.box.top, (1 - DIRECTIONS[item.direction][0]) / 2
        for text, face in item.label.lines:
            left = item.box.left + 2 + (item.box.width - 4 - width(text, face)) * lean
            write(canvas, text, face, left, y + face.size * 0.82)
            y += face.size * LEADING
