"""One feature of a hazard layer, as seen from a place."""

import json
from datetime import datetime, timedelta
from typing import Literal, TypeAlias, get_args

from pydantic import AwareDatetime

from trailtext.hazards import FIRE_KINDS, WILDFIRE
from trailtext.locales.clock import clock
from trailtext.queries.base import present
from trailtext.records.base import Value
from trailtext.records.place import Stretch
from trailtext.style import Words
from trailtext.types import Json

Level: TypeAlias = Literal["order", "shelter", "warning", "other", "lifted", "normal"]
"""What an evacuation notice asks, most urgent first: go now; shelter in place; get ready; anything
else, such as "Be Ready"; people may return; and nothing is in force."""
LEVELS: tuple[Level, ...] = get_args(Level)
ENDED_LEVELS: tuple[Level, ...] = ("lifted", "normal")
CONTAINED_FOR = timedelta(days=3)
OLD_REPORT_AFTER = timedelta(days=30)
OLD_REPORT_ACRES = 10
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


class Quote(Value):
    """An issuer's own words, in each language that they were issued in."""

    full: Words
    short: Words = {}


class Hazard(Value):
    id: str
    name: str
    """A fire's name has no "Fire" at its end."""
    kind: str
    """The name of its `HazardKind`."""
    own_kind: str | None = None
    """What an added source's row calls its kind, if that is not `kind`."""
    named: bool = True
    """False if it has no name, or only a dispatch code. `name` is then not for a sentence."""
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
    """The first and last mile that it covers. A fire may leave short gaps between them."""
    also_crosses: list[tuple[float, float]] = []
    """Other stretches that it covers, well apart from `crosses_miles`, such as a return leg."""
    closes: Stretch | None = None
    """The miles that an operator gave for a closure, wherever it is seen from."""
    miles_ahead: float | None = None
    """Given a mile and a heading: trail miles until then, negative when it is behind."""
    road_before: Crossing | None = None
    road_after: Crossing | None = None
    """The first road past the miles that it covers."""
    acres: float | None = None
    contained: float | None = None
    """Percent. None means not reported."""
    unmapped: bool = False
    """Only its reported origin is known, not its edge."""
    estimated: bool = False
    """Its edge is estimated from satellite heat."""
    new: bool = False
    """Discovered within the last day."""
    detections: int | None = None
    """How many heat points the entry stands for. Its distance and time are the nearest one's."""
    status: str | None = None
    """In the issuer's words: "Evacuation Order", "Out of Control"."""
    severity: float | None = None
    """On its own source's scale, on which higher is worse."""
    issuer: str | None = None
    observed_at: AwareDatetime | None = None
    level: Level | None = None
    starts_at: AwareDatetime | None = None
    """When a weather alert takes effect, which may be still to come."""
    ends_at: AwareDatetime | None = None
    cause: str | None = None
    """What an evacuation is for, in the issuer's words: "Flooding"."""
    town: str | None = None
    """For an evacuation notice that is seen from an area, a town in or beside its zone."""
    discovered_at: AwareDatetime | None = None
    unlisted_at: AwareDatetime | None = None
    """When its feed stopped listing it. It is kept for a while, and told as no longer listed."""
    previous: Previous | None = None
    quote: Quote | None = None
    part_of: str | None = None
    """The county or state whose outline stands in for its own, which is some part of that."""
    expires_at: AwareDatetime | None = None
    """When a message lapses. What it says may still apply."""

    @property
    def is_fire(self) -> bool:
        return self.kind in FIRE_KINDS

    @property
    def is_in_force(self) -> bool:
        """False for a notice that an evacuation has ended, and for what is no longer listed."""
        return self.level not in ENDED_LEVELS and self.unlisted_at is None

    def is_long_contained(self, now: datetime) -> bool:
        """Fully contained, and neither mapped nor reported anew for some days."""
        since = self.observed_at or self.discovered_at
        return (self.contained or 0) >= 100 and since is not None and now - since > CONTAINED_FOR

    def is_old_report(self, now: datetime) -> bool:
        """A small fire found long ago, whose record nobody closed. Date it by `discovered_at`:
        an edit to such a record is no sign of fire, though a new perimeter is.
        """
        if not self.is_fire or self.discovered_at is None or (self.contained or 0) >= 100:
            return False
        seen_at = self.discovered_at if self.unmapped else self.observed_at or self.discovered_at
        return (self.acres or 0) < OLD_REPORT_ACRES and now - seen_at > OLD_REPORT_AFTER

    def is_active_wildfire(self, now: datetime) -> bool:
        is_quiet = (self.contained or 0) >= 100 or self.is_old_report(now)
        return self.kind == WILDFIRE.name and self.is_in_force and not is_quiet

    def brief(self, timezone: str) -> Json:
        apart = self.off_trail_miles != self.miles
        return present(
            name=self.name,
            kind=self.own_kind or self.kind,
            miles=self.miles,
            direction=self.direction,
            trailMile=self.trail_mile,
            offTrailMiles=self.off_trail_miles if apart else None,
            offTrailDirection=self.off_trail_direction if apart else None,
            crossesMiles=self.crosses_miles and list(self.crosses_miles),
            alsoCrosses=[list(run) for run in self.also_crosses],
            milesAhead=self.miles_ahead,
            roadBefore=self.road_before and self.road_before.model_dump(),
            acres=self.acres,
            contained=self.contained,
            unmapped=self.unmapped,
            outlineEstimated=self.estimated,
            partOf=self.part_of,
            new=self.new,
            detections=self.detections,
            status=self.status,
            issuer=self.issuer,
            observed=self.observed_at and clock(self.observed_at, timezone),
            level=self.level,
            cause=self.cause,
            noLongerListed=self.unlisted_at is not None,
            starts=self.starts_at and clock(self.starts_at, timezone),
            until=self.ends_at and clock(self.ends_at, timezone),
        )
