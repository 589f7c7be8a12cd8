"""Whether timed work is getting done. A live process proves nothing: it may fail every job."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import cast

from redis import Redis

from trailtext.runtime import Runtime
from trailtext.stores.tallies import SWEEPS

_SWEEPS_MISSED = 3
_SHORTEST_WAIT_S = 30


@dataclass(frozen=True)
class Progress:
    last_sweep: datetime | None
    """When a watch sweep last ran to its end."""
    last_refresh: datetime | None
    """When any feed's refresh last ended. One that found its source down still counts."""
    sweeps_stalled: bool
    refreshes_stalled: bool


def last_sweep(redis: Redis) -> datetime | None:
    return _time(redis, "last_success")


def progress(runtime: Runtime, at: datetime) -> Progress:
    settings, swept_at = runtime.settings, last_sweep(runtime.redis)
    waiting_since = swept_at or _time(runtime.redis, "first_failure") or at
    sweep_wait = timedelta(
        seconds=max(_SWEEPS_MISSED * settings.watch_interval_s, _SHORTEST_WAIT_S)
    )

    feeds = [feed for feed in runtime.tables.feeds.scan() if feed.scheduled]
    refreshed_at = max((feed.attempted_at for feed in feeds if feed.attempted_at), default=None)
    # Long enough for one refresh that runs into its deadline.
    cutoff = at - timedelta(seconds=max(5 * settings.feed_timeout_s, _SHORTEST_WAIT_S))
    overdue = any(feed.created_at < cutoff and feed.is_due(cutoff) for feed in feeds)
    return Progress(
        last_sweep=swept_at,
        last_refresh=refreshed_at,
        sweeps_stalled=at - waiting_since > sweep_wait,
        refreshes_stalled=overdue and (refreshed_at is None or refreshed_at < cutoff),
    )


def _time(redis: Redis, field: str) -> datetime | None:
    stamp = cast(str | None, redis.hget(SWEEPS, field))
    return datetime.fromtimestamp(float(stamp), UTC) if stamp else None
