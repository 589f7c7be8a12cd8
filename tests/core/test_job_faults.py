"""Jobs whose worker wakes after being replaced, or that have no worker at all."""

import time
from datetime import timedelta

import pytest

from trailtext.errors import Pending, StoreDown
from trailtext.records.base import now
from trailtext.stores import heartbeats


def replaced(runtime, successor, error):
    """A handler that stalls until its lease has passed on, and then raises."""

    def handler(job):
        runtime.redis.delete(f"jobs:lease:{job.id}")
        runtime.jobs.run(job.id, successor)
        raise error

    return handler


def test_a_replaced_worker_cannot_reopen_an_ended_job(runtime):
    job = runtime.jobs.submit("query")
    runtime.jobs.run(job.id, replaced(runtime, lambda _: {"n": 1}, Pending(None, 1)))
    assert runtime.tables.jobs.require(job.id).state == "done"


def test_a_replaced_worker_cannot_fail_the_job(runtime):
    def defer(_):
        raise Pending(None, 1)

    job = runtime.jobs.submit("query")
    runtime.jobs.run(job.id, replaced(runtime, defer, StoreDown("Timed out.")))
    assert runtime.tables.jobs.require(job.id).state == "waiting"


@pytest.mark.parametrize(
    ("kind", "unstaffed_s", "staffed", "state"),
    [
        ("render", 4, False, "failed"),
        ("render", 0, False, "queued"),
        ("render", 4, True, "queued"),
        ("query", 4, False, "queued"),
        ("query", 21, False, "failed"),
        ("send", 900, False, "queued"),
    ],
)
def test_a_job_fails_once_its_queue_has_long_had_no_worker(
    runtime, monkeypatch, kind, unstaffed_s, staffed, state
):
    job = runtime.jobs.submit(kind)
    job = runtime.tables.jobs.set(job.id, sent_at=now() - timedelta(seconds=10))
    runtime.jobs.revive(job)
    later = time.time() + unstaffed_s
    monkeypatch.setattr(time, "time", lambda: later)
    if staffed:
        heartbeats.beat(runtime.redis, job.queue, "worker")
    runtime.jobs.revive(job)
    assert runtime.tables.jobs.require(job.id).state == state
