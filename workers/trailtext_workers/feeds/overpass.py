"""OpenStreetMap's Overpass service, within its usage policy however many workers there are."""

import contextlib
import re
import threading
from collections.abc import Iterator

from redis import Redis, RedisError

from trailtext.errors import Pending, Unavailable
from trailtext.records.base import now
from trailtext.types import Json
from trailtext_workers.context import Context

CREDIT = "© OpenStreetMap contributors"
DAILY_REQUESTS = 5000
"""Half of what the public server tolerates."""
LOCK_KEY = "overpass:busy"
PAUSE_KEY = "overpass:paused"

_QUERY_S = 25
_QUEUE_S = 20
"""The server may hold a request for 15 s before its own timeout starts."""
_TURN_PATIENCE_S = 90
_PAUSES_S = {406: 600, 429: 60, 504: 60}
_OUTAGE_PAUSE_S = 15
_REFUSALS = {
    400: "Overpass refused the query (HTTP 400).",
    406: "Overpass refused this service's User-Agent (HTTP 406). Check TRAILTEXT_CONTACT.",
    429: "Overpass is limiting our requests (HTTP 429).",
    504: "Overpass is overloaded (HTTP 504).",
}


def query(context: Context, ql: str) -> list[Json]:
    """The elements that a query finds. `[out:json]` and a timeout are added if it has no settings.

    While another worker has its turn, the job is deferred with `Pending`.
    """
    redis = context.runtime.redis
    if not ql.lstrip().startswith("["):
        ql = f"[out:json][timeout:{_QUERY_S}];{ql}"
    stated = re.search(r"\[timeout:(\d+)\]", ql.partition(";")[0])
    silence_s = (int(stated[1]) if stated else _QUERY_S) + _QUEUE_S
    with _turn(context, silence_s):
        if cause := redis.get(PAUSE_KEY):
            raise Unavailable(f"{cause!s} Try again in a few minutes.")
        _count(redis)
        pause_s = _OUTAGE_PAUSE_S
        try:
            reply = context.http.request(
                context.settings.overpass_url,
                form={"data": ql},
                accept=(200, *_REFUSALS),
                timeout_s=silence_s,
            )
            if reply.status != 200:
                pause_s = _PAUSES_S.get(reply.status, 0)
                raise Unavailable(_REFUSALS[reply.status])
        except Unavailable as error:
            if pause_s:
                redis.set(PAUSE_KEY, str(error), ex=pause_s)
            raise
    return _elements(reply.json())


def quoted(text: str) -> str:
    """Text as a string literal of the query language."""
    printable = re.sub(r"[\x00-\x1f\x7f]", " ", text)
    return '"' + printable.replace("\\", "\\\\").replace('"', '\\"') + '"'


def literal(text: str) -> str:
    """A POSIX regular expression that matches just this text. It still has to be `quoted`."""
    return re.sub(r"[.^$*+?()\[{|\\]", r"\\\g<0>", text)


def _elements(reply: object) -> list[Json]:
    if not isinstance(reply, dict):
        raise Unavailable("Overpass sent no list of elements.")
    # A query that ran out of time or memory still gets HTTP 200, with some elements or none.
    if "error" in str(reply.get("remark", "")).lower():
        raise Unavailable("Overpass gave up on the query before finishing it.")
    elements = reply.get("elements")
    if not isinstance(elements, list) or not all(isinstance(e, dict) for e in elements):
        raise Unavailable("Overpass sent no list of elements.")
    return elements


def _count(redis: Redis) -> None:
    key = f"overpass:requests:{now():%Y-%m-%d}"
    redis.set(key, 0, nx=True, ex=2 * 86400)
    if redis.incr(key) > DAILY_REQUESTS:
        raise Unavailable(f"Today's {DAILY_REQUESTS:,} Overpass requests are used up.")


@contextlib.contextmanager
def _turn(context: Context, silence_s: float) -> Iterator[None]:
    """A dead worker's lock outlasts its query, which the server is still running."""
    lock = context.runtime.redis.lock(LOCK_KEY, silence_s, thread_local=False)
    if not lock.acquire(blocking=False):
        if (now() - context.asked_at).total_seconds() > _TURN_PATIENCE_S:
            raise Unavailable("Overpass is busy with other requests. Try again in a few minutes.")
        raise Pending(None, 1)
    released = threading.Event()

    def renew() -> None:
        while not released.wait(5):
            with contextlib.suppress(RedisError):
                lock.reacquire()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        released.set()
        with contextlib.suppress(RedisError):
            lock.release()
