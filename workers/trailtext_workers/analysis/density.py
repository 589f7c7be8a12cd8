"""Where points crowd together, as nested bands."""

import math
from dataclasses import dataclass

import contourpy
import numpy as np
import shapely

from trailtext_workers.geometry.geodesy import Floats, Plane

BANDS = {"low": 0.04, "medium": 0.25, "high": 0.6}
"""Each band holds the ground that is at least this share as dense as the densest."""

_LEAST_SPREAD_MILES = 0.5
_SPREADS_ACROSS = 60
_CELLS_PER_SPREAD = 4
_MARGIN_SPREADS = 4


@dataclass(frozen=True)
class Density:
    bands: dict[str, shapely.MultiPolygon]
    """In EPSG:4326, widest first."""
    peak_per_square_mile: float


def density(positions: Floats) -> Density:
    """A Gaussian kernel density of one or more longitude, latitude rows, on true distances."""
    lon = math.degrees(np.angle(np.exp(1j * np.radians(positions[:, 0])).mean()))
    plane = Plane(lon, float(positions[:, 1].mean()))
    points = plane.project(positions)
    spread_miles = max(_LEAST_SPREAD_MILES, np.ptp(points, axis=0).max() / _SPREADS_ACROSS)
    step, margin = spread_miles / _CELLS_PER_SPREAD, _MARGIN_SPREADS * spread_miles
    edges = [np.arange(axis.min() - margin, axis.max() + margin + step, step) for axis in points.T]
    counts = np.histogram2d(points[:, 1], points[:, 0], edges[::-1])[0]
    x, y = (edge[:-1] + step / 2 for edge in edges)
    surface = _kernel(y, spread_miles) @ counts @ _kernel(x, spread_miles)
    peak = float(surface.max())
    contours = contourpy.contour_generator(x, y, surface, fill_type="OuterOffset")

    def band(share: float) -> shapely.MultiPolygon:
        outlines, offsets, *_ = contours.filled(share * peak, np.inf)
        polygons = []
        for outline, starts in zip(outlines, offsets, strict=True):
            coordinates = plane.unproject(np.asarray(outline))
            # A patch that straddles the antimeridian stays in one piece, just past it.
            coordinates[:, 0] = np.unwrap(coordinates[:, 0], period=360)
            shell, *holes = np.split(coordinates, np.asarray(starts)[1:-1])
            polygons.append(shapely.Polygon(shell, holes))
        return shapely.MultiPolygon(polygons)

    return Density({name: band(share) for name, share in BANDS.items()}, peak)


def _kernel(centres: Floats, spread_miles: float) -> Floats:
    apart = (centres[:, None] - centres) / spread_miles
    weights: Floats = np.exp(-(apart**2) / 2) / (spread_miles * math.sqrt(2 * math.pi))
    return weights
