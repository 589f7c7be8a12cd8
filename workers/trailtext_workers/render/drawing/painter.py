"""Style-spec layers, painted with matplotlib."""

import numpy as np
from matplotlib.path import Path

from trailtext.errors import Misconfigured
from trailtext.style import StyleLayer
from trailtext_workers.render.drawing.canvas import WHITE, Canvas, path_of, polygon
from trailtext_workers.render.drawing.shapes import Shapes

ICON_PX = 13
"""From the middle of an icon of size 1 to its edge."""

_BLACK = "#000000"
_HATCHES = {"hatch": "//", "crosshatch": "x", "dots": "."}
_ARM = 0.36


def _regular(radii: list[float]) -> Path:
    """Corners at equal angles, the first at the top."""
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return polygon([(r * np.sin(a), -r * np.cos(a)) for r, a in zip(radii, angles, strict=True)])


_ICONS = {
    "hexagon": _regular([0.95] * 6),
    "pentagon": _regular([1.0] * 5),
    "star": _regular([1.25, 0.58] * 5),
    "wedge": polygon([(0, 1.15), (-1.05, -0.7), (1.05, -0.7)]),
    "triangle": polygon([(0, -1.15), (1.05, 0.7), (-1.05, 0.7)]),
    "square": polygon([(-0.75, -0.75), (0.75, -0.75), (0.75, 0.75), (-0.75, 0.75)]),
    "diamond": polygon([(0, -1.05), (0.9, 0), (0, 1.05), (-0.9, 0)]),
    "cross": polygon(
        [
            (x * cos - y * sin, x * sin + y * cos)
            for cos, sin in [(1, 0), (0, 1), (-1, 0), (0, -1)]
            for x, y in [(1, -_ARM), (1, _ARM), (_ARM, _ARM)]
        ]
    ),
}


def paint(canvas: Canvas, style: StyleLayer, shapes: Shapes) -> None:
    """Defaults are the style spec's."""
    if not len(shapes):
        return
    get = style.paint.get
    color, opacity = get(f"{style.type}-color", _BLACK), get(f"{style.type}-opacity", 1)
    if style.type == "fill" and (pattern := get("fill-pattern")):
        _known("fill-pattern", pattern, list(_HATCHES))
        canvas.hatch(path_of(shapes), _HATCHES[pattern], color, opacity, 2)
    elif style.type == "fill":
        canvas.fill(path_of(shapes), color, opacity)
    elif style.type == "line":
        width = get("line-width", 1)
        dashes = [length * width for length in get("line-dasharray", ())]
        canvas.stroke(path_of(shapes), color, width, opacity, dashes)
    elif style.type == "circle":
        edge = get("circle-stroke-width", 0)
        disc = _scaled(Path.unit_circle(), get("circle-radius", 5) + edge / 2)
        canvas.stamp(disc, shapes.xy, color, get("circle-stroke-color", _BLACK), edge, opacity)
    else:
        name, size = style.layout["icon-image"], style.layout.get("icon-size", 1)
        _known("icon-image", name, list(_ICONS))
        icon = _scaled(_ICONS[name], ICON_PX * size)
        canvas.stamp(icon, shapes.xy, get("icon-color", _BLACK), WHITE, 1 + size)


def reach(style: StyleLayer) -> float:
    """How far from a point its circle or icon extends."""
    if style.type == "circle":
        return float(
            style.paint.get("circle-radius", 5) + style.paint.get("circle-stroke-width", 0)
        )
    return float(ICON_PX * style.layout.get("icon-size", 1))


def _scaled(shape: Path, factor: float) -> Path:
    return Path(np.asarray(shape.vertices) * factor, shape.codes)


def _known(name: str, value: str, choices: list[str]) -> None:
    if value not in choices:
        raise Misconfigured(f"A style's {name} must be one of {', '.join(choices)}, not {value}.")
