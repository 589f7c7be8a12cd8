"""What code makes sure has been looked up, whichever tools the model or the planner called."""

import asyncio
from datetime import timedelta

from trailtext.queries.place_check import CheckPlace
from trailtext.queries.proximity import MeasureProximity
from trailtext.records.base import now
from trailtext.records.layer import Layer
from trailtext.records.turn import Call
from trailtext.sources.wildfire import Wildfires
from trailtext.types import Json
from trailtext_api.tools.map_tools import GenerateMap
from trailtext_api.tools.view import combine, focus, look
from trailtext_api.turns.facts import MOST_SITES, UNRESOLVED, Facts
from trailtext_api.turns.session import Session


async def assure(session: Session, drawing: Json | None = None) -> Facts:
    """Measure the hazards and check each place. A map that is wanted is drawn meanwhile."""
    layers = await asyncio.to_thread(_layers, session)
    if lacking := _measurements(session.turn.calls, layers):
        await session.call("code", *((MeasureProximity.tool, given) for given in lacking))
    work = [session.call("code", *_checks(_facts(session, layers)))]
    if drawing is not None:
        work.append(session.call("planner", (GenerateMap.tool, drawing)))
    await asyncio.gather(*work)
    if any(layer.status == "fetching" for layer in layers):
        layers = await asyncio.to_thread(_layers, session)
    return _facts(session, layers)


async def check_early(session: Session) -> None:
    """Check the places that the model has measured so far, while it writes its reply."""
    await session.call("code", *_checks(_facts(session, [])))


def _facts(session: Session, layers: list[Layer]) -> Facts:
    return Facts(
        session.inbound,
        session.conversation,
        now(),
        session.turn.calls,
        layers,
        stale_after=timedelta(seconds=session.settings.feed_stale_s),
        sample=session.settings.sample,
    )


def _checks(facts: Facts) -> list[tuple[str, Json]]:
    places = [site.place.model_dump(mode="json", exclude_none=True) for site in facts.sites]
    return [(CheckPlace.tool, {"place": place}) for place in places]


def _layers(session: Session) -> list[Layer]:
    """This turn's layers, over any earlier ones that it has drawn or measured again."""
    runtime, scope, calls = session.runtime, session.turn.scope, session.turn.calls
    own = runtime.stacks.named(scope, [call.layer_id for call in calls if call.layer_id])
    # A name that led nowhere would otherwise stay on the stack, and displace the last map's layers.
    runtime.stacks.drain(scope, [layer.id for layer in own if layer.status in UNRESOLVED])
    own = combine([], [layer for layer in own if layer.status not in UNRESOLVED])
    if not any(call.map_id or (call.finding and _is_measurement(call)) for call in calls):
        return own
    return [la for la in look(runtime, scope).layers if la.turn_id != session.turn.id] + own


def _is_measurement(call: Call) -> bool:
    return call.name == MeasureProximity.tool


def _measurements(calls: list[Call], layers: list[Layer]) -> list[Json]:
    """The arguments of those that are still to be made."""
    hazards = [la for la in layers if la.role == "hazard" and la.status in ("queued", "fetching")]
    if not hazards:
        return []
    ids = {layer.id for layer in hazards}
    start = max((n for n, call in enumerate(calls) if call.layer_id in ids), default=0)
    fires = [layer for layer in hazards if layer.source == Wildfires.name]
    radius_miles = min((layer.radius_miles or 0 for layer in fires), default=0)
    # One that came before a retrieve, or looked less far, could have missed a fire.
    made = [
        call.finding["place"]["name"]
        for call in calls[start:]
        if _is_measurement(call) and call.finding and call.finding["rangeMiles"] >= radius_miles
    ]
    place = focus(layers)
    if place is None and len(fires) > 1:
        apart = [layer for layer in fires if layer.place and layer.place.name not in made]
        return [{"location": layer.arguments["location"]} for layer in apart[:MOST_SITES]]
    if made:
        return []
    trails = [layer.id for layer in layers if layer.role == "trail" and layer.place == place]
    return [{"location": trails[-1]} if trails and place else {}]
