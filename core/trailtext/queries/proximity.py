"""How far each hazard is from a place or a trail."""

from pydantic import AwareDatetime, Field
from pydantic.json_schema import SkipJsonSchema

from trailtext.arguments import Location
from trailtext.locales.clock import clock
from trailtext.queries.base import Finding, Query, present
from trailtext.queries.hazard import Hazard, shorten
from trailtext.queries.place_check import PlaceCheck
from trailtext.records.gap import Gap
from trailtext.records.place import Place
from trailtext.types import Heading, Json

AHEAD_MILES, CORRIDOR_MILES = 100, 10
"""How far up the trail a walker's hazards are looked for, and how far to either side of it."""


class Proximity(Finding):
    place: Place
    nearest: list[Hazard]
    """Those that matter most, nearest first. `hazards.threat` gives the order to tell fires in."""
    nearest_beyond: Hazard | None = None
    """The nearest active wildfire within 300 miles, when no active one is in range."""
    biggest: list[Hazard] = []
    """The largest few wildfires in range, largest first."""
    fire_count: int | None = None
    """Fires and planned burns in range, listed or not. None if no fire layer could be measured."""
    more: int = 0
    """Hazards in range that `nearest` leaves out."""
    within_miles: float | None = None
    """Nothing nearer than this was left unsearched."""
    range_miles: float | None = None
    """How far out `fire_count` counts, which can be past what is known to be complete."""
    reach: tuple[float, float] | None = None
    """The trail miles that someone could have reached, lower first. `place` is then the stretch
    from their start to the far end."""
    start_mile: float | None = None
    """Where that walk began."""
    assumed_pace: tuple[float, float] | None = None
    """Miles a day behind `reach`, when no pace was given."""
    checked_at: AwareDatetime | None = None
    stale: bool = False
    missing: list[Gap] = []
    """Layers, or parts of them, that could not be checked."""
    check: PlaceCheck | None = None
    """Made in the same job. The turn takes it out, and keeps it as a call of its own."""

    def brief(self) -> Json:
        zone = self.place.timezone
        return {
            "place": shorten(self.place.name),
            "nearest": [hazard.brief(zone) for hazard in self.nearest],
        } | present(
            near=self.place.near and shorten(self.place.near),
            more=self.more or None,
            nearestBeyond=self.nearest_beyond and self.nearest_beyond.brief(zone),
            withinMiles=self.within_miles,
            reachMiles=self.reach and list(self.reach),
            assumedMilesPerDay=self.assumed_pace and list(self.assumed_pace),
            asOf=self.checked_at and clock(self.checked_at, zone),
            stale=self.stale,
            couldNotCheck=[shorten(gap.title["en"]) for gap in self.missing[:6]],
        )


class MeasureProximity(Query):
    """Measure from a location to the hazard layers on the stack (or the last map's): names,
    straight-line miles and direction to each nearest edge, and trail miles from a trail.
    """

    tool = "measure_proximity"
    finding = Proximity
    waits = True

    location: Location | None = None
    """Leave out for the place that the layers were fetched for."""
    radius_miles: float | None = Field(None, gt=0, le=500)
    heading: Heading | None = None
    """From a trail mile: the direction of travel, to learn what is ahead."""
    miles_per_day: float | None = Field(None, gt=0, le=100)
    days: float | None = Field(None, gt=0, le=200)
    """With a trail mile and heading: days walked, to get the miles that could be reached."""
    beyond: SkipJsonSchema[bool] = True
    """Whether to find `nearest_beyond`, which costs more than the rest and is seldom told."""
