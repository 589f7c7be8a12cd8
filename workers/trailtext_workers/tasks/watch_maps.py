"""The map that follows an alert to a phone. The words never wait for it."""

import functools
from collections.abc import Callable, Sequence

from trailtext.channels import outbox
from trailtext.errors import Pending, TrailtextError
from trailtext.hazards import CLOSURE, HEAT, ORDER, WILDFIRE, HazardKind
from trailtext.hazards.registry import kinds
from trailtext.jobs import job_id_for
from trailtext.records.base import now
from trailtext.records.job import AlertMapJob, Job, RenderJob
from trailtext.records.layer import Layer
from trailtext.records.map import MapRequest
from trailtext.records.message import Message
from trailtext.records.told import Told
from trailtext.records.watch import Watch
from trailtext.sources.base import Source
from trailtext.sources.registry import sources
from trailtext.sources.trail import Trail
from trailtext.sources.wildfire import Wildfires
from trailtext.stores import spend
from trailtext_workers import layers
from trailtext_workers.context import Context
from trailtext_workers.places.resolve import rebuild
from trailtext_workers.retrieved import Retrieved
from trailtext_workers.sources.by_kind import cut_of
from trailtext_workers.sources.registry import retriever

_BUSY_JOBS = 20
"""With more than this waiting, the workers are left to people who are asking."""
_PATIENCE_S = 30
_USUAL = (CLOSURE, ORDER, WILDFIRE, HEAT)
_USUAL_TOOLS = {kind.tool for kind in _USUAL}


def illustrate(context: Context, job: Job) -> None:
    """Store the layers, have them drawn, and send the map once the words have gone."""
    runtime, task = context.runtime, job.payload_as(AlertMapJob)
    words = runtime.tables.messages.get(task.message_id)
    if words is None or words.state in ("failed", "cancelled") or now() > words.expires_at:
        return
    render_id = job_id_for("render", job.id)
    render = runtime.tables.jobs.get(render_id)
    if render is None:
        if _is_stretched(context):
            return
        payload = RenderJob(map_id=task.map_id, request=_request(context, job, task))
        render = runtime.jobs.submit("render", payload, scope=job.scope, job_id=render_id)
    if not render.ended:
        raise Pending(render.id, _PATIENCE_S)
    if render.failure:
        return
    if words.state in ("pending", "sending"):
        raise Pending(outbox.send_job_id(words), _PATIENCE_S)
    kept = words.model_dump(include={"scope", "address", "via", "purpose"}, by_alias=False)
    picture = Message(id=f"{words.id}-map", map_id=task.map_id, expires_at=words.expires_at, **kept)
    outbox.post(runtime, [picture])


def _is_stretched(context: Context) -> bool:
    runtime = context.runtime
    is_busy = max(runtime.jobs.backlog(queue) for queue in ("fetch", "render")) > _BUSY_JOBS
    return is_busy or spend.today(runtime.redis, "sms") >= context.settings.daily_sms_usd


def _request(context: Context, job: Job, task: AlertMapJob) -> MapRequest:
    tables = context.runtime.tables
    watch, reader = tables.watches.require(task.watch_id), tables.conversations.require(job.scope)
    layer_ids = []
    for source, fetch in _fetchers(context, watch, task.told).items():
        try:
            found = fetch()
        except TrailtextError:
            # A map that lacks its fires would read as an all-clear.
            if source is Wildfires:
                raise
            continue
        if source is Wildfires or (found.frame is not None and len(found.frame)):
            layer_ids.append(layers.store(context, _blank(context, job, source), found).id)
    return MapRequest(
        layer_ids=layer_ids,
        place=watch.place,
        told=task.told,
        language=reader.language,
        units=reader.units,
    )


def _fetchers(
    context: Context, watch: Watch, told: Sequence[Told]
) -> dict[type[Source], Callable[[], Retrieved]]:
    """Bottom first. Whatever kind the alert tells of is drawn, under the usual ones."""
    known, by_tool = kinds(context.settings), sources(context.settings)
    others = [known[each.kind] for each in told if known[each.kind].tool not in _USUAL_TOOLS]
    located, miles = rebuild(context, watch.place), watch.radius_miles

    def fetch(kind: HazardKind) -> Retrieved:
        return cut_of(context, kind, located, miles).retrieved()

    fetchers: dict[type[Source], Callable[[], Retrieved]] = {
        by_tool[kind.tool]: functools.partial(fetch, kind)
        for kind in (*others, *_USUAL)
        if kind.tool
    }
    if located.trail:
        trail = Trail(trail_name=watch.place.name)
        fetchers[Trail] = functools.partial(retriever(trail), trail, context)
    return fetchers


def _blank(context: Context, job: Job, source: type[Source]) -> Layer:
    """A layer that stays off the stack, so that it changes no answer."""
    task_id = f"{job.id}-{source.name}"
    order = context.runtime.stacks.number(job.scope, task_id)
    layer = source.blank_layer(order, task_id, scope=job.scope, sample=context.settings.sample)
    context.runtime.tables.layers.create(layer)
    return layer
