"""One tile, fetched and decoded by contextily."""

import contextily
import numpy as np
from PIL import Image

from trailtext.settings import Settings
from trailtext_workers.render.drawing.view import to_lonlat


def download(settings: Settings, url: str, z: int, x: int, y: int) -> Image.Image | None:
    """The tile in RGBA, or None if the server gave no image.

    Tiles are asked for one at a time, because contextily gives up a whole box for one bad tile.
    """
    inside = (np.array([[0.4, 0.6], [0.6, 0.4]]) + np.array([x, y])) / 2**z
    try:
        pixels, _ = contextily.bounds2img(
            *to_lonlat(inside).ravel().tolist(),
            ll=True,
            zoom=z,
            source=url,
            headers={"user-agent": settings.user_agent},
            timeout=settings.tile_deadline_s,
            max_retries=0,
            use_cache=False,
        )
    except Exception:
        # It raises many kinds, and their text holds the URL with its token: log none of it.
        return None
    return Image.fromarray(pixels)
