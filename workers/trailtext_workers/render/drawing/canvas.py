"""Matplotlib's Agg renderer, driven directly, in pixels from the top left."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from trailtext.errors import Misconfigured
from trailtext_workers.render.drawing.shapes import SHELL, Shapes
from trailtext_workers.render.drawing.view import SIZE, Box, Floats, Mask, Pixels

INK = "#1a1a1a"
GREY = "#4d4d4d"
WHITE = "#ffffff"

_DPI = 72  # so that a point is a pixel
_FINE_PX = 3
_PLAIN_PEN = GraphicsContextBase()
_UPRIGHT = Affine2D().scale(1, -1).frozen()


@lru_cache(maxsize=256)
def rgba(color: str, opacity: float = 1) -> tuple[float, float, float, float]:
    try:
        red, green, blue, alpha = to_rgba(color)
    except ValueError:
        raise Misconfigured(f"A style's colour must be a name or #rrggbb, not {color}.") from None
    return red, green, blue, alpha * opacity


def path_of(shapes: Shapes) -> Path:
    """All the parts as one compound path."""
    codes = np.full(len(shapes.xy), Path.LINETO, dtype=np.uint8)
    codes[(shapes.starts + shapes.counts - 1)[shapes.kinds >= SHELL]] = Path.CLOSEPOLY
    codes[shapes.starts] = Path.MOVETO
    path = Path(shapes.xy, codes)
    path.should_simplify = False
    return path


def showing(shapes: Shapes, window: Box) -> Mask:
    """Which parts put some ink in the window."""
    if len(shapes.xy) == len(shapes):
        return window.holds(shapes.xy)
    shown = np.logical_or.reduceat(window.holds(shapes.xy), shapes.starts)
    for part in np.flatnonzero(~shown & window.meets(shapes.boxes)).tolist():
        filled = shapes.kinds[part] == SHELL
        shown[part] = Path(shapes.part(part)).intersects_bbox(Bbox.from_extents(*window), filled)
    return shown


def any_showing(shapes: Shapes, window: Box) -> bool:
    return bool(window.holds(shapes.xy).any() or showing(shapes, window).any())


def polygon(corners: Sequence[tuple[float, float]]) -> Path:
    return Path([*corners, corners[0]], closed=True)


def rectangle(box: Box) -> Path:
    left, top, right, bottom = box
    return polygon([(left, top), (right, top), (right, bottom), (left, bottom)])


class Canvas:
    """Transparent until drawn on."""

    def __init__(self, width: int = SIZE, height: int = SIZE) -> None:
        self._agg: Any = RendererAgg(width, height, _DPI)  # type: ignore[no-untyped-call]
        self._flip = Affine2D(np.array([[1.0, 0, 0], [0, -1, height], [0, 0, 1]]))
        self._height = height
        self._clip: Box | None = None
        self.pixels: Pixels = np.asarray(self._agg.buffer_rgba())  # type: ignore[no-untyped-call]
        """Rows of RGBA, which may be written to."""

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        """Spend nothing on shapes outside a box."""
        self._clip = box
        try:
            yield
        finally:
            self._clip = None

    def fill(self, path: Path, color: str, opacity: float = 1) -> None:
        self._agg.draw_path(self._pen(color, 0), path, self._flip, rgba(color, opacity))

    def hatch(self, path: Path, hatch: str, color: str, opacity: float, width: float) -> None:
        pen: Any = GraphicsContextBase()
        pen.copy_properties(self._pen(color, 0))
        pen.set_hatch(hatch)
        pen.set_hatch_color(rgba(color, opacity))
        pen.set_hatch_linewidth(width)
        self._agg.draw_path(pen, path, self._flip)

    def stroke(
        self, path: Path, color: str, width: float, opacity: float = 1, dashes: Sequence[float] = ()
    ) -> None:
        """`dashes` are lengths in pixels, on and off."""
        self._agg.draw_path(self._pen(color, width, opacity, dashes), path, self._flip)

    def stamp(
        self, shape: Path, xy: Floats, color: str, edge: str, edge_width: float, opacity: float = 1
    ) -> None:
        """Draw one small shape at many points."""
        if self._clip:
            reach = np.abs(shape.vertices).max() + edge_width
            xy = xy.compress(self._clip.grown(reach).holds(xy), axis=0)
        pen = self._pen(edge, edge_width)
        self._agg.draw_markers(pen, shape, _UPRIGHT, Path(xy), self._flip, rgba(color, opacity))

    def paste(self, image: Pixels, left: float, top: float) -> None:
        """Blend RGBA rows over what is there."""
        bottom = self._height - round(top) - len(image)
        self._agg.draw_image(_PLAIN_PEN, round(left), bottom, image[::-1])

    def block(self, box: Box, color: str) -> None:
        """An opaque rectangle on whole pixels; far quicker than filling one."""
        packed = np.array([round(255 * part) for part in rgba(color)], np.uint8).view(np.uint32)
        self.part(box).view(np.uint32)[:] = packed[0]

    def part(self, box: Box) -> Pixels:
        """The pixels in a box, which may be written to."""
        left, top, right, bottom = (max(0, round(side)) for side in box)
        return self.pixels[top:bottom, left:right]

    def _pen(
        self, color: str, width: float, opacity: float = 1, dashes: Sequence[float] = ()
    ) -> GraphicsContextBase:
        return _shared_pen(rgba(color, opacity), width, tuple(dashes), self._clip, self._height)


@lru_cache(maxsize=256)
def _shared_pen(
    color: tuple[float, float, float, float],
    width: float,
    dashes: tuple[float, ...],
    clip: Box | None,
    height: int,
) -> GraphicsContextBase:
    """Making a pen takes longer than drawing a small shape. Copy one before changing it."""
    pen = GraphicsContextBase()
    pen.set_foreground(color, isRGBA=True)
    pen.set_linewidth(width)
    pen.set_capstyle("butt" if dashes else "round")
    if width <= _FINE_PX:
        pen.set_joinstyle("bevel")  # looks the same as round, and is much quicker
    if dashes:
        pen.set_dashes(0, list(dashes) * (1 + len(dashes) % 2))
    # Snapping to pixels turns small circles into shields.
    pen.set_snap(False)
    if clip:
        left, top, right, bottom = clip
        pen.set_clip_rectangle(Bbox([[left, height - bottom], [right, height - top]]))
    return pen
