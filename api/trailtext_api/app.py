"""The FastAPI application."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI

from trailtext.jobs import ENDED_CHANNEL
from trailtext.settings import Settings
from trailtext.stores.inbox import WAKE_CHANNEL
from trailtext_api.errors import DOCUMENTED, handle_errors
from trailtext_api.guards import Guards, storable_json
from trailtext_api.missed_texts import recover_forever
from trailtext_api.paging import page_forever
from trailtext_api.routes import (
    actions,
    closures,
    console,
    downloads,
    feeds,
    health,
    lists,
    maps,
    mcp,
    monitoring,
    notices,
    people,
    records,
    retries,
    sms,
    trails,
    watches,
)
from trailtext_api.routes.access import require_admin
from trailtext_api.services import Services
from trailtext_api.signals import listen_forever
from trailtext_api.turns.consumer import Consumer
from trailtext_api.turns.runner import TURN_ENDED_CHANNEL

PUBLIC_ROUTERS = [
    sms.router,
    maps.router,
    health.router,
    console.router,
    downloads.router,
    mcp.router,
]
ADMIN_ROUTERS = [
    actions.router,
    feeds.router,
    retries.router,
    lists.router,
    records.router,
    people.router,
    monitoring.admin_router,
    trails.router,
    closures.router,
    watches.router,
    notices.router,
    downloads.admin_router,
]

_DESCRIPTION = """\
Routes under `/admin`, and `/metrics`, need `Authorization: Bearer TOKEN` with the admin token.

Every error is `{"error": {"code": "not_found", "message": "..."}}`. A list is
`{"items": [...], "nextCursor": "..."}`: pass `nextCursor` as `cursor` for the next page.
"""


def create_app(settings: Settings) -> FastAPI:
    app = FastAPI(
        title="Trailtext",
        version=version("trailtext"),
        summary="Wildfire answers and maps by text message.",
        description=_DESCRIPTION,
        lifespan=_running,
        redirect_slashes=False,
        docs_url=None,
        redoc_url=None,
    )
    app.state.services = Services.open(settings)
    admin = APIRouter(
        prefix="/admin", dependencies=[Depends(require_admin), Depends(storable_json)]
    )
    for router in ADMIN_ROUTERS:
        admin.include_router(router)
    for router in (*PUBLIC_ROUTERS, admin, monitoring.router):
        app.include_router(router, responses=DOCUMENTED)
    handle_errors(app)
    app.add_middleware(
        Guards,
        requests_per_s=settings.admin_requests_per_s,
        admin_token=settings.secret("admin_token"),
    )
    return app


@asynccontextmanager
async def _running(app: FastAPI) -> AsyncIterator[None]:
    services: Services = app.state.services
    # Turns reach the stores through these threads. Requests have their own, so that a surge of
    # turns cannot hold up the webhook.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(5, "turns"))
    await asyncio.to_thread(services.reader.load_classifier)
    inboxes = services.urgent_inbox, services.inbox
    consumers: dict[str, Consumer] = {each.priority: Consumer(services, each) for each in inboxes}

    def wake(priority: str) -> None:
        if consumer := consumers.get(priority):
            consumer.wake()

    hearers = {
        ENDED_CHANNEL: services.jobs.hear,
        TURN_ENDED_CHANNEL: services.turns.hear,
        WAKE_CHANNEL: wake,
    }
    forever = [
        listen_forever(services.settings, hearers),
        services.jobs.poll_forever(),
        services.turns.poll_forever(),
        page_forever(services.runtime),
        recover_forever(services),
        *(consumer.run_forever() for consumer in consumers.values()),
    ]
    tasks = [asyncio.create_task(work) for work in forever]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=2)
        await services.close()
