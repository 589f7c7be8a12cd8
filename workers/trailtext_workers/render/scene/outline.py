"""The `_outline` column: each row's geometry, projected, simplified and ready to draw.

A value is a run of fixed-size vertices, so a whole column is read without parsing anything.
"""

import numpy as np
import pyarrow as pa
import shapely

from trailtext_workers.render.drawing.shapes import POINT, Shapes
from trailtext_workers.render.drawing.view import TILE

COLUMN = "_outline"
DEEPEST_ZOOM = 10
"""Up to this zoom an outline is within a pixel of the geometry."""

_TOLERANCE = 1 / (TILE * 2**DEEPEST_ZOOM)
_STEPS = 2**30
_VERTEX = np.dtype([("x", "<i4"), ("y", "<i4"), ("starts", "u1")])
"""`starts` is the kind of part that begins at this vertex, or zero."""


def pack(shapes: Shapes, row_count: int) -> list[bytes]:
    """One value for each row. No part is lost, however small."""
    long = (shapes.kinds != POINT) & (shapes.counts > 2)
    lines = shapes.where(long)
    if len(lines):
        # Rings go as lines: simplified as polygons, the small ones would vanish.
        whole = shapely.linestrings(
            lines.xy, indices=np.repeat(np.arange(len(lines)), lines.counts)
        )
        simple = shapely.simplify(whole, _TOLERANCE, preserve_topology=False)
        simple = np.where(shapely.is_empty(simple), np.asarray(whole), simple)
        counts = shapely.get_num_coordinates(simple).astype(np.intp)
        lines = Shapes(shapely.get_coordinates(simple), counts, lines.kinds, lines.rows)
        order = np.argsort(np.concatenate([np.flatnonzero(long), np.flatnonzero(~long)]))
        shapes = Shapes.chained([lines, shapes.where(~long)]).take(order)
    vertices = np.zeros(len(shapes.xy), _VERTEX)
    vertices["x"], vertices["y"] = np.round(shapes.xy.clip(-1.99, 1.99) * _STEPS).T
    vertices["starts"][shapes.starts] = shapes.kinds
    sizes = np.bincount(shapes.rows, shapes.counts, row_count).astype(int) * _VERTEX.itemsize
    packed = vertices.tobytes()
    return [packed[end - size : end] for size, end in zip(sizes, sizes.cumsum(), strict=True)]


def unpack(column: pa.ChunkedArray) -> Shapes:
    values = column.cast(pa.large_binary()).combine_chunks()
    _, offsets, data = values.buffers()
    ends = np.frombuffer(offsets, np.int64, len(values) + 1) // _VERTEX.itemsize
    vertices = np.frombuffer(data or b"", _VERTEX, ends[-1])
    starts = np.flatnonzero(vertices["starts"])
    return Shapes(
        np.column_stack([vertices["x"], vertices["y"]]) / _STEPS,
        np.diff(starts, append=len(vertices)),
        vertices["starts"][starts].astype(np.intp),
        np.searchsorted(ends, starts, side="right") - 1,
    )
