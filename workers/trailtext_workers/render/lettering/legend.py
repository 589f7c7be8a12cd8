"""The key: one swatch for each kind of thing that is drawn."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from trailtext.locales import pick
from trailtext.records.layer import Layer
from trailtext.style import StyleLayer
from trailtext.types import Language
from trailtext_workers.render.drawing.canvas import Canvas
from trailtext_workers.render.drawing.painter import paint, reach
from trailtext_workers.render.drawing.shapes import LINE, POINT, SHELL, Shapes
from trailtext_workers.render.drawing.text import plain
from trailtext_workers.render.drawing.view import Pixels
from trailtext_workers.render.scene.features import Features
from trailtext_workers.render.scene.plot import drawn_by

_HALF_HEIGHT = 11
_BLEED_PX = 8


@dataclass(frozen=True)
class LegendEntry:
    text: str
    styles: list[StyleLayer]

    @property
    def swatch_px(self) -> int:
        types = {style.type for style in self.styles}
        return 34 if "fill" in types else 44 if "line" in types else 26


def meaning(style: StyleLayer, language: Language) -> str:
    """A style layer's words in the legend, if it has any."""
    return plain(pick(style.metadata.get("legend", {}), language))


def possible(record: Layer, features: Features) -> list[StyleLayer]:
    """The style layers that some row could bring into the legend, at some zoom."""
    shapes = features.shapes
    as_points = replace(shapes, kinds=np.full_like(shapes.kinds, POINT))
    forms = [shapes, as_points] if record.role == "hazard" else [shapes]
    keyed = [style for style in record.style if "legend" in style.metadata]
    return [style for style in keyed if any(drawn_by(style, features, s).any() for s in forms)]


def entries(styles: Iterable[StyleLayer], language: Language) -> list[LegendEntry]:
    grouped: dict[str, dict[str, StyleLayer]] = {}
    for style in styles:
        if text := meaning(style, language):
            grouped.setdefault(text, {})[style.id] = style
    return [LegendEntry(text, _telling(list(found.values()))) for text, found in grouped.items()]


def _telling(styles: list[StyleLayer]) -> list[StyleLayer]:
    """Where the same words name both areas and points, the area stands for both; of icons, one."""
    areas = [style for style in styles if style.type in ("fill", "line")]
    return areas or [style for style in styles if style.type == "circle"] or styles[-1:]


def draw_swatch(canvas: Canvas, entry: LegendEntry, left: float, y: float) -> None:
    styles = tuple(_fitted(style).model_dump_json() for style in entry.styles)
    canvas.paste(_swatch(styles, entry.swatch_px), left - _BLEED_PX, y - _HALF_HEIGHT - _BLEED_PX)


@lru_cache(maxsize=200)
def _swatch(styles_json: tuple[str, ...], wide: int) -> Pixels:
    styles = [StyleLayer.model_validate_json(style) for style in styles_json]
    canvas = Canvas(wide + 2 * _BLEED_PX, 2 * (_HALF_HEIGHT + _BLEED_PX))
    left, top, y = _BLEED_PX, _BLEED_PX, _BLEED_PX + _HALF_HEIGHT
    right, bottom = left + wide, y + _HALF_HEIGHT
    types = {style.type for style in styles}
    if "fill" in types:
        kind, xy = SHELL, [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    elif "line" in types:
        cap = max(style.paint.get("line-width", 1) for style in styles) / 2
        kind, xy = LINE, [(left + cap, y), (right - cap, y)]
    else:
        kind, xy = POINT, [((left + right) // 2, y + 1)]
    shapes = Shapes(np.array(xy, float), np.array([len(xy)]), np.array([kind]), np.array([0]))
    for style in styles:
        paint(canvas, style, shapes)
    return canvas.pixels.copy()


def _fitted(style: StyleLayer) -> StyleLayer:
    if style.type in ("fill", "line") or reach(style) <= 14:
        return style
    layout, painting = {**style.layout, "icon-size": 1}, {**style.paint, "circle-radius": 11}
    return style.model_copy(update={"layout": layout, "paint": painting})
