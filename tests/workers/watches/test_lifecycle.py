"""Starting and ending watches, and alerts that survive races, kills and slow queues."""

import itertools
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from redis import Redis

from tests.workers.watches.lookout import fire
from trailtext import retention
from trailtext.channels import outbox
from trailtext.erasure import erase
from trailtext.errors import BadInput, NotCovered
from trailtext.records.base import now
from trailtext_workers.context import Context
from trailtext_workers.watches.ending import end_of
from trailtext_workers.watches.sweep import sweep


def test_asking_twice_makes_one_watch_and_keeps_what_is_owed(lookout):
    lookout.watch()
    lookout.fires(fire("Alder", 8), fire("Birch", 25, 0))
    lookout.watch(radius_miles=30, days=400)
    (watch,) = lookout.watching()
    assert watch.radius_miles == 30 and watch.ends_at < now() + timedelta(days=30)
    (body,) = lookout.sweep()
    assert "Alder" in body and "Birch" not in body


def test_a_watch_is_refused_with_the_reason(lookout):
    lookout.sender("mcp", address=None)
    with pytest.raises(BadInput, match="this caller has none"):
        lookout.watch(scope="mcp")
    with pytest.raises(NotCovered):
        lookout.watch("48.8566, 2.3522")
    for number in range(5):
        lookout.watch(f"34.{number}000, -116.7200")
    with pytest.raises(BadInput, match="already have 5 watches"):
        lookout.watch()
    assert len(lookout.watching()) == 5


def test_stopping_one_watch_leaves_the_rest_and_other_people_alone(lookout):
    for location in ("Wrightwood, CA", "Julian, CA", "Etna, CA"):
        lookout.watch(location)
    lookout.watch("Wrightwood, CA", scope="bob")
    assert lookout.unwatch("Seattle").ended == []
    assert [w.place.name for w in lookout.unwatch("wrightwood").ended] == ["Wrightwood, CA"]
    assert [w.place.name for w in lookout.unwatch("41.46, -122.89").ended] == ["Etna, CA"]
    assert [w.place.name for w in lookout.unwatch().ended] == ["Julian, CA"]
    assert (len(lookout.watching()), len(lookout.watching("bob"))) == (0, 1)


def test_expiry_is_told_once_and_nothing_follows(lookout):
    watch = lookout.watch(days=1).watch
    lookout.sweep()
    lookout.rewind(hours=25)
    lookout.fires(fire("Alder", 8))
    (body,) = lookout.sweep()
    assert "Watch expired for 33.7500" in body and "Alder" not in body
    assert lookout.sweep() == lookout.sweep() == []
    assert lookout.tables.watches.require(watch.id).state == "expired"


def test_nobody_who_left_or_never_texted_is_alerted(lookout, runtime):
    lookout.sender("console", via=None)
    for scope in ("opted_out", "blocked", "forgotten", "console"):
        lookout.watch(scope=scope)
    for standing in ("opted_out", "blocked"):
        runtime.senders.mark(standing, standing)
    erase(runtime, "forgotten")
    lookout.fires(fire("Alder", 8))
    assert lookout.sweep() == []
    states = {watch.scope: watch.state for watch in lookout.tables.watches.scan()}
    assert states == {"opted_out": "opted_out", "blocked": "blocked", "console": "active"}
    assert [(m.scope, m.state) for m in lookout.tables.messages.scan()] == [
        ("console", "cancelled")
    ]


def test_retention_keeps_a_silent_watcher_until_the_watch_has_ended(lookout, runtime):
    lookout.watch(days=30)
    lookout.rewind(days=8)
    lookout.tables.conversations.set("ann", active_at=now() - timedelta(days=8))
    retention.sweep(runtime)
    lookout.fires(fire("Alder", 8))
    assert len(lookout.sweep()) == 1
    lookout.unwatch()
    retention.sweep(runtime)
    assert runtime.redis.keys("*ann*") == []


def test_sweeps_at_the_same_moment_tell_everyone_once(lookout, runtime):
    scopes = [f"hiker-{number}" for number in range(6)]
    for scope in scopes:
        lookout.watch(scope=scope)
    lookout.fires(fire("Alder", 8))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(sweep, [Context.open(runtime) for _ in range(3)]))
    lookout.sweep()
    assert sorted(message.scope for message in lookout.tables.messages.scan()) == sorted(scopes)


