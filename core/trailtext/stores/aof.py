"""Deleted values stay in Redis's append-only file until it is rewritten."""

import uuid
from typing import cast

from redis import Redis, ResponseError

from trailtext.stores.commands import Command

_WISH = "aof:rewrite-wanted"
"""A token for each new wish, and then which run of Redis has begun to grant it."""
_RETRY_S = 30
_SWAP = """
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return end
if ARGV[2] then redis.call('SET', KEYS[1], ARGV[2]) else redis.call('DEL', KEYS[1]) end
"""


def wanting_rewrite() -> Command:
    return ("SET", _WISH, uuid.uuid4().hex)


def rewrite_if_wanted(redis: Redis) -> None:
    """A wish stands until a rewrite that began after it is seen to have succeeded."""
    wish = cast(str | None, redis.get(_WISH))
    if wish is None:
        return
    info = redis.info()
    if info["aof_rewrite_in_progress"] or info["aof_rewrite_scheduled"]:
        return
    begun, has_failed = f"begun by {info['run_id']}", info["aof_last_bgrewrite_status"] != "ok"
    if wish == begun and not has_failed:
        redis.eval(_SWAP, 1, _WISH, wish)
    elif not has_failed or redis.set("aof:retried", 1, nx=True, ex=_RETRY_S):
        try:
            redis.bgrewriteaof()
        except ResponseError:
            return
        redis.eval(_SWAP, 1, _WISH, wish, begun)
