"""Each feed's last good copy. A thousand hikers cost the upstream one request."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, cast

import geopandas as gpd
import structlog

from trailtext.errors import NotFound, Pending, StoreDown, TrailtextError, Unavailable
from trailtext.records.base import now
from trailtext.records.feed import FeedStatus
from trailtext.refreshes import request_refresh
from trailtext.runtime import Runtime
from trailtext.stores.commands import execute
from trailtext.style import Words
from trailtext_workers import frames
from trailtext_workers.context import Context
from trailtext_workers.feeds.feed import Feed
from trailtext_workers.feeds.gate import Gate
from trailtext_workers.render.prepare import prepare

log = structlog.get_logger()


@dataclass(frozen=True)
class Snapshot:
    frame: gpd.GeoDataFrame
    """Shared between jobs: copy it before changing it."""
    version: str
    """Changes only when the content does."""
    checked_at: datetime
    """The time of its data: that of the fetch, or earlier if the feed is doubted or frozen."""
    stale: bool


@dataclass(frozen=True)
class Gathered:
    """The snapshots of a source's feeds, at least one, and the feeds that have none."""

    snapshots: dict[str, Snapshot]
    missing: list[Words]

    @property
    def checked_at(self) -> datetime:
        return min(snapshot.checked_at for snapshot in self.snapshots.values())

    @property
    def stale(self) -> bool:
        return any(snapshot.stale for snapshot in self.snapshots.values())

    @property
    def version(self) -> tuple[str, ...]:
        return tuple(snapshot.version for snapshot in self.snapshots.values())


def read(context: Context, feed: Feed) -> Snapshot:
    """The last good snapshot. Raises `Pending` while the first is fetched, else `Unavailable`."""
    status = statuses(context, [feed]).get(feed.name)
    return _read(context, feed, status or _status(context.runtime, feed))


def statuses(context: Context, feeds: Sequence[Feed]) -> dict[str, FeedStatus]:
    """Of those that are enrolled. A job sees each feed as it first found it."""
    table = context.runtime.tables.feeds

    def read_all() -> dict[str, FeedStatus]:
        (texts,) = execute(context.runtime.redis, [table.reading_all()])
        return context.cached(
            "statuses", tuple(texts), lambda: {s.id: s for s in table.parsed(texts)}
        )

    seen = context.once("feeds", read_all)
    return {feed.name: seen[feed.name] for feed in feeds if feed.name in seen}


def _read(context: Context, feed: Feed, status: FeedStatus) -> Snapshot:
    if status.origin == _origin(context) and status.health(now()) != "unavailable":
        with contextlib.suppress(NotFound):
            return _load_or_recall(context, status)
    if status.error is None or status.is_due(now()):
        job = request_refresh(context.runtime, status)
        waited_s = (now() - min(context.asked_at, job.started_at or now())).total_seconds()
        if waited_s < feed.patience_s:
            raise Pending(job.id, feed.patience_s - waited_s)
    raise Unavailable(f"Could not check {status.title}. {status.error or 'No reply yet.'}")


def gather(context: Context, feeds: Sequence[Feed]) -> Gathered:
    """Whichever of several feeds can be read. `Unavailable` only if none can."""
    snapshots: dict[str, Snapshot] = {}
    failures: list[Unavailable] = []
    pending: list[Pending] = []
    known = statuses(context, feeds)
    for feed in feeds:
        try:
            status = known.get(feed.name) or _status(context.runtime, feed)
            snapshots[feed.name] = _read(context, feed, status)
        except Pending as wait:
            pending.append(wait)
        except Unavailable as failure:
            failures.append(failure)
    if pending:
        raise pending[0]
    if not snapshots:
        raise failures[0]
    return Gathered(snapshots, [feed.title for feed in feeds if feed.name not in snapshots])


