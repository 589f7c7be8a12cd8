"""Turns whose process wakes after being replaced, or whose helpers fail."""

import asyncio
import gc
from datetime import timedelta

import pytest

from tests.standins.anthropic import say
from trailtext.channels import outbox
from trailtext.reading.inbound import read_text
from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.message import Message
from trailtext.records.turn import Reply, Turn
from trailtext.stores import heartbeats
from trailtext_api import quotas
from trailtext_api.services import Services
from trailtext_api.session import Session, Superseded
from trailtext_api.turns.delivery import deliver
from trailtext_api.turns.runner import run_turn


@pytest.fixture
def services(settings, twilio):
    services = Services.open(settings)
    yield services
    asyncio.run(services.close())


def turn(name="t", text="?", **fields):
    return Turn(id=name, scope="hiker", text=text, address="+12025550101", **fields)


def answer_next(services, inbox):
    (claim,) = inbox.claim(1)
    asyncio.run(run_turn(services, inbox, claim))
    inbox.finish(claim)


def test_a_lapsed_claim_cannot_take_a_turn_back(services):
    turns, inbox = services.runtime.tables.turns, services.inbox
    services.intake.accept(turn())
    (old,) = inbox.claim(1)
    services.runtime.redis.zadd("inbox:normal:due", {old.lane: 0})
    (new,) = inbox.claim(1)
    turns.set("t", state="running", owner=new.owner)
    asyncio.run(run_turn(services, inbox, old))
    assert turns.require("t").owner == new.owner
    asyncio.run(run_turn(services, inbox, new))
    assert turns.require("t").state == "answered"


def test_a_replaced_process_cannot_change_the_conversation(services):
    tables, conversation = services.runtime.tables, Conversation(id="hiker", scope="hiker")
    tables.conversations.put(conversation)
    tables.turns.put(turn(owner="new"))
    session = Session(services, turn(owner="old"), conversation, read_text("?"))
    with pytest.raises(Superseded):
        asyncio.run(session.remember(lambda stored: setattr(stored, "units", "km")))
    assert tables.conversations.require("hiker").units == "mi"


def test_an_overtaken_text_does_not_bring_back_an_older_position(services):
    services.intake.accept(turn("1", "44.1000, -121.5000", created_at=now() - timedelta(hours=1)))
    services.runtime.tables.turns.set("1", reply=Reply(body="Saved.", author="fixed"))
    services.intake.accept(turn("2", "trapped by fire 44.2000, -121.5000"))
    answer_next(services, services.urgent_inbox)
    answer_next(services, services.inbox)
    assert services.runtime.tables.conversations.require("hiker").position.lat == 44.2


def test_an_answered_turn_is_freed_without_the_cycle_collector(anthropic, services):
    def sessions():
        return sum(type(each) is Session for each in gc.get_objects())

    async def answer_and_hang_up():
        await run_turn(services, services.inbox, *services.inbox.claim(1))
        await services.anthropic.close()

    anthropic.script(say("Send a place."))
    services.intake.accept(turn(text="hello there"))
    gc.collect()
    before = sessions()
    gc.disable()
    try:
        asyncio.run(answer_and_hang_up())
        assert sessions() == before
    finally:
        gc.enable()
    assert services.runtime.tables.turns.require("t").transcript.draft == "Send a place."


def test_a_bug_before_the_answer_still_gets_the_sender_words(services, monkeypatch):
    monkeypatch.setattr(quotas, "allowance", lambda *_: 1 / 0)
    services.intake.accept(turn())
    answer_next(services, services.inbox)
    assert "NOT an all-clear" in services.runtime.tables.turns.require("t").reply.body


@pytest.mark.parametrize("trouble", ["no worker", "a failed job"])
def test_the_api_sends_what_the_send_workers_cannot(services, twilio, monkeypatch, trouble):
    runtime, post = services.runtime, outbox.post
    monkeypatch.setattr("trailtext_api.turns.delivery._LOOK_S", 0.01)
    if trouble == "a failed job":
        heartbeats.beat(runtime.redis, "send", "worker")
        fail = lambda *given: runtime.tables.jobs.set(post(*given).id, state="failed")  # noqa: E731
        monkeypatch.setattr(outbox, "post", fail)
    answered = turn(via="+12025550100", reply=Reply(body="Alder Fire", author="fixed"))
    asyncio.run(deliver(services, answered, "Sorry"))
    assert [message.body for message in twilio.sent()] == ["Alder Fire"]


@pytest.mark.parametrize("had_gone", [False, True])
def test_an_answer_that_an_outage_outlasted_becomes_an_apology(
    services, twilio, monkeypatch, had_gone
):
    monkeypatch.setattr("trailtext_api.turns.delivery._LOOK_S", 0.01)
    then, reply = now() - timedelta(hours=3), Reply(body="No fires reported", author="fixed")
    old = turn(via="+12025550100", reply=reply, created_at=then)
    times = {"created_at": then, "attempted_at": then, "expires_at": then + outbox.MESSAGE_LIFE}
    words = Message(id="t-text", address=old.address, body=reply.body, state="sending", **times)
    services.runtime.tables.messages.put(words)
    if had_gone:
        services.provider.send(words, None, lambda: None)
    for _ in range(2):
        asyncio.run(deliver(services, old, "Sorry"))
    assert [message.body for message in twilio.sent()] == [reply.body if had_gone else "Sorry"]
