"""The default renderer, which paints with matplotlib's Agg backend."""

from collections.abc import Sequence

from trailtext_workers.render.drawing.canvas import Canvas
from trailtext_workers.render.drawing.painter import paint
from trailtext_workers.render.drawing.view import View
from trailtext_workers.render.renderers.base import Rendered
from trailtext_workers.render.scene.plot import Mark


class MatplotlibRenderer:
    can_tilt = False

    def render(self, view: View, basemap: Canvas, marks: Sequence[Mark], tilted: bool) -> Rendered:
        for mark in marks:
            paint(basemap, mark.style, mark.shapes)
        return Rendered(basemap)

    def close(self) -> None:
        """It holds nothing open."""
