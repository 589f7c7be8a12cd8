import itertools
from datetime import timedelta

import pytest

from trailtext.channels import outbox
from trailtext.channels.twilio import Twilio
from trailtext.errors import Pending
from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.message import Message
from trailtext.stores import spend

HIKER = "+12025550101"


def message(name="m", body="Alder Fire 3mi E", **fields):
    fields = {"expires_at": now() + timedelta(hours=1)} | fields
    return Message(id=name, scope="hiker", address=HIKER, body=body, **fields)


@pytest.fixture
def deliver(runtime, twilio):
    twilio.fetch_media = False

    def deliver(*messages, settings=runtime.settings):
        outbox.deliver(runtime, Twilio(settings), outbox.save(runtime, messages))
        return runtime.tables.messages.require(messages[0].id)

    return deliver


def interrupt(runtime, deliver, sent):
    with pytest.raises(Pending):
        deliver(sent)
    runtime.tables.messages.set(sent.id, attempted_at=now() - timedelta(seconds=10))


def test_words_go_before_the_map_and_only_once(deliver, twilio, runtime):
    for _ in range(2):
        deliver(message(), message("map", "", map_id="token"))
    words, picture = twilio.sent()
    assert words.body == "Alder Fire 3mi E"
    assert int(words.form["ValidityPeriod"]) <= 3600
    assert picture.media_urls == [f"{runtime.settings.public_url}/m/token.jpg"]
    assert spend.today(runtime.redis, "sms") == pytest.approx(0.0125 + 0.03)


@pytest.mark.parametrize("fault", ["drop", 20500])
@pytest.mark.parametrize("accepted", [True, False])
def test_an_interrupted_send_arrives_exactly_once(deliver, twilio, runtime, fault, accepted):
    twilio.fail(fault, accepted=accepted)
    interrupt(runtime, deliver, message())
    assert deliver(message()).sid == twilio.sent()[0].sid
    assert len(twilio.sent()) == 1


def test_an_earlier_answer_in_the_same_words_is_not_taken_for_this_one(deliver, twilio, runtime):
    deliver(message("first"))
    twilio.fail("drop")
    interrupt(runtime, deliver, message("second"))
    deliver(message("second"))
    assert len(twilio.sent()) == 2


def test_a_throttled_message_holds_back_those_after_it(deliver, twilio):
    twilio.fail(20429)
    with pytest.raises(Pending):
        deliver(message("1", "one"), message("2", "two"))
    deliver(message("1", "one"), message("2", "two"))
    assert [sent.body for sent in twilio.sent()] == ["one", "two"]


def test_an_opt_out_at_twilio_is_recorded_and_only_urgent_replies_are_tried(deliver, twilio):
    twilio.fail(21610)
    assert deliver(message("1")).error_code == 21610
    assert deliver(message("2")).state == "cancelled"
    assert deliver(message("3", purpose="urgent")).state == "queued"


def test_a_recipient_without_mms_becomes_text_only(deliver, twilio, runtime):
    runtime.tables.conversations.put(Conversation(id="hiker", scope="hiker"))
    twilio.fail(21621)
    deliver(message(body="", map_id="token"))
    assert runtime.tables.conversations.require("hiker").text_only


def test_old_news_is_not_sent(deliver, twilio):
    assert deliver(message(expires_at=now() - timedelta(seconds=1))).state == "failed"
    assert twilio.sent() == []


@pytest.mark.parametrize("order", list(itertools.permutations(["queued", "sent", "delivered"])))
def test_late_reports_never_move_a_message_back(deliver, runtime, order):
    deliver(message())
    for state in order:
        outbox.record(runtime, "m", state)
    assert runtime.tables.messages.require("m").state == "delivered"


def test_sample_mode_refuses_real_twilio(deliver, runtime):
    settings = runtime.settings.model_copy(update={"sample": True, "twilio_url": None})
    refused = deliver(message(), settings=settings)
    assert (refused.state, refused.note) == (
        "failed",
        "Sample mode never sends through real Twilio.",
    )
