"""Jobs on the real broker. These tests stand where a worker would, so that they can "die"."""

from datetime import timedelta

import pytest
from pydantic import SecretStr
from structlog.testing import capture_logs

from trailtext.errors import Ambiguous, Conflict, Pending, StoreDown, Unavailable
from trailtext.jobs import Jobs
from trailtext.jobs.broker import Broker
from trailtext.jobs.slots import Slots
from trailtext.records.base import now
from trailtext.records.job import ToolJob
from trailtext_cli.stack.ports import free_ports


class Killed(BaseException):
    pass


def die(job):
    raise Killed


def age(runtime, job, seconds=10):
    return runtime.tables.jobs.set(job.id, sent_at=now() - timedelta(seconds=seconds))


def test_the_broker_carries_the_id_and_nothing_private(runtime):
    job = runtime.jobs.submit(
        "query", ToolJob(tool="nearest_towns", arguments={"location": "secret place"})
    )
    (message,) = runtime.redis.lrange("fetch", 0, -1)
    assert job.id in message
    assert "secret" not in message


def test_a_job_that_was_saved_but_not_sent_is_sent_later(runtime, settings):
    (closed,) = free_ports(1)
    nowhere = settings.model_copy(update={"redis_url": SecretStr(f"redis://127.0.0.1:{closed}")})
    job = Jobs(runtime.redis, runtime.tables.jobs, Broker(nowhere)).submit("query")
    assert runtime.jobs.backlog("fetch") == 0
    runtime.jobs.revive(age(runtime, job))
    assert runtime.jobs.backlog("fetch") == 1


def test_a_job_waits_for_a_slot_until_its_holder_ends(runtime):
    slots = Slots(runtime.redis, "worker")
    first, second = (runtime.jobs.submit("query") for _ in range(2))

    def take(job):
        slots.take(job, "slow", 1)

    def hold(job):
        take(job)
        take(job)
        return {"second": runtime.jobs.run(second.id, take).state}

    assert runtime.jobs.run(first.id, hold).result == {"second": "waiting"}
    assert runtime.jobs.run(second.id, take).state == "done"


def test_the_same_id_is_sent_once_and_runs_once(runtime):
    for _ in range(2):
        runtime.jobs.submit("query", job_id="same")
    assert runtime.jobs.backlog("fetch") == 1
    assert runtime.jobs.run("same", lambda job: {"n": 1}).result == {"n": 1}
    assert runtime.jobs.run("same", die) is None


def test_a_leased_job_is_neither_run_nor_sent_again(runtime):
    job = runtime.jobs.submit("query")

    def meanwhile(running):
        runtime.jobs.revive(running)
        return {"second": runtime.jobs.run(job.id, die), "sent": runtime.jobs.backlog("fetch")}

    assert runtime.jobs.run(job.id, meanwhile).result == {"second": None, "sent": 1}


def test_a_job_that_keeps_killing_its_worker_fails_after_three_starts(runtime):
    job = runtime.jobs.submit("query")
    for start in range(3):
        with pytest.raises(Killed):
            runtime.jobs.run(job.id, die)
        runtime.jobs.revive(runtime.tables.jobs.require(job.id))
        assert runtime.jobs.backlog("fetch") == start + 2
    failed = runtime.jobs.run(job.id, die)
    assert (failed.state, failed.failure.status) == ("failed", "unavailable")
    assert runtime.jobs.retry(job.id).attempts == 0
    with pytest.raises(Conflict):
        runtime.jobs.retry(job.id)


def test_a_job_behind_a_backlog_waits_but_a_lost_one_is_sent_again_once(runtime):
    job = age(runtime, runtime.jobs.submit("query"))
    runtime.jobs.revive(job)
    assert runtime.jobs.backlog("fetch") == 1
    runtime.redis.delete("fetch")
    runtime.jobs.revive(job)
    runtime.redis.delete("fetch")
    runtime.jobs.revive(job)
    assert runtime.jobs.backlog("fetch") == 0
    assert runtime.tables.jobs.require(job.id).sent_at > job.sent_at


def test_a_job_that_a_later_one_has_overtaken_is_sent_again(runtime):
    lost = age(runtime, runtime.jobs.submit("query"))
    runtime.jobs.run(runtime.jobs.submit("query").id, lambda job: None)
    runtime.jobs.revive(lost)
    assert runtime.jobs.backlog("fetch") == 3


def test_a_deferred_job_uses_no_start_and_returns_when_its_blocker_ends(runtime):
    blocker, job = runtime.jobs.submit("refresh"), runtime.jobs.submit("query")

    def defer(_):
        raise Pending(blocker.id, 60)

    waiting = runtime.jobs.run(job.id, defer)
    runtime.jobs.revive(waiting)
    assert (waiting.attempts, runtime.jobs.backlog("fetch")) == (0, 1)
    runtime.jobs.run(blocker.id, lambda _: None)
    assert runtime.jobs.backlog("fetch") == 2


def test_known_errors_keep_their_meaning_and_others_keep_their_secrets(runtime):
    def fail_with(error):
        def handler(_):
            raise error

        return runtime.jobs.run(runtime.jobs.submit("query").id, handler).failure

    assert fail_with(Ambiguous("Which?", ["a", "b"])).choices == ["a", "b"]
    crash = fail_with(ValueError("+12025550101"))
    assert crash.status == "unavailable"
    assert "555" not in crash.note


@pytest.mark.parametrize(
    ("scope", "error", "logged"),
    [
        ("hiker", Unavailable("Snoqualmie Pass is not near the trail."), None),
        ("hiker", StoreDown("The store is down."), "The store is down."),
        ("system", Unavailable("The feed is empty."), "The feed is empty."),
    ],
)
def test_a_reason_that_could_place_a_sender_is_not_logged(runtime, scope, error, logged):
    def handler(_):
        raise error

    with capture_logs() as lines:
        job = runtime.jobs.run(runtime.jobs.submit("query", scope=scope).id, handler)
    assert job.failure.note == str(error)
    assert [line["reason"] for line in lines] == [logged]
