"""A named place that a text might mean."""

from collections.abc import Callable
from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    state: str | None
    lat: float
    lon: float
    weight: float
    """How likely it is to be the one meant, on a scale where a town counts its ZIP codes."""
    detail: str | None = None
    """Tells it from a namesake in a question: "near Sonora Pass"."""
    outline: Callable[[], BaseGeometry] | None = None
    """Set for a region."""
    qualified: str | None = None
    """The name that fits only this place, if that is not its name and state."""

    @property
    def label(self) -> str:
        return self.qualified or f"{self.name}, {self.state}"

    @property
    def shape(self) -> BaseGeometry:
        return self.outline() if self.outline else shapely.Point(self.lon, self.lat)


def pinned(name: str, lat: float, lon: float) -> str:
    """A label for a place that nothing but its coordinates tells apart."""
    return f"{name} ({lat:.4f}, {lon:.4f})"
