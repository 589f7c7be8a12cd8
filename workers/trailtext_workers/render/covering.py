"""The stretches of trail that lie in a hazard's area, whatever the hazard is."""

from collections.abc import Sequence

import numpy as np
import shapely

from trailtext.style import StyleLayer
from trailtext_workers.render.plot import Mark, Plot
from trailtext_workers.render.shapes import HOLE, LINE, SHELL, Shapes
from trailtext_workers.render.view import SIZE, Box, Floats, Mask
from trailtext_workers.render.words import WORDS

_STEP_PX = 2
_CELL_PX = 8
_LEGEND = {"legend": WORDS["covered"]}
STYLES = [
    StyleLayer(id=f"covered-{name}", type="line", paint=paint, metadata=_LEGEND)
    for name, paint in {
        "casing": {"line-color": "#111111", "line-width": 11},
        "core": {"line-color": "#ffe100", "line-width": 6},
    }.items()
]


def covered(plots: Sequence[Plot]) -> list[Mark]:
    """Marks for the covered stretches, or none."""
    trails = [p.exact.where(p.exact.kinds == LINE) for p in plots if p.record.role == "trail"]
    hazards = [p.exact for p in plots if p.record.role == "hazard"]
    if not trails or not hazards:
        return []
    a, b = Shapes.chained(trails).segments(_STEP_PX)
    hit = np.zeros(len(a), dtype=bool)
    for shapes in hazards if len(a) else []:
        _cover(shapes, a, b, hit)
    if not hit.any():
        return []
    stretches = _joined(a[hit], b[hit])
    return [Mark(style, stretches) for style in STYLES]


def _cover(shapes: Shapes, a: Floats, b: Floats, hit: Mask) -> None:
    """Set `hit` for each step from `a` to `b` that touches one of the polygons."""
    shells = np.flatnonzero(shapes.kinds == SHELL)
    for shell in shells[_near(shapes.boxes[shells], a)]:
        steps = np.flatnonzero(Box(*shapes.boxes[shell]).grown(_STEP_PX).holds(a) & ~hit)
        if not len(steps) or shapes.counts[shell] < 4:
            continue
        end = shell + 1
        while end < len(shapes) and shapes.kinds[end] == HOLE:
            end += 1
        rings = [ring for ring in shapes.take(np.arange(shell, end)).split() if len(ring) >= 4]
        area = shapely.Polygon(rings[0], rings[1:])
        shapely.prepare(area)
        hit[steps] = shapely.intersects(
            area, shapely.linestrings(np.stack([a[steps], b[steps]], 1))
        )


def _near(boxes: Floats, xy: Floats) -> Mask:
    """Which boxes have one of the points in or just beside them, by a summed-area table."""
    last = SIZE // _CELL_PX - 1
    table = np.zeros((last + 2, last + 2), dtype=np.int32)
    x, y = (xy // _CELL_PX).clip(0, last).astype(np.intp).T
    table[x + 1, y + 1] = 1
    table = table.cumsum(0).cumsum(1)
    left, top = ((boxes[:, :2] - _STEP_PX) // _CELL_PX).clip(0, last).astype(np.intp).T
    right, bottom = ((boxes[:, 2:] + _STEP_PX) // _CELL_PX).clip(0, last).astype(np.intp).T + 1
    return np.asarray(
        table[right, bottom] - table[left, bottom] - table[right, top] + table[left, top] > 0
    )


def _joined(a: Floats, b: Floats) -> Shapes:
    """Steps that follow on from each other, as lines."""
    lasts = np.flatnonzero(np.append(np.abs(a[1:] - b[:-1]).max(axis=1) > 1e-3, True))
    counts = np.diff(lasts, prepend=-1) + 1
    # The nudge gives even a stretch far shorter than a pixel a length to draw.
    xy = np.insert(a, lasts + 1, b[lasts] + 0.05, axis=0)
    return Shapes(xy, counts, np.full_like(counts, LINE), np.zeros_like(counts)).thinned(1)
