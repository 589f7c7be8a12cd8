"""Web Mercator. World coordinates run from 0 to 1, east and south; pixels run the same way."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trailtext.records.place import Position
from trailtext.types import BBox

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Pixels: TypeAlias = NDArray[np.uint8]
Tilt: TypeAlias = Callable[[Floats], Floats]
"""From pixels of the flat view to where that ground is in the tilted picture."""

SIZE = 1024
TILE = 256
EQUATOR_M = 40_075_016.686
LAST_LATITUDE = 85.0511287


def to_world(lonlat: ArrayLike) -> Floats:
    degrees = np.asarray(lonlat, dtype=float)
    sine = np.sin(np.radians(np.clip(degrees[..., 1], -LAST_LATITUDE, LAST_LATITUDE)))
    return np.stack([degrees[..., 0] / 360 + 0.5, 0.5 - np.arctanh(sine) / math.tau], axis=-1)


def to_lonlat(world: ArrayLike) -> Floats:
    """Longitudes are not wrapped, so a shape across the antimeridian stays in one piece."""
    xy = np.asarray(world, dtype=float)
    lat = np.degrees(np.arctan(np.sinh((0.5 - xy[..., 1]) * math.tau)))
    return np.stack([(xy[..., 0] - 0.5) * 360, lat], axis=-1)


def metres_per_world(y: float) -> float:
    """The ground length of one world unit, which shrinks towards the poles."""
    return EQUATOR_M / math.cosh((0.5 - y) * math.tau)


def _wrapped(lon: float) -> float:
    return lon if -180 <= lon <= 180 else (lon + 180) % 360 - 180


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, xy: Floats) -> "Box":
        x, y = xy[:, 0], xy[:, 1]
        return cls(float(x.min()), float(y.min()), float(x.max()), float(y.max()))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def moved(self, x: float, y: float) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def union(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def encloses(self, other: "Box") -> bool:
        across = other.left >= self.left and other.right <= self.right
        return across and other.top >= self.top and other.bottom <= self.bottom

    def overlaps(self, other: "Box") -> bool:
        across = other.right >= self.left and other.left <= self.right
        return across and other.bottom >= self.top and other.top <= self.bottom

    def holds(self, xy: Floats) -> Mask:
        x, y = xy[:, 0], xy[:, 1]
        return (x >= self.left) & (x <= self.right) & (y >= self.top) & (y <= self.bottom)

    def meets(self, boxes: Floats) -> Mask:
        left, top, right, bottom = boxes.T
        across = (right >= self.left) & (left <= self.right)
        return np.asarray(across & (bottom >= self.top) & (top <= self.bottom))


PICTURE = Box(0, 0, SIZE, SIZE)


@dataclass(frozen=True)
class View:
    """The whole picture: its middle in world coordinates, and a zoom for 256-pixel tiles."""

    x: float
    y: float
    zoom: float

    @property
    def scale(self) -> float:
        """Pixels in one world unit."""
        return float(TILE * 2**self.zoom)

    @property
    def center(self) -> Position:
        lon, lat = to_lonlat([self.x, self.y]).round(7).tolist()
        return Position(lat=lat, lon=_wrapped(lon))

    @property
    def bbox(self) -> BBox:
        (west, north), (east, south) = self.lonlat([[0, 0], [SIZE, SIZE]]).round(6).tolist()
        if east - west >= 360:
            west, east = -180, 180
        return _wrapped(west), south, _wrapped(east), north

    def pixels(self, world: Floats) -> Floats:
        placed = world * self.scale
        placed[..., 0] += SIZE / 2 - self.x * self.scale
        placed[..., 1] += SIZE / 2 - self.y * self.scale
        return placed

    def locate(self, lonlat: ArrayLike) -> Floats:
        """The pixels of separate points, each on the copy of the world that is in view."""
        world = to_world(lonlat)
        world[..., 0] += np.round(self.x - world[..., 0])
        return self.pixels(world)

    def world(self, pixels: ArrayLike) -> Floats:
        offsets = np.asarray(pixels, dtype=float) - SIZE / 2
        return np.asarray(offsets / self.scale + np.array([self.x, self.y]))

    def lonlat(self, pixels: ArrayLike) -> Floats:
        return to_lonlat(self.world(pixels))
