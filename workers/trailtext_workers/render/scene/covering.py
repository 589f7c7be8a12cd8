"""The stretches of trail that lie in a hazard's area, whatever the hazard is."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from trailtext.style import StyleLayer, legend_from
from trailtext_workers.render.drawing.density import InkDensity
from trailtext_workers.render.drawing.shapes import LINE, SHELL, Shapes
from trailtext_workers.render.drawing.view import PICTURE, Floats
from trailtext_workers.render.scene.expressions import flagged
from trailtext_workers.render.scene.plot import Mark, Plot

_STEP_PX = 3
_IN_REACH = PICTURE.grown(_STEP_PX)
_LEGEND = legend_from("map.covered_trail")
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
    hazards = [_in_force(p) for p in plots if p.record.role == "hazard"]
    if not trails or not hazards:
        return []
    trail = Shapes.chained(trails).densified(_STEP_PX)
    usable = _IN_REACH.holds(trail.xy)
    usable[trail.starts + trail.counts - 1] = False
    firsts = np.flatnonzero(usable)
    a, b = trail.xy.take(firsts, axis=0), trail.xy.take(firsts + 1, axis=0)
    density = InkDensity([(a, 1)], _IN_REACH)
    areas = np.concatenate([_areas(shapes, density) for shapes in hazards])
    if not len(areas):
        return []
    steps = shapely.STRtree(np.asarray(shapely.linestrings(np.stack([a, b], axis=1))))
    hit = np.zeros(len(a), dtype=bool)
    hit[steps.query(areas, "intersects")[1]] = True
    if not hit.any():
        return []
    stretches = _joined(a[hit], b[hit])
    return [Mark(style, stretches) for style in STYLES]


def _in_force(plot: Plot) -> Shapes:
    """Without the rows that have ended, and those that mark their own stretch of trail."""
    ended, own = (flagged(plot.record, f, plot.features, plot.exact) for f in ("ended", "miles"))
    return plot.exact.where(~(ended | own))


def _areas(shapes: Shapes, trail: InkDensity) -> NDArray[Any]:
    """The polygons near the trail, with their holes. One simplified to a sliver is a line."""
    shells = shapes.kinds == SHELL
    if not shells.any():
        return np.empty(0, object)
    near = shells & (trail.under(shapes.boxes + np.array([-1, -1, 1, 1]) * _STEP_PX) > 0)
    whole = shapes.counts >= 4
    slivers = [
        shapely.LineString(shapes.part(shell)[[0, 1 % shapes.counts[shell], -1]])
        for shell in np.flatnonzero(near & ~whole).tolist()
    ]
    shell_of = np.maximum.accumulate(np.where(shells, np.arange(len(shapes)), 0))
    rings = shapes.where((near & whole)[shell_of] & whole & (shapes.kinds >= SHELL))
    polygons = shapely.polygons(
        shapely.linearrings(rings.xy, indices=np.arange(len(rings)).repeat(rings.counts)),
        indices=np.cumsum(rings.kinds == SHELL) - 1,
    )
    return np.append(np.asarray(polygons), np.array(slivers, object))


def _joined(a: Floats, b: Floats) -> Shapes:
    """Steps that follow on from each other, as lines."""
    lasts = np.flatnonzero(np.append(np.abs(a[1:] - b[:-1]).max(axis=1) > 1e-3, True))
    counts = np.diff(lasts, prepend=-1) + 1
    # The nudge gives even a stretch far shorter than a pixel a length to draw.
    xy = np.insert(a, lasts + 1, b[lasts] + 0.05, axis=0)
    return Shapes(xy, counts, np.full_like(counts, LINE), np.zeros_like(counts)).thinned(1)
