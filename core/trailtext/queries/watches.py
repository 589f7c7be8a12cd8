"""The watch tools. None takes a phone number: a watch belongs to whoever is texting."""

from pydantic import AwareDatetime, Field

from trailtext.arguments import Location
from trailtext.locales.clock import clock
from trailtext.queries.base import Finding, Query, present
from trailtext.queries.hazard import Hazard, shorten
from trailtext.records.place import Place
from trailtext.records.watch import Watch
from trailtext.types import Heading, Json

MOST_WATCHES = 5
MOST_DAYS = 30
MOST_RADIUS_MILES = 100
MOST_AHEAD_MILES = 300


def _brief(watch: Watch) -> Json:
    return present(
        place=shorten(watch.place.name),
        radiusMiles=watch.radius_miles,
        aheadMiles=watch.ahead_miles,
        until=clock(watch.ends_at, watch.place.timezone),
    )


class Started(Finding):
    watch: Watch
    daily_alerts: int
    fire_count: int = 0
    """Fires that were in range already. They are news only if they come clearly closer."""
    nearest: Hazard | None = None
    order: Hazard | None = None
    """The most urgent evacuation notice at the place. No alert will tell of it, so this must."""
    blind: bool = False
    """Fires could not be checked when it started."""
    sees_orders: bool = True
    """Whether a working source of evacuation orders covers all of the place."""

    def brief(self) -> Json:
        return _brief(self.watch) | present(
            status="watching",
            alertsPerDay=self.daily_alerts,
            firesAlreadyInRange=None if self.blind else self.fire_count,
            couldNotCheck=["fires"] if self.blind else [],
            notCovered=[] if self.sees_orders else ["evacuation orders"],
            endWith="UNWATCH",
        )


class Watching(Finding):
    watches: list[Watch]
    """Those that are live."""
    ended: list[Watch] = []
    """Those that this call ended."""

    def brief(self) -> Json:
        ended = [shorten(watch.place.name) for watch in self.ended]
        return present(ended=ended) | {"watches": [_brief(watch) for watch in self.watches]}


class StartWatch(Query):
    """Text the sender later if a fire starts or comes closer near a place or trail, or if there is
    new satellite heat, a closure, a red flag warning or an evacuation order. Only when they ask.
    Watching the same place again changes that watch.
    """

    tool = "start_watch"
    finding = Started
    waits = True

    location: Location | None = None
    """Leave out for the place last answered about."""
    radius_miles: float = Field(20, gt=0, le=MOST_RADIUS_MILES)
    ahead_miles: float | None = Field(None, gt=0, le=MOST_AHEAD_MILES)
    """Watch this much trail ahead of the sender, moving as they send new positions."""
    heading: Heading | None = None
    days: float = Field(7, gt=0)
    until: str | None = Field(None, max_length=40)
    """The last day, in place of days: a weekday, "tomorrow", "Aug 14" or "2031-08-14"."""


class ListWatches(Query):
    """List the sender's watches."""

    tool = "list_watches"
    finding = Watching


class StopWatch(Query):
    """End the sender's watch on one place, or all their watches. It does not opt them out."""

    tool = "stop_watch"
    finding = Watching

    location: Location | None = None
    """Leave out to end them all."""


class Audience(Finding):
    place: Place
    scopes: list[str]

    def brief(self) -> Json:
        return {"place": self.place.name, "count": len(self.scopes)}


class FindAudience(Query):
    """Find who is watching an area, or has been answered about it lately."""

    tool = "find_audience"
    finding = Audience
    offered = False

    location: Location
    radius_miles: float
    since: AwareDatetime
