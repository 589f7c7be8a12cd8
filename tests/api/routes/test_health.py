"""Readiness and incidents follow the work that gets done, while every process looks alive."""

import time
from datetime import timedelta

import pytest

from trailtext.jobs.broker import QUEUES
from trailtext.records.base import now
from trailtext.records.feed import FeedStatus
from trailtext.stores import tallies


@pytest.fixture
def health(api, runtime):
    """The status of `/readyz`, and the keys of the incidents."""
    for role in (*QUEUES, "scheduler"):
        runtime.redis.zadd(f"alive:{role}", {"process": time.time() + 3600})

    def health():
        incidents = api.get("/admin/overview").json()["incidents"]
        return api.get("/readyz").status_code, {incident["key"] for incident in incidents}

    return health


def sweep(runtime, *, raises=False):
    def work(_):
        if raises:
            raise ZeroDivisionError

    runtime.jobs.run(runtime.jobs.submit("watch").id, work)


def an_hour_passes(runtime):
    for field, stamp in runtime.redis.hgetall(tallies.SWEEPS).items():
        runtime.redis.hset(tallies.SWEEPS, field, float(stamp) - 3600)


@pytest.mark.parametrize("ever_worked", [True, False])
def test_sweeps_that_raise_are_not_ready_and_are_an_incident(runtime, health, ever_worked):
    sweep(runtime, raises=not ever_worked)
    assert health() == (200 if ever_worked else 503, set())
    an_hour_passes(runtime)
    sweep(runtime, raises=True)
    assert health() == (503, {"sweeps"})
    sweep(runtime)
    assert health() == (200, set())


def test_a_frozen_scheduler_is_not_ready_and_is_an_incident(runtime, health):
    sweep(runtime)
    runtime.redis.delete("alive:scheduler")
    assert health() == (503, {"scheduler"})


def test_refreshes_that_never_end_are_not_ready_but_a_source_that_is_down_is(runtime, health):
    sweep(runtime)
    then = now() - timedelta(minutes=30)
    pace = {"refresh_s": 300, "stale_after_s": 3600, "expires_after_s": 86400, "scheduled": True}
    times = {"created_at": then, "attempted_at": then, "fetched_at": then}
    runtime.tables.feeds.put(FeedStatus(id="fires", title="fires", **pace, **times))
    assert health() == (503, {"refreshes"})
    runtime.tables.feeds.set("fires", attempted_at=now(), error="It answered HTTP 500.")
    assert health() == (200, {"feed:fires"})
