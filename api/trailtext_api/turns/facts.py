"""What a turn's tools found, typed. Templates and the reply check read nothing else."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TypeVar

from anyascii import anyascii

from trailtext.hazards import FIRE_KINDS
from trailtext.queries.air_quality import AirQuality, GetAirQuality
from trailtext.queries.base import Finding
from trailtext.queries.fire import DescribeFire, FireDetails
from trailtext.queries.forecast import Forecast, GetForecast
from trailtext.queries.hazard import Hazard
from trailtext.queries.place_check import CheckPlace, PlaceCheck
from trailtext.queries.proximity import MeasureProximity, Proximity
from trailtext.reading.inbound import Inbound
from trailtext.records.conversation import Conversation
from trailtext.records.layer import Layer
from trailtext.records.place import Place, Position
from trailtext.records.turn import Call
from trailtext.sources.wildfire import Wildfires
from trailtext.wording.names import harmless
from trailtext.wording.voice import Voice

FindingT = TypeVar("FindingT", bound=Finding)

MOST_SITES = 3
UNRESOLVED = ("ambiguous", "not_found")
_SAME_DEGREES = 0.001
_TOWN_MILES = 3
"""A town is looked up as a point, and its people live this far around it."""


@dataclass
class Site:
    """A place that is being answered about."""

    place: Place
    proximity: Proximity | None = None
    check: PlaceCheck | None = None
    """None if the check failed."""

    @property
    def hazards(self) -> list[Hazard]:
        found = list(self.proximity.nearest) if self.proximity else []
        if check := self.check:
            found += check.hazards
        return list({(hazard.kind, hazard.id): hazard for hazard in found}.values())

    def of_kind(self, *kinds: str) -> list[Hazard]:
        return [hazard for hazard in self.hazards if hazard.kind in kinds]

    @property
    def fires(self) -> list[Hazard]:
        return self.of_kind(*FIRE_KINDS)

    @property
    def close_orders(self) -> list[Hazard]:
        """Orders and warnings that may cover the sender, though they miss the place."""
        reach = _TOWN_MILES if self.place.kind == "point" else 0
        return [o for o in self.of_kind("order") if o.miles <= reach and o.level != "other"]

    def named_in(self, words: str) -> list[Hazard]:
        """The fires that some words name."""
        said = anyascii(words).lower()
        return [fire for fire in self.fires if (harmless(fire.name) or "\0").lower() in said]


@dataclass
class Facts:
    inbound: Inbound
    reader: Conversation
    now: datetime
    calls: list[Call] = field(default_factory=list)
    layers: list[Layer] = field(default_factory=list)
    """Those that this turn retrieved, and those that it measured or drew again."""
    stale_after: timedelta = timedelta(hours=1)
    sample: bool = False
    sites: list[Site] = field(init=False)

    def __post_init__(self) -> None:
        self.sites = self._sites()

    @property
    def voice(self) -> Voice:
        voice = Voice.of(self.reader, self.now)
        return voice.at(self.sites[0].place) if self.sites else voice

    @property
    def map_id(self) -> str | None:
        if self.reader.device == "satellite" or self.reader.text_only:
            return None
        return next((call.map_id for call in reversed(self.calls) if call.map_id), None)

    def called(self, tool: str) -> list[Call]:
        return [call for call in self.calls if call.name == tool]

    def findings(self, tool: str, kind: type[FindingT]) -> list[FindingT]:
        return [kind.model_validate(call.finding) for call in self.called(tool) if call.finding]

    def layers_of(self, source: str) -> list[Layer]:
        return [la for la in self.layers if la.source == source and la.status not in UNRESOLVED]

    @property
    def fire_layers(self) -> list[Layer]:
        return self.layers_of(Wildfires.name)

    @property
    def described(self) -> dict[str, FireDetails]:
        """The fires that were looked up by name, by their IDs."""
        return {found.fire.id: found for found in self.findings(DescribeFire.tool, FireDetails)}

    @property
    def fire_names(self) -> list[str]:
        described = [found.fire for found in self.described.values()]
        return [fire.name for fire in described + [f for site in self.sites for f in site.fires]]

    def is_stale(self, found: Layer | Proximity) -> bool:
        """A layer that was fresh when it was fetched goes stale while a follow-up reuses it."""
        is_old = found.checked_at is not None and self.now - found.checked_at > self.stale_after
        return found.stale or is_old

    def _sites(self) -> list[Site]:
        sites: dict[str, Site] = {}
        for call in self.called(MeasureProximity.tool):
            if call.finding:
                found = Proximity.model_validate(call.finding)
                sites[found.place.name] = Site(_headed(found.place, call), found)
        places = [found.place for found in self.findings(GetForecast.tool, Forecast)]
        places += [found.place for found in self.findings(GetAirQuality.tool, AirQuality)]
        if not sites:
            drawn = [la for la in self.layers if la.place and la.role not in ("base", "data")]
            places += [layer.place for layer in drawn[-1:] if layer.place]
        for place in places:
            sites.setdefault(place.name, Site(place))
        for check in self.findings(CheckPlace.tool, PlaceCheck):
            if site := sites.get(check.place.name):
                site.check = check
        # A place with no fire must not take the room of one that has.
        return sorted(sites.values(), key=lambda site: not site.fires)[:MOST_SITES]


def status_of(call: Call) -> str | None:
    """A receipt's status or a failure's. None for a finding."""
    if call.finding or call.map_id:
        return None
    return "unavailable" if call.result is None else call.result.get("status")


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