def is_killed_sweeping(context, fatal):
    """Sweep in a child process, which gets SIGKILL just before this write, if it makes so many."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
    execute, writes = Redis.execute_command, itertools.count(1)

    def mortal(client, command, *arguments, **options):
        if command in ("EVALSHA", "HSET", "LPUSH") and next(writes) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)
        return execute(client, command, *arguments, **options)

    try:
        Redis.execute_command = mortal
        sweep(context)
    finally:
        os._exit(0)


def test_a_kill_before_any_write_of_a_sweep_loses_and_repeats_nothing(lookout):
    lookout.sender("bob", device="satellite")
    for scope in ("ann", "bob"):
        lookout.watch(scope=scope)
    untold = list(lookout.tables.watchers.scan())
    lookout.fires(fire("Alder", 8))
    assert len(lookout.sweep()) == 2
    for fatal in itertools.count(1):
        for watcher in untold:
            lookout.tables.watchers.put(watcher)
        if not is_killed_sweeping(lookout.context, fatal):
            break
        bodies = lookout.sweep() + lookout.sweep()
        assert [body.count("Alder Fire") for body in bodies] == [1, 1]
        assert lookout.tables.jobs.count(kind="send") == 2 + 2 * fatal
    assert fatal > 10


@pytest.mark.parametrize("queue", ["ours", "Twilio's"])
def test_an_alert_that_went_stale_in_a_queue_is_rebuilt(lookout, runtime, queue):
    lookout.configure(watch_daily_alerts=1)
    lookout.watch()
    lookout.fires(fire("Alder", 9))
    sweep(lookout.context)
    (stale,) = lookout.tables.messages.scan()
    if queue == "Twilio's":
        outbox.record(runtime, stale.id, "failed", sid="SM1", error_code=30036)
    lookout.fires(fire("Alder", 7))
    lookout.rewind(minutes=21)
    (body,) = lookout.sweep()
    assert "9 mi E" in stale.body and "7 mi E" in body and "was" not in body
    assert lookout.tables.messages.require(stale.id).state == "failed"


@pytest.mark.parametrize(("second_try", "rebuilt"), [("delivered", 0), ("failed", 1)])
def test_an_alert_to_a_phone_out_of_signal_is_not_lost(lookout, runtime, second_try, rebuilt):
    lookout.watch()
    lookout.fires(fire("Alder", 9))
    sweep(lookout.context)
    for state in ("failed", second_try):
        (message,) = lookout.tables.messages.scan(state="pending")
        outbox.record(runtime, message.id, "sent", sid=message.id)
        sweep(lookout.context)
        outbox.record(runtime, message.id, state, error_code=30003 if state == "failed" else None)
    lookout.rewind(hours=1)
    assert lookout.sweep() == []
    lookout.rewind(hours=2)
    assert len(lookout.sweep()) == rebuilt


WEDNESDAY = datetime(2031, 8, 14, 3, tzinfo=UTC)
"""Still August 13 on the Pacific coast."""


@pytest.mark.parametrize(
    ("until", "last_day"),
    [
        ("sunday", "08-17"),
        ("el Sábado", "08-16"),
        ("Wednesday", "08-20"),
        ("tomorrow", "08-14"),
        ("tonight", "08-13"),
        ("Aug 20th", "08-20"),
        ("martes 2 de septiembre", "09-02"),
        ("8/25", "08-25"),
        ("2031-08-15", "08-15"),
        ("Jan 1", "09-12"),
    ],
)
def test_a_last_day_ends_at_midnight_where_the_place_is(until, last_day):
    end = end_of(7, until, "America/Los_Angeles", WEDNESDAY)
    assert f"{end - timedelta(hours=7):%m-%d %R}" == f"{last_day} 23:59"


@pytest.mark.parametrize(
    "until", ["whenever", "Feb 30", "2031-08-01", "40", "1/99999999999999999999"]
)
def test_a_last_day_that_cannot_be_used_is_refused(until):
    with pytest.raises(BadInput, match="until"):
        end_of(7, until, "UTC", WEDNESDAY)
