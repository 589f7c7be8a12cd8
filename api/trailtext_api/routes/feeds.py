"""Admin routes that act on a feed."""

import asyncio

from fastapi import APIRouter

from trailtext.monitoring.vitals import FeedView
from trailtext.records.feed import FeedStatus
from trailtext.refreshes import request_refresh
from trailtext_api.services import Services, Using

router = APIRouter(tags=["actions"])

REFRESH_WAIT_S = 300


@router.post("/feeds/{name}/refresh")
async def refresh_feed(name: str, services: Using) -> FeedView:
    """Fetch a feed now, and answer with its status once that has succeeded or failed."""
    return await _refresh(services, name, accept=False)


@router.post("/feeds/{name}/accept")
async def accept_feed(name: str, services: Using) -> FeedView:
    """Fetch a feed now and believe it: the rows that it no longer lists stop being told.

    A reply with fewer rows than the latest one is still doubted, and a frozen feed stays stale.
    """
    return await _refresh(services, name, accept=True)


async def _refresh(services: Services, name: str, *, accept: bool) -> FeedView:
    feeds = services.runtime.tables.feeds
    status = await asyncio.to_thread(feeds.require, name)
    if status.job_id:
        # One that is already under way may have read the feed before whatever prompted this.
        await services.jobs.wait(status.job_id, REFRESH_WAIT_S)
    if accept:
        await asyncio.to_thread(feeds.set, name, accepted_count=status.received_count or 0)
    status = await asyncio.to_thread(feeds.require, name)
    # On the timer, an idle feed that fails would be an incident although nobody needs it.
    job = await asyncio.to_thread(request_refresh, services.runtime, status, schedule=False)
    await services.jobs.wait(job.id, REFRESH_WAIT_S)
    await asyncio.to_thread(feeds.update, name, _keep_fresh)
    return FeedView.of(await asyncio.to_thread(feeds.require, name))


def _keep_fresh(status: FeedStatus) -> None:
    status.scheduled |= status.fetched_at is not None
