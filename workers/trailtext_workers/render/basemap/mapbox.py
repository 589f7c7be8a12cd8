"""Mapbox Static Images, by centre and zoom. Its terms forbid a server's cache, so there is none."""

import io
import time
from queue import Empty, SimpleQueue
from threading import Thread

import numpy as np
import structlog
from PIL import Image

from trailtext.outbound import deadline, open_session
from trailtext.settings import Settings
from trailtext_workers.render.drawing.canvas import Canvas
from trailtext_workers.render.drawing.view import SIZE, Box, View

CREDIT = "© Mapbox © OpenStreetMap"

_log = structlog.get_logger()
_REST_S = 30


class Mapbox:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._resting_until = 0.0

    def paint(self, canvas: Canvas, view: View, window: Box, style: str) -> bool:
        """Fill the window only, so that Mapbox's logo and credit stay in sight."""
        if time.monotonic() < self._resting_until or view.zoom < 2:
            return False
        top, height = int(window.top), int(window.height) + int(window.height) % 2
        lon, lat = view.lonlat([SIZE / 2, top + height / 2]).tolist()
        # One zoom less for Mapbox's 512-pixel tiles, and another because @2x doubles them.
        where = f"{(lon + 180) % 360 - 180:.6f},{lat:.6f},{view.zoom - 2:.2f}"
        url = (
            f"https://api.mapbox.com/styles/v1/{style}/static/{where}/{SIZE // 2}x{height // 2}@2x"
        )
        answers: SimpleQueue[Image.Image | None] = SimpleQueue()
        Thread(target=lambda: answers.put(self._fetch(url)), daemon=True).start()
        try:
            image = answers.get(timeout=self._settings.tile_deadline_s)
        except Empty:
            self._resting_until = time.monotonic() + _REST_S
            return False
        if image is None or image.size != (SIZE, height):
            return False
        canvas.pixels[top : top + height] = np.asarray(image)[: SIZE - top]
        return True

    def _fetch(self, url: str) -> Image.Image | None:
        settings = self._settings
        limit_s = settings.tile_deadline_s + 1
        try:
            with deadline(limit_s), open_session() as session:
                reply = session.get(
                    settings.mirrored(url),
                    params={"access_token": settings.secret("mapbox_token")},
                    headers={"User-Agent": settings.user_agent},
                    timeout=limit_s,
                )
            if reply.ok:
                return Image.open(io.BytesIO(reply.content)).convert("RGB").convert("RGBA")
            _log.warning("Mapbox refused", status=reply.status_code)
        except OSError as error:
            # Its text would hold the URL, and so the token.
            _log.warning("Mapbox failed", error=type(error).__name__)
        return None
