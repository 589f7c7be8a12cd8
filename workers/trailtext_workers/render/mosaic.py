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
from trailtext_workers.render.view import SIZE, TILE, Box, Pixels, View

Coverage = Literal["whole", "patchy", "none"]

_GENERATIONS = 3
_DECODED_BYTES = 32 * 2**20
_SATURATION, _INK = 0.62, 0.8
_LUMA = np.array([0.299, 0.587, 0.114])
_MUTING = _INK * (_SATURATION * np.eye(3) + (1 - _SATURATION) * _LUMA)
_MUTED = tuple(np.column_stack([_MUTING, [255 * (1 - _INK)] * 3]).ravel().tolist())
"""Paler and greyer, so that the layers are the strongest things on the map."""


class Mosaic:
    def __init__(self, tiles: Tiles) -> None:
        self._tiles = tiles
        self._decoded: Recent[tuple[str, bool], Pixels] = Recent(_DECODED_BYTES)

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
        z = max(0, min(math.floor(view.zoom), source.max_zoom))
        side = SIZE / 2 ** (view.zoom - z)
        left, top = (at * TILE * 2**z - side / 2 for at in (view.x, view.y))
        if side == SIZE:
            left, top = round(left), round(top)
        columns = range(math.floor(left / TILE), math.ceil((left + side) / TILE))
        rows = range(math.floor(top / TILE), math.ceil((top + side) / TILE))
        grid = {(x, y): Tile(z, x % 2**z, y) for x in columns for y in rows if 0 <= y < 2**z}
        wanted = list(dict.fromkeys(grid.values()))
        found, exact = self._best(source, wanted, muted, time.monotonic() + deadline_s)
        holes = len(found) < len(wanted) or len(grid) < len(columns) * len(rows)
        if holes:
            beneath()
        if not found:
            return "none"
        if side == SIZE:
            sheet, origin = canvas.pixels, (round(left), round(top))
        else:
            sheet = np.zeros((len(rows) * TILE, len(columns) * TILE, 4), np.uint8)
            origin = (columns[0] * TILE, rows[0] * TILE)
        for (x, y), tile in grid.items():
            if tile in found:
                _copy(found[tile], sheet, x * TILE - origin[0], y * TILE - origin[1])
        if side != SIZE:
            left, top = left - origin[0], top - origin[1]
            _enlarge(sheet, Box(left, top, left + side, top + side), canvas, holes)
        return "whole" if exact else "patchy"

    def _best(
        self, source: TileSource, tiles: Sequence[Tile], muted: bool, deadline: float
    ) -> tuple[dict[Tile, Pixels], bool]:
        """Each tile or its part of an ancestor, and whether none needed an ancestor."""
        found = self._load(source, tiles, muted, deadline)
        exact = len(found) == len(tiles)
        for levels in range(1, _GENERATIONS + 1):
            orphans = [tile for tile in tiles if tile not in found and tile.z >= levels]
            parents = list(dict.fromkeys(tile.ancestor(levels) for tile in orphans))
            loaded = self._load(
                source, parents, muted, 0 if self._tiles.has_stalled(source) else deadline
            )
            for tile in orphans:
                if (parent := loaded.get(tile.ancestor(levels))) is not None:
                    side = TILE >> levels
                    x, y = (at % 2**levels * side for at in (tile.x, tile.y))
                    part = (x, y, x + side, y + side)
                    image = Image.fromarray(parent).resize(
                        (TILE, TILE), Image.Resampling.BICUBIC, part
                    )
                    found[tile] = np.asarray(image)
        return found, exact

    def _load(
        self, source: TileSource, tiles: Sequence[Tile], muted: bool, deadline: float
    ) -> dict[Tile, Pixels]:
        held = ((tile, self._decoded.get((source.key(tile), muted))) for tile in tiles)
        found = {tile: pixels for tile, pixels in held if pixels is not None}
        if wanted := [tile for tile in tiles if tile not in found]:
            for tile, file in self._tiles.load(source, wanted, deadline).items():
                image = Image.open(io.BytesIO(file)).convert("RGB", _MUTED if muted else None)
                pixels = found[tile] = np.asarray(image.convert("RGBA"))
                self._decoded.put((source.key(tile), muted), pixels, pixels.nbytes)
        return found


def _copy(tile: Pixels, sheet: Pixels, left: int, top: int) -> None:
    part = sheet[max(0, top) : top + TILE, max(0, left) : left + TILE]
    part[:] = tile[max(0, -top) :, max(0, -left) :][: part.shape[0], : part.shape[1]]


def _enlarge(sheet: Pixels, part: Box, canvas: Canvas, holes: bool) -> None:
    mode = "RGBA" if holes else "RGBX"
    image = Image.frombuffer(mode, sheet.shape[1::-1], sheet.data, "raw", mode, 0, 1)
    enlarged = np.asarray(image.resize((SIZE, SIZE), Image.Resampling.BILINEAR, part))
    if holes:
        canvas.paste(enlarged, 0, 0)
    else:
        canvas.pixels[:] = enlarged
        canvas.pixels[..., 3] = 255
