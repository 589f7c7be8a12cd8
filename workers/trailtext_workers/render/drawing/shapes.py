"""Geometry as flat arrays, so that a whole layer is projected, cut and thinned in a few calls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from trailtext_workers.render.drawing.view import PICTURE, Floats, Ints, Mask, View, to_world

POINT, LINE, SHELL, HOLE = 1, 2, 3, 4

_MOST_PIECES = 100_000
_OFFSTAGE = PICTURE.grown(40)


def runs(starts: Ints, counts: Ints) -> Ints:
    """The indices of several runs, one after another."""
    before = np.cumsum(counts) - counts
    return np.asarray((starts - before).repeat(counts) + np.arange(counts.sum()))


@dataclass(frozen=True)
class Shapes:
    """Parts (points, lines and closed rings) end to end, in the order of their rows.

    Holes follow their shell and wind against it, and all shells wind alike: under the non-zero
    rule holes stay empty and overlaps stay filled.
    """

    xy: Floats
    counts: Ints
    """How many vertices each part has; never zero."""
    kinds: Ints
    rows: Ints

    @classmethod
    def points(cls, xy: Floats, rows: Ints) -> "Shapes":
        return cls(xy, np.ones_like(rows), np.full_like(rows, POINT), rows)

    @classmethod
    def chained(cls, several: Sequence["Shapes"]) -> "Shapes":
        """One after another. The caller puts the parts back in order."""
        return cls(
            np.concatenate([s.xy for s in several]),
            np.concatenate([s.counts for s in several]),
            np.concatenate([s.kinds for s in several]),
            np.concatenate([s.rows for s in several]),
        )

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def boxes(self) -> Floats:
        """Left, top, right and bottom of each part."""
        if len(self.xy) == len(self):
            return np.hstack([self.xy, self.xy])
        x, y = self.xy.T
        ends = (np.minimum, np.maximum)
        return np.column_stack([end.reduceat(v, self.starts) for end in ends for v in (x, y)])

    @cached_property
    def row_boxes(self) -> Floats:
        """For each part, the box round its whole row."""
        first = np.flatnonzero(np.diff(self.rows, prepend=-1))
        if len(first) == len(self):
            return self.boxes
        low = np.minimum.reduceat(self.boxes[:, :2], first)
        high = np.maximum.reduceat(self.boxes[:, 2:], first)
        return np.repeat(np.hstack([low, high]), np.diff(first, append=len(self)), axis=0)

    def take(self, parts: Ints) -> "Shapes":
        counts = self.counts[parts]
        xy = self.xy.take(runs(self.starts[parts], counts), axis=0)
        taken = Shapes(xy, counts, self.kinds[parts], self.rows[parts])
        return taken._boxed(self.boxes.take(parts, axis=0)) if "boxes" in vars(self) else taken

    def _boxed(self, boxes: Floats) -> "Shapes":
        """With its `boxes` already known, which saves going over every vertex again."""
        vars(self)["boxes"] = boxes
        return self

    def where(self, wanted: Mask) -> "Shapes":
        return self if wanted.all() else self.take(np.flatnonzero(wanted))

    def part(self, index: int) -> Floats:
        return self.xy[self.starts[index] : self.starts[index] + self.counts[index]]

    def of_row(self, row: int) -> Floats:
        """The vertices of all of a row's parts."""
        first, end = self.rows.searchsorted([row, row + 1])
        return self.xy[self.starts[first] : self.starts[end - 1] + self.counts[end - 1]]

    def split(self) -> list[Floats]:
        return np.split(self.xy, self.starts[1:]) if len(self) else []

    def shifted(self, laps: Floats) -> "Shapes":
        """Each part moved east by a whole number of worlds."""
        if not laps.any():
            return self
        xy = self.xy.copy()
        xy[:, 0] += np.repeat(laps, self.counts)
        return replace(self, xy=xy)

    def beside(self, x: float) -> "Shapes":
        """Each row on the copy of the world that is nearest to `x`."""
        return self.shifted(np.round(x - (self.row_boxes[:, 0] + self.row_boxes[:, 2]) / 2))

    def seen(self, view: View) -> "Shapes":
        """From world coordinates to pixels, without the rows that are out of the picture."""
        near = self.beside(view.x)
        boxes = view.pixels(near.row_boxes.reshape(-1, 2)).reshape(-1, 4)
        shown = near.where(_OFFSTAGE.meets(boxes))
        boxes = view.pixels(shown.boxes.reshape(-1, 2)).reshape(-1, 4)
        return replace(shown, xy=view.pixels(shown.xy))._boxed(boxes)

    def thinned(self, cell_px: float) -> "Shapes":
        """Without the vertices that stay in the cell of the one before. Ends are always kept."""
        if len(self.xy) == len(self):
            return self
        staged = self.xy.clip(_OFFSTAGE.left, _OFFSTAGE.right)
        cells = ((staged - _OFFSTAGE.left) / cell_px).astype(np.int32).view(np.int64).ravel()
        keep = np.append(True, cells[1:] != cells[:-1])
        # Cells out of the picture are endless, so the vertex that leaves one matters too.
        moved = staged != self.xy
        keep[:-1] |= keep[1:] & (moved[:-1, 0] | moved[:-1, 1])
        keep[self.starts] = keep[self.starts + self.counts - 1] = True
        counts = np.add.reduceat(keep, self.starts, dtype=np.intp)
        return replace(self, xy=self.xy.compress(keep, axis=0), counts=counts)

    def densified(self, longest_px: float) -> "Shapes":
        """With vertices added along the long edges that are in the picture."""
        if len(self.xy) == len(self):
            return self
        steps = np.diff(self.xy, axis=0, append=self.xy[-1:])
        steps[self.starts + self.counts - 1] = 0
        lengths = np.maximum(np.abs(steps[:, 0]), np.abs(steps[:, 1]))
        long = np.flatnonzero(lengths > longest_px)
        ends = self.xy[long], self.xy[long] + steps[long]
        long = long[PICTURE.meets(np.hstack([np.minimum(*ends), np.maximum(*ends)]))]
        pieces = np.ones(len(steps), dtype=np.intp)
        pieces[long] += np.minimum(lengths[long] // longest_px, _MOST_PIECES).astype(np.intp)
        origins = np.repeat(np.arange(len(pieces)), pieces)
        along = runs(np.zeros_like(pieces), pieces) / pieces.take(origins)
        xy = self.xy.take(origins, axis=0) + steps.take(origins, axis=0) * along[:, None]
        return replace(self, xy=xy, counts=np.add.reduceat(pieces, self.starts))


def extents(boxes: Floats) -> Floats:
    """The longer side of each box."""
    return np.maximum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1])


