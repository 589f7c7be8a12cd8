"""What is known about one fire."""

from pydantic import AwareDatetime, Field

from trailtext.arguments import Location
from trailtext.locales.clock import clock
from trailtext.queries.base import Finding, Query, present
from trailtext.queries.hazard import Hazard
from trailtext.records.place import Place
from trailtext.style import Words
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
    missing: list[Words] = []
    """Fire feeds that could not be checked."""

    def brief(self) -> Json:
        zone = self.place.timezone
        return self.fire.brief(zone) | present(
            measuredFrom=self.place.name,
            discovered=self.discovered_at and clock(self.discovered_at, zone),
            growthAcres=self.growth_acres,
            growthSince=self.previous_at and clock(self.previous_at, zone),
            asOf=clock(self.checked_at, zone),
            stale=self.stale,
            couldNotCheck=[words["en"] for words in self.missing],
        )


class DescribeFire(Query):
    """Look up one current fire by name: size, containment, growth and age."""

    tool = "describe_fire"
    finding = FireDetails
    waits = True

    name: str = Field(min_length=1, max_length=120)
    location: Location | None = None
    """Roughly where it is, if several fires share the name."""
