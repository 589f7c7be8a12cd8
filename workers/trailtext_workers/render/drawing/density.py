"""How much is drawn under a box, counted on a coarse grid."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from trailtext_workers.render.drawing.view import SIZE, Box, Floats, Ints

CELL_PX = 4
CELLS = SIZE // CELL_PX

_DIAGONAL = np.array([0, 0, 1, 1])
_SIGNS = np.array([1, -1, -1, 1])


def _cells(pixels: Floats) -> Ints:
    return np.minimum(np.maximum(pixels / CELL_PX, 0.0), CELLS - 1.0).astype(np.intp)


class InkDensity:
    """Weighted points on a grid, as a summed-area table: any box's total is four look-ups."""

    def __init__(self, points: Sequence[tuple[Floats, int]], within: Box) -> None:
        weights = np.zeros((CELLS + 1, CELLS + 1), dtype=np.int32)
        for xy, weight in sorted(points, key=lambda each: each[1]):
            x, y = _cells(xy.compress(within.holds(xy), axis=0)).T
            weights[1:, 1:][y, x] = weight
        self._sums = _summed(weights)

    def under(self, boxes: Floats) -> Ints:
        return _totals(self._sums, _cells(boxes) + _DIAGONAL)


def cells_under(boxes: Floats, xy: Floats) -> Ints:
    """What a few points of weight one add to a `InkDensity` under each box."""
    x, y = _cells(xy).T
    left, top = int(x.min()), int(y.min())
    wide, high = int(x.max()) - left + 1, int(y.max()) - top + 1
    weights = np.zeros((high + 1, wide + 1), dtype=np.int32)
    weights[y - (top - 1), x - (left - 1)] = 1
    corners = np.maximum(_cells(boxes) - (left, top, left - 1, top - 1), 0)
    return _totals(_summed(weights), np.minimum(corners, (wide, high, wide, high)))


def _summed(weights: NDArray[np.int32]) -> NDArray[np.int32]:
    for axis in (0, 1):
        np.add.accumulate(weights, axis, np.int32, out=weights)
    return weights


def _totals(sums: NDArray[np.int32], corners: Ints) -> Ints:
    at_corners = sums[corners[:, 1::2, None], corners[:, None, ::2]]
    return np.asarray(at_corners.reshape(-1, 4) @ _SIGNS)
