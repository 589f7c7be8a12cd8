"""Admin lists: newest first, paged by cursor. Each filter has an index, the narrowest first."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query

from trailtext.monitoring.vitals import FeedView
from trailtext.records.job import Job, JobState
from trailtext.records.layer import Layer, Status
from trailtext.records.map import Map
from trailtext.records.message import MessageState
from trailtext.records.turn import Concern
from trailtext.stores.table import Page
from trailtext.types import Device
from trailtext_api.routes.views import Delivery, Person, TurnView, viewed
from trailtext_api.services import Using

router = APIRouter(tags=["lists"])


@dataclass
class _Paging:
    limit: Annotated[int, Query(ge=1, le=200)] = 50
    cursor: Annotated[str | None, Query(description="The last page's `nextCursor`.")] = None


Paging = Annotated[_Paging, Depends()]
Scope = Annotated[str | None, Query(description="A conversation's ID, or `system`.")]
TurnId = Annotated[str | None, Query(alias="turnId")]


@router.get("/conversations")
def conversations(services: Using, page: Paging, device: Device | None = None) -> Page[Person]:
    """Most recently active first. To find one by number, use `POST /admin/people/find`."""
    found = services.runtime.tables.conversations.page(page.limit, page.cursor, device=device)
    return viewed(services.runtime, found, Person.of)


@router.get("/turns")
def turns(
    services: Using,
    page: Paging,
    scope: Scope = None,
    state: Literal["queued", "running", "answered", "silent"] | None = None,
    concern: Concern | None = None,
    to_review: Annotated[
        Concern | None, Query(alias="toReview", description="Leaves out those that are reviewed.")
    ] = None,
) -> Page[TurnView]:
    """Inbound texts, each with what was done to answer it."""
    found = services.runtime.tables.turns.page(
        page.limit, page.cursor, scope=scope, to_review=to_review, concern=concern, state=state
    )
    return viewed(services.runtime, found, TurnView.of)


@router.get("/layers")
def layers(
    services: Using,
    page: Paging,
    scope: Scope = None,
    source: Annotated[str | None, Query(description="Such as `wildfires`.")] = None,
    status: Status | None = None,
) -> Page[Layer]:
    """A layer's `taskId` is the Celery task that Flower shows."""
    table = services.runtime.tables.layers
    return table.page(page.limit, page.cursor, scope=scope, status=status, source=source)


@router.get("/maps")
def maps(services: Using, page: Paging, scope: Scope = None) -> Page[Map]:
    """A map's picture is at `/m/{id}.jpg`."""
    return services.runtime.tables.maps.page(page.limit, page.cursor, scope=scope)


@router.get("/jobs")
def jobs(
    services: Using,
    page: Paging,
    turn_id: TurnId = None,
    scope: Scope = None,
    state: JobState | None = None,
    kind: Annotated[str | None, Query(description="Such as `retrieve` or `send`.")] = None,
) -> Page[Job]:
    """A job's `id` is the Celery task that Flower shows."""
    table = services.runtime.tables.jobs
    return table.page(page.limit, page.cursor, turn_id=turn_id, scope=scope, state=state, kind=kind)


@router.get("/deliveries")
def deliveries(
    services: Using,
    page: Paging,
    turn_id: TurnId = None,
    scope: Scope = None,
    state: MessageState | None = None,
) -> Page[Delivery]:
    """Outbound messages, each with the last that the provider has said of it."""
    table = services.runtime.tables.messages
    found = table.page(page.limit, page.cursor, turn_id=turn_id, scope=scope, state=state)
    return viewed(services.runtime, found, Delivery.of)


@router.get("/feeds")
def feeds(services: Using, page: Paging) -> Page[FeedView]:
    """Each snapshot feed, with its age and health."""
    found = services.runtime.tables.feeds.page(page.limit, page.cursor)
    return Page(items=[FeedView.of(feed) for feed in found.items], next_cursor=found.next_cursor)
