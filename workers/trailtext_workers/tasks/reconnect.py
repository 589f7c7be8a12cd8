"""Has a worker resume as soon as Redis is back.

Celery's pause between tries to connect grows to 30 seconds and cannot be set. That would be added
to every long outage, so a worker waits here until Redis answers, and Celery's first try succeeds.
"""

import time
from typing import Any

import structlog
from celery import bootsteps
from celery.worker.state import maybe_shutdown
from redis import RedisError

from trailtext.runtime import open_redis
from trailtext.settings import load_settings

_PAUSE_S = 0.5

log = structlog.get_logger()


def wait_for_redis() -> None:
    with open_redis(load_settings()) as redis:
        is_logged = False
        while True:
            try:
                redis.ping()
            except RedisError as error:
                if not is_logged:
                    log.warning("Redis is not answering", error=type(error).__name__)
                is_logged = True
                maybe_shutdown()
                time.sleep(_PAUSE_S)
            else:
                return


class WaitForRedis(bootsteps.StartStopStep):
    """A consumer's steps are stopped when it loses its connection, and at shutdown."""

    requires = ("celery.worker.consumer.connection:Connection",)

    def stop(self, parent: Any) -> None:
        if parent.blueprint.state == bootsteps.RUN:  # type: ignore[attr-defined]
            wait_for_redis()
