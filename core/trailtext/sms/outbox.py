"""Outbound messages: saved first, sent once and in order, and followed to the handset."""

from collections.abc import Sequence
from datetime import timedelta

import structlog

from trailtext.errors import Pending
from trailtext.jobs import job_id_for
from trailtext.monitoring import tallies
from trailtext.records.base import Value, now
from trailtext.records.job import Job
from trailtext.records.message import Message, MessageState
from trailtext.runtime import Runtime
from trailtext.settings import Settings
from trailtext.sms import gsm
from trailtext.sms.provider import Provider, Refused, Throttled, Unsure
from trailtext.stores import spend

MESSAGE_LIFE = timedelta(hours=1)
"""How long an answer is worth delivering, in our queue and in Twilio's."""

_SETTLE = timedelta(seconds=3)
"""How long an interrupted request may take to show in Twilio's list."""
_OPTED_OUT = 21610
_NO_MMS = (21621, 30011)
_PROGRESS: dict[MessageState, int] = {
    "pending": 0,
    "cancelled": 1,
    "sending": 1,
    "queued": 2,
    "sent": 3,
    "failed": 4,
    "delivered": 5,
}

log = structlog.get_logger()


class Batch(Value):
    """The payload of a send job."""

    message_ids: list[str]


def save(runtime: Runtime, messages: Sequence[Message]) -> Batch:
    """Write messages that have not been written before."""
    for message in messages:
        runtime.tables.messages.create(message)
    return Batch(message_ids=[message.id for message in messages])


def post(runtime: Runtime, messages: Sequence[Message]) -> Job:
    """Have a send worker deliver one person's messages in order. Safe to repeat."""
    first = messages[0]
    return runtime.jobs.submit(
        "send",
        save(runtime, messages),
        scope=first.scope,
        job_id=send_job_id(first),
        turn_id=first.turn_id,
    )


def send_job_id(first: Message) -> str:
    return job_id_for("send", first.id)


def deliver(runtime: Runtime, provider: Provider, batch: Batch) -> None:
    """Send what is unsent. Raises `Pending` when it should be called again later."""
    for message in runtime.tables.messages.many(batch.message_ids):
        try:
            if message.state == "sending":
                message = _recover(runtime, provider, message)
            if message.state == "pending":
                _send(runtime, provider, message)
        except Refused as refusal:
            record(runtime, message.id, "failed", error_code=refusal.code, note=str(refusal))
        except (Throttled, Unsure) as trouble:
            log.warning("send postponed", reason=str(trouble))
            waited_s = (now() - message.created_at).total_seconds()
            raise Pending(None, min(60, max(1, waited_s / 4))) from None


def record(
    runtime: Runtime,
    message_id: str,
    state: MessageState,
    *,
    sid: str | None = None,
    error_code: int | None = None,
    note: str | None = None,
) -> None:
    """Note what Twilio says of a message. Its reports come in any order, so only move forward."""
    moved = False

    def advance(message: Message) -> None:
        nonlocal moved
        message.sid = message.sid or sid
        if moved := _PROGRESS[state] > _PROGRESS[message.state]:
            message.state, message.error_code, message.note = state, error_code, note

    message = runtime.tables.messages.update(message_id, advance)
    if message and moved:
        tallies.delivery_moved(runtime.redis, message)
    if message and state == "failed":
        log.error("delivery failed", code=error_code, turn=message.turn_id)
        if error_code == _OPTED_OUT:
            runtime.senders.mark(message.scope, "opted_out")
        elif error_code in _NO_MMS:
            runtime.tables.conversations.set(message.scope, text_only=True)


def cancel_pending(runtime: Runtime, scope: str) -> None:
    for message in runtime.tables.messages.scan(scope=scope):
        if message.purpose != "urgent":
            _move(runtime, message, "pending", "cancelled", "The sender opted out.")


def _send(runtime: Runtime, provider: Provider, message: Message) -> None:
    standing = runtime.senders.standing(message.scope)
    if standing == "blocked" or (standing and message.purpose != "urgent"):
        _move(runtime, message, "pending", "cancelled", f"The sender is {standing}.")
    elif now() > message.expires_at:
        record(runtime, message.id, "failed", note="It grew too old to send.")
    elif sending := _move(runtime, message, "pending", "sending"):
        try:
            sid = provider.send(sending)
        except Throttled:
            _move(runtime, sending, "sending", "pending")
            raise
        _accepted(runtime, sending, sid)


def _recover(runtime: Runtime, provider: Provider, message: Message) -> Message:
    """Twilio's create has no idempotency key, so ask it before sending a second time."""
    if now() > message.expires_at:
        raise Refused("Twilio never confirmed it.")
    if message.attempted_at and now() - message.attempted_at < _SETTLE:
        raise Unsure("An interrupted request may still be on its way.")
    for sid in provider.lookalikes(message):
        if not runtime.tables.messages.count(sid=sid):
            _accepted(runtime, message, sid)
            return message
    return _move(runtime, message, "sending", "pending") or message


def _accepted(runtime: Runtime, message: Message, sid: str) -> None:
    record(runtime, message.id, "queued", sid=sid)
    spend.add(runtime.redis, "sms", price_usd(runtime.settings, message))


def price_usd(settings: Settings, message: Message) -> float:
    if message.map_id:
        return settings.mms_usd
    return settings.sms_segment_usd * gsm.segments(message.body)


def _move(
    runtime: Runtime, seen: Message, old: MessageState, new: MessageState, note: str | None = None
) -> Message | None:
    """Of all who saw this attempt in the old state, one moves it."""

    def change(message: Message) -> bool:
        if (message.state, message.attempts) != (old, seen.attempts):
            return False
        message.state, message.note = new, note
        if new == "sending":
            message.attempts, message.attempted_at = message.attempts + 1, now()
        return True

    return runtime.tables.messages.update(seen.id, change)
