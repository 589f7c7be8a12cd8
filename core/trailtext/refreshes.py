"""Asking for a feed's refresh: one job at a time, however many ask."""

import uuid

from trailtext.records.feed import FeedStatus
from trailtext.records.job import Job, RefreshJob
from trailtext.runtime import Runtime


def request_refresh(runtime: Runtime, seen: FeedStatus, *, schedule: bool = True) -> Job:
    """The refresh that is under way, or else a new one. `schedule` puts the feed on the timer."""
    tables = runtime.tables
    job_id = seen.job_id
    current = tables.jobs.get(job_id) if job_id else None
    if current and not current.ended:
        return current
    if current and current.failure and not _is_recorded(seen, current):
        # Its worker was killed before it could say so. Unrecorded, it would be retried at once.
        tables.feeds.set(seen.id, attempted_at=current.finished_at, error=current.failure.note)
        return current
    # A recorded ID with no job means that whoever recorded it has yet to submit it, or died.
    if current or job_id is None:

        def claim(status: FeedStatus) -> None:
            status.scheduled |= schedule
            if status.job_id == seen.job_id:
                status.job_id = str(uuid.uuid4())

        job_id = (tables.feeds.update(seen.id, claim) or seen).job_id
    return runtime.jobs.submit("refresh", RefreshJob(feed=seen.id), job_id=job_id)


def _is_recorded(status: FeedStatus, job: Job) -> bool:
    return status.attempted_at is not None and status.attempted_at >= job.created_at
