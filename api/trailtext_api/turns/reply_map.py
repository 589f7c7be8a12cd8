"""The map that goes with a reply. It is drawn after the words, and shows what they tell."""

from dataclasses import replace

from trailtext.channels.pictures import why_no_picture
from trailtext.records.layer import Layer
from trailtext.records.turn import Call
from trailtext.sources.trail import Trail
from trailtext.statements.phrasebook import phrase
from trailtext.statements.statement import Need, Rank, Statement
from trailtext.types import Json
from trailtext_api.replies.facts import Facts
from trailtext_api.replies.references import Assembled
from trailtext_api.session import Session
from trailtext_api.tools.map_tools import GenerateMap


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
    notes = [
        Statement("caution", key, [facts.voice.say(f"caution.{key}")], Rank.NOTE, Need.MUST)
        for key in _notes(call, facts)
    ]
    return call.map_id, notes


def _lacking_layers(reply: Assembled, facts: Facts) -> list[tuple[str, Json]]:
    """A retrieve for each hazard that is told and is in no layer, and for the trail."""
    placed = [la for la in facts.layers if la.place and la.role in ("hazard", "context")]
    placed = [layer for layer in placed if "location" in layer.arguments]
    calls: dict[tuple[str, str], Json] = {}
    for statement in reply.sent:
        if not (hazard := statement.hazard) or not placed:
            continue
        name = statement.place.name if statement.place else None
        beside = [la for la in placed if la.place and la.place.name == name] or placed[-1:]
        kind, location = facts.kinds[hazard.kind], beside[-1].arguments["location"]
        if kind.tool and not any(_holds(la, kind.source, beside[-1]) for la in facts.layers):
            calls[kind.tool, location] = {"location": location}
        if hazard.trail_mile is not None and all(la.role != "trail" for la in facts.layers):
            calls[Trail.tool, ""] = {"trailName": location}
    return [(tool, arguments) for (tool, _), arguments in calls.items()]


def _holds(layer: Layer, source: str, beside: Layer) -> bool:
    return layer.source == source and layer.status == "queued" and layer.place == beside.place


def _notes(call: Call, facts: Facts) -> list[str]:
    if call.map_id is None:
        return ["map_failed"] if facts.sites else []
    style = GenerateMap.model_validate(call.arguments).style
    has_base = any(layer.role == "base" for layer in facts.layers)
    notes = ["imagery"] if style == "satellite" or (has_base and style in (None, "terrain")) else []
    return notes + ["one_perimeter"] * ((call.result or {}).get("perimeters", 2) < 2)
