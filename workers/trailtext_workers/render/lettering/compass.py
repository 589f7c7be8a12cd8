"""The scale bar, the north arrow and notes on the basemap, in the emptiest corners."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.path import Path

from trailtext.locales import say
from trailtext.records.map import MapRequest
from trailtext.types import METRES_PER_MILE, Language, Units
from trailtext_workers.render.drawing.canvas import GREY, INK, WHITE, Canvas, polygon, rectangle
from trailtext_workers.render.drawing.text import Face, width, write
from trailtext_workers.render.drawing.view import Box, View, metres_per_world
from trailtext_workers.render.lettering import formats
from trailtext_workers.render.lettering.layout import Layout

_FACE = Face(25, weight="Bold", halo=3)
_NOTE = Face(21, GREY, halo=3)
_LONGEST_PX = 230
_ARROW_PX = 44
_INSET_PX = 16
_UNIT_METRES = {"mi": METRES_PER_MILE, "km": 1000, "ft": 0.3048, "m": 1}


def scale_bar(view: View, window: Box, units: Units, language: Language) -> tuple[str, float]:
    """A round length and its pixels, true in the middle of the window."""
    metres_per_px = metres_per_world(float(view.world(window.middle)[1])) / view.scale
    unit: str = units
    if _LONGEST_PX * metres_per_px < _UNIT_METRES[unit]:
        unit = "ft" if units == "mi" else "m"
    most = _LONGEST_PX * metres_per_px / _UNIT_METRES[unit]
    power = 10 ** math.floor(math.log10(most))
    length = max(step * power for step in (1, 2, 3, 5) if step * power <= most)
    return formats.length(length, unit, language), length * _UNIT_METRES[unit] / metres_per_px


def draw_compass(canvas: Canvas, layout: Layout, view: View, request: MapRequest) -> None:
    text, long = scale_bar(view, layout.window, request.units, request.language)
    box = corner(layout, _ARROW_PX + long + 6, 56)
    if box is None:
        return
    left, y = box.left + _ARROW_PX, box.bottom - 6
    bar = Path([(left, y - 10), (left, y), (left + long, y), (left + long, y - 10)])
    x = box.left + 13
    arrow = polygon([(x, y - 27), (x + 10, y + 1), (x, y - 5), (x - 10, y + 1)])
    canvas.stroke(bar, WHITE, 9, 0.92)
    canvas.stroke(bar, INK, 3)
    canvas.stroke(arrow, WHITE, 6, 0.92)
    canvas.fill(arrow, INK)
    north = say("map.north", request.language)
    write(canvas, north, _FACE, x - width(north, _FACE) / 2 - 1, y - 31)
    write(canvas, text, _FACE, left + (long - width(text, _FACE)) / 2, y - 11)


def draw_notes(canvas: Canvas, layout: Layout, notes: Sequence[str]) -> None:
    if notes and (box := corner(layout, max(width(n, _NOTE) for n in notes) + 16, 28 * len(notes))):
        canvas.fill(rectangle(box), WHITE, 0.75)
        for number, note in enumerate(notes):
            write(canvas, note, _NOTE, box.left + 8, box.top + 21 + 28 * number)


def corner(layout: Layout, wide: float, high: float, steps: int = 3) -> Box | None:
    """A corner if one is free, else a step or two in from one."""
    room = layout.window.grown(-_INSET_PX)
    places = [
        (Box(x, y, x + wide, y + high), 200 * step + 3 * (2 * row + column))
        for step in range(steps)
        for row, y in enumerate([room.bottom - high - 64 * step, room.top + 64 * step])
        for column, x in enumerate([room.left, room.right - wide])
    ]
    choice = layout.claim(
        np.array([box for box, _ in places]), np.array([cost for _, cost in places])
    )
    return None if choice is None else places[choice][0]
