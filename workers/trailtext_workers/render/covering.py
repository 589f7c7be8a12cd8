"""The stretches of trail that lie in a hazard's area, whatever the hazard is."""

from collections.abc import Sequence

import numpy as np
import shapely

from trailtext.style import StyleLayer
from trailtext_workers.render.layout import Density
from trailtext_workers.render.plot import Mark, Plot
from trailtext_workers.render.shapes import HOLE, LINE, SHELL, Shapes
from trailtext_workers.render.view import PICTURE, Box, Floats, Mask
from trailtext_workers.render.words import WORDS

_STEP_PX = 3
_IN_REACH = PICTURE.grown(_STEP_PX)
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
    trail = Shapes.chained(trails).densified(_STEP_PX)
    usable = _IN_REACH.holds(trail.xy)
    usable[trail.starts + trail.counts - 1] = False
    firsts = np.flatnonzero(usable)
    a, b = trail.xy.take(firsts, axis=0), trail.xy.take(firsts + 1, axis=0)
    hit = np.zeros(len(a), dtype=bool)
    density = Density([(a, 1)], _IN_REACH)
    for shapes in hazards:
        _cover(shapes, a, b, density, hit)
    if not hit.any():
        return []
    stretches = _joined(a[hit], b[hit])
    return [Mark(style, stretches) for style in STYLES]


def _cover(shapes: Shapes, a: Floats, b: Floats, density: Density, hit: Mask) -> None:
    """Set `hit` for each step from `a` to `b` that touches one of the polygons."""
    shells = np.flatnonzero(shapes.kinds == SHELL)
    near = density.under(shapes.boxes[shells] + np.array([-1, -1, 1, 1]) * _STEP_PX) > 0
    # The largest first: what they cover need not be tested again.
    for shell in shells[near][np.argsort(-shapes.counts[shells[near]])].tolist():
        steps = np.flatnonzero(Box(*shapes.boxes[shell].tolist()).grown(_STEP_PX).holds(a) & ~hit)
        if len(steps):
            area = _area(shapes, shell)
            shapely.prepare(area)
            lines = shapely.linestrings(np.stack([a[steps], b[steps]], axis=1))
            hit[steps] = shapely.intersects(area, lines)


def _area(shapes: Shapes, shell: int) -> shapely.Geometry:
    """A shell with its holes. One that was simplified to a sliver is a line."""
    if shapes.counts[shell] < 4:
        return shapely.LineString(shapes.part(shell)[[0, 1 % shapes.counts[shell], -1]])
    end = shell + 1
    while end < len(shapes) and shapes.kinds[end] == HOLE:
        end += 1
    holes = [shapes.part(ring) for ring in range(shell + 1, end) if shapes.counts[ring] >= 4]
    return shapely.Polygon(shapes.part(shell), holes)


def _joined(a: Floats, b: Floats) -> Shapes:
    """Steps that follow on from each other, as lines."""
    lasts = np.flatnonzero(np.append(np.abs(a[1:] - b[:-1]).max(axis=1) > 1e-3, True))
    counts = np.diff(lasts, prepend=-1) + 1
    # The nudge gives even a stretch far shorter than a pixel a length to draw.
    xy = np.insert(a, lasts + 1, b[lasts] + 0.05, axis=0)
    return Shapes(xy, counts, np.full_like(counts, LINE), np.zeros_like(counts)).thinned(1)
