"""An alert from the moment it is committed until it has left, or has gone stale."""

import uuid
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Literal

from trailtext.channels import outbox
from trailtext.channels.admin import NO_REQUEST
from trailtext.channels.providers import explain
from trailtext.jobs import job_id_for
from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.job import AlertMapJob
from trailtext.records.message import Message
from trailtext.records.told import Told
from trailtext.records.watch import Alert, Watcher
from trailtext.runtime import Runtime

ALERT_LIFE = timedelta(minutes=20)
"""Past this it is rebuilt from the snapshots of the moment."""
_REPORT_WAIT = timedelta(minutes=5)
_OUT_OF_REACH_WAIT = timedelta(hours=2)
"""Each try is billed, and a phone can be out of signal for days."""


def add(
    watcher: Watcher,
    body: str,
    told: Mapping[str, Mapping[str, float]],
    at: datetime,
    map_of: str | None = None,
    shown: Sequence[Told] = (),
) -> None:
    """Put an alert on the record with what it tells each watch, so that one write holds both."""
    before: dict[str, dict[str, float | None]] = {}
    for watch_id, entries in told.items():
        known = watcher.memories[watch_id].told
        before[watch_id] = {key: known.get(key) for key in entries}
        known.update(entries)
    alert = Alert(
        id=f"alert-{uuid.uuid4()}",
        at=at,
        body=body,
        before=before,
        map_of=map_of,
        shown=list(shown),
    )
    watcher.alerts.append(alert)


def post(runtime: Runtime, reader: Conversation, alert: Alert) -> None:
    """Safe to repeat."""
    message = unasked(reader, alert.id, alert.body, "alert", alert.at + ALERT_LIFE)
    outbox.post(runtime, [message])
    if alert.map_of and message.state == "pending":
        picture = AlertMapJob(message_id=alert.id, watch_id=alert.map_of, told=alert.shown)
        job_id = job_id_for("illustrate", alert.id)
        runtime.jobs.submit("illustrate", picture, scope=reader.id, job_id=job_id)


def unasked(
    reader: Conversation,
    message_id: str,
    body: str,
    purpose: Literal["alert", "notice"],
    expires_at: datetime,
) -> Message:
    """A message that answers no text. Only a number that has texted us itself is sent one."""
    return Message(
        id=message_id,
        scope=reader.id,
        address=reader.address or "",
        via=reader.via,
        body=body,
        purpose=purpose,
        expires_at=expires_at,
        state="pending" if reader.via else "cancelled",
        note=None if reader.via else NO_REQUEST,
    )


def settle(runtime: Runtime, watcher: Watcher) -> list[Alert]:
    """Drop the alerts that have left, and take back what stale ones told.

    Returns those that are still to be posted.
    """
    unposted: list[Alert] = []
    # Newest first, so that taking two back restores what came before both.
    for alert in reversed(watcher.alerts[:]):
        fate = _fate(runtime, alert)
        if fate == "unposted":
            unposted.insert(0, alert)
        elif fate != "waiting":
            watcher.alerts.remove(alert)
        if fate == "stale":
            _take_back(watcher, alert)
    return unposted


def _fate(runtime: Runtime, alert: Alert) -> Literal["unposted", "waiting", "left", "stale"]:
    def withdraw(message: Message) -> bool:
        was_pending = message.state == "pending"
        message.state, message.note = "failed", "It grew too old to send, and is being rebuilt."
        return was_pending

    messages, age = runtime.tables.messages, now() - alert.at
    if age > ALERT_LIFE:
        messages.update(alert.id, withdraw)
    # The outbox gives an undelivered message one more try, whose fate is the one that counts.
    message = messages.get(f"{alert.id}-again") or messages.get(alert.id)
    if message is None or message.state == "pending":
        return "stale" if age > ALERT_LIFE else "unposted"
    failure = explain(message.error_code).kind if message.state == "failed" else None
    if failure and (not message.sid or failure == "expired"):
        return "stale" if age > ALERT_LIFE else "waiting"
    if failure == "unreachable":
        return "stale" if age > _OUT_OF_REACH_WAIT else "waiting"
    is_in_queue = message.state in ("queued", "sent") and age < ALERT_LIFE + _REPORT_WAIT
    return "waiting" if is_in_queue or message.state == "sending" else "left"


def _take_back(watcher: Watcher, alert: Alert) -> None:
    watcher.counted = [at for at in watcher.counted if at != alert.at]
    for watch_id, entries in alert.before.items():
        told = memory.told if (memory := watcher.memories.get(watch_id)) else {}
        for key, miles in entries.items():
            if miles is None:
                told.pop(key, None)
            elif key in told:
                told[key] = miles
