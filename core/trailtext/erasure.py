"""Erasing a person. Only the keyed hash of an opt-out or a block is left."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import cast

import structlog

from trailtext.errors import StoreDown
from trailtext.records.base import now
from trailtext.records.turn import Turn
from trailtext.runtime import Runtime
from trailtext.stores.aof import wanting_rewrite
from trailtext.stores.blobs import scope_prefix
from trailtext.stores.commands import Command, execute
from trailtext.stores.stacks import scope_key

_OBJECTS_OWED = "erasure:objects"
"""Scopes whose objects are still to be deleted, each with the time it was erased."""
_UNSETTLED = "erasure:unsettled"
"""Scopes that were erased while work for them was under way, which may still write."""
_SETTLE_S = 600
"""Longer than any turn's batch of tools, or any job for a sender."""

log = structlog.get_logger()


def erase(runtime: Runtime, *scopes: str) -> None:
    """Delete the scopes' records, keys and objects."""
    _erase(runtime, scopes)


def forget(runtime: Runtime, asking: Turn, *, itself: bool, sparing: Collection[str] = ()) -> None:
    """Erase the sender of a FORGET. The texts that they have sent since are still answered.

    `sparing` holds the beginnings of the names of scope keys to leave.
    """
    sent_at = asking.created_at.timestamp()
    until = math.nextafter(sent_at, math.inf) if itself else sent_at
    _erase(runtime, [asking.scope], turns_before=until, sparing=sparing, asker=asking.id)


def erase_idle(runtime: Runtime, scopes: Sequence[str], since: datetime) -> None:
    """Erase each scope, unless a text has come from it since that time."""
    _erase(runtime, scopes, turns_before=since.timestamp(), only_if_idle=True)


def finish(runtime: Runtime) -> None:
    """Delete what outlived its erasure: objects, and whatever work under way has written."""
    unsettled = cast(dict[str, str], runtime.redis.hgetall(_UNSETTLED))
    # A turn cannot write its own record back, so any that is there is from a sender's return.
    _erase(runtime, list(unsettled), turns_before=-math.inf, only_if_idle=True)
    if settled := [s for s, at in unsettled.items() if now().timestamp() - float(at) > _SETTLE_S]:
        execute(runtime.redis, [("HDEL", _UNSETTLED, *settled), wanting_rewrite()])
    _delete_owed_objects(runtime)


def _erase(
    runtime: Runtime,
    scopes: Sequence[str],
    *,
    turns_before: float = math.inf,
    only_if_idle: bool = False,
    sparing: Collection[str] = (),
    asker: str | None = None,
) -> None:
    """Each scope leaves Redis in one step, so an interruption never leaves it half erased."""
    if not scopes:
        return
    keys = _scope_keys(runtime, scopes)
    for scope in scopes:
        spared = tuple(scope_key(scope, name) for name in sparing)
        then: list[Command] = [("DEL", key) for key in keys[scope] if not key.startswith(spared)]
        then += [("HSET", _OBJECTS_OWED, scope, now().timestamp()), wanting_rewrite()]
        if _is_busy(runtime, scope, turns_before, asker):
            then.append(("HSET", _UNSETTLED, scope, now().timestamp()))
        runtime.tables.erase(scope, turns_before, only_if_idle, then)
    try:
        _delete_owed_objects(runtime)
    except StoreDown:
        log.warning("erased objects wait for the next retention sweep")


def _scope_keys(runtime: Runtime, scopes: Sequence[str]) -> dict[str, list[str]]:
    prefixes = {scope_key(scope, ""): scope for scope in scopes}
    wanted, keys = tuple(prefixes), defaultdict(list)
    for key in runtime.redis.scan_iter(scope_key("*", "*"), count=5000):
        if key.startswith(wanted):
            keys[prefixes[next(filter(key.startswith, wanted))]].append(key)
    return keys


def _is_busy(runtime: Runtime, scope: str, turns_before: float, asker: str | None) -> bool:
    tables = runtime.tables
    return any(not job.ended for job in tables.jobs.scan(scope=scope)) or any(
        not turn.ended and turn.id != asker and turn.created_at.timestamp() < turns_before
        for turn in tables.turns.scan(scope=scope)
    )


def _delete_owed_objects(runtime: Runtime) -> None:
    """Objects written since the erasure belong to the sender's new conversation, and stay."""
    for scope, erased_at in cast(dict[str, str], runtime.redis.hgetall(_OBJECTS_OWED)).items():
        written = runtime.blobs.listing(scope_prefix(scope))
        returned = runtime.tables.layers.count(scope=scope) > 0
        runtime.blobs.delete(
            key for key, at in written.items() if not returned or at.timestamp() <= float(erased_at)
        )
        execute(runtime.redis, [("HDEL", _OBJECTS_OWED, scope), wanting_rewrite()])
