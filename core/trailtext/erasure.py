"""Erasing a person. Only the keyed hash of an opt-out or a block is left."""

from collections.abc import Collection

import structlog
from redis import Redis, ResponseError

from trailtext.errors import StoreDown
from trailtext.runtime import Runtime
from trailtext.stores.blobs import scope_prefix
from trailtext.stores.stacks import scope_key

_REWRITE_WANTED = "aof:rewrite-wanted"

log = structlog.get_logger()


def erase(runtime: Runtime, scope: str, *, sparing: Collection[str] = ()) -> None:
    """Delete a scope's records, keys and objects, but for the records with the given keys."""
    for table in runtime.tables:
        table.delete(*(key for key in table.keys(None, scope=scope) if key not in sparing))
    if keys := list(runtime.redis.scan_iter(scope_key(scope, "*"), count=5000)):
        runtime.redis.delete(*keys)
    try:
        runtime.blobs.delete(runtime.blobs.listing(scope_prefix(scope)))
    except StoreDown:
        log.warning("erased objects are left for the next retention sweep")
    want_rewrite(runtime.redis)


def want_rewrite(redis: Redis) -> None:
    """Deleted values stay in Redis's append-only file until it is rewritten."""
    redis.set(_REWRITE_WANTED, 1)


def rewrite_if_wanted(redis: Redis) -> None:
    """A rewrite that is already under way began before the deletion, so the wish outlasts it."""
    if redis.delete(_REWRITE_WANTED):
        try:
            redis.bgrewriteaof()
        except ResponseError:
            want_rewrite(redis)
