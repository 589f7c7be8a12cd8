import itertools
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from redis import RedisError

from trailtext.channels import gsm, outbox
from trailtext.channels.twilio import Twilio
from trailtext.jobs.broker import QUEUES
from trailtext.monitoring import pager
from trailtext.records.base import now
from trailtext.records.feed import FeedStatus
from trailtext.records.job import SendJob
from trailtext.records.message import Message
from trailtext.records.turn import Transcript, Turn
from trailtext.stores import spend, tallies
from trailtext.stores.commands import execute
from trailtext_workers import scheduler

OPERATOR = "+12025550111"
FROZEN = "The feed is frozen: its newest record is from 2024-01-01."


@pytest.fixture
def settings(settings, twilio, anthropic):
    return settings.model_copy(update={"operator_number": "202-555-0111"})


class Desk:
    """The operator's side, on a clock that the test moves."""

    def __init__(self, runtime, twilio):
        self.runtime, self.twilio, self.at = runtime, twilio, now()
        self._ids = itertools.count()
        for queue in (*QUEUES, "scheduler"):
            runtime.redis.zadd(f"alive:{queue}", {"worker": self.at.timestamp() + 3600})

    def wait(self, minutes):
        """The texts that reach Twilio meanwhile."""
        before = len(self.twilio.sent(OPERATOR))
        for _ in range(minutes):
            pager.check(self.runtime, self.at)
            self.at += timedelta(minutes=1)
        pending = self.runtime.tables.messages.scan(state="pending")
        batch = SendJob(message_ids=[m.id for m in pending if m.purpose == "operator"])
        outbox.deliver(self.runtime, Twilio(self.runtime.settings), batch)
        return [message.body for message in self.twilio.sent(OPERATOR)[before:]]

    def feed(self, name, age_min, error=None, scheduled=True):
        self.runtime.tables.feeds.put(
            FeedStatus(
                id=name,
                title="fires",
                refresh_s=300,
                stale_after_s=3600,
                expires_after_s=86400,
                scheduled=scheduled,
                error=error,
                attempted_at=self.at + timedelta(days=1),
                fetched_at=None if age_min is None else self.at - timedelta(minutes=age_min),
            )
        )

    def sent(self, state, code=None, scope="hiker", **fields):
        self.at += timedelta(seconds=1)
        times = {"created_at": self.at, "expires_at": self.at + timedelta(hours=1)}
        fields |= {"scope": scope, "address": "x", "state": state, "error_code": code}
        self.runtime.tables.messages.put(Message(id=str(next(self._ids)), **times, **fields))

    def model_ran(self, failure=None, status=None):
        run = Transcript(model="m", messages=[], failure=failure, http_status=status)
        turn = Turn(id="t", text="", address="x", transcript=run)
        execute(self.runtime.redis, tallies.turn_ended(turn))


@pytest.fixture
def desk(runtime, twilio):
    return Desk(runtime, twilio)


def test_bad_feeds_are_one_text_and_their_recovery_another(desk):
    desk.feed("perimeters", 130)
    desk.feed("heat", 6, FROZEN)
    (text,) = desk.wait(30)
    assert "perimeters (fires) is 2 h old" in text and "frozen" in text
    desk.feed("perimeters", 0)
    desk.feed("heat", 0)
    (text,) = desk.wait(20)
    assert text.endswith("Recovered: feed heat, feed perimeters.")
    desk.feed("heat", 200)
    assert len(desk.wait(5)) == 1


def test_a_blip_an_unneeded_feed_and_a_first_fetch_are_not_news(desk):
    desk.feed("unneeded", None, scheduled=False)
    desk.feed("first", None)
    desk.feed("blip", 6, "It timed out.")
    assert desk.wait(10) == []
    desk.feed("blip", 0)
    assert desk.wait(20) == []


def test_a_fault_that_flaps_is_one_incident(desk):
    texts = []
    for age_min in [200, 0] * 5:
        desk.feed("perimeters", age_min)
        texts += desk.wait(3)
    assert len(texts) == 1


def test_an_outage_of_every_feed_fits_one_text(desk):
    for n in range(60):
        desk.feed(f"a-rather-long-feed-name-{n}", None, "It did not answer – “timed out”.")
    (text,) = desk.wait(8)
    assert gsm.segments(text) <= 3
    assert "did not answer" in text and "more in the console" in text


@pytest.mark.parametrize("code", [30032, 30034, 11200])
def test_a_grave_code_is_told_at_once_and_silence_is_not_recovery(desk, code):
    desk.sent("failed", code, map_id="map")
    (text,) = desk.wait(1)
    assert str(code) in text
    desk.sent("delivered")
    assert desk.wait(25) == []
    desk.sent("sent", map_id="map")
    (text,) = desk.wait(10)
    assert f"Recovered: deliveries (error {code})" in text


def test_one_hiker_out_of_range_is_normal_but_filtering_is_not(desk):
    for _ in range(8):
        desk.sent("failed", 30003)
    assert desk.wait(2) == []
    for _ in range(10):
        desk.sent("delivered")
    for _ in range(3):
        desk.sent("failed", 30007)
    (text,) = desk.wait(2)
    assert "3 of the last 10, most with error 30007" in text


def test_messages_that_twilio_never_takes_are_reported(desk):
    desk.sent("sending")
    assert desk.wait(4) == []
    assert "for the provider to take them" in desk.wait(4)[0]


def test_a_failed_text_to_the_operator_prompts_no_other(desk, runtime):
    desk.feed("perimeters", 200)
    desk.wait(2)
    (text,) = runtime.tables.messages.scan()
    outbox.record(runtime, text.id, "failed", error_code=30034)
    assert desk.wait(30) == []


def test_two_schedulers_send_one_text(desk, runtime):
    spend.add(runtime.redis, "model", 25)
    spend.add(runtime.redis, "sms", 100)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: pager.check(runtime, now()), range(8)))
    (text,) = desk.wait(1)
    assert "SMS budget ($100)" in text and "model budget ($25)" in text


def test_a_text_outlives_a_crash_before_it_is_queued(desk, runtime, monkeypatch):
    def crash(*_):
        raise RedisError

    spend.add(runtime.redis, "sms", 100)
    with monkeypatch.context() as patch, pytest.raises(RedisError):
        patch.setattr(outbox, "post", crash)
        desk.wait(1)
    assert len(desk.wait(3)) == 1


@pytest.mark.parametrize(("status", "cause"), [(401, "API key"), (404, "model's name")])
def test_a_refused_key_or_name_is_told_at_once_but_an_overload_is_not(desk, status, cause):
    desk.model_ran("failed", 529)
    assert desk.wait(2) == []
    desk.model_ran("failed", status)
    assert cause in desk.wait(1)[0]
    desk.model_ran()
    assert "Recovered: the model" in desk.wait(7)[0]


def test_a_dead_worker_is_reported_once_it_has_had_time_to_restart(desk, runtime):
    runtime.redis.delete("alive:render")
    assert desk.wait(2) == []
    assert "No render worker" in desk.wait(3)[0]


def test_the_scheduler_hands_the_text_to_a_send_worker(desk, runtime):
    spend.add(runtime.redis, "sms", 100)
    scheduler.tick(runtime)
    (text,) = runtime.tables.messages.scan()
    assert (text.address, text.purpose) == (OPERATOR, "operator")
    assert runtime.tables.jobs.require(outbox.send_job_id(text)).queue == "send"