def flatten(geometries: NDArray[Any], rows: Ints) -> Shapes:
    """Any shapely geometries in EPSG:4326, in world coordinates. Nulls and empties have no part."""
    while (shapely.get_type_id(geometries) > shapely.GeometryType.POLYGON).any():
        geometries, parents = shapely.get_parts(geometries, return_index=True)
        rows = rows[parents]
    types = shapely.get_type_id(geometries)
    areas = types == shapely.GeometryType.POLYGON
    rings, owners = shapely.get_rings(shapely.orient_polygons(geometries[areas]), return_index=True)
    parts = np.concatenate([geometries[~areas], rings])
    kinds = np.concatenate(
        [
            np.where(types[~areas] == shapely.GeometryType.POINT, POINT, LINE),
            np.where(np.diff(owners, prepend=-1), SHELL, HOLE),
        ]
    )
    rows = np.concatenate([rows[~areas], rows[areas][owners]])
    order = np.argsort(rows, kind="stable")
    lonlat, owners = shapely.get_coordinates(parts[order], return_index=True)
    if not np.isfinite(lonlat).all():
        sound = np.isfinite(lonlat).all(axis=1)
        lonlat, owners = lonlat[sound], owners[sound]
    counts = np.bincount(owners, minlength=len(order))
    order = order[counts > 0]
    return _unwrapped(Shapes(to_world(lonlat), counts[counts > 0], kinds[order], rows[order]))


def _unwrapped(shapes: Shapes) -> Shapes:
    """Keep each row in one piece where it crosses the antimeridian."""
    x = shapes.xy[:, 0]
    if not len(x) or np.ptp(x) < 0.5:
        return shapes
    steps = np.diff(x, prepend=x[0])
    # An edge from -180 to 180 within a part really does go all the way round.
    jumps = np.where(np.abs(steps) < 1, np.round(steps), 0)
    jumps[shapes.starts] = np.round(steps[shapes.starts])
    laps = np.cumsum(jumps)
    row_starts = shapes.starts[np.searchsorted(shapes.rows, shapes.rows)]
    xy = shapes.xy.copy()
    xy[:, 0] -= laps - np.repeat(laps[row_starts], shapes.counts)
    whole = replace(shapes, xy=xy)
    # A ring that jumped was oriented as if it went the long way round.
    xs, ys = xy.T
    jumped = np.maximum.reduceat(laps, whole.starts) != np.minimum.reduceat(laps, whole.starts)
    for part in np.flatnonzero(jumped):
        ring = slice(whole.starts[part], whole.starts[part] + whole.counts[part])
        area = np.dot(xs[ring][:-1], ys[ring][1:]) - np.dot(xs[ring][1:], ys[ring][:-1])
        if whole.kinds[part] >= SHELL and (area < 0) != (whole.kinds[part] == SHELL):
            xy[ring] = xy[ring][::-1].copy()
    return whole
