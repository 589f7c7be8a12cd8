"""Tiles put together as one picture. A missing tile falls back to its parent."""

import functools
import math
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

import numpy as np
from PIL import Image

from trailtext_workers.render.basemap.resampling import REACH, enlarge
from trailtext_workers.render.basemap.tiles import Tile, Tiles, TileSource
from trailtext_workers.render.drawing.canvas import Canvas
from trailtext_workers.render.drawing.view import SIZE, TILE, Box, Pixels, View

Coverage = Literal["whole", "patchy", "none"]

_GENERATIONS = 3
_KEPT_TILES = 80
"""Decoded, at 256 kB each. In a surge most people ask about the same few fires."""
_CLEAR = 0x00FFFFFF
"""Transparent white, as a packed pixel."""


class Mosaic:
    def __init__(self, tiles: Tiles) -> None:
        self._tiles = tiles

    def paint(
        self,
        canvas: Canvas,
        view: View,
        window: Box,
        source: TileSource,
        *,
        deadline_s: float,
        beneath: Callable[[], None],
    ) -> Coverage:
        """Fill the window. `beneath` paints the canvas first, if any tile is beyond help."""
        # Tiles are enlarged, never reduced: their own lettering has to be read on a phone too.
        z = min(max(0, math.floor(view.zoom)), source.max_zoom)
        side = view.scale / 2**z
        left, top = (round(at * view.scale - SIZE / 2) for at in (view.x, view.y))
        ground = Box(*(at / side for at in window.moved(left, top)))
        columns = range(math.floor(ground.left), math.ceil(ground.right))
        rows = range(math.floor(ground.top), math.ceil(ground.bottom))
        grid = {(x, y): Tile(z, x % 2**z, y) for x in columns for y in rows if 0 <= y < 2**z}
        wanted = list(dict.fromkeys(grid.values()))
        found, exact = self._best(source, z, wanted, time.monotonic() + deadline_s)
        images = {place: found[tile] for place, tile in grid.items() if tile in found}
        if len(images) < len(columns) * len(rows):
            beneath()
        if side == TILE:
            for (x, y), image in images.items():
                _copy(image, canvas.pixels, x * TILE - left, y * TILE - top)
        elif len(images) == len(columns) * len(rows):
            _enlarge_all(images, ground, canvas.part(window))
        elif images:
            patchy = np.empty_like(canvas.part(window))
            _enlarge_all(images, ground, patchy)
            canvas.paste(patchy, window.left, window.top)
        return "whole" if exact else "patchy" if found else "none"

    def _best(
        self, source: TileSource, z: int, tiles: Sequence[Tile], deadline: float
    ) -> tuple[dict[Tile, Pixels], bool]:
        """Each tile, if need be from an ancestor; and whether none fell back."""
        found: dict[Tile, Pixels] = {}
        exact = True
        for levels in range(min(z, _GENERATIONS) + 1):
            parents = {tile: tile.ancestor(levels) for tile in tiles if tile not in found}
            if not parents:
                break
            files = self._tiles.load(source, list(dict.fromkeys(parents.values())), deadline)
            images = {parent: _decoded(file) for parent, file in files.items()}
            for tile, parent in parents.items():
                if parent in images:
                    found[tile] = _part(images[parent], tile, levels)
            exact = exact and len(found) == len(tiles)
            if self._tiles.has_stalled(source):
                deadline = 0  # Only ancestors that are already on disk.
        return found, exact


@functools.lru_cache(maxsize=_KEPT_TILES)
def _decoded(file: bytes) -> Pixels:
    """The cache holds RGB, which Pillow pads to four bytes with an opaque fourth."""
    padded = Image.frombytes("RGB", (TILE, TILE), file, "jpeg", "RGB", "").tobytes("raw", "RGBX")
    return np.frombuffer(padded, np.uint8).reshape(TILE, TILE, 4)


def _part(ancestor: Pixels, tile: Tile, levels: int) -> Pixels:
    if not levels:
        return ancestor
    part = TILE / 2**levels
    x, y = (at % 2**levels * part for at in (tile.x, tile.y))
    out = np.empty_like(ancestor)
    enlarge(ancestor, Box(x, y, x + part, y + part), out)
    return out


def _enlarge_all(images: Mapping[tuple[int, int], Pixels], ground: Box, out: Pixels) -> None:
    """Fill `out` with the `ground`, which is measured in tiles. Gaps are transparent."""
    wanted = Box(*(at * TILE for at in ground))
    # Past the last tile there is nothing to blend with, and the edge is repeated instead.
    left, top = (max(math.floor(at) - REACH, math.floor(at / TILE) * TILE) for at in wanted[:2])
    right, bottom = (min(math.ceil(at) + REACH, math.ceil(at / TILE) * TILE) for at in wanted[2:])
    whole = np.full((bottom - top, right - left, 1), _CLEAR, "<u4").view(np.uint8)
    for (x, y), image in images.items():
        _copy(image, whole, x * TILE - left, y * TILE - top)
    enlarge(whole, wanted.moved(-left, -top), out)


def _copy(image: Pixels, sheet: Pixels, left: int, top: int) -> None:
    high, wide, _ = image.shape
    part = sheet[max(0, top) : max(0, top + high), max(0, left) : max(0, left + wide)]
    part[:] = image[max(0, -top) :, max(0, -left) :][: part.shape[0], : part.shape[1]]
