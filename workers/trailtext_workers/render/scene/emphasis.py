"""Styles are written for a pale map. This adapts them to imagery, and to the contrast style."""

from trailtext.style import StyleLayer
from trailtext_workers.render.drawing.canvas import WHITE, rgba
from trailtext_workers.render.scene.model import BasemapKind
from trailtext_workers.render.scene.plot import Mark, Plot

_DARK = 0.45
_BOLDER = 1.4


def emphasised(plot: Plot, kind: BasemapKind) -> list[Mark]:
    if kind == "plain":
        return [Mark(_bolder(mark.style), mark.shapes) for mark in plot.marks]
    if kind != "satellite" or plot.record.role == "trail":
        return plot.marks
    # Dark lines are lost on forest, so each gets a white edge beneath all of its layer.
    dark = [mark for mark in plot.marks if mark.style.type == "line" and _is_dark(mark.style)]
    return [Mark(_casing(mark.style), mark.shapes) for mark in dark] + plot.marks


def _is_dark(line: StyleLayer) -> bool:
    red, green, blue, _ = rgba(line.paint.get("line-color", "#000000"))
    return 0.3 * red + 0.59 * green + 0.11 * blue < _DARK


def _casing(line: StyleLayer) -> StyleLayer:
    paint = {"line-color": WHITE, "line-width": line.paint.get("line-width", 1) + 4}
    return StyleLayer(id=f"{line.id}-casing", type="line", paint=paint)


def _bolder(style: StyleLayer) -> StyleLayer:
    paint = dict(style.paint)
    if style.type == "line":
        paint["line-width"] = paint.get("line-width", 1) * _BOLDER
    elif style.type == "fill":
        paint["fill-opacity"] = min(1, paint.get("fill-opacity", 1) * _BOLDER)
    return style.model_copy(update={"paint": paint})
