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
    coverage: Pixels
    """Two planes: the letter, and the letter with its halo."""
    left: int
    top: int
    """From the start of the letter's baseline to the corner of the planes."""


@lru_cache(maxsize=4000)
def glyph(letter: str, weight: Weight, size: float, halo: float, shift: float) -> Glyph | None:
    """None for a space. `shift` moves it right by part of a pixel."""
    outlines, _ = _set(letter, weight)
    vertices, codes = next(iter(outlines.values()))
    if not len(codes):
        return None
    xy = vertices * (size / _EM, -size / _EM) + (shift, 0)
    inked = xy[codes != Path.CLOSEPOLY]
    left, top = (math.floor(at - halo) for at in inked.min(axis=0))
    right, bottom = (math.ceil(at + halo) for at in inked.max(axis=0))
    canvas, path = Canvas(right - left + 1, bottom - top + 1), Path(xy - (left, top), codes)
    canvas.fill(path, INK)
    body = canvas.pixels[..., 3].copy()
    if halo:
        canvas.stroke(path, INK, 2 * halo)
    return Glyph(np.stack([body, canvas.pixels[..., 3]]), left, top)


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
