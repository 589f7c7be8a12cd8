"""Keywords among other texts from the same sender."""

import asyncio
import itertools
from datetime import timedelta

import pytest

from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.inbound import Inbound, Meaning
from trailtext.records.turn import Reply, Turn
from trailtext.statements import fixed
from trailtext_api import intake, missed_texts, quotas
from trailtext_api.services import Services
from trailtext_api.session import Session
from trailtext_api.turns import runner, urgent

LIMIT = 2
_names = itertools.count()


@pytest.fixture
def services(settings, twilio, monkeypatch, request):
    async def echo(session):
        return Reply(body=f"About {session.turn.text}", author="fixed")

    monkeypatch.setattr(runner, "answer", echo)
    monkeypatch.setattr("trailtext_api.turns.delivery._LOOK_S", 0.01)
    limit = getattr(request, "param", LIMIT)
    services = Services.open(settings.model_copy(update={"sender_hourly_limit": limit}))
    yield services
    asyncio.run(services.close())


@pytest.fixture
def burst(services, twilio):
    """Accepts texts, answers them with the ordinary lane a step ahead, and gives the replies."""

    async def drain(inbox):
        while claims := inbox.claim(1):
            await runner.run_turn(services, inbox, *claims)
            inbox.finish(*claims)

    async def drain_both():
        await asyncio.gather(drain(services.inbox), drain(services.urgent_inbox))

    def send(*texts):
        before = len(twilio.sent())
        numbers = {"address": "+12025550101", "via": "+12025550100"}
        for text in texts:
            services.intake.accept(Turn(id=f"t{next(_names)}", scope="hiker", text=text, **numbers))
        asyncio.run(drain_both())
        return [message.body for message in twilio.sent()[before:]]

    return send


def test_an_emergency_and_a_question_sent_after_forget_are_answered(burst, services):
    erased, emergency, answer = burst("old", "FORGET", "SOS trapped 44.2000, -121.5000", "new")
    assert "erased" in erased
    assert "44.2" in emergency
    assert answer == "About new"
    kept = [turn.text[:3] for turn in services.runtime.tables.turns.scan()]
    assert kept == ["SOS", "new"]


def test_a_stop_sent_after_forget_is_obeyed(burst, services):
    burst("FORGET", "STOP")
    assert services.runtime.senders.standing("hiker") == "opted_out"


def test_a_question_sent_with_start_is_answered(burst):
    burst("STOP")
    assert burst("START", "Bend")[1:] == ["About Bend"]


def test_forget_leaves_nothing_but_cannot_be_repeated_to_shed_the_limit(burst, services):
    burst("a", "b")
    burst("FORGET")
    assert services.runtime.redis.keys("*hiker*") == []
    assert burst("c", "d") == ["About c", "About d"]
    burst("FORGET")
    (refusal,) = burst("e")
    assert refusal.startswith("Too many")


def test_keywords_are_obeyed_but_not_confirmed_without_end(burst, services, monkeypatch):
    monkeypatch.setattr(quotas, "KEYWORD_HOURLY_LIMIT", 3)
    assert len(burst(*["HELP"] * 4, "STOP")) == 3
    assert services.runtime.senders.standing("hiker") == "opted_out"
    assert "911" in burst("SOS I am trapped")[0]


def test_a_question_in_an_emergency_text_is_answered_after_the_fixed_reply(burst):
    text = "we are stranded. any fires near Bend?"
    (sos,) = burst(text)
    assert "NO ONE has been alerted" in sos
    assert burst() == [f"About {text}"]
    assert len(burst("we are stranded") + burst()) == 1


def test_an_emergency_that_a_surge_left_unclassified_is_caught_before_any_limit(
    burst, services, classifier, monkeypatch
):
    services.reader.load_classifier()
    monkeypatch.setattr(intake, "_CLASSIFYING_S", 0)
    replies = burst("Bend", "Etna", "Weed", "chest feels tight and my left arm is numb")
    assert replies[2].startswith("Too many")
    assert "NO ONE has been alerted" in replies[3]


def test_an_emergency_that_may_be_a_suicide_is_also_told_of_988(services):
    def reply(crisis):
        meaning = Meaning(request="", probability=0, crisis=crisis)
        inbound = Inbound(text="", urgency="certain", meaning=meaning)
        turn, reader = Turn(id="t", text="", address=""), Conversation(id="a", scope="a")
        return urgent.emergency(Session(services, turn, reader, inbound)).body

    assert ["988" in reply(crisis) for crisis in (0.02, 0.3)] == [False, True]


def exchanges(burst, first, respond):
    """How many replies go before a machine that answers each one has nothing to answer."""
    waiting, count = burst(first), 0
    while waiting and count < 100:
        count += len(waiting)
        waiting = burst(*(text for reply in waiting for text in respond(reply, count)))
    return count


@pytest.mark.parametrize("services", [1000], indirect=True)
@pytest.mark.parametrize(
    ("respond", "most"),
    [
        (lambda reply, n: ["Auto-reply: if this is an emergency, call 911"], 7),
        (lambda reply, n: [f"Thanks! Your ticket is #{n}.", "We will be in touch."], 7),
        (lambda reply, n: [f"Could not deliver: {reply[:80]}"], 10),
        (lambda reply, n: [fixed.say("emergency", Conversation(id="a", scope="a"))], 7),
        (lambda reply, n: [f"SOS I am trapped and bleeding {'x' * n}"], 21),
    ],
    ids=["mentions 911", "two texts", "echo", "another copy of us", "never the same"],
)
def test_a_loop_with_a_machine_ends(burst, respond, most):
    assert exchanges(burst, "any fires near the north fork trailhead today", respond) <= most


@pytest.mark.parametrize("services", [1000], indirect=True)
def test_a_person_who_repeats_themselves_is_answered(burst, services):
    for text, times in [("fires near Etna", 7), ("zoom in", 7), ("SOS trapped by fire", 5)]:
        assert [len(burst(text)) for _ in range(times)] == [1] * times
    assert burst("SOS trapped by fire") == []
    assert "44.2" in burst("SOS trapped by fire 44.2000, -121.5000")[0]
    messages = services.runtime.tables.messages
    for key in messages.keys(None):
        messages.set(key, created_at=now() - timedelta(minutes=6))
    assert "911" in burst("SOS trapped by fire")[0]


def test_a_text_that_missed_the_webhook_is_answered_once_and_told_of_the_delay(
    burst, services, twilio
):
    def logged(text, hours_ago):
        form = twilio.inbound("+12025550101", text)
        twilio.received[-1].created = now() - timedelta(hours=hours_ago)
        return form

    logged("from before the service had this number", 9)
    heard = services.provider.read_text(logged("heard", 5))
    heard.created_at -= timedelta(hours=5)
    services.intake.accept_from_phones([heard])
    burst()
    logged("second", 2), logged("first", 3), logged("still on its way to the webhook", 0)
    assert [missed_texts.recover(services) for _ in range(2)] == [2, 0]
    assert burst() == [
        "About first Sorry for the delay: you sent this 3 hours ago.",
        "About second Sorry for the delay: you sent this 2 hours ago.",
    ]
