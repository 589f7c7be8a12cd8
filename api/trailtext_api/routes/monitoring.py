"""How the service is doing: an overview for people, and metrics for Prometheus."""

from typing import get_args

from fastapi import APIRouter, Depends, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from trailtext.channels.resends import copy_id
from trailtext.errors import StoreDown
from trailtext.monitoring import incidents
from trailtext.monitoring.metrics import exposition
from trailtext.monitoring.vitals import Vitals, vitals
from trailtext.records.base import Value, now
from trailtext.records.turn import Concern
from trailtext.stores.blobs import Blobs
from trailtext_api.routes.access import require_admin
from trailtext_api.services import Using

router = APIRouter(tags=["monitoring"], dependencies=[Depends(require_admin)])
admin_router = APIRouter(tags=["monitoring"])


class Trouble(Value):
    key: str
    detail: str


class Overview(Vitals):
    incidents: list[Trouble]
    """What is wrong now, gravest first. The operator is texted about those that last."""
    object_store: bool
    """Whether it answers."""
    failed_deliveries: int
    """Among those that retention keeps, and not counting those that were sent again."""
    to_review: dict[Concern, int]
    failed_jobs: int
    flower_url: str | None
    sample: bool
    model: str | None
    """None when there is no key, and the keyword planner answers."""
    twilio: bool
    """Whether Twilio is set up."""
    operator_texts: bool
    """Whether incidents are texted to the operator."""


@admin_router.get("/overview")
def overview(services: Using) -> Overview:
    """Queues, workers, the inbox's backlog, spend against budget and what is wrong."""
    runtime, settings = services.runtime, services.settings
    wrong = incidents.current(runtime, now())
    messages, turns = runtime.tables.messages, runtime.tables.turns
    failed = messages.keys(state="failed")
    return Overview(
        **dict(vitals(runtime)),
        incidents=[Trouble(key=incident.key, detail=incident.detail) for incident in wrong],
        object_store=_answers(runtime.blobs),
        failed_deliveries=len(failed) - len(messages.many([copy_id(key) for key in failed])),
        to_review={concern: turns.count(to_review=concern) for concern in get_args(Concern)},
        failed_jobs=runtime.tables.jobs.count(state="failed"),
        flower_url=settings.flower_url,
        sample=settings.sample,
        model=settings.model if settings.anthropic_api_key else None,
        twilio=settings.has_twilio,
        operator_texts=settings.has_twilio and bool(settings.operator_number),
    )


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(services: Using) -> Response:
    """Prometheus metrics for the whole service, the same from any API process."""
    return Response(exposition(services.runtime), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def _answers(blobs: Blobs) -> bool:
    try:
        blobs.ping()
    except StoreDown:
        return False
    return True
