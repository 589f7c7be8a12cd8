"""One feature of a hazard layer, as seen from a place."""

import json
from typing import Literal

from pydantic import AwareDatetime

from trailtext.locales.clock import clock
from trailtext.queries.base import present
from trailtext.records.base import Value
from trailtext.types import Json

FIRE_KINDS = ("wildfire", "planned_burn")
CROSSING_MILES = 0.25
"""A closure that covers less of a trail than this is a side road or path that crosses it."""


def shorten(text: str) -> str:
    """A feed's text on one line of at most 100 bytes, however JSON escapes it."""
    text = " ".join(text.split())[:80]
    while len(json.dumps(text)) > 100:
        text = text[:-1]
    return text


class Crossing(Value):
    """A listed road crossing."""

    name: str
    mile: float
    miles_ahead: float
    """Trail miles from the hiker; negative when it is behind them."""


class Previous(Value):
    """A fire's perimeter before the current one."""

    observed_at: AwareDatetime
    acres: float | None = None
    miles: float | None = None
    """From the same place to its nearest edge."""


class Hazard(Value):
    id: str
    name: str
    """A fire's name has no "Fire" at its end."""
    kind: str
    """wildfire, planned_burn, heat, order, closure, alert, smoke, or a source's own."""
    miles: float
    """Geodesic, from the place to the nearest edge. 0 when inside or crossing."""
    direction: str | None = None
    """Eight-point compass direction from the place. None when inside."""
    trail_mile: float | None = None
    """From a trail or a point on one: the mile where it is closest."""
    off_trail_miles: float | None = None
    """From `trail_mile`, and set whenever that is. From a hiker's point, `miles` is often more."""
    off_trail_direction: str | None = None
    crosses_miles: tuple[float, float] | None = None
    """The lowest and highest mile that it covers. It may leave gaps between them."""
    miles_ahead: float | None = None
    """Given a mile and a heading: trail miles until then, negative when it is behind."""
    road_before: Crossing | None = None
    acres: float | None = None
    contained: float | None = None
    """Percent. None means not reported."""
    unmapped: bool = False
    """Only its reported origin is known, not its edge."""
    new: bool = False
    """Discovered within the last day."""
    detections: int | None = None
    """How many heat points the entry stands for. Its distance and time are the nearest one's."""
    status: str | None = None
    """In the issuer's words: "Evacuation Order", "Out of Control"."""
    issuer: str | None = None
    observed_at: AwareDatetime | None = None
    level: Literal["order", "warning", "other"] | None = None
    """Of an evacuation: "order" means go now."""
    starts_at: AwareDatetime | None = None
    """When a weather alert takes effect, which may be still to come."""
    ends_at: AwareDatetime | None = None
    cause: str | None = None
    """What an evacuation is for, in the issuer's words: "Flooding"."""
    discovered_at: AwareDatetime | None = None
    unlisted_at: AwareDatetime | None = None
    """When its feed stopped listing it. It is kept for a while, and told as no longer listed."""
    previous: Previous | None = None

    def brief(self, timezone: str) -> Json:
        apart = self.off_trail_miles != self.miles
        return present(
            name=self.name,
            kind=self.kind,
            miles=self.miles,
            direction=self.direction,
            trailMile=self.trail_mile,
            offTrailMiles=self.off_trail_miles if apart else None,
            offTrailDirection=self.off_trail_direction if apart else None,
            crossesMiles=self.crosses_miles and list(self.crosses_miles),
            milesAhead=self.miles_ahead,
            roadBefore=self.road_before and self.road_before.model_dump(),
            acres=self.acres,
            contained=self.contained,
            unmapped=self.unmapped,
            new=self.new,
            detections=self.detections,
            status=self.status,
            issuer=self.issuer,
            observed=self.observed_at and clock(self.observed_at, timezone),
            level=self.level,
            starts=self.starts_at and clock(self.starts_at, timezone),
            until=self.ends_at and clock(self.ends_at, timezone),
        )
