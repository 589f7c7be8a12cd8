"""A named place that a text might mean."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import shapely
from shapely.geometry.base import BaseGeometry

EntryKind = Literal["town", "stop", "landmark", "feature", "state", "county", "region"]
"""A stop is a town and a landmark any other place in a trail's profile. A feature is from GNIS."""


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    state: str | None
    lat: float
    lon: float
    weight: float
    """Its population, or that of a town which senders would name as often."""
    kind: EntryKind = "town"
    detail: str | None = None
    """Tells it from a namesake in a question: "near PCT mile 1018"."""
    outline: Callable[[], BaseGeometry] | None = field(default=None, compare=False)
    """Set for a state, county or region."""
    qualified: str | None = None
    """The name that fits only this place, if that is not its name and state."""
    trail_id: str | None = None
    """The long trail whose profile lists it."""

    @property
    def label(self) -> str:
        return self.qualified or f"{self.name}, {self.state}"

    @property
    def choice(self) -> str:
        """As a question offers it."""
        return f"{self.label} ({self.detail})" if self.detail else self.label

    @property
    def shape(self) -> BaseGeometry:
        return self.outline() if self.outline else shapely.Point(self.lon, self.lat)

    @property
    def is_by_a_trail(self) -> bool:
        return self.trail_id is not None


def pinned(name: str, lat: float, lon: float) -> str:
    """A label for a place that nothing but its coordinates tells apart."""
    return f"{name} ({lat:.4f}, {lon:.4f})"
