"""Single letters, drawn once by matplotlib and then reused: setting a new name costs little."""

import math
from functools import cache, lru_cache
from pathlib import Path as FilePath
from typing import Any, Literal, NamedTuple, TypeAlias

import fontpkg_fira_sans_condensed  # type: ignore[import-untyped]
import matplotlib
import numpy as np
from matplotlib.font_manager import get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from trailtext_workers.render.drawing.canvas import INK, Canvas
from trailtext_workers.render.drawing.view import Pixels

Weight: TypeAlias = Literal["Medium", "Bold"]

_EM = 100
_JOINED_SCRIPTS = range(0x0590, 0x1E00)
"""From Hebrew on, scripts need an order or joins that single letters cannot give."""


class Glyph(NamedTuple):
    columns: Pixels
    """Each is as high as `line_box`, and has two planes: the letter, and it with its halo."""
    left: int
    """From the start of the letter to its first column."""


def line_box(size: float, halo: float) -> tuple[int, int]:
    """The top and bottom of a line of text, from its baseline. It has room for accents."""
    return -math.ceil(size + halo), math.ceil(0.3 * size + halo)


@lru_cache(maxsize=4000)
def glyph(letter: str, weight: Weight, size: float, halo: float, shift: float) -> Glyph | None:
    """None for a space. `shift` moves it right by part of a pixel."""
    outlines, _ = _set(letter, weight)
    vertices, codes = next(iter(outlines.values()))
    if not len(codes):
        return None
    xy = vertices * (size / _EM, -size / _EM) + (shift, 0)
    inked, (top, bottom) = xy[codes != Path.CLOSEPOLY, 0], line_box(size, halo)
    left, right = math.floor(inked.min() - halo), math.ceil(inked.max() + halo)
    canvas, path = Canvas(right - left + 1, bottom - top), Path(xy - (left, top), codes)
    canvas.fill(path, INK)
    body = canvas.pixels[..., 3].copy()
    if halo:
        canvas.stroke(path, INK, 2 * halo)
    return Glyph(np.stack([body.T, canvas.pixels[..., 3].T], axis=2).copy(), left)


@lru_cache(maxsize=20_000)
def advance(pair: str, weight: Weight) -> float:
    """Ems from the first letter to the second, kerned."""
    _, positions = _set(pair, weight)
    return positions[-1] / _EM


@cache
def alphabet() -> frozenset[str]:
    codes = (code for file in _files("Bold") for code in get_font(file).get_charmap())
    return frozenset(chr(code) for code in codes if code not in _JOINED_SCRIPTS)


def _set(text: str, weight: Weight) -> tuple[dict[Any, Any], list[float]]:
    """The outlines of a text's letters, and where each starts."""
    font = get_font(_files(weight))
    font.set_size(_EM, 72)
    placed, outlines, _ = text_to_path.get_glyphs_with_font(font, text, features=("-liga",))
    return outlines, [float(x) for _, x, _, _ in placed]


@cache
def _files(weight: Weight) -> tuple[str, ...]:
    """Fira Sans Condensed, then matplotlib's DejaVu for the letters that it lacks."""
    dejavu = "DejaVuSans-Bold.ttf" if weight == "Bold" else "DejaVuSans.ttf"
    return (
        str(fontpkg_fira_sans_condensed.ROOT / "files" / f"FiraSansCondensed-{weight}.ttf"),
        str(FilePath(matplotlib.get_data_path(), "fonts", "ttf", dejavu)),
    )
