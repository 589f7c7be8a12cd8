"""Admin lists: newest first, paged by cursor."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from trailtext.records.conversation import Conversation
from trailtext.records.feed import FeedStatus
from trailtext.records.job import Job, JobState
from trailtext.records.layer import Layer, Status
from trailtext.records.map import Map
from trailtext.records.message import Message, MessageState
from trailtext.records.turn import Turn
from trailtext.stores.table import Page
from trailtext_api.services import Using

router = APIRouter(tags=["lists"])


@dataclass
class _Paging:
    limit: Annotated[int, Query(ge=1, le=200)] = 50
    cursor: str | None = None


Paging = Annotated[_Paging, Depends()]


@router.get("/conversations")
def conversations(services: Using, page: Paging, device: str | None = None) -> Page[Conversation]:
    return services.runtime.tables.conversations.page(page.limit, page.cursor, device=device)


@router.get("/turns")
def turns(
    services: Using, page: Paging, scope: str | None = None, state: str | None = None
) -> Page[Turn]:
    return services.runtime.tables.turns.page(page.limit, page.cursor, scope=scope, state=state)


@router.get("/layers")
def layers(
    services: Using,
    page: Paging,
    scope: str | None = None,
    source: str | None = None,
    status: Status | None = None,
) -> Page[Layer]:
    """A layer's `taskId` is the Celery task that Flower shows."""
    table = services.runtime.tables.layers
    return table.page(page.limit, page.cursor, scope=scope, source=source, status=status)


@router.get("/maps")
def maps(services: Using, page: Paging, scope: str | None = None) -> Page[Map]:
    return services.runtime.tables.maps.page(page.limit, page.cursor, scope=scope)


@router.get("/jobs")
def jobs(
    services: Using,
    page: Paging,
    scope: str | None = None,
    state: JobState | None = None,
    kind: str | None = None,
) -> Page[Job]:
    table = services.runtime.tables.jobs
    return table.page(page.limit, page.cursor, scope=scope, state=state, kind=kind)


@router.get("/deliveries")
def deliveries(
    services: Using, page: Paging, scope: str | None = None, state: MessageState | None = None
) -> Page[Message]:
    return services.runtime.tables.messages.page(page.limit, page.cursor, scope=scope, state=state)


@router.get("/feeds")
def feeds(services: Using, page: Paging) -> Page[FeedStatus]:
    return services.runtime.tables.feeds.page(page.limit, page.cursor)
