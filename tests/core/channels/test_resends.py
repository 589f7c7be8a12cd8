"""Twilio's error codes, and sends that are interrupted at the worst moment."""

import itertools
from datetime import timedelta

import pytest

from trailtext.channels import gsm, outbox
from trailtext.channels.twilio import Twilio
from trailtext.errors import Pending
from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.message import Message

LONG = "Alder Fire is 3mi E of mile 2431, 10% contained. " * 5 + "NOT an all-clear. Mapped 9am PDT."


@pytest.fixture
def send(runtime, twilio):
    twilio.fetch_media = False
    runtime.tables.conversations.put(Conversation(id="hiker", scope="hiker"))

    def send(name="m", body=LONG, provider=None, **fields):
        fields |= {"scope": "hiker", "turn_id": name, "expires_at": now() + timedelta(hours=1)}
        message = Message(id=name, address="+12025550101", body=body, **fields)
        batch = outbox.save(runtime, [message])
        outbox.deliver(runtime, provider or Twilio(runtime.settings), batch)

    return send


@pytest.fixture
def fail(runtime, twilio):
    def fail(name, code):
        """Report a failure, run the send jobs that it makes, and return what they sent."""
        before = len(twilio.sent())
        outbox.record(runtime, name, "failed", error_code=code)
        for job in runtime.tables.jobs.scan(kind="send"):
            outbox.deliver(runtime, Twilio(runtime.settings), job.payload)
        return [message.body for message in twilio.sent()[before:]]

    return fail


@pytest.mark.parametrize("code", [30003, 30008])
def test_words_that_missed_the_handset_go_once_more(send, fail, code):
    send()
    assert [fail("m", code), fail("m", code), fail("m-again", code)] == [[LONG], [], []]


def test_old_news_a_map_and_an_overtaken_answer_do_not_go_again(send, fail):
    send("old", purpose="alert", created_at=now() - timedelta(minutes=16))
    send("alert", "New fire", purpose="alert")
    send("overtaken")
    send("map", "", map_id="token")
    assert [fail(name, 30003) for name in ("old", "overtaken", "map")] == [[], [], []]
    assert fail("alert", 30003) == ["New fire"]


def test_a_text_too_large_goes_as_single_segments_that_lose_no_word(send, fail):
    send()
    parts = fail("m", 30019)
    assert [(part[:4], gsm.segments(part)) for part in parts] == [("1/2 ", 1), ("2/2 ", 1)]
    assert " ".join(part[4:] for part in parts) == LONG
    assert fail("m-again-1", 30019) == []


@pytest.mark.parametrize("code", [30005, 30006, 30007, 30032, 30034, 11200, 12300, None])
def test_other_reported_failures_are_given_up(send, fail, runtime, code):
    send()
    assert fail("m", code) == []
    assert runtime.tables.messages.require("m").error_code == code
    assert runtime.senders.standing("hiker") is None


@pytest.mark.parametrize("code", [21211, 21408, 21602, 21604, 21614, 21617, 21620, 21623])
def test_a_refused_message_is_tried_once(send, twilio, runtime, code):
    twilio.fail(code)
    for _ in range(2):
        send()
    assert (runtime.tables.messages.require("m").error_code, twilio.sent()) == (code, [])


def test_a_report_of_no_mms_makes_the_sender_text_only(send, fail, runtime):
    send(body="", map_id="token")
    outbox.record(runtime, "m", "failed")  # one report may lack the code that another has
    fail("m", 30011)
    assert runtime.tables.conversations.require("hiker").text_only


def test_a_failure_stands_against_late_reports_but_not_against_a_delivery(send, fail, runtime):
    for number, order in enumerate(itertools.permutations(["queued", "sent", "failed"])):
        send(str(number))
        for state in order:
            outbox.record(runtime, str(number), state, error_code=30005)
        assert runtime.tables.messages.require(str(number)).state == "failed"
    send()
    outbox.record(runtime, "m", "delivered")
    assert fail("m", 30003) == []


class Stalling(Twilio):
    """Frozen between recording "sending" and making the request."""

    def __init__(self, settings, meanwhile):
        super().__init__(settings)
        self.meanwhile = meanwhile

    def send(self, message, map_link, confirm):
        self.meanwhile()
        return super().send(message, map_link, confirm)


@pytest.fixture
def pass_time(monkeypatch):
    return lambda: monkeypatch.setattr(outbox, "now", lambda: now() + timedelta(seconds=8))


def test_a_sender_that_wakes_after_being_replaced_sends_nothing(send, twilio, runtime, pass_time):
    with pytest.raises(Pending):
        send(provider=Stalling(runtime.settings, lambda: pass_time() or send()))
    assert len(twilio.sent()) == 1


def test_a_sender_that_stalled_but_was_not_replaced_goes_on(send, twilio, runtime, pass_time):
    send(provider=Stalling(runtime.settings, pass_time))
    assert len(twilio.sent()) == runtime.tables.messages.require("m").attempts == 1


def test_a_batch_does_not_pass_a_message_that_another_process_has_just_taken(
    send, twilio, runtime, monkeypatch
):
    def taken_meanwhile(*_):
        runtime.tables.messages.set("m", state="sending", attempted_at=now())

    monkeypatch.setattr(runtime.senders, "standing", taken_meanwhile)
    with pytest.raises(Pending):
        send()
    assert twilio.sent() == []
