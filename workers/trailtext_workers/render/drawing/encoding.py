"""JPEG bytes within a budget."""

import io

from PIL import Image

from trailtext_workers.render.drawing.view import SIZE, Pixels

BUDGET_BYTES = 300_000
CONTRAST_BUDGET_BYTES = 60_000

_FULL_COLOUR, _HALF_COLOUR = 0, 2
# Halving the colour resolution dulls thin red lines at any quality, so quality goes first.
_STEPS = [
    *((quality, _FULL_COLOUR) for quality in (62, 48, 36, 26)),
    *((quality, _HALF_COLOUR) for quality in (26, 17, 10, 5)),
]


def encode(pixels: Pixels, budget_bytes: int) -> bytes:
    """Baseline JPEG, which every carrier passes, at the best quality that is under the budget."""
    image = Image.frombuffer("RGBX", (SIZE, SIZE), pixels, "raw", "RGBX", 0, 1)
    tight = budget_bytes < BUDGET_BYTES
    while True:
        for quality, subsampling in _STEPS:
            out = io.BytesIO()
            image.save(out, "JPEG", quality=quality, subsampling=subsampling, optimize=tight)
            if out.tell() < budget_bytes:
                return out.getvalue()
        image = image.reduce(2).resize(image.size, Image.Resampling.BILINEAR)
