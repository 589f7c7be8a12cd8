"""Bicubic enlargement in 16-bit integers, which takes about half the time of Pillow's."""

import numpy as np

from trailtext_workers.render.drawing.view import Box, Pixels

REACH = 2
"""How many pixels beyond a box have a say in its enlargement."""

_TAPS = np.arange(1 - REACH, 1 + REACH)
_CATMULL_ROM = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
_BITS = 6
_ROWS_AT_ONCE = 32  # so that the work stays in the processor's cache


def enlarged(image: Pixels, box: Box, width: int, height: int) -> Pixels:
    """Part of an RGBA image, at a size that is no smaller."""
    wide = _transposed(_stretched(_transposed(image), box.left, box.right, width))
    return _stretched(wide, box.top, box.bottom, height)


def _transposed(image: Pixels) -> Pixels:
    return np.ascontiguousarray(image.view(np.uint32).swapaxes(0, 1)).view(np.uint8)


def _stretched(image: Pixels, top: float, bottom: float, height: int) -> Pixels:
    above, past = np.divmod(top + (np.arange(height) + 0.5) * (bottom - top) / height - 0.5, 1)
    sources = (above.astype(np.intp)[:, None] + _TAPS).clip(0, len(image) - 1)
    shares = np.vander(past, len(_TAPS), increasing=True) @ _CATMULL_ROM
    # Rounded as running totals, so that each row's weights still add up to one.
    weights = np.diff(np.round(shares.cumsum(axis=1) * 2**_BITS), prepend=0).astype(np.int16)
    rows = image.reshape(len(image), -1)
    out = np.empty((height, rows.shape[1]), np.uint8)
    for first in range(0, height, _ROWS_AT_ONCE):
        some = slice(first, first + _ROWS_AT_ONCE)
        sums = np.einsum("ijk,ij->ik", rows[sources[some]].astype(np.int16), weights[some])
        sums += 2 ** (_BITS - 1)
        sums >>= _BITS
        out[some] = sums.clip(np.int16(0), np.int16(255), out=sums)
    return out.reshape(height, -1, 4)
