"""Deleting objects that no record names. A process that dies between the two writes leaves one."""

from collections.abc import Iterator
from datetime import timedelta

from trailtext.records.base import now
from trailtext.runtime import Runtime
from trailtext.stores.blobs import SHARED_PREFIX, in_use_key

_RECORDED = ("scopes/", SHARED_PREFIX, "snapshots/", "trails/uploaded/")
"""Every object under these has a record. Caches have none, and go by age."""
_SWEPT = "orphans:swept"
_EVERY = timedelta(hours=6)
_GRACE = timedelta(hours=1)
"""An object is written before its record, by a job or by a restore."""


def sweep_if_due(runtime: Runtime) -> int:
    """Returns how many were deleted. It reads every record, so it runs a few times a day."""
    if runtime.redis.exists(_SWEPT):
        return 0
    retention = timedelta(seconds=runtime.settings.retention_s)
    cutoff = now() - min(_GRACE, retention)
    old = {
        key
        for prefix in _RECORDED
        for key, written_at in runtime.blobs.listing(prefix).items()
        if written_at < cutoff
    }
    unnamed = old.difference(_named(runtime))
    orphans = [key for key in unnamed if not runtime.redis.exists(in_use_key(key))]
    runtime.blobs.delete(orphans)
    runtime.redis.set(_SWEPT, 1, px=max(min(_EVERY, retention), timedelta(seconds=1)))
    return len(orphans)


def _named(runtime: Runtime) -> Iterator[str | None]:
    tables = runtime.tables
    for table in (tables.layers, tables.links, tables.trails):
        yield from (record.blob for record in table.scan())
    for drawn in (each.drawn for each in tables.maps.scan()):
        yield from (drawn.blob, drawn.animation.blob if drawn.animation else None)
    for feed in tables.feeds.scan():
        yield from (feed.blob, feed.previous_blob)
