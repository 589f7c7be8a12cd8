"""What a text asks for: the cues that it matches, or failing those, what it seems to mean."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from typing import Self
from zoneinfo import ZoneInfo

from trailtext.hazards import ALERT, BUILT_IN, CLOSURE, HEAT, ORDER, PLANNED_BURN, SMOKE, WILDFIRE
from trailtext.hazards.message import MESSAGE
from trailtext.reading.gist import Gist, clauses
from trailtext.reading.inbound import read_text
from trailtext.reading.location import LocationReading, read_location
from trailtext.records.conversation import Exchange
from trailtext.records.inbound import Inbound
from trailtext.statements import phrasebook
from trailtext_api.session import Session

ON_THE_TRAIL = ("trail_mile", "side", "road", "rejoin")
MEASUREMENTS = (*ON_THE_TRAIL, "growth", "wind", "nearest", "biggest", "compare")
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
        "issuer",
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
    **{kind: [name] for kind, name in phrasebook.DEFINITIONS.items()},
    "air": ["aqi_means"],
    "containment": ["contained_means"],
    "levels": ["ready_means", "warning_means", "order_means"],
    "hikers_words": ["nobo_means"],
    "mapped": ["mapped_means"],
    "acres": ["acres_means"],
}
"""The phrases for a text that asks what something means, by the topic that it names."""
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
    "closed_means": (CLOSURE.name,),
    "watch_means": ("watch_list", "watch_start"),
    "fire_bans": (WILDFIRE.name,),
    "road": ("roads",),
    "rejoin": ("roads", "road", "going_home", "cannot_route"),
    "weather": (HEAT.name,),
    "roads": (CLOSURE.name,),
    "shelters": (CLOSURE.name, ORDER.name),
    "what_to_take": (ORDER.name,),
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
    "cannot_text_others": ("cannot_locate",),
    "cannot_see_outages": (CLOSURE.name,),
}
"""Each request's words also match these: "what does contained mean" asks for no fire's details."""
_LIKELY, _PROBABLE, _SURE = 0.4, 0.55, 0.7
"""The classifier's probability from which a request is answered, starts a watch, or ends one."""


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

    @property
    def is_bare(self) -> bool:
        """It asks for nothing in particular, as when it only gives a place."""
        return self.lookups <= {"report"} - self.inbound.requests.keys()

    def adding(self, *names: str, kinds: Collection[str] = ()) -> Self:
        return replace(self, names=self.names.union(names, kinds), kinds=self.kinds.union(kinds))

    def position_of(self, name: str) -> int:
        """Where in the text a request's words start."""
        return self.inbound.text.find(self.inbound.requests.get(name, ""))


def is_definition(name: str) -> bool:
    return name.endswith("_means")


def read_request(inbound: Inbound, today: date) -> Request:
    names = {_RENAMED.get(name, name) for name in (*inbound.requests, *inbound.topics)}
    if "zones" in names and not names.isdisjoint({CLOSURE.name, "the_trail", "roads"}):
        names.remove("zones")
    if "warnings" in names and names.isdisjoint({ORDER.name, ALERT.name, *WATCHES}):
        names |= {ORDER.name, ALERT.name}  # Either may be meant.
    names -= {n for n in names if n.startswith(_UNSEEN) and not _is_asked(inbound, n)}
    kinds = {*inbound.topics, ORDER.name, ALERT.name, CLOSURE.name, MESSAGE.name}
    if "asks_meaning" in names:
        asked = read_text(clause_of(inbound, "asks_meaning"))
        terms = {*asked.topics, *asked.requests}
        if not any(map(is_definition, terms)) or "levels" in terms:
            names |= {name for term in terms for name in _DEFINITIONS.get(term, ())}
    cued = names & {*kinds, *_LOOKUPS, *WATCHES, *phrasebook.built_in(), *_ABSORBS}
    meant = _meant(inbound, cued)
    # A guess at one of these must not take the place of a look-up that the words ask for.
    absorbing = names | {name for name in meant if not is_definition(name)} - {"smoke_source"}
    names |= meant
    # "How do I turn them off later" must not turn them off.
    if "how_to" in names and not names.isdisjoint({"end_it", "watch_stop"}):
        names = names - {"end_it", "watch_stop"} | {"how_to_stop"}
    if "chargers" in names and "gadget" in names and "car" not in names:
        names.add("cannot_see_outages")
    if "cannot_see_other" in names and inbound.topics and not {*inbound.topics} <= _BUILT_IN:
        names.remove("cannot_see_other")
    is_open = names.isdisjoint({*kinds, *_LOOKUPS})
    if is_open and "same_again" in names and not names.isdisjoint(_DAYS):
        names.add("weather")
    if names.isdisjoint({WILDFIRE.name, "smoke_source"}) and {SMOKE.name, "tomorrow"} <= names:
        names.add("weather")  # Only the forecast speaks of smoke to come.
    if "air" in names and not names.isdisjoint({"tomorrow", "weekend"}):
        names.add("cannot_forecast_air")
    # "Ok for soccer?" asks what the air means for someone.
    if "air" in names and (cued.isdisjoint({"air", SMOKE.name}) or "cannot_judge" in names):
        names.add("aqi_means")
    names -= {absorbed for name in absorbing for absorbed in _ABSORBS.get(name, ())}
    if "cannot_see_services" in absorbing and "the_trail" not in names:
        names.discard(CLOSURE.name)  # "Is the store open" is no question about a closure.
    names |= {"details"} if "containment" in meant else set()
    names |= {"details", "containment", "contained_means"} if "is_out" in names else set()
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
    elif meant.startswith(_UNSEEN) or meant == "beyond":
        is_meant = inbound.is_question and (is_sure or cued <= _VAGUE)
    elif meant in WATCHES:
        is_harmless = cued <= _VAGUE and meant != "watch_stop" and meaning.probability >= _PROBABLE
        is_meant = (is_sure or is_harmless) and cued.isdisjoint(WATCHES)
    elif meant == "town" and "nearest" in cued:
        is_meant = False
    elif meant == "wind" and "weather" in cued:
        is_meant = False  # "Hows the wind" asks for the forecast, and not about a fire.
    else:
        is_meant = is_sure or cued <= _VAGUE
    return others | {meant} if is_meant else others


def _is_asked(inbound: Inbound, name: str) -> bool:
    """Whether a request's words are in a question: "our house burned in 2018" asks nothing."""
    is_referred_to = inbound.is_question and Gist(clauses(inbound.text)[-1]).says("it")
    return is_referred_to or Gist(clause_of(inbound, name)).is_question


def clause_of(inbound: Inbound, *names: str) -> str:
    """The parts of the text that hold these requests' words, or else all of it."""
    words = [inbound.requests[name] for name in names if name in inbound.requests]
    own = [each for each in clauses(inbound.text) if any(map(each.__contains__, words))]
    return ". ".join(own) or inbound.text


def today(session: Session) -> date:
    """In the west of the country, unless the conversation shows where the sender is."""
    place = session.conversation.place
    zone = ZoneInfo(place.timezone if place else "America/Los_Angeles")
    return session.turn.created_at.astimezone(zone).date()


def history(session: Session) -> list[Exchange]:
    return session.conversation.before(session.turn.id)
