"""What is known about one fire."""

from pydantic import AwareDatetime, Field

from trailtext.arguments import Location
from trailtext.locales.clock import clock
from trailtext.queries.base import Finding, Query, present
from trailtext.queries.hazard import Hazard
from trailtext.queries.place_check import Check
from trailtext.records.gap import Gap
from trailtext.records.place import Place
from trailtext.types import Json


class FireDetails(Finding):
    place: Place
    """The nearest town, from which `fire` is measured."""
    fire: Hazard
    discovered_at: AwareDatetime | None = None
    growth_acres: float | None = None
    """Since the previous perimeter, if this service saw one."""
    previous_at: AwareDatetime | None = None
    checked_at: AwareDatetime
    stale: bool = False
    missing: list[Gap] = []
    """Fire feeds that could not be checked."""
    orders: Check | None = None
    """Evacuation notices at the fire. Their miles are from its edge, not from `place`."""
    messages: Check | None = None
    """Official messages at the fire, measured in the same way."""

    def brief(self) -> Json:
        zone = self.place.timezone
        return self.fire.brief(zone) | present(
            measuredFrom=self.place.name,
            discovered=self.discovered_at and clock(self.discovered_at, zone),
            growthAcres=self.growth_acres,
            growthSince=self.previous_at and clock(self.previous_at, zone),
            evacuations=self.orders and self.orders.brief(zone),
            asOf=clock(self.checked_at, zone),
            stale=self.stale,
            couldNotCheck=[gap.title["en"] for gap in self.missing],
        )


class DescribeFire(Query):
    """Look up one current fire by name: size, containment, growth and age."""

    tool = "describe_fire"
    finding = FireDetails
    waits = True

    name: str = Field(min_length=1, max_length=120)
    location: Location | None = None
    """Roughly where it is, if several fires share the name."""
