"""What a text asks for: the cues that it matches, or failing those, what it seems to mean."""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import Self
from zoneinfo import ZoneInfo

from trailtext.hazards import ALERT, BUILT_IN, CLOSURE, HEAT, ORDER, PLANNED_BURN, SMOKE, WILDFIRE
from trailtext.hazards.message import MESSAGE
from trailtext.reading.gist import Gist
from trailtext.reading.location import LocationReading, read_location
from trailtext.records.conversation import Exchange
from trailtext.records.inbound import Inbound
from trailtext.statements import phrasebook
from trailtext_api.session import Session

MEASUREMENTS = ("trail_mile", "side", "road", "growth", "wind", "nearest", "biggest", "compare")
PICTURES = ("map", "imagery", "style_topo", "style_terrain", "style_contrast", "with_trail")
GROWTH_PICTURES = ("growth_map", "animate")
REDRAWS = ("zoom_in", "zoom_out", "add")
WATCHES = ("watch_start", "watch_stop", "watch_move", "watch_list")
SMALL_TALK = ("welcome", "abilities", "cannot_answer")
ADVICE_ON_A_PLACE = ("going_home", "cannot_judge", "cannot_predict", "cannot_route")
"""Phrases that would leave the question unanswered without the facts beside them."""

_LOOKUPS = frozenset(
    {"report", "distance", "details", "weather", "air", "smoke_source", "density", "town"}
    | {
        "chargers",
        "onward",
        "shelters",
        *MEASUREMENTS,
        *PICTURES,
        *GROWTH_PICTURES,
        *REDRAWS,
        *ADVICE_ON_A_PLACE,
    }
)
_BUILT_IN = {kind.name for kind in BUILT_IN}
_DAYS = ("today", "tonight", "tomorrow", "weekend")
_UNSEEN = "cannot_see_"
_VAGUE = frozenset({"report", "distance", WILDFIRE.name})
_RENAMED = {
    "evacuation": ORDER.name,
    "closures": CLOSURE.name,
    "erase": "how_to_erase",
    "text_others": "cannot_text_others",
    "thanks": "welcome",
    "other": "cannot_answer",
}
_DEFINITIONS = {
    ORDER.name: "order_means",
    ALERT.name: "red_flag_means",
    HEAT.name: "heat_means",
    PLANNED_BURN.name: "planned_burn_means",
    "air": "aqi_means",
    "details": "contained_means",
    "warning": "warning_means",
    "ready": "ready_means",
}
"""The phrase for a text that asks what something means, by the topic that it names."""
_ABOUT_NOTICES = (ORDER.name, ALERT.name, "compare")
_ABSORBS = {
    "contained_means": ("details", "containment", WILDFIRE.name),
    "warning_means": _ABOUT_NOTICES,
    "ready_means": _ABOUT_NOTICES,
    "order_means": _ABOUT_NOTICES,
    "red_flag_means": (ALERT.name, "warning_means"),
    "heat_means": (HEAT.name, "imagery", WILDFIRE.name),
    "planned_burn_means": (PLANNED_BURN.name,),
    "aqi_means": ("air",),
    "fire_bans": (WILDFIRE.name,),
    "roads": (CLOSURE.name,),
    "shelters": (CLOSURE.name, ORDER.name),
    "what_to_take": (ORDER.name,),
    "cannot_see_services": (CLOSURE.name,),
    "data_sources": ("report", WILDFIRE.name),
    "report_fire": (WILDFIRE.name, PLANNED_BURN.name, SMOKE.name, "weather"),
    "maps_off": ("map",),
    "maps_on": ("map", "maps_off", "report"),
    "density": (HEAT.name,),
    "smoke_source": (SMOKE.name,),
    "watch_move": ("watch_list", "watch_start"),
    "watch_stop": ("watch_list", "how_to_erase"),
    "watch_start": ("watch_list",),
    "how_to_watch": ("watch_start",),
    "how_to_stop": ("watch_stop", "watch_list"),
    "if_fire_comes": (WILDFIRE.name, "cannot_route"),
    "forward": ("cannot_text_others",),
}
"""Each request's words also match these: "what does contained mean" asks for no fire's details."""
_LIKELY, _SURE = 0.45, 0.7
"""The classifier's probability from which a request is answered, and from which it is acted on."""


