"""What code makes sure has been looked up, whichever tools the model or the planner called."""

import asyncio
from datetime import timedelta

from trailtext.hazards import WILDFIRE
from trailtext.hazards.registry import kinds
from trailtext.queries.place_check import CheckPlace
from trailtext.queries.proximity import MeasureProximity, Proximity
from trailtext.records.base import now
from trailtext.records.layer import Layer
from trailtext.records.place import Place
from trailtext.records.turn import UNRESOLVED, Call
from trailtext.types import Json
from trailtext_api.replies.absences import FAR_FIRES
from trailtext_api.replies.facts import MOST_SITES, Facts, Site
from trailtext_api.replies.references import parse
from trailtext_api.session import Session
from trailtext_api.tools.map_tools import GenerateMap
from trailtext_api.tools.view import combine, focus, read_view


async def run_required_checks(session: Session) -> Facts:
    """Measure the hazard layers and check each place. What has been done is not done again."""
    layers = await asyncio.to_thread(_layers, session)
    if lacking := _measurements(session.turn.calls, layers):
        run = session.turn.transcript
        cited = parse(run.draft) if run and run.draft else FAR_FIRES
        near_only = {} if any(name in cited for name in FAR_FIRES) else {"beyond": False}
        await session.call("code", *((MeasureProximity.tool, each | near_only) for each in lacking))
    if sites := _facts(session, layers).sites:
        _take_ready_checks(session, sites)
        await session.call("code", *((CheckPlace.tool, _check(site)) for site in sites))
    if any(layer.status == "fetching" for layer in layers):
        layers = await asyncio.to_thread(_layers, session)
    return _facts(session, layers)


def _facts(session: Session, layers: list[Layer]) -> Facts:
    return Facts(
        session.conversation,
        now(),
        kinds(session.settings),
        list(session.turn.calls),
        layers,
        session.inbound,
        stale_after=timedelta(seconds=session.settings.feed_stale_s),
        sample=session.settings.sample,
        example_mile=session.example_mile,
    )


def _take_ready_checks(session: Session, sites: list[Site]) -> None:
    """A check that came with a measurement stands as the call that would have made it."""
    for site in sites:
        if site.proximity and (ready := site.proximity.check):
            site.proximity.check = None
            if ready.place == site.place:
                call = session.new_call("code", CheckPlace.tool, _check(site))
                call.finding, call.result = ready, ready.brief()
                session.note([call])


def _check(site: Site) -> Json:
    place = site.place.model_dump(mode="json", exclude_none=True)
    return {"place": place, "skip": [WILDFIRE.name] if site.counts_fires else []}


def _layers(session: Session) -> list[Layer]:
    """This turn's layers, over any earlier ones that it has drawn or measured again."""
    runtime, scope, calls = session.runtime, session.turn.scope, session.turn.calls
    own = runtime.stacks.named(scope, [call.layer_id for call in calls if call.layer_id])
    # A name that led nowhere would otherwise stay on the stack, and displace the last map's layers.
    runtime.stacks.drain(scope, [layer.id for layer in own if layer.status in UNRESOLVED])
    own = combine([], [layer for layer in own if layer.status not in UNRESOLVED])
    if not any(call.name == GenerateMap.tool or call.found(Proximity) for call in calls):
        return own
    earlier = [la for la in read_view(runtime, scope).layers if la.turn_id != session.turn.id]
    return earlier + own


def _measurements(calls: list[Call], layers: list[Layer]) -> list[Json]:
    """The arguments of those that are still to be made."""
    hazards = [la for la in layers if la.role == "hazard" and la.status in ("queued", "fetching")]
    if not hazards:
        return []
    ids = {layer.id for layer in hazards}
    start = max((n for n, call in enumerate(calls) if call.layer_id in ids), default=0)
    fires = [layer for layer in hazards if layer.source == WILDFIRE.source]
    radius_miles = min((layer.radius_miles or 0 for layer in fires), default=0)
    # One that came before a retrieve, or looked less far, could have missed a fire.
    made = [
        found.place
        for call in calls[start:]
        if (found := call.found(Proximity)) and (found.range_miles or 0) >= radius_miles
    ]
    place = focus(layers)
    if place is None and len(fires) > 1:
        apart = [la for la in fires if la.place and not any(_serves(p, la.place) for p in made)]
        return [{"location": layer.arguments["location"]} for layer in apart[:MOST_SITES]]
    if made:
        return []
    trails = [layer.id for layer in layers if layer.role == "trail" and layer.place == place]
    return [{"location": trails[-1]} if trails and place else {}]


def _serves(measured: Place, fetched: Place) -> bool:
    """A walker's mile is measured against the fires that were fetched for the trail ahead."""
    walker, ahead = measured.stretch, fetched.stretch
    if walker and ahead and walker.trail_id == ahead.trail_id:
        is_whole = (walker.from_mile, walker.to_mile) == (ahead.from_mile, ahead.to_mile)
        starts = walker.to_mile if walker.heading == "southbound" else walker.from_mile
        is_walked = measured.kind == "point" or walker.heading is not None
        return is_whole or (is_walked and starts in (ahead.from_mile, ahead.to_mile))
    return measured.name == fetched.name
