"""The main plan: fetch what a text asks about a place, measure it, and draw it if asked."""

import asyncio

from trailtext.queries.proximity import MeasureProximity
from trailtext.records.base import now
from trailtext.records.place import Place
from trailtext.sources.satellite import SatelliteBase
from trailtext.sources.trail import Trail
from trailtext.types import Heading, Json
from trailtext.wording.lines import Line, Rank
from trailtext.wording.names import harmless
from trailtext.wording.voice import Voice
from trailtext_api.planner.locating import Asked, Settled, call_once, locate
from trailtext_api.planner.outcome import Outcome
from trailtext_api.planner.phrases import Phrase
from trailtext_api.planner.request import Request
from trailtext_api.planner.topics import FIRES, TOPICS
from trailtext_api.tools.map_tools import GenerateMap
from trailtext_api.turns.facts import MOST_SITES, status_of
from trailtext_api.turns.session import Session

AHEAD_MILES = 100
"""How far up the trail `measure_proximity` looks."""
_FASTEST_MILES_PER_DAY = 25
_TOPIC_TOOLS = {tool for topic in TOPICS.values() for tool in topic.tools}


async def report(session: Session, request: Request) -> Outcome:
    tools, wants_map = _wanted(session, request)
    heading = request.heading or _last_heading(session, request)
    settled = await locate(session, request, lambda phrase: _asks(request, tools, phrase, heading))
    if isinstance(settled, Outcome):
        return settled
    is_one_mile = settled.phrase.is_one_mile
    # Only the resolver knows whether a name or a position is on a trail.
    place = None if settled.phrase.is_trail else await _place_of(session, settled)
    if place and place.kind == "point" and place.stretch and _span_miles(request, heading):
        mile = Phrase(f"{place.stretch.trail_name} mile {place.stretch.from_mile:g}".lower())
        sources = [tool for tool in tools if tool.startswith("retrieve")]
        await call_once(session, *_asks(request, sources, mile, heading))
        is_one_mile = True
    elif place and (place.kind == "trail" or request.wants_trail):
        await call_once(session, (Trail.tool, {"trailName": settled.phrase.text}))
    receipts = [call for call in settled.calls if call.layer_id]
    hazards = [call for call in receipts if call.name not in (Trail.tool, SatelliteBase.tool)]
    is_fetched = any(status_of(call) in ("queued", "fetching") for call in hazards)
    unchecked: list[Phrase] = []
    if is_fetched and (FIRES in tools or any(_counts(call.result) for call in hazards)):
        further, unchecked = await _further(session, request, tools, settled.phrase)
        await _measure(session, request, settled.phrase, heading, is_one_mile)
        for phrase in further:
            await _measure(session, request, phrase, None, is_one_mile=False)
    voice = Voice.of(session.conversation, now())
    lines = settled.lines + _left_out(unchecked, voice) + _caveats(request, voice)
    is_drawable = any(call.result and "place" in call.result for call in receipts)
    drawing = {"style": request.style} if request.style else {}
    return Outcome(lines, drawing if wants_map and is_drawable else None)


async def _further(
    session: Session, request: Request, tools: list[str], first: Phrase
) -> tuple[list[Phrase], list[Phrase]]:
    """Fetch the fires of the text's other places. Returns those checked, and the rest."""
    if FIRES not in tools or session.inbound.typed:
        return [], []
    others = [p for p in request.further if p.text not in first.text and first.text not in p.text]
    tried = others[: MOST_SITES - 1]
    calls = await call_once(session, *(_asks(request, [FIRES], p, None)[0] for p in tried))
    checked = [p for p, call in zip(tried, calls, strict=True) if status_of(call) == "queued"]
    return checked, [phrase for phrase in others if phrase not in checked]


def _left_out(places: list[Phrase], voice: Voice) -> list[Line]:
    """Or "no fires" could be taken to cover them."""
    if not places:
        return []
    name = harmless(places[0].text.title()) if len(places) == 1 else None
    if name:
        words = voice.say(f"{name} NOT checked.", f"{name} NO consultado.")
        advice = voice.say("Ask about it alone.", "Pregunte por separado.")
    else:
        words = voice.say("Other places NOT checked.", "Otros lugares NO consultados.")
        advice = voice.say("Ask about each alone.", "Pregunte por separado.")
    return [Line(Rank.NOTE, [words, f"{words} {advice}"], "vital")]


async def _place_of(session: Session, settled: Settled) -> Place | None:
    ids = [call.layer_id for call in settled.calls if call.layer_id][:1]
    layers = await asyncio.to_thread(session.runtime.stacks.named, session.turn.scope, ids)
    return layers[0].place if layers else None


