"""One tile through contextily, over connections that stay open."""

import threading
import time
from typing import Any, NamedTuple

import contextily
import numpy as np
import requests
from PIL import Image

from trailtext.settings import Settings
from trailtext_workers.render.view import to_lonlat

_IDLE_S = 50
"""Routers forget a quiet connection without telling either end, and using it would stall."""


class Download(NamedTuple):
    image: Image.Image
    """In RGBA."""
    file: bytes


class _Requests(threading.local):
    """What contextily sees as `requests`, since it takes no session and returns no file.

    Left alone it opens a connection for each tile, and a TLS handshake costs more than the tile.
    """

    HTTPError = requests.HTTPError
    session: requests.Session | None = None
    file = b""

    def get(self, url: str, **options: Any) -> requests.Response:
        get = (self.session or requests).get
        try:
            reply = get(url, **options)
        except requests.ConnectionError:
            # The server may have closed a kept connection just as it was used.
            reply = get(url, **options)
        self.file = reply.content
        return reply


_requests = contextily.tile.requests = _Requests()


class Downloader:
    """Safe across threads."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._session = requests.Session()
        self._used_at = time.monotonic()

    def get(self, url: str, z: int, x: int, y: int) -> Download | None:
        """None if the server gave no image."""
        last, self._used_at = self._used_at, time.monotonic()
        if self._used_at - last > _IDLE_S:
            self.close()
        _requests.session = self._session
        corners = (np.array([[0.4, 0.6], [0.6, 0.4]]) + np.array([x, y])) / 2**z
        try:
            pixels, _ = contextily.bounds2img(
                *to_lonlat(corners).ravel().tolist(),
                ll=True,
                zoom=z,
                source=url,
                headers={"user-agent": self._settings.user_agent},
                timeout=self._settings.tile_deadline_s,
                max_retries=0,
                use_cache=False,
            )
        except Exception:
            # It raises many kinds, and their text holds the URL with its token: log none of it.
            return None
        return Download(Image.fromarray(pixels), _requests.file)

    def close(self) -> None:
        """The next download opens new connections."""
        self._session.close()
