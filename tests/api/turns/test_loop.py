"""The loop's limits that need settings of their own. The rest is in `e2e/test_model_loop.py`."""

import asyncio

import pytest

from tests.standins.anthropic import error, say
from trailtext.reading.inbound import read_text
from trailtext.records.conversation import Conversation
from trailtext.records.turn import Transcript, Turn
from trailtext_api.services import Services
from trailtext_api.turns.loop import run_model
from trailtext_api.turns.session import Session

OPENING = [{"role": "user", "content": "hello"}]


def run(settings, transcript=None):
    async def to_its_end():
        services = Services.open(settings.model_copy(update={"model_deadline_s": 0.5}))
        turn = Turn(id="t", text="hello", address="+12025550101", transcript=transcript)
        services.runtime.tables.turns.put(turn)
        session = Session(services, turn, Conversation(id="c"), read_text(turn.text))
        try:
            return await run_model(session, "A prompt.", OPENING, lambda: None)
        finally:
            await services.close()

    return asyncio.run(to_its_end())


@pytest.mark.parametrize("reply", [say("Late", delay_s=600), error(429, retry_after_s=600)])
def test_the_deadline_covers_a_slow_reply_and_a_long_retry_after(settings, anthropic, reply):
    anthropic.respond = lambda request: reply
    assert run(settings).failure == "The deadline passed."


def test_a_run_is_not_resumed_under_another_prompt(settings, anthropic):
    saved = Transcript(model=settings.model, prefix="of an older release", messages=OPENING)
    assert "changed" in run(settings, saved).failure
    assert anthropic.requests == []
