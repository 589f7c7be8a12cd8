"""A smaller copy of a map."""

import io

from PIL import Image


def thumbnail(jpeg: bytes, width: int = 512) -> bytes:
    """Never wider than the original."""
    with Image.open(io.BytesIO(jpeg)) as image:
        image.thumbnail((width, image.height), Image.Resampling.LANCZOS)
        out = io.BytesIO()
        image.save(out, "JPEG", quality=75, subsampling=0)
    return out.getvalue()
