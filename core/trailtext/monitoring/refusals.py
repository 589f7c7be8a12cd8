"""Webhooks that the provider seems to have sent, and that were refused for their signature."""

from datetime import UTC, datetime
from typing import NamedTuple

from redis import Redis

from trailtext.records.base import now
from trailtext.stores.commands import execute

_KEY = "monitoring:refused-webhooks"
_KEPT_S = 86400


class Refusals(NamedTuple):
    webhooks: int
    last_at: datetime


def note(redis: Redis) -> None:
    noted = [("HINCRBY", _KEY, "webhooks", 1), ("HSET", _KEY, "last_at", now().timestamp())]
    execute(redis, [*noted, ("EXPIRE", _KEY, _KEPT_S)])


def clear(redis: Redis) -> None:
    redis.delete(_KEY)


def read(redis: Redis) -> Refusals | None:
    count, last = redis.hmget(_KEY, ["webhooks", "last_at"])
    return (
        Refusals(int(count), datetime.fromtimestamp(float(last), UTC)) if count and last else None
    )
