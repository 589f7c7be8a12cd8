"""The tasks of the refresh queue: feeds and housekeeping, which must never hold up an answer."""

import functools

from trailtext import orphans, retention
from trailtext.errors import NotFound
from trailtext.records.job import Job, RefreshJob
from trailtext.types import Json
from trailtext_workers.feeds import snapshots
from trailtext_workers.feeds.feed import Feed
from trailtext_workers.feeds.registry import feeds
from trailtext_workers.tasks.app import app, limited_to, run, runtime
from trailtext_workers.tasks.capacity import context_of
from trailtext_workers.tasks.preloading import load_geography
from trailtext_workers.watches import notices


def load_before_forking() -> None:
    load_geography()


@functools.cache
def _feeds() -> dict[str, Feed]:
    return feeds(runtime().settings)


@app.task(name="trailtext.refresh", **limited_to(600))
def refresh(job_id: str) -> Json:
    def fetch(job: Job) -> Json:
        feed = _feeds().get(job.payload_as(RefreshJob).feed)
        if feed is None:
            raise NotFound("This worker knows no such feed.")
        context = context_of(job)
        return {"rows": snapshots.refresh(context, feed).record_count}

    return run(job_id, fetch)


@app.task(name="trailtext.enrol", **limited_to(600))
def enrol(job_id: str) -> Json:
    return run(job_id, lambda _: snapshots.enrol(runtime(), _feeds().values()))


@app.task(name="trailtext.expire", **limited_to(600))
def expire(job_id: str) -> Json:
    def delete_old(job: Job) -> Json:
        retention.sweep(runtime())
        return {"orphans": orphans.sweep_if_due(runtime())}

    return run(job_id, delete_old)


@app.task(name="trailtext.announce", **limited_to(600))
def announce(job_id: str) -> Json:
    return run(job_id, lambda job: notices.announce(runtime(), job))
