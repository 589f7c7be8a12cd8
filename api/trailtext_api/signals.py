"""Waiting from asyncio for what other processes do: one pub/sub reader, and a poll behind it."""

import asyncio
import contextlib
import random
from collections.abc import Callable, Iterator, Mapping
from typing import Generic, TypeVar

import structlog
from redis import RedisError
from redis.asyncio import Redis

from trailtext.records.job import Job
from trailtext.records.turn import Turn
from trailtext.settings import Settings
from trailtext.stores.table import Table

R = TypeVar("R", Job, Turn)
POLL_S = 1
_MOST_POLLED = 30
_RECONNECT_S = 0.5

log = structlog.get_logger()


class Endings(Generic[R]):
    """Hands jobs or turns to those waiting for them to end."""

    def __init__(self, table: Table[R], nudge: Callable[..., None] | None = None) -> None:
        """`nudge` is given the awaited records that have not ended, at each poll."""
        self._table: Table[R] = table
        self._nudge = nudge
        self._waiting: dict[str, list[asyncio.Future[R | None]]] = {}

    async def wait(
        self, key: str, timeout_s: float, start: Callable[[], R] | None = None
    ) -> R | None:
        """The ended record; None if it outlasts the wait or is erased.

        `start` runs in a thread once we are listening, so that a quick ending is not missed.
        """
        future: asyncio.Future[R | None] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(key, []).append(future)
        try:
            record = await asyncio.to_thread(start or (lambda: self._table.get(key)))
            if record is None or record.ended:
                return record
            deadline = asyncio.get_running_loop().time() + timeout_s
            while not future.done() and (left_s := deadline - future.get_loop().time()) > 0:
                await asyncio.wait([future], timeout=min(left_s, 5))
                if not future.done():
                    # The time may have run out only because this process was frozen.
                    record = await asyncio.to_thread(self._table.get, key)
                    if record is None or record.ended:
                        return record
            return future.result() if future.done() else None
        finally:
            self._waiting[key].remove(future)
            if not self._waiting[key]:
                del self._waiting[key]

    def hear(self, announcement: str) -> None:
        key, _, text = announcement.partition(" ")
        if key in self._waiting:
            self._deliver(self._table.model.model_validate_json(text))

    async def poll_forever(self) -> None:
        """Pub/sub keeps nothing, and a lost job announces nothing."""
        while True:
            # Most endings are heard before a whole pause has passed.
            before = set(self._waiting)
            await asyncio.sleep(POLL_S)
            if overdue := [key for key in self._waiting if key in before]:
                # Reading a whole backlog each second would slow the work that it waits for.
                overdue = random.sample(overdue, min(len(overdue), _MOST_POLLED))
                with _outliving_errors():
                    for record in await asyncio.to_thread(self._look, overdue):
                        self._deliver(record)

    def _look(self, keys: list[str]) -> list[R]:
        records = self._table.many(keys)
        if self._nudge:
            self._nudge(*(record for record in records if not record.ended))
        return [record for record in records if record.ended]

    def _deliver(self, record: R) -> None:
        for future in self._waiting.get(record.key, []):
            if not future.done():
                future.set_result(record)


async def listen_forever(settings: Settings, hearers: Mapping[str, Callable[[str], None]]) -> None:
    """Pass each channel's messages to its hearer, through any number of Redis restarts."""
    url = settings.redis_url.get_secret_value()
    while True:
        with _outliving_errors():
            async with (
                Redis.from_url(url, decode_responses=True, health_check_interval=5) as redis,
                redis.pubsub(ignore_subscribe_messages=True) as pubsub,
            ):
                await pubsub.subscribe(*hearers)
                while True:
                    if message := await pubsub.get_message(timeout=1):
                        hearers[message["channel"]](message["data"])
        await asyncio.sleep(_RECONNECT_S)


@contextlib.contextmanager
def _outliving_errors() -> Iterator[None]:
    """If one of these loops ended, the process would look healthy and wait for ever."""
    try:
        yield
    except (RedisError, OSError):
        pass
    except Exception:
        log.exception("listening failed")
