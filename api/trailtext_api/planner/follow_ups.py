"""What a text leaves unsaid because the one before it said it."""

from trailtext.hazards import ALERT, ORDER, PLANNED_BURN, WILDFIRE
from trailtext.hazards.registry import kinds
from trailtext.queries.air_quality import GetAirQuality
from trailtext.queries.forecast import GetForecast
from trailtext.queries.watches import StartWatch
from trailtext.sources.heatmap import Heatmap
from trailtext.sources.shelter import Shelters
from trailtext_api.planner import recall
from trailtext_api.planner.request import WATCHES, Request, history, is_definition
from trailtext_api.planner.subject import FoundNames, stray_words
from trailtext_api.session import Session

_REQUESTS = {
    GetForecast.tool: "weather",
    GetAirQuality.tool: "air",
    Heatmap.tool: "density",
    Shelters.tool: "shelters",
}
_BEFORE_AN_ORDER = ("ready_means", "warning_means")


def in_context(session: Session, request: Request, names: FoundNames) -> Request:
    if request.asks(*WATCHES):
        return request
    if any(StartWatch.tool in exchange.tools for exchange in history(session)[-1:]):
        return _after_a_watch(session, request, names)
    if request.asks("asks_meaning") and _names_no_term(request, names):
        return request.adding(
            *(last.definition for last in history(session)[-1:] if last.definition)
        )
    if names.found.names_nothing and request.lookups <= {"report", "cannot_judge"}:
        # "Is that bad?" after a reading of the air asks what the reading means.
        is_judged = request.asks("cannot_judge", "smoke_health")
        if is_judged and (again := as_before(session, request)).asks("air"):
            return again.adding("aqi_means")
    if names.found.names_nothing and request.lookups == {ORDER.name}:
        # "Should we pack?" after a notice asks what that notice means for them.
        told = [last.definition for last in history(session)[-1:]]
        request = request.adding(*(name for name in _BEFORE_AN_ORDER if name in told))
    if request.asks("red_flag_means") and names.found.places:
        return request.adding(kinds=[ALERT.name])
    if request.asks("smoke_health") and names.found.places:
        return request.adding("air")
    is_placed = not names.found.names_nothing or session.inbound.sender
    is_repeat = request.is_bare and (is_placed or request.asks("the_trail"))
    is_onward = request.lookups - {"report"} == {"onward"}
    return as_before(session, request) if is_repeat or is_onward else request


def _names_no_term(request: Request, names: FoundNames) -> bool:
    """As in "what does that mean", which asks about the last reply."""
    is_defined = any(map(is_definition, request.names))
    return not (is_defined or request.kinds or stray_words(request, names))


def _after_a_watch(session: Session, request: Request, names: FoundNames) -> Request:
    """ "Move it", "Phelan too" and "how long does that last" are about the watch."""
    found = names.found
    if found.places or session.inbound.sender:
        if request.asks("correction", "moving"):
            return request.adding("watch_move")
        if found.places and request.asks("also", "add") and request.lookups <= {"report", "add"}:
            return request.adding("watch_start")
    elif request.asks("end_it"):
        return request.adding("watch_stop")
    is_bare = found.names_nothing and not (request.lookups or request.phrases)
    # The list says how to end a watch, so a doubtful wish to change one is not lost.
    meaning = request.inbound.meaning
    is_about_it = request.inbound.is_question or (meaning and meaning.request in WATCHES)
    return request.adding("watch_list") if is_bare and is_about_it else request


def as_before(session: Session, request: Request) -> Request:
    """ "Tacoma too" asks of Tacoma whatever was asked last."""
    tools = [tool for exchange in recall.answered(session)[:1] for tool in exchange.tools]
    asked = {kind.name for kind in kinds(session.settings).values() if kind.tool in tools}
    asked.discard(PLANNED_BURN.name)  # It shares the wildfires' tool.
    others = [name for tool, name in _REQUESTS.items() if tool in tools]
    asked -= {ALERT.name} if "weather" in others else set()
    return request.adding(*others, kinds=asked if others or asked != {WILDFIRE.name} else ())
