"""Plain text as small cached images. Nothing here reads `$` or any other markup."""

import operator
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, repeat
from threading import Lock

import numpy as np
from anyascii import anyascii
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from trailtext_workers.render.drawing.canvas import INK, Canvas, rgba
from trailtext_workers.render.drawing.glyphs import Weight, advance, alphabet, glyph, line_box
from trailtext_workers.render.drawing.view import Pixels

_CAP_HEIGHT = 0.69
_LONGEST = 400
_SPRITE_BYTES = 8 << 20


@dataclass(frozen=True)
class Face:
    size: float
    color: str = INK
    weight: Weight = "Medium"
    halo: float = 0
    """How far a white outline extends round the letters."""

    def sized(self, size: float) -> "Face":
        return replace(self, size=size)

    @property
    def cap_height(self) -> float:
        return self.size * _CAP_HEIGHT


def plain(text: object) -> str:
    """One line of printable text, with letters that no font has spelt out in ASCII."""
    words = " ".join(unicodedata.normalize("NFC", str(text)[:_LONGEST]).split())
    if words.isascii() and words.isprintable():
        return words
    return "".join(c if c in alphabet() else anyascii(c) for c in words if c.isprintable()).strip()


def width(text: str, face: Face) -> float:
    return _positions(text, face.weight)[-1] * face.size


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
    image, across, down = _sprite(text, face)
    canvas.paste(image, left + across, baseline + down)


@lru_cache(maxsize=1000)
def _positions(text: str, weight: Weight) -> list[float]:
    """In ems, where each letter starts and where the last one ends."""
    pairs = map(operator.add, text, text[1:] + " ")
    return list(accumulate(map(advance, pairs, repeat(weight)), initial=0.0))


@cached(LRUCache(_SPRITE_BYTES, lambda sprite: sprite[0].nbytes), lock=Lock())
def _sprite(text: str, face: Face) -> tuple[Pixels, int, int]:
    """The image, and its corner as seen from the start of the baseline."""
    weight, size, halo = face.weight, face.size, face.halo
    inked = []
    for letter, ems in zip(text, _positions(text, weight), strict=False):
        x, half = divmod(round(ems * size * 2), 2)
        if found := glyph(letter, weight, size, halo, half / 2):
            inked.append((x + found.left, found.columns))
    top, bottom = line_box(size, halo)
    left = min((x for x, _ in inked), default=0)
    right = max((x + len(columns) for x, columns in inked), default=1)
    # Held column by column, so that each letter is one run of memory.
    coverage = np.zeros((right - left, bottom - top, 2), np.uint8)
    for x, columns in inked:
        part = coverage[x - left : x - left + len(columns)]
        np.maximum(part, columns, out=part)
    packed = _inks(face.color, bool(halo)).take(coverage.view("<u2")[..., 0].T)
    # Stored bottom row first, as Agg takes it, so that pasting it needs no copy.
    return np.ascontiguousarray(packed[::-1])[::-1, :, None].view(np.uint8), left, top


@lru_cache(maxsize=32)
def _inks(color: str, on_halo: bool) -> NDArray[np.uint32]:
    """The packed pixel for each pair of amounts that a letter and its halo cover."""
    share = np.linspace(0 if on_halo else 1, 1, 256)[:, None]
    inks = np.empty((256, 256, 4), np.uint8)
    inks[:] = (255 * (1 - share + share * np.array(rgba(color)))).round()
    inks[..., 3] = np.arange(256)[:, None]
    return inks.view(np.uint32).ravel()
