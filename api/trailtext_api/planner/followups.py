"""Plans for texts that refer to the last map, or to a fire by name or by its place in a reply."""

import asyncio
import re
from dataclasses import replace

from trailtext.geography.positions import write_position
from trailtext.queries.fire import DescribeFire
from trailtext.queries.proximity import MeasureProximity
from trailtext.queries.towns import NearestTowns
from trailtext.records.conversation import Question
from trailtext.records.place import Place
from trailtext.sources.satellite import SatelliteBase
from trailtext.sources.trail import Trail
from trailtext.types import Json
from trailtext_api.planner.locating import Asked, call_once, locate
from trailtext_api.planner.outcome import Outcome, saying
from trailtext_api.planner.phrases import Phrase
from trailtext_api.planner.report import report
from trailtext_api.planner.request import Request
from trailtext_api.planner.topics import FIRES, TOPICS
from trailtext_api.planner.vocabulary import FILLER
from trailtext_api.tools.map_tools import ViewMap
from trailtext_api.tools.view import focus, look
from trailtext_api.turns.facts import status_of
from trailtext_api.turns.session import Session

HOW_FAR = "how (?:far|close)|que tan (?:lejos|cerca)"
_FAR_MILES = 100
"""How far around a place to look for a fire that the sender has named."""
_ORDINALS = ("first|1st|primer[oa]?", "second|2nd|segund[oa]", "third|3rd|tercer[oa]?")
_NAME = r"((?:[a-z0-9#-]+ ){0,3}[a-z0-9#-]+)"
_NAMED_FIRE = re.compile(rf"\b{_NAME} (?:wild)?fire\b(?! map)|\bincendio {_NAME}")
_NOT_IN_A_NAME = FILLER | {"big", "large", "forest", "wild", "brush", "show", "map", "contained"}


async def redraw(session: Session, request: Request) -> Outcome | None:
    """Zoom, restyle or add to the layers in view, fetching only what is new."""
    is_zoom = request.says("zoom|acerca(?:r|te)?|aleja(?:r|te)?|closer|wider")
    is_addition = request.says("add|overlay|include|agrega|anade|pon")
    places = [phrase for phrase in request.places if not (is_addition and phrase.is_trail)]
    if session.inbound.typed or (not is_zoom and (places or request.here)):
        return None
    if request.topics and not (is_zoom or is_addition):
        return None
    view = await asyncio.to_thread(look, session.runtime, session.turn.scope)
    place = focus(view.layers)
    if place is None:
        return saying("no_map", session.conversation) if is_zoom and not places else None
    if request.topics and places:
        return None
    in_view = {layer.source for layer in view.layers if layer.turn_id != session.turn.id}
    tools = dict.fromkeys(tool for topic in request.topics for tool in TOPICS[topic].tools)
    asks: list[Asked] = [
        (tool, {"location": _location(place)})
        for tool in tools
        if tool != FIRES or "wildfires" not in in_view
    ]
    if is_addition and (request.says("trail|sendero") or len(places) < len(request.places)):
        named = [phrase.text for phrase in request.places if not phrase.is_whole_pct]
        asks.append((Trail.tool, {"trailName": named[0] if named else _location(place)}))
    if request.imagery:
        asks.append((SatelliteBase.tool, {}))
    await call_once(session, *asks)
    if any(layer.role == "hazard" for layer in view.layers):
        trails = [la.id for la in view.layers if la.role == "trail" and la.place == place]
        await session.call(
            "planner", (MeasureProximity.tool, {"location": trails[-1]} if trails else {})
        )
    drawing: Json = {"style": request.style} if request.style else {}
    if is_zoom:
        drawing["zoom"] = "out" if request.says("out|aleja(?:r|te)?|wider") else "in"
        if places and places[0].marked:
            drawing["center"] = places[0].text
    return Outcome(drawing=drawing)


async def explain_map(session: Session, request: Request) -> Outcome | None:
    has_map = session.conversation.last_map_id is not None
    is_a_place = any(phrase.marked for phrase in request.places)
    if (request.topics and is_a_place) or (not has_map and (request.topics or is_a_place)):
        return None
    if not has_map:
        return saying("no_map", session.conversation)
    await call_once(session, (ViewMap.tool, {}))
    return Outcome()


