"""What Overpass has told us, kept in the object store so that each thing is asked for once."""

import time
from collections.abc import Callable

from trailtext.errors import NotFound, Pending, Unavailable
from trailtext_workers.context import Context

DAY_S = 86400
_PREFIX = "trails/osm/"


def load(context: Context, key: str) -> tuple[bytes, float] | None:
    """A kept answer and its age in seconds."""
    try:
        written, _, data = context.runtime.blobs.get(_PREFIX + key).partition(b"\n")
    except NotFound:
        return None
    return data, time.time() - float(written)


def save(context: Context, key: str, data: bytes) -> None:
    context.runtime.blobs.put(_PREFIX + key, b"%f\n" % time.time() + data)


def kept(context: Context, key: str, max_age_s: float, fetch: Callable[[], bytes]) -> bytes:
    """Fetch what is missing or old. An old copy serves while Overpass is down or busy.

    An empty answer is kept for just a day, and never stands in for a failure.
    """
    old, age_s = load(context, key) or (b"", float("inf"))
    if age_s < (max_age_s if old else DAY_S):
        return old
    try:
        data = fetch()
    except (Unavailable, Pending):
        if old:
            return old
        raise
    save(context, key, data)
    return data
