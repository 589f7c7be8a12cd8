"""Getting a turn's reply to its provider."""

import asyncio
import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from trailtext.channels import outbox
from trailtext.errors import Pending
from trailtext.records.base import now
from trailtext.records.job import SendJob
from trailtext.records.message import Message
from trailtext.records.turn import Turn
from trailtext.stores import heartbeats
from trailtext_api.services import Services

T = TypeVar("T")

_LOOK_S = 3
_THREADS = ThreadPoolExecutor(32, "provider")
"""Apart from the others, so that a slow provider holds up neither the webhook nor other turns."""


async def call_provider(call: Callable[..., T], *arguments: object) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREADS, call, *arguments)


async def deliver(services: Services, turn: Turn, apology: str) -> None:
    """Return once the provider has the messages, so that the next answer cannot overtake them."""
    provider, messages = services.provider_of(turn), _messages(turn)
    if not (messages and provider.is_billed):
        for message in messages:
            link = await asyncio.to_thread(outbox.map_link, services.runtime, message)
            await asyncio.to_thread(provider.send, message, link, lambda: None)
        return
    await _send(services, messages)
    if now() - turn.created_at > outbox.MESSAGE_LIFE:
        words = await asyncio.to_thread(services.runtime.tables.messages.get, messages[0].id)
        if words and words.state == "failed" and not (words.sid or words.error_code):
            # An outage has outlasted the answer. Silence must not pass for good news.
            late = {"id": f"{turn.id}-late", "body": words.body if turn.urgent else apology}
            await _send(services, [_messages(turn)[0].model_copy(update=late)])


async def _send(services: Services, messages: list[Message]) -> None:
    """This process sends them itself if they are urgent, or if the send workers cannot."""
    if messages[0].purpose == "urgent":
        await call_provider(outbox.save, services.runtime, messages)
    elif await _by_a_worker(services, messages):
        return None
    batch = SendJob(message_ids=[message.id for message in messages])
    while True:
        try:
            return await call_provider(outbox.deliver, services.runtime, services.provider, batch)
        except Pending as pending:
            await asyncio.sleep(pending.patience_s)


async def _by_a_worker(services: Services, messages: list[Message]) -> bool:
    runtime, job_id = services.runtime, outbox.send_job_id(messages[0])

    def is_in_hand() -> bool:
        return bool(runtime.tables.jobs.get(job_id) and heartbeats.alive(runtime.redis, "send"))

    job = await services.jobs.wait(
        job_id, _LOOK_S, functools.partial(outbox.post, runtime, messages)
    )
    while job is None and await asyncio.to_thread(is_in_hand):
        job = await services.jobs.wait(job_id, _LOOK_S)
    return job is not None and job.state == "done"


def _messages(turn: Turn) -> list[Message]:
    """The words first and complete in themselves, then the map."""
    if turn.reply is None:
        return []
    words = Message(
        id=f"{turn.id}-text",
        scope=turn.scope,
        turn_id=turn.id,
        address=turn.address,
        via=turn.via,
        body=turn.reply.body,
        purpose="urgent" if turn.urgent else "answer",
        expires_at=now() + outbox.MESSAGE_LIFE,
    )
    picture = {"id": f"{turn.id}-map", "body": "", "map_id": turn.reply.map_id}
    return [words, words.model_copy(update=picture)] if turn.reply.map_id else [words]
