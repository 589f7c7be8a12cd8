"""Maps: the one that goes with a report, a change to the last one, and questions about it."""

import asyncio

from trailtext.channels.pictures import why_no_picture
from trailtext.geography.positions import write_position
from trailtext.hazards import WILDFIRE
from trailtext.queries.fire import DescribeFire
from trailtext.queries.proximity import MeasureProximity
from trailtext.reading.gist import Gist
from trailtext.sources.satellite import SatelliteBase
from trailtext.sources.trail import Trail
from trailtext.types import Json
from trailtext_api.planner import recall
from trailtext_api.planner.calls import Asked, call_once
from trailtext_api.planner.outcome import Outcome
from trailtext_api.planner.report import miles_between, tools_for
from trailtext_api.planner.request import GROWTH_PICTURES, PICTURES, REDRAWS, Request
from trailtext_api.planner.subject import FoundNames, Subject
from trailtext_api.replies.references import REPORT, Cite
from trailtext_api.session import Session
from trailtext_api.tools.map_tools import GenerateMap, ViewMap
from trailtext_api.tools.view import focus, read_view

_IN_VIEW_MILES = 25
_STYLES = ("topo", "terrain", "contrast")
_PARTS = ("top", "bottom", "left", "right", "center")


def drawing_for(session: Session, request: Request, subject: Subject) -> Json | None:
    """The map that goes with a report, if one is asked for or went with the same question."""
    own = [*request.inbound.topics, *request.inbound.requests]
    is_repeated = request.asks("same_again") and request.lookups.isdisjoint(own)
    had_map = any(GenerateMap.tool in e.tools for e in recall.answered(session)[:1])
    if not (request.wants_picture or request.asks(*REDRAWS) or (is_repeated and had_map)):
        return None
    drawing = _style(request)
    if request.asks(*GROWTH_PICTURES):
        drawing |= {"growth": True, "animate": request.asks("animate")}
        if subject.fires:
            drawing["fire"] = subject.fires[0]["name"]
    return drawing


def refusals(session: Session, request: Request) -> list[Cite]:
    is_asked = request.asks("map", "animate", "zoom_in", "zoom_out", "imagery")
    return (
        ["no_pictures"] if is_asked and why_no_picture(session.conversation) == "satellite" else []
    )


async def redraw(session: Session, request: Request, names: FoundNames) -> Outcome | None:
    """Zoom, restyle or add to the layers in view. None if the text needs a report instead."""
    is_zoom, is_change = request.asks("zoom_in", "zoom_out"), request.asks(*REDRAWS)
    found = names.found
    trails = [named for named in found.places if named.place.kind == "trail" and is_change]
    others = [named for named in found.places if named not in trails]
    is_only_a_picture = request.lookups and request.lookups <= {*PICTURES}
    if not (is_change or is_only_a_picture) or names.doubts or request.where.unread:
        return None
    if found.fires or session.inbound.position or (not is_zoom and (others or request.where.here)):
        return None
    view = await asyncio.to_thread(read_view, session.runtime, session.turn.scope)
    place = focus(view.layers)
    last = recall.answered(session)[:1]
    if place is None or not last or (last[0].about_fires and GenerateMap.tool not in last[0].tools):
        has_subject = others or recall.answered(session)
        return Outcome(["no_map"]) if is_zoom and not has_subject else None
    if others and place.kind == "point" and miles_between(others[0].place, place) > _IN_VIEW_MILES:
        return None
    location = write_position(place) if place.kind == "layer" else place.name
    has_fires = any(layer.source == WILDFIRE.source for layer in view.layers)
    tools = dict.fromkeys([*([] if has_fires else [WILDFIRE.tool]), *tools_for(session, request)])
    asks: list[Asked] = [
        (tool, {"location": location})
        for tool in tools
        if not (has_fires and tool == WILDFIRE.tool)
    ]
    if trails or request.asks("with_trail"):
        is_whole = not trails or trails[0].span in {each.span for each in request.where.trails}
        asks.append((Trail.tool, {"trailName": location if is_whole else trails[0].location}))
    asks += [(SatelliteBase.tool, {})] * request.asks("imagery")
    if last[0].about_fires:
        asks += [(DescribeFire.tool, {"name": name}) for name in last[0].fires[:1]]
    await call_once(session, *asks)
    drawn = [la.id for la in view.layers if la.role == "trail" and la.place == place]
    await session.call("planner", (MeasureProximity.tool, {"location": drawn[-1]} if drawn else {}))
    drawing = _style(request)
    if is_zoom:
        drawing["zoom"] = "out" if request.asks("zoom_out") else "in"
        if others:
            drawing["center"] = others[0].location
    return Outcome([REPORT], drawing)


async def explain(session: Session, request: Request) -> Outcome:
    if session.conversation.last_map_id is None:
        return Outcome(["no_map"])
    await call_once(session, (ViewMap.tool, {}))
    gist = Gist(request.inbound.text)
    parts = [part for part in _PARTS if gist.says(f"part_{part}")]
    return Outcome(["_".join(["picture", *parts]), REPORT] if parts else [REPORT])


def _style(request: Request) -> Json:
    return next(({"style": style} for style in _STYLES if request.asks(f"style_{style}")), {})
