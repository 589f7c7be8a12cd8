"""GIF bytes within a budget."""

import io
from collections.abc import Sequence

from PIL import Image

from trailtext_workers.render.drawing.view import Pixels

BUDGET_BYTES = 600_000

_FIRST_MS, _STEP_MS = 3500, 800
_SIDES_AND_COLOURS = [(800, 160), (720, 96), (600, 64), (480, 48), (400, 32), (256, 16)]


def encode_gif(frames: Sequence[Pixels]) -> bytes:
    """A loop that rests on its first frame, at the best quality that is under the budget."""
    images = [Image.fromarray(frame).convert("RGB") for frame in frames]
    for side, colours in _SIDES_AND_COLOURS:
        small = [image.resize((side, side), Image.Resampling.LANCZOS) for image in images]
        # With one palette and no dithering, a frame stores only the pixels that changed.
        palette = small[0].quantize(colours, Image.Quantize.FASTOCTREE)
        first, *rest = (im.quantize(palette=palette, dither=Image.Dither.NONE) for im in small)
        out = io.BytesIO()
        durations = [_FIRST_MS] + [_STEP_MS] * len(rest)
        first.save(out, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
        if out.tell() < BUDGET_BYTES:
            break
    return out.getvalue()
