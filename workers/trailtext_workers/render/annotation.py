"""Placing and drawing labels. Both renderers' maps are lettered here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from matplotlib.path import Path

from trailtext.style import StyleLayer
from trailtext_workers.render.canvas import WHITE, Canvas
from trailtext_workers.render.labels import Group, Label, Pin
from trailtext_workers.render.layout import DIRECTIONS, UNITS, Layout, beside
from trailtext_workers.render.lettering import width, write
from trailtext_workers.render.painter import paint, reach
from trailtext_workers.render.plot import Mark, Plot
from trailtext_workers.render.renderer import Tilt
from trailtext_workers.render.shapes import POINT, Shapes
from trailtext_workers.render.view import Box, Floats

_LEADING = 1.02
_LEADER_PX = (0, 26, 60)
_PENALTIES = np.add.outer([0, 14, 30], np.arange(len(DIRECTIONS)) * 0.5).ravel()
_MOST_FOR_A_TOWN = 12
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


def clutter(
    plots: Sequence[Plot], covered: Sequence[Mark], tilt: Tilt | None
) -> list[tuple[Floats, int]]:
    """What labels should keep off: above all a covered stretch, then trails and hazards."""
    found = [(mark.shapes.segments(3)[0], 30) for mark in covered[:1]]
    for plot in plots:
        shapes, role = plot.shapes, plot.record.role
        if role == "trail":
            found.append((shapes.segments(3)[0], 4))
            continue
        points = shapes.xy[shapes.starts[shapes.kinds == POINT]]
        found.append(
            (
                shapes.segments(4)[0] if len(shapes.xy) < 3000 else shapes.xy,
                2 if role == "hazard" else 1,
            )
        )
        if len(points) < 200:
            # A symbol covers more than the cell that its middle is in.
            around = (points[:, None] + np.vstack([UNITS * 9, UNITS * 4])).reshape(-1, 2)
            found.append((around, 8 if role == "hazard" else 2))
    return [(tilt(xy) if tilt else xy, cost) for xy, cost in found]


def reserve_pins(layout: Layout, own: Sequence[Label]) -> None:
    for label in own:
        layout.reserve(_footprint(label))


def place(
    layout: Layout, own: Sequence[Label], groups: Sequence[Group], tilt: Tilt | None
) -> list[Placed]:
    """The sender's own labels first, then each group's. What finds no room is left out."""
    placed = []
    for label in own:
        if found := _place(layout, label):
            placed.append(found)
    for group in groups:
        wanted = len(placed) + group.limit
        for label in islice(group.labels, group.limit * _TRIES_EACH):
            label = replace(label, anchors=tilt(label.anchors)) if tilt else label
            if not layout.window.holds(label.anchors).any():
                continue
            if label.pin and not layout.is_free(_footprint(label)):
                continue
            if found := _place(layout, label):
                placed.append(found)
                layout.reserve(_footprint(label))
                if len(placed) == wanted:
                    break
    return placed


def _footprint(label: Label) -> Box:
    """The ground that a label's own symbol or feature keeps clear of later labels."""
    if label.pin:
        return Box.around(label.anchors).grown(reach(_PINS[label.pin][0]) - 3)
    box = Box.around(label.anchors)
    if max(box.width, box.height) > 90:
        return Box.around(label.anchors[:1])
    return box.grown(label.gap - 8)


def _place(layout: Layout, label: Label) -> Placed | None:
    wide = max(width(text, face) for text, face in label.lines) + 4
    high = sum(face.size * _LEADING for _, face in label.lines)
    leaders = _LEADER_PX[:1] if label.pin in ("town", "mile") else _LEADER_PX
    boxes = np.vstack([beside(label.anchors, label.gap + more, wide, high) for more in leaders])
    most = _MOST_FOR_A_TOWN if label.pin == "town" else np.inf
    choice = layout.claim(boxes, _PENALTIES[: len(boxes)], most)
    if choice is None:
        return None
    ring, direction = divmod(choice, len(DIRECTIONS))
    anchor = label.anchors[direction % len(label.anchors)]
    for along in range(12, leaders[ring], 8):
        x, y = anchor + UNITS[direction] * (label.gap + along)
        layout.reserve(Box(x, y, x, y))
    return Placed(label, Box(*boxes[choice].tolist()), anchor, direction, leaders[ring])


def draw(canvas: Canvas, own: Sequence[Label], placed: Sequence[Placed]) -> None:
    for item in placed:
        if item.leader_px:
            lengths = np.array(
                [[max(0, item.label.gap - 8)], [item.label.gap + item.leader_px - 2]]
            )
            leader = Path(item.anchor + UNITS[item.direction] * lengths)
            canvas.stroke(leader, WHITE, 5.5, 0.9)
            canvas.stroke(leader, item.label.lines[0][1].color, 2)
    # The sender's own pins go on top, and are drawn even if their names found no room.
    pinned = [item.label for item in placed if item.label.pin in ("town", "mile")] + list(own)
    for pin, styles in reversed(_PINS.items()):
        if anchors := [label.anchors for label in pinned if label.pin == pin]:
            for style in styles:
                paint(canvas, style, Shapes.points(np.vstack(anchors), np.arange(len(anchors))))
    for item in placed:
        y, lean = item.box.top, (1 - DIRECTIONS[item.direction][0]) / 2
        for text, face in item.label.lines:
            left = item.box.left + 2 + (item.box.width - 4 - width(text, face)) * lean
            write(canvas, text, face, left, y + face.size * 0.82)
            y += face.size * _LEADING
