"""A process's connections, built once at start-up and passed along."""

from dataclasses import dataclass
from typing import Self

from redis import BlockingConnectionPool, Redis

from trailtext.jobs import Jobs
from trailtext.jobs.broker import Broker
from trailtext.settings import Settings
from trailtext.stores.blobs import Blobs
from trailtext.stores.senders import Senders
from trailtext.stores.stacks import Stacks
from trailtext.stores.tables import Tables

_TIMEOUT_S = 3


def open_redis(settings: Settings, timeout_s: float = _TIMEOUT_S) -> Redis:
    """A client that fails within seconds, and queues for a connection rather than refusing."""
    pool = BlockingConnectionPool.from_url(
        settings.redis_url.get_secret_value(),
        max_connections=64,
        timeout=3,
        socket_timeout=timeout_s,
        socket_connect_timeout=2,
        decode_responses=True,
    )
    return Redis.from_pool(pool)


@dataclass(frozen=True)
class Runtime:
    settings: Settings
    redis: Redis
    blobs: Blobs
    tables: Tables
    stacks: Stacks
    senders: Senders
    jobs: Jobs

    @classmethod
    def open(cls, settings: Settings, redis_timeout_s: float = _TIMEOUT_S) -> Self:
        """Nothing connects until it is used, so a process may start before its stores."""
        redis = open_redis(settings, redis_timeout_s)
        tables = Tables(redis)
        stacks = Stacks(redis, tables.layers)
        senders = Senders(redis, settings)
        jobs = Jobs(redis, tables.jobs, Broker(settings))
        return cls(settings, redis, Blobs(settings), tables, stacks, senders, jobs)

    def close(self) -> None:
        self.blobs.close()
        self.redis.close()
