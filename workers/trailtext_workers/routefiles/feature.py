"""What every reader returns, and the checks on coordinates that they share."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from trailtext.errors import BadInput, TooLarge
from trailtext.types import Json

MAX_DEPTH = 64
MAX_NAME = 80
MAX_SHAPES = 100_000


@dataclass(frozen=True)
class Feature:
    """One track, waypoint or area in EPSG:4326. A track's segments are kept apart."""

    name: str
    shape: BaseGeometry
    properties: Json = field(default_factory=dict)

    def pieces(self, kind: str) -> list[Any]:
        """Its single geometries of one kind: "Point", "LineString" or "Polygon"."""
        return [part for part in _singles(self.shape) if part.geom_type == kind]


def label(text: object) -> str:
    """Free text on one short line."""
    printable = "".join(c if c.isprintable() else " " for c in str(text)[: 10 * MAX_NAME])
    return " ".join(unicodedata.normalize("NFC", printable).split())[:MAX_NAME].strip()


def limit_shapes(count: int) -> None:
    """Counting is quick and building is slow, so a reader counts first."""
    if count > MAX_SHAPES:
        raise TooLarge(f"The file has more than {MAX_SHAPES:,} waypoints, segments and areas.")


def positions(pairs: Sequence[Sequence[Any]]) -> NDArray[np.float64]:
    """Longitudes and latitudes, given as numbers or text. Heights and times are dropped."""
    try:
        array = np.array([(float(p[0]), float(p[1])) for p in pairs]).reshape(-1, 2)
    except (ValueError, TypeError, LookupError, OverflowError):
        raise BadInput("A position is not a pair of numbers.") from None
    outside = ~(np.abs(array) <= (180, 90)).all(axis=1)
    if outside.any():
        lon, lat = array[outside][0]
        raise BadInput(
            f"Longitude {lon:.10g}, latitude {lat:.10g} is not on Earth. The two may be swapped, "
            "or projected: save the file in WGS 84 degrees."
        )
    return array


def point(pair: Sequence[Any]) -> shapely.Point:
    return shapely.Point(positions([pair])[0])


def line(pairs: Sequence[Sequence[Any]]) -> shapely.LineString:
    """Empty for a segment that never moves, which a paused recorder leaves behind."""
    array = positions(pairs)
    return shapely.LineString(array if (array != array[:1]).any() else None)


def polygon(rings: Iterable[Sequence[Sequence[Any]]]) -> shapely.Polygon:
    arrays = [array for ring in rings if len(array := positions(ring)) >= 3]
    return shapely.Polygon(arrays[0], arrays[1:]) if arrays else shapely.Polygon()


def gathered(name: object, shapes: Iterable[BaseGeometry], properties: Json) -> list[Feature]:
    """One feature of these shapes, or none if they are all empty."""
    kept = [shape for shape in shapes if not shape.is_empty]
    if not kept:
        return []
    shape = kept[0] if len(kept) == 1 else shapely.GeometryCollection(kept)
    return [Feature(label(name or ""), shape, properties)]


def _singles(shape: BaseGeometry) -> list[BaseGeometry]:
    if not hasattr(shape, "geoms"):
        return [shape]
    return [single for part in shapely.get_parts(shape) for single in _singles(part)]
