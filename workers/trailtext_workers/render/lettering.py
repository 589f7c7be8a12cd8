"""Plain text as small cached images. Nothing here reads `$` or any other markup."""

import math
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path as FilePath
from typing import Any, Literal

import matplotlib
import numpy as np
from anyascii import anyascii
from matplotlib.font_manager import get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from trailtext_workers.render.canvas import INK, WHITE, Canvas
from trailtext_workers.render.view import Pixels

Weight = Literal["Medium", "Bold"]

_EM = 100
_CAP_HEIGHT = 0.69
_LONGEST = 400


@dataclass(frozen=True)
class Face:
    size: float
    color: str = INK
    weight: Weight = "Medium"
    halo: float = 0
    """How far a white outline extends round the letters."""

    @property
    def cap_height(self) -> float:
        return self.size * _CAP_HEIGHT


def plain(text: object) -> str:
    """One line of printable text, with letters that no font has spelt out in ASCII."""
    words = " ".join(unicodedata.normalize("NFC", str(text)[:_LONGEST]).split())
    if words.isascii() and words.isprintable():
        return words
    return "".join(c if c in _alphabet() else anyascii(c) for c in words if c.isprintable()).strip()


def width(text: str, face: Face) -> float:
    return _outline(text, face.weight)[1] * face.size


def shortened(text: str, face: Face, limit_px: float) -> str:
    """Cut to a width, with an ellipsis."""
    short, keep = text, len(text)
    while keep and (wide := width(short, face)) > limit_px:
        keep = min(keep - 1, int(keep * limit_px / wide))
        short = text[:keep].rstrip() + "…"
    return short


def wrapped(text: str, face: Face, limit_px: float, most_lines: int) -> list[str]:
    """Broken between words. The last line is shortened if need be."""
    if most_lines == 1 or width(text, face) <= limit_px:
        return [shortened(text, face, limit_px)]
    words = text.split(" ")
    count = max(1, round(len(words) * limit_px / width(text, face)) + 1)
    while count > 1 and width(" ".join(words[:count]), face) > limit_px:
        count -= 1
    first, rest = shortened(" ".join(words[:count]), face, limit_px), " ".join(words[count:])
    return [first, *wrapped(rest, face, limit_px, most_lines - 1)] if rest else [first]


def write(canvas: Canvas, text: str, face: Face, left: float, baseline: float) -> None:
    image, margin, rise = _sprite(text, face)
    canvas.paste(image, left - margin, baseline - rise)


@lru_cache(maxsize=400)
def _sprite(text: str, face: Face) -> tuple[Pixels, int, int]:
    """The image, and how far in and down it the baseline starts."""
    outline, wide = _outline(text, face.weight)
    margin = math.ceil(face.halo) + 2
    rise = margin + math.ceil(face.size * 0.95)
    height = rise + margin + math.ceil(face.size * 0.25)
    canvas = Canvas(math.ceil(wide * face.size) + 2 * margin, height)
    path = Path(np.asarray(outline.vertices) * face.size + (margin, rise), outline.codes)
    if face.halo:
        canvas.stroke(path, WHITE, 2 * face.halo, 0.92)
    canvas.fill(path, face.color)
    return canvas.pixels.copy(), margin, rise


@lru_cache(maxsize=1000)
def _outline(text: str, weight: Weight) -> tuple[Path, float]:
    """The letters one em high with y downwards, and their width."""
    font = get_font(_files(weight))
    font.set_size(_EM, 72)
    glyphs = _glyphs(weight)
    placed, _, _ = text_to_path.get_glyphs_with_font(font, text, glyphs)
    inked = [(glyphs[name], (x, y)) for name, x, y, _ in placed if len(glyphs[name][1])]
    if not inked:
        return Path(np.empty((0, 2))), 0
    xy = np.concatenate([vertices + origin for (vertices, _), origin in inked]) / (_EM, -_EM)
    codes = np.concatenate([codes for (_, codes), _ in inked])
    return Path(xy, codes), float(xy[codes != Path.CLOSEPOLY, 0].max())


@cache
def _glyphs(weight: Weight) -> dict[str, Any]:
    """Matplotlib fills this with each glyph's outline when it first meets it."""
    return {}


@cache
def _alphabet() -> frozenset[str]:
    return frozenset(chr(code) for file in _files("Bold") for code in get_font(file).get_charmap())


@cache
def _files(weight: Weight) -> tuple[str, ...]:
    """Fira Sans Condensed, then matplotlib's DejaVu for the letters that it lacks."""
    dejavu = "DejaVuSans-Bold.ttf" if weight == "Bold" else "DejaVuSans.ttf"
    files = [FilePath(matplotlib.get_data_path(), "fonts", "ttf", dejavu)]
    if (fira := find_spec("fontpkg_fira_sans_condensed")) and fira.origin:
        files.insert(0, FilePath(fira.origin).parent / f"files/FiraSansCondensed-{weight}.ttf")
    return tuple(map(str, files))
