"""Every process's log lines, in two capped Redis streams."""

import uuid
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import cast

import orjson
from redis import Redis

from trailtext.types import Json

MOST_LINES = 200_000
"""In each stream. Routine lines have their own, so that a busy hour pushes out no error."""
_ROUTINE, _TROUBLE = STREAMS = ("logs:routine", "logs:trouble")
_CLOCK_SKEW = timedelta(minutes=5)
_PAGE = 5000

# A batch whose reply was lost is sent again, so the writer's last batch number is kept.
# KEYS: the streams, the writer. ARGV: batch number, milliseconds to keep, cap, then pairs of a
# stream's position and a line.
_ADD = """
if redis.call('SET', KEYS[3], ARGV[1], 'EX', 3600, 'GET') == ARGV[1] then return end
for i = 4, #ARGV, 2 do
  redis.call('XADD', KEYS[tonumber(ARGV[i])], 'MAXLEN', '~', ARGV[3], '*', 'line', ARGV[i + 1])
end
local oldest = string.format('%.0f', math.max(redis.call('TIME')[1] * 1000 - ARGV[2], 0))
for i = 1, 2 do
  redis.call('XTRIM', KEYS[i], 'MINID', oldest)
  redis.call('PEXPIRE', KEYS[i], ARGV[2])
end
"""


class LogLines:
    def __init__(self, redis: Redis, retention_s: float) -> None:
        self._redis = redis
        self._keep_ms = max(round(retention_s * 1000), 1)
        self._add = redis.register_script(_ADD)
        self._writer = f"logs:writer:{uuid.uuid4().hex}"
        self._batches = 0

    def add(self, lines: Sequence[Json]) -> None:
        """After a failure, call it again with the same lines. They are stored once."""
        arguments: list[int | bytes] = [self._batches, self._keep_ms, MOST_LINES]
        for line in lines:
            arguments += [1 if line.get("level") == "info" else 2, orjson.dumps(line)]
        self._add([*STREAMS, self._writer], arguments)
        self._batches += 1

    def since(self, start: datetime) -> Iterator[Json]:
        """The lines that arrived since then, and a few before. Each has its own `time`."""
        for stream in STREAMS:
            after = str(max(int((start - _CLOCK_SKEW).timestamp() * 1000), 0))
            while page := self._range(stream, after, _PAGE):
                yield from (orjson.loads(entry["line"]) for _, entry in page)
                after = f"({page[-1][0]}"

    def overflowed(self, start: datetime, *, routine: bool) -> bool:
        """Whether the cap may have pushed out lines that were logged since then."""
        stream = _ROUTINE if routine else _TROUBLE
        if self._redis.xlen(stream) < MOST_LINES:
            return False
        oldest_ms = int(self._range(stream, "-", 1)[0][0].partition("-")[0])
        return oldest_ms > start.timestamp() * 1000

    def _range(self, stream: str, after: str, count: int) -> list[tuple[str, dict[str, str]]]:
        return cast(list[tuple[str, dict[str, str]]], self._redis.xrange(stream, after, "+", count))
