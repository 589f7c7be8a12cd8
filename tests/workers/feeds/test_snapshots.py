from dataclasses import replace
from datetime import timedelta

import pytest

from tests.standins.arcgis import PERIMETERS_URL, perimeter, serve_fires
from trailtext.errors import Pending, Unavailable
from trailtext.records.base import now
from trailtext.runtime import Runtime
from trailtext_workers.context import Context
from trailtext_workers.feeds import snapshots
from trailtext_workers.feeds.wfigs import INCIDENTS, PERIMETERS
from trailtext_workers.scheduler import tick


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"feed_timeout_s": 0.25})


@pytest.fixture
def context(runtime, mirror):
    serve_fires(mirror, [perimeter("Alder", -121.3, 47.5)])
    return Context.open(runtime)


def age(runtime, **delta):
    runtime.tables.feeds.set(PERIMETERS.name, fetched_at=now() - timedelta(**delta))


def test_many_readers_of_a_cold_feed_wait_for_one_refresh(context, runtime):
    blockers = set()
    for _ in range(5):
        with pytest.raises(Pending) as pending:
            snapshots.read(context, PERIMETERS)
        blockers.add(pending.value.job_id)
    assert len(blockers) == runtime.jobs.backlog("refresh") == 1


def test_a_reader_runs_out_of_patience(context):
    with pytest.raises(Unavailable, match="fire perimeters"):
        snapshots.read(replace(context, asked_at=now() - timedelta(minutes=1)), PERIMETERS)


@pytest.mark.parametrize(
    "fault", ["error", "quota", "html", "stall", "cut", "truncated", "drip", "drop", 504]
)
def test_a_failing_feed_leaves_the_last_good_snapshot_marked_stale(context, runtime, mirror, fault):
    snapshots.refresh(context, PERIMETERS)
    age(runtime, minutes=6)
    assert not snapshots.read(context, PERIMETERS).stale
    mirror.fail(PERIMETERS_URL, fault)
    with pytest.raises(Unavailable):
        snapshots.refresh(context, PERIMETERS)
    snapshot = snapshots.read(context, PERIMETERS)
    assert (list(snapshot.frame["name"]), snapshot.stale) == (["Alder"], True)
    assert "/" not in runtime.tables.feeds.require(PERIMETERS.name).error


def test_a_snapshot_goes_stale_and_then_stops_counting(context, runtime, mirror):
    snapshots.refresh(context, PERIMETERS)
    age(runtime, hours=9)
    assert snapshots.read(context, PERIMETERS).stale
    mirror.fail(PERIMETERS_URL, "html")
    with pytest.raises(Unavailable):
        snapshots.refresh(context, PERIMETERS)
    age(runtime, hours=25)
    with pytest.raises(Unavailable, match="web page"):
        snapshots.read(context, PERIMETERS)


def test_the_feeds_that_work_are_used_and_the_rest_named(context, mirror):
    snapshots.refresh(context, INCIDENTS)
    mirror.fail(PERIMETERS_URL, 500)
    with pytest.raises(Unavailable):
        snapshots.refresh(context, PERIMETERS)
    gathered = snapshots.gather(context, [PERIMETERS, INCIDENTS])
    assert (list(gathered.snapshots), gathered.missing) == ([INCIDENTS.name], [PERIMETERS.title])


def test_a_live_stack_reads_no_sample_snapshot(context, settings):
    sample = Runtime.open(settings.model_copy(update={"sample": True}))
    snapshots.refresh(Context.open(sample), PERIMETERS)
    with pytest.raises(Pending):
        snapshots.read(context, PERIMETERS)


def test_old_copies_do_not_pile_up(context, runtime, mirror):
    for acres in (100, 200, 300, 400):
        serve_fires(mirror, [perimeter("Alder", -121.3, 47.5, acres)])
        snapshots.refresh(context, PERIMETERS)
    assert len(runtime.blobs.listing("snapshots/")) == 2


def test_a_refresh_that_dies_unrecorded_is_not_retried_at_once(context, runtime):
    def crash(job):
        raise MemoryError

    snapshots.enrol(runtime, [PERIMETERS])
    tick(runtime)
    runtime.jobs.run(runtime.tables.feeds.require(PERIMETERS.name).job_id, crash)
    for _ in range(3):
        tick(runtime)
    assert runtime.tables.jobs.count(kind="refresh") == 1
    with pytest.raises(Unavailable, match="MemoryError"):
        snapshots.read(context, PERIMETERS)
