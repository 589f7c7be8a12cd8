"""Finding room for labels: never on each other, and as little as may be on what is drawn."""

import math
from collections.abc import Sequence

import numpy as np

from trailtext_workers.render.drawing.density import CELL_PX, CELLS, InkDensity
from trailtext_workers.render.drawing.view import Box, Floats, Ints

_EDGE_PX = 6

# East first, then as cartographers prefer: the corners, west, and last above and below.
DIRECTIONS = np.array([(1, 0), (1, -1), (1, 1), (-1, 0), (-1, -1), (-1, 1), (0, -1), (0, 1)])
UNITS = DIRECTIONS / np.hypot(*DIRECTIONS.T)[:, None]

_BOX_UNITS = np.hstack([UNITS, UNITS])
_BOX_SIDES = np.hstack([DIRECTIONS - 1, DIRECTIONS + 1]) / 2


class Layout:
    def __init__(self, window: Box, clutter: Sequence[tuple[Floats, int]]) -> None:
        """`clutter` is points that a label had better not cover, with a cost for each."""
        self.window = window
        self._room = window.grown(-_EDGE_PX)
        self._taken = np.zeros((CELLS, CELLS), dtype=bool)
        self._clutter = InkDensity(clutter, window)

    def reserve(self, box: Box) -> None:
        self._taken[self._slices(box)] = True

    def is_free(self, box: Box) -> bool:
        return not np.count_nonzero(self._taken[self._slices(box)])

    def clutter_under(self, boxes: Floats) -> Ints:
        return self._clutter.under(boxes)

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
        left, top, right, bottom = [int(side / CELL_PX) if side > 0 else 0 for side in box]
        return slice(top, bottom + 1), slice(left, right + 1)


def beside(anchors: Floats, gaps: Floats, width: float, height: float) -> Floats:
    """For each gap, a box in each of the eight directions, from one anchor or one for each."""
    touching = np.concatenate([anchors, anchors], axis=1) + _BOX_SIDES * ((width, height) * 2)
    return np.asarray(touching + _BOX_UNITS * gaps[:, None, None]).reshape(-1, 4)
