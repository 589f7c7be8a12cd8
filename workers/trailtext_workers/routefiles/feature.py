"""A named shape from a route file, and the checks on coordinates that the readers share."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from trailtext.errors import BadInput
from trailtext.types import Json

MAX_NAME = 80

Positions = NDArray[np.float64]
"""Rows of longitude and latitude."""


@dataclass(slots=True)
class Feature:
    """One track, waypoint or area in EPSG:4326. A track's segments are kept apart."""

    name: str
    shape: BaseGeometry
    properties: Json = field(default_factory=dict)
    where: str = ""
    """Its place in the file, such as "line 12"."""
    mile: float | None = None
    """The trail mile that a waypoint's column or field gives."""

    def pieces(self, kind: str) -> list[Any]:
        """Its single geometries of one kind: "Point", "LineString" or "Polygon"."""
        return [part for part in _singles(self.shape) if part.geom_type == kind]


def label(text: object) -> str:
    """Free text on one short line."""
    printable = "".join(c if c.isprintable() else " " for c in str(text)[: 10 * MAX_NAME])
    return " ".join(unicodedata.normalize("NFC", printable).split())[:MAX_NAME].strip()


def degrees(value: Any) -> float:
    """NaN if it is not a number. Some exporters write their locale's decimal comma."""
    try:
        return float(value.replace(",", ".").replace("−", "-") if isinstance(value, str) else value)
    except (ValueError, TypeError, OverflowError):
        return math.nan


def as_positions(pairs: Iterable[Sequence[Any] | None]) -> Positions:
    """From numbers or text. Heights and times are dropped, and what cannot be read is NaN."""
    values = (degrees(p[i]) if p and len(p) > 1 else math.nan for p in pairs for i in (0, 1))
    return np.fromiter(values, float).reshape(-1, 2)


def on_earth(positions: Positions) -> NDArray[np.bool_]:
    return np.asarray((np.abs(positions) <= (180, 90)).all(axis=1))


def require_on_earth(positions: Positions, where: str = "") -> Positions:
    if len(outside := positions[~on_earth(positions)]):
        lon, lat = outside[0]
        at = f" ({where})" if where else ""
        if np.isnan(outside[0]).any():
            raise BadInput(f"A position{at} is not a pair of numbers.")
        raise BadInput(
            f"Longitude {lon:.10g}, latitude {lat:.10g}{at} is not on Earth. The two may be "
            "swapped, or projected: save the file in WGS 84 degrees."
        )
    return positions


def line(pairs: Positions | Sequence[Sequence[Any]]) -> shapely.LineString:
    """Empty for a segment that never moves, which a paused recorder leaves behind."""
    array = require_on_earth(pairs if isinstance(pairs, np.ndarray) else as_positions(pairs))
    return shapely.LineString(array if (array != array[:1]).any() else None)


def polygon(rings: Iterable[Positions], where: str) -> shapely.Polygon:
    arrays = [require_on_earth(ring, where) for ring in rings if len(ring) >= 3]
    return shapely.Polygon(arrays[0], arrays[1:]) if arrays else shapely.Polygon()


def _singles(shape: BaseGeometry) -> list[BaseGeometry]:
    if not hasattr(shape, "geoms"):
        return [shape]
    return [single for part in shapely.get_parts(shape) for single in _singles(part)]
