"""The timed job that checks watches. It may run twice at once, and be killed at any line."""

import hashlib
from collections.abc import Sequence, Set
from datetime import UTC, datetime, timedelta
from typing import cast

import structlog
from redis import RedisError

from trailtext.records.base import now
from trailtext.records.watch import Watch, Watcher
from trailtext.stores.senders import Standing
from trailtext.stores.watches import end_watches
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.watches.moving import follow
from trailtext_workers.watches.outlook import HazardScan
from trailtext_workers.watches.review import Review
from trailtext_workers.watches.silence import Downtime
from trailtext_workers.watches.survey import News, Survey

BATCH = 5000
_LAST_SWEEP = "watches:last-sweep"
_LONGEST_TURN = timedelta(minutes=3)
_STANDINGS: tuple[Standing, ...] = ("opted_out", "blocked")

log = structlog.get_logger()


def sweep(context: Context) -> Json:
    """Look at everyone if a feed has changed, and otherwise at those who are due."""
    runtime, started_at = context.runtime, now()
    tables = runtime.tables
    due = tables.watchers.keys(started_at)
    if not due and not tables.watches.count(state="active"):
        return {"checked": 0}
    everyone = tables.watchers.keys(None)
    for standing in _STANDINGS:
        for scope in set(runtime.senders.marked(standing)).intersection(everyone):
            end_watches(tables, scope, standing)

    outlook = HazardScan.read(context)
    last = cast(dict[str, str], runtime.redis.hgetall(_LAST_SWEEP))
    downtime = _downtime(context, last, started_at)
    state = (outlook.versions, outlook.troubled(), downtime)
    version = hashlib.sha256(repr(state).encode()).hexdigest()
    since = datetime.fromtimestamp(float(last.get("at", 0)), UTC) - _LONGEST_TURN
    talking = set(tables.conversations.keys(None)).difference(tables.conversations.keys(since))
    wanted = talking.union(due)
    scopes = [scope for scope in everyone if last.get("version") != version or scope in wanted]

    survey, checked = Survey(context, outlook.board), 0
    for start in range(0, len(scopes), BATCH):
        watchers = tables.watchers.many(scopes[start : start + BATCH])
        checked += _check(outlook, survey, watchers, talking, downtime)
    runtime.redis.hset(_LAST_SWEEP, mapping={"version": version, "at": started_at.timestamp()})
    return {"checked": checked}


def _downtime(context: Context, last: dict[str, str], at: datetime) -> Downtime | None:
    """It is stored before anyone is told, so that a sweep that dies does not lose it."""
    settings = context.settings
    long_s = max(settings.watch_blind_s, 3 * settings.watch_interval_s)
    if "at" in last and at.timestamp() - float(last["at"]) > long_s:
        start, end = last["at"], str(at.timestamp())
        context.runtime.redis.hset(_LAST_SWEEP, mapping={"off_from": start, "off_until": end})
        last = last | {"off_from": start, "off_until": end}
    if "off_from" not in last:
        return None
    return Downtime(
        *(datetime.fromtimestamp(float(last[k]), UTC) for k in ("off_from", "off_until"))
    )


def _check(
    outlook: HazardScan,
    survey: Survey,
    watchers: Sequence[Watcher],
    talking: Set[str],
    downtime: Downtime | None,
) -> int:
    context = outlook.context
    tables = context.runtime.tables
    stored = tables.watches.many([key for watcher in watchers for key in watcher.memories])
    moving = {watch.scope for watch in stored if watch.ahead_miles and watch.scope in talking}
    readers = {reader.id: reader for reader in tables.conversations.many(list(moving))}
    watches: dict[str, list[Watch]] = {watcher.id: [] for watcher in watchers}
    for watch in stored:
        reader = readers.get(watch.scope)
        watches[watch.scope].append(follow(context, watch, reader) if reader else watch)

    reviews = {
        watcher.id: Review(outlook, watcher, watches[watcher.id], downtime) for watcher in watchers
    }
    live = [(watch, review.memory(watch)) for review in reviews.values() for watch in review.live]
    found = iter(survey.news([watch for watch, _ in live], [memory.told for _, memory in live]))
    results = {scope: [next(found) for _ in review.live] for scope, review in reviews.items()}
    # When one fire is news to thousands, those nearest to it hear first.
    for scope in sorted(reviews, key=lambda scope: _nearest(results[scope])):
        try:
            reviews[scope].finish(results[scope])
        except RedisError:
            raise
        except Exception:
            # One sender's trouble must not cost the others their alerts.
            log.exception("a sender's watches could not be checked")
            tables.watchers.update(scope, Watcher.wake)
    return len(live)


def _nearest(found: list[list[News] | None]) -> float:
    return min((news[0].miles for news in found if news), default=float("inf"))
