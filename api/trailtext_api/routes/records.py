"""Single records, and a turn's whole trace."""

from datetime import datetime

from fastapi import APIRouter

from trailtext.channels import outbox
from trailtext.errors import Conflict
from trailtext.records.base import Value, now
from trailtext.records.job import Job
from trailtext.records.layer import Layer, layer_key
from trailtext.records.map import map_url
from trailtext_api.routes.views import Delivery, Person, TurnView
from trailtext_api.services import Using

router = APIRouter(tags=["records"])


class Timings(Value):
    """In seconds. None until that step is over."""

    inbox_s: float | None
    """From the text's arrival until a process took it up."""
    model_s: float
    total_s: float | None
    """From the text's arrival until the provider had the answer."""


class Cost(Value):
    """At the configured prices."""

    model_usd: float
    sms_usd: float
    """Of the outbound messages that the provider took."""
    total_usd: float


class Trace(TurnView):
    """A turn, with the jobs, layers and messages that it gave rise to."""

    jobs: list[Job]
    layers: list[Layer]
    deliveries: list[Delivery]
    map_url: str | None
    timings: Timings
    cost: Cost


@router.get("/turns/{turn_id}")
def trace(turn_id: str, services: Using) -> Trace:
    """All that was done for one text.

    `calls` are the tool calls, `usage` the tokens, `transcript.draft` what the model wrote, and
    `reply.statements` each statement that was cited, added or dropped, and why.
    """
    runtime, settings = services.runtime, services.settings
    turn = runtime.tables.turns.require(turn_id)
    deliveries = [Delivery.of(runtime, m) for m in runtime.tables.messages.scan(turn_id=turn.id)]
    sms_usd = sum(outbox.price_usd(settings, message) for message in deliveries if message.sid)
    map_id = turn.reply.map_id if turn.reply else None
    drawn_map = runtime.tables.maps.get(map_id) if map_id else None

    def since_arrival(at: datetime | None) -> float | None:
        return (at - turn.created_at).total_seconds() if at else None

    return Trace(
        **dict(TurnView.of(runtime, turn)),
        jobs=list(runtime.tables.jobs.scan(turn_id=turn.id)),
        layers=runtime.stacks.named(turn.scope, [c.layer_id for c in turn.calls if c.layer_id]),
        deliveries=sorted(deliveries, key=lambda sent: (sent.created_at, bool(sent.map_id))),
        map_url=drawn_map.url(settings.public_url)
        if drawn_map
        else map_id and map_url(settings.public_url, map_id),
        timings=Timings(
            inbox_s=since_arrival(turn.started_at),
            model_s=turn.usage.seconds,
            total_s=since_arrival(turn.finished_at),
        ),
        cost=Cost(model_usd=turn.usage.usd, sms_usd=sms_usd, total_usd=turn.usage.usd + sms_usd),
    )


class ReviewMark(Value):
    reviewed: bool = True


@router.post("/turns/{turn_id}/review")
def review(turn_id: str, services: Using, given: ReviewMark | None = None) -> TurnView:
    """Take a text off the list to review, or with `{"reviewed": false}` put it back."""
    turns = services.runtime.tables.turns
    if not turns.require(turn_id).ended:
        raise Conflict("That text is still being answered. Try again in a moment.")
    turns.set(turn_id, reviewed_at=now() if given is None or given.reviewed else None)
    return TurnView.of(services.runtime, turns.require(turn_id))


@router.get("/conversations/{scope}")
def conversation(scope: str, services: Using) -> Person:
    """What is remembered of one sender. `/admin/turns?scope=` lists their texts."""
    found = services.runtime.tables.conversations.require(scope)
    return Person.of(services.runtime, found)


@router.get("/conversations/{scope}/layers/{layer_id}")
def layer(scope: str, layer_id: str, services: Using) -> Layer:
    """One layer's record. Its ID is unique only within its conversation."""
    return services.runtime.tables.layers.require(layer_key(scope, layer_id))


@router.get("/jobs/{job_id}")
def job(job_id: str, services: Using) -> Job:
    """One job, with its payload and its result or failure."""
    return services.runtime.tables.jobs.require(job_id)