async def nearest_town(session: Session, request: Request) -> Outcome:
    if request.says("fire|incendio|fuego") and (fire := _fire_meant(session, request)):
        await call_once(session, (NearestTowns.tool, {"location": f"{fire} fire"}))
        return Outcome()
    if request.says("(?:that|the|first|second|third|ese|al) (?:fire|incendio)"):
        return saying("which_fire", session.conversation)
    for last in session.conversation.before(session.turn.id)[-1:]:
        if DescribeFire.tool in last.tools and last.fires and not (request.places or request.here):
            await call_once(session, (NearestTowns.tool, {"location": f"{last.fires[0]} fire"}))
            return Outcome()
    settled = await locate(
        session, request, lambda phrase: [(NearestTowns.tool, {"location": phrase.text})]
    )
    return settled if isinstance(settled, Outcome) else Outcome(settled.lines)


async def describe_fire(session: Session, request: Request) -> Outcome | None:
    """None if no such fire is listed and the words may be a place: "Chelan fire", "Angel Fire"."""
    name = _fire_meant(session, request)
    if name is None:
        return None
    others = [p for p in request.places if set(p.text.split()).isdisjoint(name.lower().split())]
    elsewhere = [phrase.text for phrase in others if phrase.marked]
    is_about_a_place = request.here or request.heading or set(request.topics) - {"fires"}
    if (
        is_about_a_place
        or request.says("trail|sendero")
        or any(phrase.is_trail for phrase in request.places)
        or ((elsewhere or session.inbound.typed) and request.says("from|to|near|close|de"))
    ):
        return await _beside_a_place(session, replace(request, places=others), name)
    given = {"name": name} | ({"location": elsewhere[0]} if elsewhere else {})
    [call] = await call_once(session, (DescribeFire.tool, given))
    if status_of(call) == "ambiguous" and call.result:
        return Outcome(question=Question(text=request.text, choices=call.result["choices"]))
    if status_of(call) == "not_found" and (elsewhere or not request.says("the|el")):
        return None
    if call.finding and request.wants_map:
        town = {"location": call.finding["place"]["name"]}
        await call_once(session, (FIRES, town))
        return Outcome(drawing={})
    return Outcome()


async def _beside_a_place(session: Session, request: Request, name: str) -> Outcome | None:
    """The fire's name is then no place: the Pioneer Fire is far from Pioneer, CA."""
    [call] = await call_once(session, (DescribeFire.tool, {"name": name}))
    places = [phrase for phrase in request.places if phrase.marked and not phrase.is_whole_pct]
    has_place = places or request.here or request.heading or session.inbound.typed
    if not call.finding:
        return Outcome() if status_of(call) == "unavailable" and not has_place else None
    if not has_place:
        town = call.finding["place"]["name"].lower()
        on_trail = [Phrase(f"pct near {town}")] if request.says("pct|trail|sendero") else []
        places = [*on_trail, Phrase(town)]
    elif not request.heading:
        request = replace(request, radius_miles=request.radius_miles or _FAR_MILES)
    return await report(session, replace(request, places=places, further=[]))


def _fire_meant(session: Session, request: Request) -> str | None:
    for match in _NAMED_FIRE.finditer(request.gist):
        # An English name ends at "fire", and a Spanish one starts at "incendio".
        step = -1 if match[1] else 1
        words = (match[1] or match[2]).split()[::step]
        count = next((n for n, word in enumerate(words) if _ends_name(words, n)), len(words))
        name = " ".join(words[:count][::step])
        if name and not any(re.fullmatch(ordinal, name) for ordinal in _ORDINALS):
            return name
    refers_back = "that|this|it|the (?:\\w+ )?(?:fire|one)|ese|el (?:\\w+ )?incendio"
    history = session.conversation.before(session.turn.id)
    is_how_far = request.says(HOW_FAR) and any(DescribeFire.tool in e.tools for e in history[-2:])
    if not (is_how_far or request.says("that fire|ese incendio")) and (
        request.places or not request.says(refers_back)
    ):
        return None
    fires = next((exchange.fires for exchange in reversed(history[-3:]) if exchange.fires), [])
    number = next((n for n, ordinal in enumerate(_ORDINALS) if request.says(ordinal)), 0)
    return fires[number] if number < len(fires) else None


def _ends_name(words: list[str], at: int) -> bool:
    is_big_bear = words[at] == "big" and at > 0 and words[at + 1 : at + 2] != ["how"]
    return words[at] in _NOT_IN_A_NAME and not is_big_bear


def _location(place: Place) -> str:
    return write_position(place) if place.kind == "layer" else place.name
