"""What code checks for every place answered, whichever tools the model called."""

from typing import Any, Literal

from pydantic import AwareDatetime, Field, model_validator

from trailtext.hazards import CLOSURE, HEAT, ORDER
from trailtext.queries.base import Finding, Query, present
from trailtext.queries.hazard import Hazard
from trailtext.records.base import Value
from trailtext.records.gap import Gap
from trailtext.records.place import Place
from trailtext.records.shelter import Shelter
from trailtext.types import Heading, Json


class Check(Value):
    outcome: Literal["found", "none", "unavailable", "not_covered"]
    hazards: list[Hazard] = []
    """The few that matter most, most urgent first."""
    checked_at: AwareDatetime | None = None
    stale: bool = False
    missing: list[Gap] = []
    """Feeds that could not be checked, and parts of the place that none covers."""
    count: int = 0
    """All that are in range, listed or not."""
    within_miles: float | None = None

    def brief(self, timezone: str) -> Json:
        return present(
            outcome=self.outcome,
            nearest=[hazard.brief(timezone) for hazard in self.hazards[:2]],
            stale=self.stale,
            couldNotCheck=[gap.title["en"] for gap in self.missing],
        )


_FIELDS = {ORDER.name: "orders", CLOSURE.name: "closures", HEAT.name: "heat"}
"""What these checks are called in a result, and in findings stored in format version 1."""


class PlaceCheck(Finding):
    place: Place
    checks: dict[str, Check]
    """By the name of each kind that is checked for every place, in order of rank.

    Evacuation notices in force that cover the place come first, then the most urgent level, then
    the nearest. Heat includes the nearest of each satellite pass that is newer.
    """

    shelter: Shelter | None = None
    """The nearest that is open, if an evacuation notice or an official message covers the place."""

    @model_validator(mode="before")
    @classmethod
    def _from_three_fields(cls, given: Any) -> Any:
        if isinstance(given, dict) and "checks" not in given and "orders" in given:
            return given | {"checks": {kind: given.get(name) for kind, name in _FIELDS.items()}}
        return given

    @property
    def hazards(self) -> list[Hazard]:
        return [hazard for check in self.checks.values() for hazard in check.hazards]

    def brief(self) -> Json:
        zone = self.place.timezone
        checks = {_FIELDS.get(kind, kind): check.brief(zone) for kind, check in self.checks.items()}
        return checks | {"place": self.place.name}


class CheckPlace(Query):
    """Look around a place for each kind of hazard that is always checked."""

    tool = "check_place"
    finding = PlaceCheck
    offered = False
    self_contained = True

    place: Place
    heading: Heading | None = None
    """From a trail mile: the direction of travel, if the place does not hold it."""
    skip: list[str] = Field(default_factory=list)
    """Names of kinds that the caller has measured already."""
