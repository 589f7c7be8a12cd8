"""Bilinear enlargement in 16-bit integers, which takes a third of the time of Pillow's."""

import numpy as np
from numpy.typing import NDArray

from trailtext_workers.render.drawing.view import Box, Ints, Pixels

REACH = 1
"""How many pixels beyond a box have a say in its enlargement."""

_STEPS = 16
"""Between two pixels. Weighted across and then down, a channel's 8 bits just fill 16."""
_ROWS_AT_ONCE = 32  # so that the work stays in the processor's cache


def enlarge(image: Pixels, box: Box, out: Pixels) -> None:
    """Fill `out` with a part of an RGBA image that is no larger than it."""
    height, width, _ = out.shape
    left, right, across = _neighbours(box.left, box.right, width, image.shape[1])
    above, below, down = _neighbours(box.top, box.bottom, height, len(image))
    across, down = across.repeat(4), down[:, None]
    packed = image.view(np.uint32)[..., 0]
    for first in range(0, height, _ROWS_AT_ONCE):
        some = slice(first, first + _ROWS_AT_ONCE)
        top = above[first]
        rows = packed[top : below[some][-1] + 1]
        wide = rows.take(left, axis=1, mode="clip").view(np.uint8) * (_STEPS - across)
        wide += rows.take(right, axis=1, mode="clip").view(np.uint8) * across
        wide += _STEPS // 2  # so that the shift below rounds
        sums = wide[above[some] - top] * (_STEPS - down[some])
        sums += wide[below[some] - top] * down[some]
        sums >>= 8
        out[some] = sums.reshape(-1, width, 4)


def _neighbours(
    start: float, end: float, count: int, size: int
) -> tuple[Ints, Ints, NDArray[np.uint16]]:
    """For each new pixel, the old one on either side of it, and the second's share in steps."""
    at = (start + (np.arange(count) + 0.5) * (end - start) / count - 0.5).clip(0, size - 1)
    before = at.astype(np.intp)
    shares = np.round((at - before) * _STEPS).astype(np.uint16)
    return before, np.minimum(before + 1, size - 1), shares
