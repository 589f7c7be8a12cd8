"""Which workers and schedulers are alive."""

import time
from typing import cast

from redis import Redis

INTERVAL_S = 2
_SILENCE_S = 10


def beat(redis: Redis, role: str, name: str) -> None:
    key, now = f"alive:{role}", time.time()
    redis.zadd(key, {name: now})
    redis.zremrangebyscore(key, 0, now - _SILENCE_S)


def alive(redis: Redis, role: str) -> list[str]:
    """The names of the live processes of a role: a queue, or `scheduler`."""
    return cast(list[str], redis.zrangebyscore(f"alive:{role}", time.time() - _SILENCE_S, "+inf"))
