"""XYZ tiles through contextily: in parallel, under one deadline, cached, and never trusted."""

import hashlib
import io
import re
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from threading import Thread
from typing import Literal, NamedTuple

import numpy as np
import structlog
from cachetools import TTLCache
from PIL import Image

from trailtext.settings import Settings
from trailtext_workers.render.basemap.download import download
from trailtext_workers.render.basemap.tile_cache import TileCache
from trailtext_workers.render.drawing.view import TILE

_log = structlog.get_logger()

_CONNECTIONS = 8
_PROBE_S, _PROBE_EVERY_S = 0.3, 5
_INK_CONTRAST = 96
_SATURATION, _INK = 0.62, 0.8
_LUMA = np.array([0.299, 0.587, 0.114])
_MUTING = _INK * (_SATURATION * np.eye(3) + (1 - _SATURATION) * _LUMA)
_MUTED = tuple(np.column_stack([_MUTING, [255 * (1 - _INK)] * 3]).ravel().tolist())
"""Paler and greyer, so that the layers are the strongest things on the map."""
_SECRETS = re.compile(r"(?<=//)[^/@]*@|[?&][^=&]*(key|token|secret|sig|auth)[^=&]*=[^&]*", re.I)


class Tile(NamedTuple):
    z: int
    x: int
    y: int

    def ancestor(self, levels: int) -> "Tile":
        return Tile(self.z - levels, self.x >> levels, self.y >> levels)


@dataclass(frozen=True)
class TileSource:
    url: str = field(repr=False)
    max_zoom: int
    elevation: bool = False
    """Its pixels are numbers, and are kept exactly."""
    muted: bool = False
    """Its tiles are paled before they are kept."""

    @cached_property
    def identity(self) -> str:
        """The same whatever token the URL carries."""
        return hashlib.sha256(_SECRETS.sub("", self.url).encode()).hexdigest()[:16]

    def key(self, tile: Tile) -> str:
        return f"{self.identity}{'-muted' * self.muted}/{tile.z}/{tile.x}/{tile.y}"


class Tiles:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        file = settings.data_dir.expanduser() / "tiles" / "tiles.sqlite"
        self._cache = TileCache(file, settings.tile_cache_mb * 2**20)
        self._trouble: dict[str, Literal["stalled", "refused"]] = {}
        self._probed: TTLCache[str, bool] = TTLCache(32, _PROBE_EVERY_S)

    def load(self, source: TileSource, tiles: Sequence[Tile], deadline: float) -> dict[Tile, bytes]:
        """The image files of those tiles that can be had by `deadline`, a monotonic time."""
        found = self._cached(source, tiles)
        wanted = [tile for tile in tiles if tile not in found]
        if not wanted or time.monotonic() >= deadline:
            return found
        trouble = self._trouble.get(source.identity)
        if trouble == "stalled" and source.identity in self._probed:
            return found
        if trouble:
            # Try one tile first, and give a server that stalled only a moment now and then, so
            # that an outage does not slow every map. A late answer clears the way for the next.
            self._probed[source.identity] = True
            soon = min(deadline, time.monotonic() + _PROBE_S) if trouble == "stalled" else deadline
            found |= self._fetch_all(source, [wanted.pop(len(wanted) // 2)], soon)
        if wanted and source.identity not in self._trouble:
            found |= self._fetch_all(source, wanted, deadline)
        return found

    def has_stalled(self, source: TileSource) -> bool:
        return self._trouble.get(source.identity) == "stalled"

    def close(self) -> None:
        self._cache.close()

    def _cached(self, source: TileSource, tiles: Sequence[Tile]) -> dict[Tile, bytes]:
        keys = {source.key(tile): tile for tile in tiles}
        return {keys[key]: image for key, image in self._cache.get(list(keys)).items()}

    def _fetch_all(
        self, source: TileSource, tiles: Sequence[Tile], deadline: float
    ) -> dict[Tile, bytes]:
        """By way of the cache, which weeds out placeholders, and makes every drawing alike."""
        queue = deque(tiles)

        def work() -> None:
            with suppress(IndexError):
                while time.monotonic() < deadline:
                    self._fetch(source, queue.popleft())

        # Daemons, so that a server which drips bytes holds up neither this map nor the exit.
        threads = [Thread(target=work, daemon=True) for _ in tiles[:_CONNECTIONS]]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))
        found = self._cached(source, tiles)
        if found:
            self._cache.trim()
        else:
            if source.identity not in self._trouble:
                _log.warning("tile server gave no tiles", source=source.identity)
            self._trouble[source.identity] = (
                "stalled" if time.monotonic() >= deadline else "refused"
            )
        return found

    def _fetch(self, source: TileSource, tile: Tile) -> None:
        if image := download(self._settings, source.url, *tile):
            self._trouble.pop(source.identity, None)
            self._cache.put(source.key(tile), *_stored(image, source))


def _stored(image: Image.Image, source: TileSource) -> tuple[bytes, str | None]:
    """The file to keep, and its likeness unless it is plain enough to repeat honestly, like sea."""
    out = io.BytesIO()
    if source.elevation:
        image.convert("RGB").save(out, "PNG", compress_level=1)
        return out.getvalue(), None
    if image.getchannel("A").getextrema() != (255, 255):
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    image = image.convert("RGB").resize((TILE, TILE), Image.Resampling.LANCZOS)
    kept = image.convert("RGB", _MUTED) if source.muted else image
    kept.save(out, "JPEG", quality=90)  # the quickest format to read back
    grey = np.asarray(image.convert("L"))
    likeness = f"{source.identity}/{hashlib.sha256(grey.data).hexdigest()}"
    return out.getvalue(), likeness if np.ptp(grey) > _INK_CONTRAST else None
