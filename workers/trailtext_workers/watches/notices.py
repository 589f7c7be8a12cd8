"""Who a notice goes to, and sending it."""

import contextlib
from datetime import datetime, timedelta

import numpy as np
import shapely

from trailtext.channels import outbox
from trailtext.errors import Ambiguous, BadInput, NotCovered, NotFound
from trailtext.queries.watches import Audience, FindAudience
from trailtext.records.job import Job, NoticeJob
from trailtext.records.place import Place
from trailtext.runtime import Runtime
from trailtext_workers.analysis.ruler import ruler_for
from trailtext_workers.context import Context
from trailtext_workers.places.resolve import rebuild, resolve
from trailtext_workers.watches.alerts import unasked

NOTICE_LIFE = timedelta(hours=4)
"""Long enough for a large audience to pass through a carrier's rate limit."""


def find_audience(query: FindAudience, context: Context) -> Audience:
    try:
        area = resolve(context, query.location)
    except Ambiguous as error:
        message = f"Several places have that name: {'; '.join(error.choices)}. Give one in full."
        raise BadInput(message, field="location") from None
    except (NotFound, NotCovered):
        message = "It was not found. Give a town and its state, a trail's miles or coordinates."
        raise BadInput(message, field="location") from None
    scopes = audience(context, area.shape, query.radius_miles, query.since)
    return Audience(place=area.place, scopes=scopes)


def audience(
    context: Context, shape: shapely.Geometry, radius_miles: float, since: datetime
) -> list[str]:
    """Those whose watch reaches the area, and those who were answered about a place in it."""
    tables = context.runtime.tables
    live = (watch for watch in tables.watches.scan(state="active") if watch.is_live)
    interests = [(watch.scope, watch.place, watch.radius_miles) for watch in live]
    earlier = set(tables.layers.keys(since))
    for layer in tables.layers.many([k for k in tables.layers.keys(None) if k not in earlier]):
        interests += [(layer.scope, layer.place, 0.0)] if layer.place and layer.turn_id else []
    reachable = set()
    for reader in tables.conversations.scan():
        reachable |= {reader.id} if reader.address and reader.via else set()
        if reader.place and reader.place_at and reader.place_at >= since:
            interests.append((reader.id, reader.place, 0))

    places = {_name(place): place for scope, place, _ in interests if scope in reachable}
    shapes = {}
    for name, place in places.items():
        # A place that was one of its sender's layers cannot be rebuilt outside their scope.
        with contextlib.suppress(NotFound):
            shapes[name] = rebuild(context, place).shape
    miles: dict[tuple[object, ...], float] = {}
    if shapes:
        gaps = ruler_for(shape).measure(np.array(list(shapes.values()), dtype=object))
        miles = dict(zip(shapes, gaps.miles.tolist(), strict=True))
    scopes = {
        scope
        for scope, place, reach_miles in interests
        if miles.get(_name(place), np.inf) <= radius_miles + reach_miles
    }
    readers, senders = (
        tables.conversations.many(sorted(scopes & reachable)),
        context.runtime.senders,
    )
    return [reader.id for reader in readers if not senders.standing(reader.id, reader.address)]


def announce(runtime: Runtime, job: Job) -> None:
    """Queue each reader's message. Their IDs come from the notice, so none can go twice."""
    tables = runtime.tables
    notice = tables.notices.require(job.payload_as(NoticeJob).notice)
    for reader in tables.conversations.many(notice.audience):
        body = notice.bodies[reader.language][reader.device]
        message_id = f"notice-{notice.id}-{reader.id}"
        message = unasked(reader, message_id, body, "notice", job.created_at + NOTICE_LIFE)
        outbox.post(runtime, [message])
    tables.notices.set(notice.id, audience=[])


def _name(place: Place) -> tuple[object, ...]:
    return place.name, place.bbox
