"""Texts that never reached the webhook, found in the provider's own log.

The log is read all the time, since an outage of the proxy or the network cannot be seen from here.
"""

import asyncio
from datetime import UTC, datetime, timedelta
from typing import cast

import structlog
from redis import RedisError

from trailtext.channels.provider import Unsure
from trailtext.records.base import now
from trailtext.runtime import Runtime
from trailtext.stores.inbox import SEEN_FOR
from trailtext_api.services import Services

_READ_UNTIL = "inbox:log-read-until"
_BEGAN = "inbox:log-began"
_EVERY_S = 60
_WEBHOOK_TRIES = timedelta(seconds=20)
"""A newer text may still come by the webhook, which says more of it."""
_LOG_LAG = timedelta(minutes=2)

log = structlog.get_logger()


async def recover_forever(services: Services) -> None:
    patience = timedelta(0)  # at the start, no webhook has been getting through
    while services.settings.has_twilio:
        try:
            await asyncio.to_thread(recover, services, patience)
            patience = _WEBHOOK_TRIES
        except (RedisError, Unsure) as error:
            log.warning("the provider's log was not read", error=type(error).__name__)
        except Exception:
            log.exception("missed texts could not be recovered")
        await asyncio.sleep(_EVERY_S)


def recover(services: Services, patience: timedelta = _WEBHOOK_TRIES) -> int:
    """Accept the texts that the inbox has never seen, oldest first. Returns how many."""
    runtime, until = services.runtime, now() - patience
    began = _began(runtime)
    read_until = _time(cast(str | None, runtime.redis.get(_READ_UNTIL))) or began
    # Nothing is read from so long ago that the inbox could have forgotten answering it.
    since = max(read_until - _LOG_LAG, began, now() - SEEN_FOR + timedelta(days=1))
    logged = [
        turn
        for number in _our_numbers(runtime)
        for turn in services.provider.received(number, since)
        if turn.created_at <= until
    ]
    missed = sorted(services.inbox.unseen(logged), key=lambda turn: turn.created_at)
    for turn in missed:
        turn.missed = True
    if missed:
        services.intake.accept_from_phones(missed)
        log.warning(f"{len(missed)} missed texts were found in the provider's log")
    runtime.redis.set(_READ_UNTIL, until.timestamp())
    return len(missed)


def _began(runtime: Runtime) -> datetime:
    """When the log was first read, or the last text before that. Earlier ones are not ours."""
    if began := _time(cast(str | None, runtime.redis.get(_BEGAN))):
        return began
    latest = runtime.tables.turns.page(1).items
    began = latest[0].created_at if latest else now()
    runtime.redis.set(_BEGAN, began.timestamp(), nx=True)
    return began


def _our_numbers(runtime: Runtime) -> set[str]:
    """A Messaging Service has several, which the settings do not list."""
    texted = {each.via for each in runtime.tables.conversations.page(20).items}
    return {
        number for number in (*texted, runtime.settings.twilio_from) if number and "+" in number
    }


def _time(stamp: str | None) -> datetime | None:
    return datetime.fromtimestamp(float(stamp), UTC) if stamp else None
