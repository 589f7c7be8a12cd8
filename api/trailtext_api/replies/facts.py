"""What a turn's tools found. Statements are written from this and nothing else."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import TypeVar

from trailtext.hazards import HazardKind
from trailtext.hazards.registry import Kinds
from trailtext.hazards.threat import by_threat
from trailtext.queries.air_quality import AirQuality
from trailtext.queries.base import Finding
from trailtext.queries.fire import FireDetails
from trailtext.queries.forecast import Forecast
from trailtext.queries.hazard import Hazard
from trailtext.queries.place_check import Check, PlaceCheck
from trailtext.queries.places import FoundPlaces
from trailtext.queries.proximity import Proximity
from trailtext.queries.watches import Started
from trailtext.reading.inbound import Inbound
from trailtext.records.conversation import Conversation
from trailtext.records.layer import Layer
from trailtext.records.place import Place, Position
from trailtext.records.turn import UNRESOLVED, Call
from trailtext.statements.telling import Telling
from trailtext.statements.voice import Voice
from trailtext.style import Words

FindingT = TypeVar("FindingT", bound=Finding)

MOST_SITES = 3
_SAME_DEGREES = 0.001


@dataclass
class Site:
    """A place that is being answered about."""

    place: Place
    proximity: Proximity | None = None
    checks: dict[str, Check] = field(default_factory=dict)
    """By kind. Empty if the place check failed."""

    @cached_property
    def hazards(self) -> list[Hazard]:
        found = list(self.proximity.nearest) if self.proximity else []
        found += [hazard for check in self.checks.values() for hazard in check.hazards]
        return list({(hazard.kind, hazard.id): hazard for hazard in found}.values())

    def of_kind(self, kind: HazardKind) -> list[Hazard]:
        return [hazard for hazard in self.hazards if hazard.kind == kind.name]

    @property
    def fires(self) -> list[Hazard]:
        return [hazard for hazard in self.hazards if hazard.is_fire]

    @property
    def counts_fires(self) -> bool:
        """Whether a layer of fires was measured from here."""
        return self.proximity is not None and self.proximity.fire_count is not None


@dataclass
class Facts:
    reader: Conversation
    now: datetime
    kinds: Kinds
    calls: list[Call] = field(default_factory=list)
    layers: list[Layer] = field(default_factory=list)
    """Those that this turn retrieved, and those that it measured or drew again."""
    inbound: Inbound | None = None
    """None for a tool that is called alone, over MCP or the admin API. No place is then checked."""
    cited: Collection[str] = ()
    """The names that the reply cites. "biggest" and "compare" change how fires are told."""
    stale_after: timedelta = timedelta(hours=1)
    sample: bool = False
    example_mile: Words = field(default_factory=dict)
    """A mile of the home trail, which some phrases teach."""

    @cached_property
    def sites(self) -> list[Site]:
        sites: dict[str, Site] = {}
        for call in self.calls:
            if found := call.found(Proximity):
                sites[found.place.name] = Site(_headed(found.place, call), found)
        places = [found.place for found in self.findings(Forecast)]
        places += [found.place for found in self.findings(AirQuality)]
        if not sites and not self.findings(Started):
            drawn = [la for la in self.layers if la.place and la.role not in ("base", "data")]
            places += [layer.place for layer in drawn[-1:] if layer.place]
        for place in places:
            sites.setdefault(place.name, Site(place))
        for check in self.findings(PlaceCheck):
            if site := sites.get(check.place.name):
                site.checks |= check.checks
        # A place with no fire must not take the room of one that has.
        return sorted(sites.values(), key=lambda site: not site.fires)

    @cached_property
    def own_sites(self) -> list[Site]:
        """Without a town that the planner took only because a fire in question is nearest to it."""
        readings = self.findings(FoundPlaces)
        named = [each.place for found in readings for each in found.places]
        towns = {found.place.name for found in self.described.values() if readings}
        towns -= {place.name for place in (*named, self.reader.place) if place}
        return [site for site in self.sites if site.place.name not in towns]

    @property
    def voice(self) -> Voice:
        voice = Voice.of(self.reader, self.now)
        return voice.at(self.sites[0].place) if self.sites else voice

    @cached_property
    def described(self) -> dict[str, FireDetails]:
        """The fires that were looked up by name, by their IDs."""
        return {found.fire.id: found for found in self.findings(FireDetails)}

    def telling(self, hazard: Hazard, place: Place, *, names_place: bool = False) -> Telling:
        is_compared = "compare" in self.cited and len(self.described) == 2
        figures = 0 if is_compared and hazard.id in self.described else 2
        kind, voice = self.kinds[hazard.kind], self.voice.at(place)
        return Telling(
            hazard,
            kind,
            place,
            voice,
            names_place,
            figures,
            tells_containment="containment" in self.cited,
            may_have_left="going_home" in self.cited,
            is_for_another=self.inbound is not None and "someone_else" in self.inbound.requests,
        )

    def fires_at(self, site: Site) -> list[Hazard]:
        """The most threatening first."""
        return by_threat(site.fires, self.now)

    def called(self, tool: str) -> list[Call]:
        return [call for call in self.calls if call.name == tool]

    def findings(self, kind: type[FindingT]) -> list[FindingT]:
        return [found for call in self.calls if (found := call.found(kind))]

    def asks_about(self, kind: HazardKind) -> bool:
        """Whether it was fetched for the question, and not only by code for the map."""
        return any(call.by != "code" for call in self.called(kind.tool))

    def layers_of(self, kind: HazardKind) -> list[Layer]:
        return [
            la for la in self.layers if la.source == kind.source and la.status not in UNRESOLVED
        ]

    def is_stale(self, found: Layer | Proximity | FireDetails) -> bool:
        """Data that was fresh when it was fetched goes stale while a follow-up reuses it."""
        is_old = found.checked_at is not None and self.now - found.checked_at > self.stale_after
        return found.stale or is_old


def is_at(place: Place, position: Position | None) -> bool:
    if position is None or place.kind != "point":
        return False
    return max(abs(place.lat - position.lat), abs(place.lon - position.lon)) < _SAME_DEGREES


def _headed(place: Place, measurement: Call) -> Place:
    """Coordinates carry no direction of travel, so it comes beside them."""
    heading = measurement.arguments.get("heading")
    if place.stretch is None or heading is None:
        return place
    stretch = place.stretch.model_copy(update={"heading": heading})
    return place.model_copy(update={"stretch": stretch})
