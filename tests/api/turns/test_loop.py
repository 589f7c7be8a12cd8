"""Model calls that need settings of their own. The rest is in `e2e/test_model_loop.py`."""

import asyncio

import pytest

from tests.standins.anthropic import call, error, say, use, verdict
from trailtext.reading.inbound import read_text
from trailtext.records.conversation import Conversation
from trailtext.records.turn import Transcript, Turn, Usage
from trailtext_api.services import Services
from trailtext_api.session import Session
from trailtext_api.turns.loop import run_model
from trailtext_api.turns.own_words import review
from trailtext_cli.sample.server import Response

OPENING = [{"role": "user", "content": "hello"}]


def in_a_session(settings, work, transcript=None):
    async def to_its_end():
        services = Services.open(settings.model_copy(update={"model_deadline_s": 0.5}))
        turn = Turn(id="t", text="hello", address="+12025550101", transcript=transcript)
        services.runtime.tables.turns.put(turn)
        session = Session(services, turn, Conversation(id="c"), read_text(turn.text))
        try:
            return await work(session)
        finally:
            await services.close()

    return asyncio.run(to_its_end())


def run(settings, transcript=None):
    return in_a_session(settings, lambda s: run_model(s, "A prompt.", OPENING), transcript)


@pytest.mark.parametrize("reply", [say("Late", delay_s=600), error(429, retry_after_s=600)])
def test_the_deadline_covers_a_slow_reply_and_a_long_retry_after(settings, anthropic, reply):
    anthropic.respond = lambda request: reply
    assert run(settings).failure == "The deadline passed."


def test_a_run_is_not_resumed_under_another_prompt(settings, anthropic):
    saved = Transcript(model=settings.model, prefix="of an older release", messages=OPENING)
    assert "changed" in run(settings, saved).failure
    assert anthropic.requests == []


def test_only_a_plain_yes_from_the_reviewer_lets_words_through(settings, anthropic):
    others = [
        verdict(False),
        verdict(delay_s=600),
        verdict(stop_reason="max_tokens"),
        say("Yes"),
        say('{"addsNothing": "true"}'),
        say('{"addsNothing": true, "but": 1}'),
        say("[true]"),
        say(""),
        use(call("approve")),
        error(401),
        Response(b"<html></html>", 200, "text/html"),
    ]
    anthropic.script(verdict(), *others)

    async def each_in_turn(session):
        return [await review(session, ["A fact."], ["Thanks."]) for _ in range(len(others) + 1)]

    first, *objections = in_a_session(settings, each_in_turn)
    assert (first, all(objections)) == (None, True)
    assert all("hello" not in str(request) for request in anthropic.requests)


def test_cache_reads_are_priced_by_their_setting(settings, anthropic):
    usage = {"input_tokens": 0, "output_tokens": 0, "cache_read_input_tokens": 2_000_000}
    anthropic.script(say("Hi", usage=usage))

    async def cost(session):
        await run_model(session, "A prompt.", OPENING)
        return session.turn.usage.usd

    assert in_a_session(settings.model_copy(update={"model_cache_read_usd": 0.25}), cost) == 0.5


def test_a_model_that_has_hung_three_times_is_not_waited_for_again(settings, anthropic):
    anthropic.respond = lambda request: say("Late", delay_s=600)

    async def failures(session):
        found = []
        for _ in range(4):
            session.turn.transcript, session.turn.usage = None, Usage()
            found.append((await run_model(session, "A prompt.", OPENING)).failure)
        return found

    *waited, last = in_a_session(settings, failures)
    assert waited == ["The deadline passed."] * 3 and "stopped answering" in last
