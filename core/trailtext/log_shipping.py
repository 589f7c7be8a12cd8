"""Copies a process's log lines to the store that all machines share, off the caller's path."""

import atexit
import contextlib
import os
import re
import threading
import time
from collections import deque

from redis import RedisError
from structlog.typing import EventDict

from trailtext.records.base import now
from trailtext.runtime import open_redis
from trailtext.settings import Settings
from trailtext.stores.log_lines import LogLines
from trailtext.types import Json

GATHER_S = 0.5
"""How long a line waits for others to share its write."""
MOST_WAITING = 10_000
_BATCH = 500
_RETRY_S = 1

_NAMES = ("time", "level", "process", "kind", "tool", "feed", "source", "status", "job", "turn")
_WORDS = ("event", "reason", "error", "code")
# Our own lines hold none of these, but a library's may.
_PRIVATE = re.compile(
    r"\w+://\S+|(?<!\w)/\S+|\S+@\S+|(?<!\w)'[^']*'?|\"[^\"]*\"?|-?\d+\.\d{3,}"
    r"|(?<![\w-])\+?\(?\d(?:[ ().-]{0,2}\d){9,}(?![\w-])"
)


def stored_form(event: EventDict) -> Json:
    """Only known fields are kept, so a careless new one cannot put private data in the store."""
    known = [name for name in (*_NAMES, *_WORDS) if name in event]
    line: Json = {name: _scrubbed(event[name], name in _WORDS) for name in known}
    if isinstance(seconds := event.get("seconds"), int | float):
        line["seconds"] = float(seconds)
    if trace := event.get("trace"):
        line["raised_at"] = trace[-1]
    return line


def _scrubbed(value: object, is_prose: bool) -> str:
    text = str(value)[:400].encode(errors="replace").decode()
    return (_PRIVATE.sub("...", text) if is_prose or "://" in text else text)[:200]


class Shipper:
    """Lines wait here while Redis is away. If too many wait the oldest go, and are counted."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._start_afresh()
        # A forked child has no thread, and must not send its parent's lines or use its socket.
        os.register_at_fork(after_in_child=self._start_afresh)
        atexit.register(self.flush)

    def _start_afresh(self) -> None:
        self._store = LogLines(open_redis(self._settings), self._settings.retention_s)
        self._waiting: deque[EventDict] = deque(maxlen=MOST_WAITING)
        self._batch: list[Json] = []
        self._dropped = 0
        self._woken = threading.Event()
        self._flushing = threading.Lock()
        self._unstarted = threading.Lock()

    def add(self, event: EventDict) -> None:
        self._dropped += len(self._waiting) == MOST_WAITING
        self._waiting.append(dict(event))
        self._woken.set()
        if self._unstarted.acquire(blocking=False):
            threading.Thread(target=self._ship_forever, name="logs", daemon=True).start()

    def flush(self) -> bool:
        """False if Redis did not take everything."""
        with self._flushing, contextlib.suppress(RedisError):
            while self._batch or self._waiting:
                self._batch = self._batch or self._next_batch()
                self._store.add(self._batch)
                self._batch = []
            return True
        return False

    def _next_batch(self) -> list[Json]:
        events = [self._waiting.popleft() for _ in range(min(len(self._waiting), _BATCH))]
        dropped, self._dropped = self._dropped, 0
        if dropped:
            words = f"{dropped} log lines were dropped while Redis was away"
            process = events[0].get("process", "")
            when = now().isoformat()
            events.append({"time": when, "level": "error", "process": process, "event": words})
        return [stored_form(event) for event in events]

    def _ship_forever(self) -> None:
        while self._woken.wait():
            time.sleep(GATHER_S)
            self._woken.clear()
            while not self.flush():
                time.sleep(_RETRY_S)