def refresh(context: Context, feed: Feed) -> FeedStatus:
    """Fetch a feed now. A failure is recorded and raised, and leaves the last snapshot in place."""
    feeds = context.runtime.tables.feeds
    before, started_at = _status(context.runtime, feed), now()
    answered = {} if before.accepted_count is None else {"accepted_count": None}
    try:
        reply = feed.fetch(context)
        gate = Gate(feed, context.settings, before, started_at)
        last = _last_frame(context, before)
        admitted = gate.admit(reply, last)
        frame = admitted.frame
        data = frames.encode(prepare(frame))
        blob = f"snapshots/{feed.name}/{frames.digest(data)}.parquet"
        context.runtime.blobs.put(blob, data, frames.PARQUET)
    except Pending:
        raise
    except Exception as error:
        known = isinstance(error, TrailtextError)
        reason = str(error) if known else f"Its reply could not be read ({type(error).__name__})."
        feeds.set(feed.name, attempted_at=now(), error=reason, **answered)
        log.error("feed failed", feed=feed.name, reason=reason, exc_info=not known)
        raise Unavailable(reason) from None
    # The copy being replaced stays for one more round, for readers that have just looked it up.
    previous = before.previous_blob if blob == before.blob else before.blob
    after = feeds.set(
        feed.name,
        attempted_at=now(),
        error=None,
        origin=_origin(context),
        blob=blob,
        previous_blob=previous,
        fetched_at=started_at,
        record_count=len(frame),
        doubt=admitted.doubt,
        received_count=admitted.received,
        bad_rows=admitted.faults,
        unlisted_count=int(frame["unlisted_at"].count()) if "unlisted_at" in frame else 0,
        share_with_shapes=admitted.share_with_shapes,
        **answered,
    )
    if admitted.doubt:
        log.warning("feed doubted", feed=feed.name, reason=admitted.doubt.reason)
    if feed.after_refresh and last is not None:
        try:
            feed.after_refresh(context, frame, last)
        except Exception:
            log.exception("the step after a refresh failed", feed=feed.name)
    if before.previous_blob and before.previous_blob not in (blob, previous):
        context.runtime.blobs.delete([before.previous_blob])
    return after or before


def enrol(runtime: Runtime, feeds: Iterable[Feed]) -> None:
    """Put exactly these feeds on the scheduler's list, each at its current pace."""
    table = runtime.tables.feeds
    wanted = {feed.name: feed.blank_status(runtime.settings) for feed in feeds}
    for name, blank in wanted.items():
        if not table.create(blank):
            pace = {"title", "refresh_s", "stale_after_s", "expires_after_s", "retry_s"}
            table.set(name, **blank.model_dump(include=pace, by_alias=False))
    table.delete(*(name for name in table.keys(None) if name not in wanted))


def _status(runtime: Runtime, feed: Feed) -> FeedStatus:
    status = runtime.tables.feeds.get(feed.name)
    if status is None:
        status = feed.blank_status(runtime.settings)
        runtime.tables.feeds.create(status)
    return status


def _origin(context: Context) -> Literal["live", "sample"]:
    return "sample" if context.settings.sample else "live"


def _last_frame(context: Context, status: FeedStatus) -> gpd.GeoDataFrame | None:
    """What a reply is compared with, however old it is."""
    if status.origin == _origin(context):
        with contextlib.suppress(NotFound):
            return _load(context, status).frame
    return None


def _load_or_recall(context: Context, status: FeedStatus) -> Snapshot:
    """With the object store down, an earlier copy that this process holds is the last known."""
    held: dict[str, Snapshot] = context.cached("held-snapshots", None, dict)
    try:
        held[status.id] = _load(context, status)
    except StoreDown:
        last = held.get(status.id)
        if last is None or (now() - last.checked_at).total_seconds() > status.expires_after_s:
            raise
        return replace(last, stale=True)
    return held[status.id]


def _load(context: Context, status: FeedStatus) -> Snapshot:
    blob = status.blob
    if blob is None or status.checked_at is None:
        raise NotFound("There is no snapshot.")
    frame = context.cached(
        f"snapshot:{status.id}", blob, lambda: frames.decode(context.runtime.blobs.get(blob))
    )
    stale = status.health(now()) != "fresh"
    return Snapshot(cast(gpd.GeoDataFrame, frame), blob, status.checked_at, stale)
