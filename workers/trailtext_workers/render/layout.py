"""Finding room for labels: never on each other, and as little as may be on what is drawn."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from trailtext_workers.render.view import SIZE, Box, Floats, Ints

_CELL_PX = 4
_CELLS = SIZE // _CELL_PX
_EDGE_PX = 6

# East first, then as cartographers prefer: the corners, west, and last above and below.
DIRECTIONS = np.array([(1, 0), (1, -1), (1, 1), (-1, 0), (-1, -1), (-1, 1), (0, -1), (0, 1)])
UNITS = DIRECTIONS / np.hypot(*DIRECTIONS.T)[:, None]

_DIAGONAL = np.array([0, 0, 1, 1])
_SIGNS = np.array([1, -1, -1, 1])
_BOX_UNITS = np.hstack([UNITS, UNITS])
_BOX_SIDES = np.hstack([DIRECTIONS - 1, DIRECTIONS + 1]) / 2


def _cells(pixels: Floats) -> Ints:
    return np.minimum(np.maximum(pixels / _CELL_PX, 0.0), _CELLS - 1.0).astype(np.intp)


class Density:
    """Weighted points on a grid, as a summed-area table: any box's total is four look-ups."""

    def __init__(self, points: Sequence[tuple[Floats, int]], within: Box) -> None:
        weights = np.zeros((_CELLS + 1, _CELLS + 1), dtype=np.int32)
        for xy, weight in sorted(points, key=lambda each: each[1]):
            x, y = _cells(xy.compress(within.holds(xy), axis=0)).T
            weights[1:, 1:][y, x] = weight
        self._sums = _summed(weights)

    def under(self, boxes: Floats) -> Ints:
        return _totals(self._sums, _cells(boxes) + _DIAGONAL)


def cells_under(boxes: Floats, xy: Floats) -> Ints:
    """What a few points of weight one add to a `Density` under each box."""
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
        return not np.count_nonzero(self._taken[self._slices(box)])

    def claim(
        self, boxes: Floats, penalties: Floats, most: float = math.inf, ways: Floats | None = None
    ) -> int | None:
        """Reserve the cheapest box that is free, in the window, and costs no more than `most`.

        `ways` has for each box the ground that its leader line needs, or NaN if it has none.
        """
        costs = penalties + self._clutter.under(boxes)
        for choice in costs.argsort(kind="stable").tolist():
            if costs[choice] > most:
                break
            box = Box(*boxes[choice].tolist())
            if not self._room.encloses(box) or not self.is_free(box):
                continue
            way = None if ways is None else Box(*ways[choice].tolist())
            needs = [box] if way is None or math.isnan(way.left) else [box, way]
            if all(map(self.is_free, needs[1:])):
                for ground in needs:
                    self.reserve(ground)
                return int(choice)
        return None

    @staticmethod
    def _slices(box: Box) -> tuple[slice, slice]:
        left, top, right, bottom = [int(side / _CELL_PX) if side > 0 else 0 for side in box]
        return slice(top, bottom + 1), slice(left, right + 1)


def beside(anchors: Floats, gaps: Floats, width: float, height: float) -> Floats:
    """For each gap, a box in each of the eight directions, from one anchor or one for each."""
    touching = np.concatenate([anchors, anchors], axis=1) + _BOX_SIDES * ((width, height) * 2)
    return np.asarray(touching + _BOX_UNITS * gaps[:, None, None]).reshape(-1, 4)
