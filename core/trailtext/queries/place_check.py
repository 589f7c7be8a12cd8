"""What code checks for every place answered, whichever tools the model called."""

from typing import Literal

from pydantic import AwareDatetime

from trailtext.queries.base import Finding, Query, present
from trailtext.queries.hazard import Hazard
from trailtext.records.base import Value
from trailtext.records.place import Place
from trailtext.style import Words
from trailtext.types import Json


class Check(Value):
    outcome: Literal["found", "none", "unavailable", "not_covered"]
    hazards: list[Hazard] = []
    """The few that matter most, most urgent first."""
    checked_at: AwareDatetime | None = None
    stale: bool = False
    missing: list[Words] = []
    """Feeds that could not be checked, and parts of the place that none covers."""
    count: int = 0
    """All that are in range, listed or not."""
    within_miles: float | None = None


class PlaceCheck(Finding):
    place: Place
    orders: Check
    """Those that cover the place come first. Then orders before warnings, then the nearest."""
    closures: Check
    heat: Check
    """Nearest first. It includes the nearest heat of each satellite pass that is newer."""

    def brief(self) -> Json:
        checks = {"orders": self.orders, "closures": self.closures, "heat": self.heat}
        return {"place": self.place.name} | {
            name: present(
                outcome=check.outcome,
                nearest=[hazard.brief(self.place.timezone) for hazard in check.hazards[:2]],
                stale=check.stale,
                couldNotCheck=[words["en"] for words in check.missing],
            )
            for name, check in checks.items()
        }


class CheckPlace(Query):
    """Check the evacuation order, closure and satellite heat snapshots around a place."""

    tool = "check_place"
    finding = PlaceCheck
    offered = False
    self_contained = True

    place: Place
