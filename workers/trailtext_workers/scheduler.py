"""The scheduler: submits timed jobs, and sends lost jobs again. Several may run at once."""

import signal
import threading
import time

import structlog
from redis import RedisError

from trailtext.logs import configure_logs
from trailtext.monitoring import pager
from trailtext.records.base import now
from trailtext.refreshes import request_refresh
from trailtext.runtime import Runtime
from trailtext.settings import Settings, load_settings
from trailtext.stores import heartbeats
from trailtext.stores.aof import rewrite_if_wanted
from trailtext_workers.health import process_name

TICK_S = 0.5

log = structlog.get_logger()


def intervals_s(settings: Settings) -> dict[str, float]:
    """Each kind of timed job, and how often it runs."""
    return {
        "expire": min(600, settings.retention_s / 4),
        "watch": settings.watch_interval_s,
    }


def tick(runtime: Runtime) -> None:
    tables = runtime.tables
    for status in tables.feeds.scan():
        if status.scheduled and status.is_due(now()):
            request_refresh(runtime, status)
    for kind, interval_s in intervals_s(runtime.settings).items():
        _submit_if_due(runtime, kind, interval_s)
    # Queues are first in, first out, so a lost job soon is among the oldest.
    for state, oldest in (("running", 100), ("waiting", 100), ("queued", 20)):
        runtime.jobs.revive(*tables.jobs.many(tables.jobs.keys(None, state=state)[:oldest]))
    rewrite_if_wanted(runtime.redis)
    heartbeats.beat(runtime.redis, "scheduler", process_name())
    pager.check_if_due(runtime)


def _submit_if_due(runtime: Runtime, kind: str, interval_s: float) -> None:
    """One scheduler wins each interval, and a run that is still going is not doubled."""
    if runtime.redis.set(f"schedule:{kind}", 1, nx=True, px=max(1, int(interval_s * 1000))):
        latest = runtime.tables.jobs.page(1, kind=kind).items
        if not latest or latest[0].ended:
            runtime.jobs.submit(kind)


def main() -> None:
    configure_logs("scheduler")
    runtime = Runtime.open(load_settings())
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    while not stopping.is_set():
        try:
            tick(runtime)
        except RedisError:
            log.warning("Redis is not answering")
        time.sleep(TICK_S)


if __name__ == "__main__":
    main()
