"""Keywords among other texts from the same sender."""

import asyncio
import itertools

import pytest

from trailtext.records.turn import Reply, Turn
from trailtext_api.services import Services
from trailtext_api.turns import intake, quotas, runner

LIMIT = 2
_names = itertools.count()


@pytest.fixture
def services(settings, twilio, monkeypatch):
    async def echo(session):
        return Reply(body=f"About {session.turn.text}", author="fixed")

    monkeypatch.setattr(runner, "answer", echo)
    monkeypatch.setattr("trailtext_api.turns.delivery._LOOK_S", 0.01)
    services = Services.open(settings.model_copy(update={"sender_hourly_limit": LIMIT}))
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
