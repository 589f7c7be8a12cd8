"""Finding room for labels: never on each other, and as little as may be on what is drawn."""

import math

import numpy as np

from trailtext_workers.render.view import SIZE, Box, Floats

_CELL_PX = 4
_CELLS = SIZE // _CELL_PX
_EDGE_PX = 6

# East first, then as cartographers prefer: the corners, west, and last above and below.
DIRECTIONS = np.array([(1, 0), (1, -1), (1, 1), (-1, 0), (-1, -1), (-1, 1), (0, -1), (0, 1)])
UNITS = DIRECTIONS / np.hypot(*DIRECTIONS.T)[:, None]


class Layout:
    def __init__(self, window: Box, clutter: list[tuple[Floats, int]]) -> None:
        """`clutter` is points that a label had better not cover, with a cost for each."""
        self.window = window
        self._room = window.grown(-_EDGE_PX)
        self._taken = np.zeros((_CELLS, _CELLS), dtype=bool)
        costs = np.zeros((_CELLS + 1, _CELLS + 1), dtype=np.int32)
        for xy, cost in sorted(clutter, key=lambda points: points[1]):
            x, y = (xy.compress(self._room.holds(xy), axis=0) / _CELL_PX).astype(np.intp).T
            costs[y + 1, x + 1] = cost
        self._sums = costs.cumsum(0, dtype=np.int32).cumsum(1, dtype=np.int32)

    def reserve(self, box: Box) -> None:
        self._taken[self._cells(box)] = True

    def is_free(self, box: Box) -> bool:
        return not self._taken[self._cells(box)].any()

    def claim(self, boxes: Floats, penalties: Floats, most: float = math.inf) -> int | None:
        """Reserve the cheapest box that is free, in the window, and costs no more than `most`."""
        left, top, right, bottom = (boxes / _CELL_PX).clip(0, _CELLS - 1).astype(np.intp).T
        sums, right, bottom = self._sums, right + 1, bottom + 1
        costs = (
            penalties
            + sums[bottom, right]
            - sums[top, right]
            - sums[bottom, left]
            + sums[top, left]
        )
        inside = self._room.holds(boxes[:, :2]) & self._room.holds(boxes[:, 2:])
        order = np.argsort(costs, kind="stable")
        for choice in order[(inside & (costs <= most))[order]].tolist():
            cells = self._taken[top[choice] : bottom[choice], left[choice] : right[choice]]
            if not cells.any():
                cells[:] = True
                return int(choice)
        return None

    @staticmethod
    def _cells(box: Box) -> tuple[slice, slice]:
        left, top, right, bottom = (int(max(0, side) / _CELL_PX) for side in box)
        return slice(top, bottom + 1), slice(left, right + 1)


def beside(anchors: Floats, gap: float, width: float, height: float) -> Floats:
    """A box in each of the eight directions, `gap` from one anchor or from one for each."""
    corners = anchors + UNITS * gap + (DIRECTIONS - 1) * (width / 2, height / 2)
    return np.hstack([corners, corners + np.array([width, height])])
