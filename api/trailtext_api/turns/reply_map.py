"""The map that goes with a reply. It is drawn after the words, and shows what they tell."""

import asyncio
from dataclasses import replace

from trailtext.channels.pictures import why_no_picture
from trailtext.records.layer import Layer
from trailtext.records.turn import Call
from trailtext.sources.shelter import Shelters
from trailtext.sources.trail import Trail
from trailtext.statements.phrasebook import phrase
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.types import Json
from trailtext_api.replies.facts import Facts
from trailtext_api.replies.references import Assembled
from trailtext_api.replies.shelters import is_shelter
from trailtext_api.session import Session
from trailtext_api.tools.map_tools import GenerateMap

_AROUND_MILES = 30


async def draw(
    session: Session, drawing: Json | None, reply: Assembled, facts: Facts
) -> tuple[str | None, list[Statement]]:
    """The map's ID, and what the words must say of it. `drawing` is the planner's request."""
    asked = [call for call in facts.called(GenerateMap.tool) if call.by == "model"]
    asked = [call for call in asked if not call.is_error][-1:]
    if not (asked or drawing is not None):
        return None, []
    if reason := why_no_picture(session.conversation):
        return None, [phrase("maps_off", facts.voice)] if reason == "text_only" else []
    if not session.allowance.pictures:
        session.turn.note = "No map: the SMS budget is nearly spent."
        return None, []
    miles = tuple(statement.miles for statement in reply.sent if statement.miles)
    session.caller = replace(session.caller, told=tuple(reply.told), told_miles=miles)
    await session.call("code", *_lacking_layers(reply, facts))
    if not asked:
        (call,) = await session.call("planner", (GenerateMap.tool, drawing or {}))
    elif asked[0].result is None:
        (call,) = await session.run(asked)
    elif asked[0].map_id and (reply.told or miles):
        # It was drawn before the words were known. A new map keeps its zoom, style and layers.
        again = {name: value for name, value in asked[0].arguments.items() if name != "zoom"}
        again = {name: value for name, value in again.items() if not name.startswith("layer")}
        (call,) = await session.call("code", (GenerateMap.tool, again))
    else:
        call = asked[0]
    notes = {key: facts.voice.say(f"caution.{key}") for key in _notes(call, facts)}
    notes |= await _growth_shown(session, call, facts)
    return call.map_id, [
        Statement("caution", key, [text], Rank.NOTE, Need.MUST) for key, text in notes.items()
    ]


def _lacking_layers(reply: Assembled, facts: Facts) -> list[tuple[str, Json]]:
    """A retrieve for each hazard or shelter that is told and is in no layer, and for the trail."""
    placed = [la for la in facts.layers if la.place and la.role in ("hazard", "context")]
    placed = [layer for layer in placed if "location" in layer.arguments]
    if not placed:
        return _around_named_fires(reply, facts)
    calls: dict[tuple[str, str], Json] = {}
    for statement in reply.sent:
        hazard = statement.hazard
        if not (hazard or is_shelter(statement)):
            continue
        name = statement.place.name if statement.place else None
        beside = [la for la in placed if la.place and la.place.name == name] or placed[-1:]
        kind, location = hazard and facts.kinds[hazard.kind], beside[-1].arguments["location"]
        tool, source = (kind.tool, kind.source) if kind else (Shelters.tool, Shelters.name)
        if tool and not any(_holds(layer, source, beside[-1]) for layer in facts.layers):
            calls[tool, location] = {"location": location}
        is_on_trail = hazard and hazard.trail_mile is not None
        if is_on_trail and all(la.role != "trail" for la in facts.layers):
            calls[Trail.tool, ""] = {"trailName": location}
    return [(tool, arguments) for (tool, _), arguments in calls.items()]


def _around_named_fires(reply: Assembled, facts: Facts) -> list[tuple[str, Json]]:
    """`describe_fire` stores no layer, so a map of its fire needs one for each kind told."""
    tools = dict.fromkeys(facts.kinds[told.kind].tool for told in reply.told)
    return [
        (tool, {"location": found.place.name, "radiusMiles": found.fire.miles + _AROUND_MILES})
        for found in facts.described.values()
        for tool in tools
    ]


def _holds(layer: Layer, source: str, beside: Layer) -> bool:
    return layer.source == source and layer.status == "queued" and layer.place == beside.place


def _notes(call: Call, facts: Facts) -> list[str]:
    if call.map_id is None:
        return ["map_failed"] if facts.sites or facts.described else []
    style = GenerateMap.model_validate(call.arguments).style
    has_base = any(layer.role == "base" for layer in facts.layers)
    notes = ["imagery"] if style == "satellite" or (has_base and style in (None, "terrain")) else []
    return notes + ["one_perimeter"] * ((call.result or {}).get("perimeters", 2) < 2)


async def _growth_shown(session: Session, call: Call, facts: Facts) -> dict[str, str]:
    """The words compare only the last two perimeters, so they must say when the map has more."""
    if call.map_id is None or (call.result or {}).get("perimeters", 0) <= 2:
        return {}
    stored = await asyncio.to_thread(session.runtime.tables.maps.require, call.map_id)
    growth, place = stored.drawn.growth, stored.request.place
    if not (growth and growth.since and growth.first_acres):
        return {}
    voice = facts.voice.at(place) if place else facts.voice
    size, date = voice.size(growth.first_acres), voice.date(growth.since)
    return {"growth_shown": voice.say("caution.growth_shown", size=size, date=date)}
