"""Styles are written for a pale map. This adapts them to imagery, close views and contrast."""

from dataclasses import replace

from matplotlib.colors import to_hex

from trailtext.style import StyleLayer
from trailtext_workers.render.drawing.canvas import WHITE, rgba
from trailtext_workers.render.scene.model import BasemapKind
from trailtext_workers.render.scene.plot import Mark, Plot

CLOSE_ZOOM = 11.5
"""From here on a map shows streets, and too little ground to be recognised alone."""

_CLEARER = 0.6
_DARK, _SHADE = 0.45, 0.6
_BOLDER = 1.4


def emphasised(plot: Plot, kind: BasemapKind, zoom: float) -> list[Mark]:
    if kind != "plain" and zoom >= CLOSE_ZOOM:
        plot = replace(plot, marks=[Mark(_clearer(mark.style), mark.shapes) for mark in plot.marks])
    if kind == "plain":
        return [Mark(_bolder(mark.style), mark.shapes) for mark in plot.marks]
    if kind != "satellite" or plot.record.role == "trail":
        return plot.marks
    # Dark lines are lost on forest, so each gets a white edge beneath all of its layer.
    dark = [
        mark
        for mark in plot.marks
        if mark.style.type == "line" and is_dark(mark.style.paint.get("line-color", "#000000"))
    ]
    return [Mark(_casing(mark.style), mark.shapes) for mark in dark] + plot.marks


def is_dark(color: str) -> bool:
    red, green, blue, _ = rgba(color)
    return 0.3 * red + 0.59 * green + 0.11 * blue < _DARK


def legible(color: str) -> str:
    """The colour, darkened if words in it would be too pale to read."""
    red, green, blue, _ = rgba(color)
    return color if is_dark(color) else to_hex((_SHADE * red, _SHADE * green, _SHADE * blue))


def _casing(line: StyleLayer) -> StyleLayer:
    paint = {"line-color": WHITE, "line-width": line.paint.get("line-width", 1) + 4}
    return StyleLayer(id=f"{line.id}-casing", type="line", paint=paint)


def _clearer(style: StyleLayer) -> StyleLayer:
    """A fainter fill, which lets the streets show. One whose shade stands for a date is kept."""
    if style.type != "fill" or "step" in style.metadata:
        return style
    opacity = style.paint.get("fill-opacity", 1) * _CLEARER
    return style.model_copy(update={"paint": style.paint | {"fill-opacity": opacity}})


def _bolder(style: StyleLayer) -> StyleLayer:
    paint = dict(style.paint)
    if style.type == "line":
        paint["line-width"] = paint.get("line-width", 1) * _BOLDER
    elif style.type == "fill":
        paint["fill-opacity"] = min(1, paint.get("fill-opacity", 1) * _BOLDER)
    return style.model_copy(update={"paint": paint})
