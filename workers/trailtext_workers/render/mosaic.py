"""Tiles put together as one picture. A missing tile falls back to its parent."""

import io
import math
import time
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from PIL import Image

from trailtext_workers.render.canvas import Canvas
from trailtext_workers.render.recent import Recent
from trailtext_workers.render.tiles import Tile, Tiles, TileSource
from trailtext_workers.render.view import SIZE, TILE, Pixels, View

Coverage = Literal["whole", "patchy", "none"]

_GENERATIONS = 3
_READY_BYTES = 40 * 2**20
_SATURATION, _INK = 0.62, 0.8
_LUMA = np.array([0.299, 0.587, 0.114])
_MUTING = _INK * (_SATURATION * np.eye(3) + (1 - _SATURATION) * _LUMA)
_MUTED = tuple(np.column_stack([_MUTING, [255 * (1 - _INK)] * 3]).ravel().tolist())
"""Paler and greyer, so that the layers are the strongest things on the map."""


class Mosaic:
    def __init__(self, tiles: Tiles) -> None:
        self._tiles = tiles
        self._ready: Recent[tuple[str, float, bool], Pixels] = Recent(_READY_BYTES)

    def paint(
        self,
        canvas: Canvas,
        view: View,
        source: TileSource,
        *,
        muted: bool,
        deadline_s: float,
        beneath: Callable[[], None],
    ) -> Coverage:
        """`beneath` paints the canvas first, if any tile is beyond help."""
        # Tiles are enlarged, never reduced: their own lettering has to be read on a phone too.
        z = max(0, math.floor(view.zoom))
        side = view.scale / 2**z
        left, top = (round(at * view.scale - SIZE / 2) for at in (view.x, view.y))
        columns, rows = (
            range(int(at // side), math.ceil((at + SIZE) / side)) for at in (left, top)
        )
        grid = {(x, y): Tile(z, x % 2**z, y) for x in columns for y in rows if 0 <= y < 2**z}
        wanted = list(dict.fromkeys(grid.values()))
        found, exact = self._best(source, wanted, side, muted, time.monotonic() + deadline_s)
        if len(found) < len(wanted) or len(grid) < len(columns) * len(rows):
            beneath()
        for (x, y), tile in grid.items():
            if tile in found:
                _copy(found[tile], canvas.pixels, round(x * side) - left, round(y * side) - top)
        return "whole" if exact else "patchy" if found else "none"

    def _best(
        self, source: TileSource, tiles: Sequence[Tile], side: float, muted: bool, deadline: float
    ) -> tuple[dict[Tile, Pixels], bool]:
        """Each tile at its size, if need be from an ancestor; and whether none fell back."""
        held = ((tile, self._ready.get((source.key(tile), side, muted))) for tile in tiles)
        found = {tile: pixels for tile, pixels in held if pixels is not None}
        z, exact = tiles[0].z, True
        overzoom = max(0, z - source.max_zoom)
        for levels in range(overzoom, min(z, overzoom + _GENERATIONS) + 1):
            parents = {tile: tile.ancestor(levels) for tile in tiles if tile not in found}
            if not parents:
                break
            files = self._tiles.load(source, list(dict.fromkeys(parents.values())), deadline)
            images = {parent: _decoded(file, muted) for parent, file in files.items()}
            for tile, parent in parents.items():
                if parent in images:
                    pixels = found[tile] = _enlarged(images[parent], tile, levels, side)
                    if levels == overzoom:
                        self._ready.put((source.key(tile), side, muted), pixels, pixels.nbytes)
            exact = exact and len(found) == len(tiles)
            if self._tiles.has_stalled(source):
                deadline = 0  # Only ancestors that are already on disk.
        return found, exact


def _decoded(file: bytes, muted: bool) -> Image.Image:
    return Image.open(io.BytesIO(file)).convert("RGB", _MUTED if muted else None)


def _enlarged(ancestor: Image.Image, tile: Tile, levels: int, side: float) -> Pixels:
    """The tile's part of the image, rounded up to whole pixels so that no seam opens."""
    part = TILE / 2**levels
    x, y = (at % 2**levels * part for at in (tile.x, tile.y))
    size = math.ceil(side)
    image = ancestor.resize((size, size), Image.Resampling.BICUBIC, (x, y, x + part, y + part))
    return np.asarray(image.convert("RGBA"))


def _copy(tile: Pixels, sheet: Pixels, left: int, top: int) -> None:
    part = sheet[max(0, top) : max(0, top + len(tile)), max(0, left) : max(0, left + len(tile))]
    part[:] = tile[max(0, -top) :, max(0, -left) :][: part.shape[0], : part.shape[1]]