def _counts(receipt: Json | None) -> bool:
    return bool(receipt and receipt.get("featureCount"))


def _wanted(session: Session, request: Request) -> tuple[list[str], bool]:
    """With no topic, "what about Belden" asks of Belden whatever was asked last."""
    tools = [tool for topic in request.topics for tool in TOPICS[topic].tools]
    wants_map = request.wants_map
    history = session.conversation.before(session.turn.id)
    if not tools and history and request.says("(?:what|how) about|^and|^y|que tal|same for"):
        tools = [tool for tool in history[-1].tools if tool in _TOPIC_TOOLS]
        wants_map = wants_map or GenerateMap.tool in history[-1].tools
    return list(dict.fromkeys(tools or [FIRES])), wants_map


def _last_heading(session: Session, request: Request) -> Heading | None:
    place = session.conversation.place
    is_same_walk = not request.places or request.says("ahead|adelante") or request.ahead_miles
    return place.stretch.heading if place and place.stretch and is_same_walk else None


def _span_miles(request: Request, heading: Heading | None) -> float | None:
    """How much trail from a single mile the request is about."""
    if request.days:
        return round(request.days * (request.miles_per_day or _FASTEST_MILES_PER_DAY) + 1)
    if request.ahead_miles:
        return max(request.ahead_miles, AHEAD_MILES if heading else 0)
    return AHEAD_MILES if heading else None


def _headed(phrase: Phrase, heading: Heading | None) -> str:
    if heading is None or not phrase.is_trail:
        return phrase.text
    return f"{phrase.text} heading {heading.removesuffix('bound')}"


def _asks(
    request: Request, tools: list[str], phrase: Phrase, heading: Heading | None
) -> list[Asked]:
    spot = area = _headed(phrase, heading)
    span_miles, radius_miles = _span_miles(request, heading), request.radius_miles
    if span_miles and phrase.is_one_mile:
        area = f"{spot} next {span_miles:g} miles"
    around = {"location": area} | ({"radiusMiles": radius_miles} if radius_miles else {})
    asks: list[Asked] = [
        (tool, around if tool.startswith("retrieve") else {"location": spot}) for tool in tools
    ]
    if phrase.is_trail and any(tool.startswith("retrieve") for tool in tools):
        asks.append((Trail.tool, {"trailName": area if request.days else spot}))
    if request.imagery:
        asks.append((SatelliteBase.tool, {}))
    return asks


async def _measure(
    session: Session, request: Request, phrase: Phrase, heading: Heading | None, is_one_mile: bool
) -> None:
    given: Json = {"location": _headed(phrase, heading)}
    if heading:
        given["heading"] = heading
    if is_one_mile and request.days:
        given["days"] = request.days
        if request.miles_per_day:
            given["milesPerDay"] = request.miles_per_day
    elif phrase.is_one_mile and (request.ahead_miles or 0) > (AHEAD_MILES if heading else 0):
        given["location"] += f" next {request.ahead_miles:g} miles"
    await session.call("planner", (MeasureProximity.tool, given))


def _caveats(request: Request, voice: Voice) -> list[Line]:
    """What the sender hopes to hear, and we cannot know."""
    lines = []
    if request.someone_else and (request.days or request.says("safe|ok|okay|bien|a salvo")):
        words = voice.say("I can't tell where they are now.", "No sé dónde está ahora.")
        overdue = voice.say(
            "If overdue, call the county sheriff.", "Si no aparece, llame al sheriff."
        )
        lines += [Line(Rank.PREFACE, [words], "vital"), Line(Rank.ADVICE, [overdue])]
    elif request.says("safe|safely|ok to|seguro|peligro|danger|dangerous"):
        words = voice.say(
            "I can't judge the risk for you.", "No puedo valorar el riesgo por usted."
        )
        lines.append(Line(Rank.NOTE, [words]))
    if request.says("camp ?fires?|restrictions?|bans?|fogatas?"):
        words = voice.say("I can't see campfire rules.", "No veo las normas sobre fogatas.")
        lines.append(Line(Rank.PREFACE, [words], "vital"))
    if "sighting" in request.topics:
        forms = [
            voice.say("If in doubt call 911.", "Si duda llame al 911."),
            voice.say(
                "I can't be sure what the smoke is from. If in doubt call 911.",
                "No sé con certeza de dónde viene el humo. Si duda llame al 911.",
            ),
        ]
        lines.append(Line(Rank.NOTE, forms, "vital"))
    return lines
