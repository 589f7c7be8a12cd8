"""Replies about one position, kept briefly so that neighbours cost the upstream one request."""

import hashlib
from collections.abc import Callable
from typing import Any, cast

import orjson

from trailtext.records.place import Position
from trailtext_workers.context import Context


def cell(position: Position, decimals: int = 2) -> str:
    """Two decimals are about a kilometre."""
    return f"{position.lat:.{decimals}f},{position.lon:.{decimals}f}"


def remembered(context: Context, subject: str, keep_s: float, fetch: Callable[[], Any]) -> Any:
    """What `fetch` returns, as JSON. A failure is never kept."""
    redis = context.runtime.redis
    key = f"lookup:{hashlib.sha256(subject.encode()).hexdigest()[:32]}"
    if (held := redis.get(key)) is not None:
        return orjson.loads(cast(str, held))
    found = fetch()
    redis.set(key, orjson.dumps(found), px=max(1, round(keep_s * 1000)))
    return found