@dataclass(frozen=True)
class Request:
    inbound: Inbound
    where: LocationReading
    names: frozenset[str]
    """Those of the cue files' requests, of phrases and of kinds of hazard."""
    kinds: frozenset[str]
    """The kinds of hazard among them."""

    def asks(self, *names: str) -> bool:
        return not self.names.isdisjoint(names)

    @property
    def lookups(self) -> frozenset[str]:
        """The requests that need a place or a fire."""
        return self.kinds | (self.names & _LOOKUPS)

    @property
    def phrases(self) -> list[str]:
        return [name for name in phrasebook.built_in() if name in self.names]

    @property
    def is_travelling(self) -> bool:
        return bool(self.where.heading or self.where.ahead_miles or self.asks("ahead"))

    @property
    def wants_picture(self) -> bool:
        return self.asks(*PICTURES, *GROWTH_PICTURES)

    def adding(self, name: str) -> Self:
        return replace(self, names=self.names | {name})

    def position_of(self, name: str) -> int:
        """Where in the text a request's words start."""
        return self.inbound.text.find(self.inbound.requests.get(name, ""))


def read_request(inbound: Inbound, today: date) -> Request:
    names = {_RENAMED.get(name, name) for name in (*inbound.requests, *inbound.topics)}
    names -= {n for n in names if n.startswith(_UNSEEN) and not _is_asked(inbound, n)}
    kinds = {*inbound.topics, ORDER.name, CLOSURE.name, MESSAGE.name}
    if "asks_meaning" in names and names.isdisjoint(_DEFINITIONS.values()):
        names |= {phrase for topic, phrase in _DEFINITIONS.items() if topic in names}
    cued = names & {*kinds, *_LOOKUPS, *WATCHES, *phrasebook.built_in(), *_ABSORBS}
    meant = _meant(inbound, cued)
    # A guess at one of these must not take the place of a look-up that the words ask for.
    absorbing = names | (meant - {*_DEFINITIONS.values(), "smoke_source"})
    names |= meant
    if "cannot_see_other" in names and inbound.topics and not {*inbound.topics} <= _BUILT_IN:
        names.remove("cannot_see_other")
    is_open = names.isdisjoint({*kinds, *_LOOKUPS})
    if is_open and "same_again" in names and not names.isdisjoint(_DAYS):
        names.add("weather")
    # "Ok for soccer?" asks what the air means for someone.
    if "air" in names and (cued.isdisjoint({"air", SMOKE.name}) or "cannot_judge" in names):
        names.add("aqi_means")
    names -= {absorbed for name in absorbing for absorbed in _ABSORBS.get(name, ())}
    where = read_location(inbound.text, today)
    return Request(inbound, where, frozenset(names), frozenset(kinds & names))


def _meant(inbound: Inbound, cued: set[str]) -> set[str]:
    """The classifier's requests. The more the cues found, the surer it must be."""
    meaning = inbound.meaning
    if meaning is None:
        return set()
    others = {_RENAMED.get(name, name) for name in meaning.others} - {*WATCHES, *SMALL_TALK}
    meant, is_sure = _RENAMED.get(meaning.request, meaning.request), meaning.probability >= _SURE
    if meaning.probability < _LIKELY:
        is_meant = False
    elif meant in SMALL_TALK:
        is_meant = not cued and (is_sure or meant != "cannot_answer")
    elif meant.startswith(_UNSEEN):
        is_meant = inbound.is_question and (is_sure or cued <= _VAGUE)
    elif meant in WATCHES:
        is_harmless = cued <= _VAGUE and meant != "watch_stop"
        is_meant = (is_sure or is_harmless) and cued.isdisjoint(WATCHES)
    else:
        is_meant = is_sure or cued <= _VAGUE
    return others | {meant} if is_meant else others


def _is_asked(inbound: Inbound, name: str) -> bool:
    """Whether a request's words are in a question: "our house burned in 2018" asks nothing."""
    sentences = re.findall(r"[^.!?\n]+\??", inbound.text)
    own = [each for each in sentences if inbound.requests[name] in each]
    return any(Gist(each).is_question for each in own)


def today(session: Session) -> date:
    """In the west of the country, unless the conversation shows where the sender is."""
    place = session.conversation.place
    zone = ZoneInfo(place.timezone if place else "America/Los_Angeles")
    return session.turn.created_at.astimezone(zone).date()


def history(session: Session) -> list[Exchange]:
    return session.conversation.before(session.turn.id)
