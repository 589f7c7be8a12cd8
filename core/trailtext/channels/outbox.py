"""Outbound messages: saved first, sent once and in order, and followed to the handset."""

from collections.abc import Sequence
from datetime import timedelta

import structlog

from trailtext.channels import gsm, resends
from trailtext.channels.provider import Provider, Refused, Throttled, Unsure
from trailtext.channels.providers import explain
from trailtext.errors import Pending
from trailtext.jobs import job_id_for
from trailtext.records.base import now
from trailtext.records.job import Job, SendJob
from trailtext.records.map import map_url
from trailtext.records.message import Message, MessageState
from trailtext.runtime import Runtime
from trailtext.settings import Settings
from trailtext.stores import spend, tallies
from trailtext.stores.commands import Command

MESSAGE_LIFE = timedelta(hours=1)
"""How long an answer is worth delivering, in our queue and in the provider's."""

_SETTLE = timedelta(seconds=3)
"""How long an interrupted request may take to show in the provider's list."""
_STALL = timedelta(seconds=1)
"""A sender that has stalled for longer may have been taken for dead, so it asks before going on."""
_UNSENT = ("pending", "sending")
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


def save(runtime: Runtime, messages: Sequence[Message]) -> SendJob:
    """Write messages that have not been written before."""
    for message in messages:
        runtime.tables.messages.create(message)
    return SendJob(message_ids=[message.id for message in messages])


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


def deliver(runtime: Runtime, provider: Provider, batch: SendJob) -> None:
    """Send what is unsent. Raises `Pending` when it should be called again later."""
    for message_id in batch.message_ids:
        # Another process may be at the same batch, so the next waits until this is seen to be gone.
        while (message := runtime.tables.messages.get(message_id)) and message.state in _UNSENT:
            _try(runtime, provider, message)


def record(
    runtime: Runtime,
    message_id: str,
    state: MessageState,
    *,
    sid: str | None = None,
    error_code: int | None = None,
    note: str | None = None,
    seen: Message | None = None,
    then: Sequence[Command] = (),
) -> None:
    """Note what the provider says of a message. Reports come in any order: only move forward."""
    moved = False
    if cause := explain(error_code).cause:
        note = f"Not delivered: {cause}."

    def advance(message: Message) -> None:
        nonlocal moved
        message.sid = message.sid or sid
        if moved := _PROGRESS[state] > _PROGRESS[message.state]:
            message.state, message.error_code, message.note = state, error_code, note
        elif message.state == state == "failed" and error_code and not message.error_code:
            message.error_code, message.note = error_code, note

    def counted(message: Message) -> list[Command]:
        return [*(tallies.delivery_moved(message) if moved else []), *then]

    message = runtime.tables.messages.update(message_id, advance, seen=seen, then=counted)
    # A failure that is reported after the delivery changes nothing.
    if message and message.state == state == "failed":
        log.error("delivery failed", code=error_code, turn=message.turn_id)
        _act_on_failure(runtime, message)


def cancel_pending(runtime: Runtime, scope: str) -> None:
    for message in runtime.tables.messages.scan(scope=scope):
        if message.purpose != "urgent":
            _move(runtime, message, "pending", "cancelled", "The sender opted out.")


def _act_on_failure(runtime: Runtime, failed: Message) -> None:
    """Safe to repeat. After any other kind of failure, sending again would not help."""
    kind = explain(failed.error_code).kind
    if kind == "opted_out":
        runtime.senders.mark(failed.scope, "opted_out")
    elif kind in ("sender_has_no_mms", "recipient_has_no_mms"):
        runtime.tables.conversations.set(failed.scope, text_only=True)
    elif again := resends.replacements(runtime.tables.messages, failed):
        post(runtime, again)


def _try(runtime: Runtime, provider: Provider, message: Message) -> None:
    try:
        if message.state == "sending":
            _recover(runtime, provider, message)
        else:
            _send(runtime, provider, message)
    except Refused as refusal:
        record(runtime, message.id, "failed", error_code=refusal.code, note=str(refusal))
    except (Throttled, Unsure) as trouble:
        log.warning("send postponed", reason=str(trouble))
        waited_s = (now() - message.created_at).total_seconds()
        raise Pending(None, min(60, max(1, waited_s / 4))) from None


def _send(runtime: Runtime, provider: Provider, message: Message) -> None:
    standing = runtime.senders.standing(message.scope, message.address)
    if standing == "blocked" or (standing and message.purpose != "urgent"):
        _move(runtime, message, "pending", "cancelled", f"The sender is {standing}.")
    elif now() > message.expires_at:
        record(runtime, message.id, "failed", note="It grew too old to send.")
    elif sending := _move(runtime, message, "pending", "sending"):
        _hand_over(runtime, provider, sending)


def _hand_over(runtime: Runtime, provider: Provider, sending: Message) -> None:
    def confirm() -> None:
        nonlocal sending
        while sending.attempted_at and now() - sending.attempted_at > _STALL:
            if not (still := _move(runtime, sending, "sending", "sending")):
                raise Unsure("Another process has taken the message over.")
            sending = still

    try:
        sid = provider.send(sending, map_link(runtime, sending), confirm)
    except Throttled:
        _move(runtime, sending, "sending", "pending")
        raise
    _accepted(runtime, sending, sid)


def _recover(runtime: Runtime, provider: Provider, message: Message) -> None:
    """A send has no idempotency key, so ask the provider before sending a second time."""
    if message.attempted_at and (left := message.attempted_at + _SETTLE - now()) > timedelta(0):
        raise Pending(None, left.total_seconds())
    try:
        candidates = provider.find_sent(message)
    except Unsure:
        if now() > message.expires_at:
            raise Refused("The provider never confirmed it.") from None
        raise
    for sid in candidates:
        if not runtime.tables.messages.count(sid=sid):
            _accepted(runtime, message, sid)
            return
    _move(runtime, message, "sending", "pending")


def _accepted(runtime: Runtime, message: Message, sid: str) -> None:
    paying = spend.charging(message.scope, price_usd(runtime.settings, message))
    record(runtime, message.id, "queued", sid=sid, seen=message, then=paying)


def map_link(runtime: Runtime, message: Message) -> str | None:
    """The link to a message's map, whose ending depends on whether it is animated."""
    if message.map_id is None:
        return None
    public_url, drawn = runtime.settings.public_url, runtime.tables.maps.get(message.map_id)
    return drawn.url(public_url) if drawn else map_url(public_url, message.map_id)


def price_usd(settings: Settings, message: Message) -> float:
    if message.map_id:
        return settings.mms_usd
    return settings.sms_segment_usd * gsm.segments(message.body)


def _move(
    runtime: Runtime, seen: Message, old: MessageState, new: MessageState, note: str | None = None
) -> Message | None:
    """Of all who saw this attempt in the old state, one moves it."""

    def change(message: Message) -> bool:
        if (message.state, message.attempted_at) != (old, seen.attempted_at):
            return False
        message.state, message.note = new, note
        if new == "sending":
            message.attempts, message.attempted_at = message.attempts + (old != new), now()
        return True

    return runtime.tables.messages.update(seen.id, change, seen=seen)
