"""Erasing a person. Only the keyed hash of an opt-out or a block is left."""

from collections.abc import Collection
from typing import cast

import structlog
from redis import Redis, ResponseError

from trailtext.errors import StoreDown
from trailtext.records.base import now
from trailtext.runtime import Runtime
from trailtext.stores.blobs import scope_prefix
from trailtext.stores.stacks import scope_key

_REWRITE_WANTED = "aof:rewrite-wanted"
_OBJECTS_OWED = "erasure:objects"
"""Scopes whose objects are still to be deleted, each with the time it was erased."""

log = structlog.get_logger()


def erase(runtime: Runtime, *scopes: str, sparing: Collection[str] = ()) -> None:
    """Delete the scopes' records, keys and objects, but for the records with the given keys."""
    redis = runtime.redis
    for scope in scopes:
        redis.hset(_OBJECTS_OWED, scope, now().timestamp())
        for table in runtime.tables:
            table.delete(*(key for key in table.keys(None, scope=scope) if key not in sparing))
    prefixes = tuple(scope_key(scope, "") for scope in scopes)
    owned = redis.scan_iter(scope_key("*", "*"), count=5000)
    if keys := [key for key in owned if key.startswith(prefixes)]:
        redis.delete(*keys)
    try:
        delete_owed_objects(runtime)
    except StoreDown:
        log.warning("erased objects wait for the next retention sweep")
    want_rewrite(redis)


def delete_owed_objects(runtime: Runtime) -> None:
    """Objects written since the erasure belong to the sender's new conversation, and stay."""
    for scope, erased_at in cast(dict[str, str], runtime.redis.hgetall(_OBJECTS_OWED)).items():
        written = runtime.blobs.listing(scope_prefix(scope))
        returned = runtime.tables.layers.count(scope=scope) > 0
        runtime.blobs.delete(
            key for key, at in written.items() if not returned or at.timestamp() <= float(erased_at)
        )
        runtime.redis.hdel(_OBJECTS_OWED, scope)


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
