"""Finding room for labels: never on each other, and as little as may be on what is drawn."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trailtext_workers.render.view import SIZE, Box, Floats, Ints

_CELL_PX = 4
_CELLS = SIZE // _CELL_PX
_EDGE_PX = 6

# East first, then as cartographers prefer: the corners, west, and last above and below.
DIRECTIONS = np.array([(1, 0), (1, -1), (1, 1), (-1, 0), (-1, -1), (-1, 1), (0, -1), (0, 1)])
UNITS = DIRECTIONS / np.hypot(*DIRECTIONS.T)[:, None]


def _cells(pixels: Floats) -> Ints:
    return np.minimum(np.maximum(pixels / _CELL_PX, 0), _CELLS - 1).astype(np.intp)


class Density:
    """Weighted points on a grid, as a summed-area table: any box's total is four look-ups."""

    def __init__(self, points: Sequence[tuple[Floats, int]], within: Box) -> None:
        weights = np.zeros((_CELLS + 1, _CELLS + 1), dtype=np.int32)
        for xy, weight in sorted(points, key=lambda each: each[1]):
            x, y = _cells(xy.compress(within.holds(xy), axis=0)).T
            weights[y + 1, x + 1] = weight
        self._sums = weights.cumsum(0, dtype=np.int32).cumsum(1, dtype=np.int32)

    def under(self, boxes: Floats) -> Ints:
        return _totals(self._sums, _cells(boxes) + np.array([0, 0, 1, 1]))


def cells_under(boxes: Floats, xy: Floats) -> Ints:
    """What a few points of weight one add to a `Density` under each box."""
    x, y = _cells(xy).T
    left, top = x.min(), y.min()
    sums = np.zeros((y.max() - top + 2, x.max() - left + 2), dtype=np.int32)
    sums[y - top + 1, x - left + 1] = 1
    corners = np.maximum(_cells(boxes) + np.array([-left, -top, 1 - left, 1 - top]), 0)
    return _totals(
        sums.cumsum(0).cumsum(1), np.minimum(corners, np.array(sums.shape[::-1] * 2) - 1)
    )


def _totals(sums: NDArray[Any], corners: Ints) -> Ints:
    left, top, right, bottom = corners.T
    return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left])


class Layout:
    def __init__(self, window: Box, clutter: Sequence[tuple[Floats, int]]) -> None:
        """`clutter` is points that a label had better not cover, with a cost for each."""
        self.window = window
        self._room = window.grown(-_EDGE_PX)
        self._taken = np.zeros((_CELLS, _CELLS), dtype=bool)
        self._clutter = Density(clutter, window)

    def reserve(self, box: Box) -> None:
        self._taken[self._slices(box)] = True

    def is_free(self, box: Box) -> bool:
        return not self._taken[self._slices(box)].any()

    def claim(
        self, boxes: Floats, penalties: Floats, most: float = math.inf, ways: Floats | None = None
    ) -> int | None:
        """Reserve the cheapest box that is free, in the window, and costs no more than `most`.

        `ways` has for each box the ground that its leader line needs, or NaN if it has none.
        """
        costs = penalties + self._clutter.under(boxes)
        inside = ((boxes[:, :2] >= self._room[:2]) & (boxes[:, 2:] <= self._room[2:])).all(axis=1)
        order = np.argsort(costs, kind="stable")
        order = order[(inside & (costs <= most))[order]]
        cells = _cells(boxes[order]).tolist()
        for choice, (left, top, right, bottom) in zip(order.tolist(), cells, strict=True):
            ground = self._taken[top : bottom + 1, left : right + 1]
            if np.count_nonzero(ground):
                continue
            way = None if ways is None or np.isnan(ways[choice, 0]) else Box(*ways[choice].tolist())
            if way is None or self.is_free(way):
                ground[:] = True
                if way:
                    self.reserve(way)
                return int(choice)
        return None

    @staticmethod
    def _slices(box: Box) -> tuple[slice, slice]:
        left, top, right, bottom = (int(side / _CELL_PX) if side > 0 else 0 for side in box)
        return slice(top, bottom + 1), slice(left, right + 1)


def beside(anchors: Floats, gaps: Floats, width: float, height: float) -> Floats:
    """For each gap, a box in each of the eight directions, from one anchor or one for each."""
    corners = anchors + UNITS * gaps[:, None, None] + (DIRECTIONS - 1) * (width / 2, height / 2)
    return np.concatenate([corners, corners + np.array([width, height])], axis=2).reshape(-1, 4)
