"""The small copy of a map that goes with a `view_map` result."""

import base64
import io

from PIL import Image

from trailtext.errors import TrailtextError
from trailtext.stores.blobs import Blobs

_SIDE = 512
"""About 360 tokens."""


def small_copy(blobs: Blobs, blob: str) -> str | None:
    """A JPEG in base64. None if the picture cannot be read; the words still describe it."""
    try:
        image = Image.open(io.BytesIO(blobs.get(blob)))
    except TrailtextError:
        return None
    image.thumbnail((_SIDE, _SIDE))
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=70)
    return base64.b64encode(buffer.getvalue()).decode()
