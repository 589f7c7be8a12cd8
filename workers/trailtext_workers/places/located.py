"""A place with its shape."""

from dataclasses import dataclass

from shapely.geometry.base import BaseGeometry

from trailtext.records.place import Place
from trailtext_workers.geometry.trail import Trail


@dataclass(frozen=True)
class Located:
    place: Place
    shape: BaseGeometry
    """In EPSG:4326. For a trail place, the line of its stretch."""
    trail: Trail | None = None
    """The whole trail that `place.stretch` refers to."""
