"""The durable inbox: each sender's texts in order, and a lease on the oldest of them.

A lane is a list of one sender's open turns. A sorted set holds each lane once, scored by when it
may next be claimed: claiming moves that into the future, and a live process keeps moving it.
Urgent texts have lanes and a set of their own, so that they overtake. Every script is safe to
repeat, and reads the time from Redis, so that machines' clocks need not agree.
"""

import itertools
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, TypeAlias, cast

from redis import Redis

from trailtext.records.turn import Turn
from trailtext.stores.commands import Command, execute
from trailtext.stores.table import WRITE_ROW, Table

Priority: TypeAlias = Literal["urgent", "normal"]

WAKE_CHANNEL = "inbox:wake"
"""Carries the priority of an inbox that has something to claim."""
LEASE_S = 5
SEEN_FOR = timedelta(days=8)
"""How long a text that comes again is known for a repeat."""

_PRELUDE = """
local due, owners = KEYS[1], KEYS[2]
local time = redis.call('TIME')
local now = time[1] + time[2] / 1e6
"""
# ARGV: the priority; then for each turn its mark of having been seen, its lane and its row.
_ACCEPT = f"""{WRITE_ROW}
local accepted = {{}}
for i = 2, #ARGV, 7 do
  local seen, lane, row, turn = unpack(ARGV, i, i + 3)
  local is_new = redis.call('SET', seen, 1, 'NX', 'EX', {SEEN_FOR.days * 86400})
  if is_new then
    if redis.call('EXISTS', row) == 0 then write_row(unpack(ARGV, i + 2, i + 6)) end
    if redis.call('RPUSH', lane, turn) == 1 then redis.call('ZADD', due, now, lane) end
  end
  table.insert(accepted, is_new and 1 or 0)
end
redis.call('PUBLISH', '{WAKE_CHANNEL}', ARGV[1])
return accepted
"""
_CLAIM = f"""
local claims = {{}}
for _, lane in ipairs(redis.call('ZRANGEBYSCORE', due, '-inf', now, 'LIMIT', 0, ARGV[2])) do
  redis.call('ZADD', due, now + {LEASE_S}, lane)
  redis.call('HSET', owners, lane, ARGV[1])
  table.insert(claims, {{lane, redis.call('LINDEX', lane, 0)}})
end
return claims
"""
_RENEW = f"""
local kept = {{}}
for i = 1, #ARGV, 2 do
  local ours = redis.call('HGET', owners, ARGV[i]) == ARGV[i + 1]
  if ours then redis.call('ZADD', due, now + {LEASE_S}, ARGV[i]) end
  table.insert(kept, ours and 1 or 0)
end
return kept
"""
_FINISH = f"""
local lane = ARGV[1]
if redis.call('HGET', owners, lane) ~= ARGV[2] then return 0 end
redis.call('HDEL', owners, lane)
redis.call('LPOP', lane)
if redis.call('LLEN', lane) == 0 then return redis.call('ZREM', due, lane) end
redis.call('ZADD', due, now, lane)
return redis.call('PUBLISH', '{WAKE_CHANNEL}', ARGV[3])
"""


@dataclass(frozen=True)
class Claim:
    lane: str
    turn_id: str
    owner: str


class Inbox:
    def __init__(self, redis: Redis, turns: Table[Turn], priority: Priority) -> None:
        self.priority = priority
        self._redis = redis
        self._turns = turns
        self._keys = [f"inbox:{priority}:due", f"inbox:{priority}:owners"]
        self._accept, self._claim, self._renew, self._finish = (
            redis.register_script(_PRELUDE + body) for body in (_ACCEPT, _CLAIM, _RENEW, _FINISH)
        )

    def accept(self, *turns: Turn) -> list[Turn]:
        """Save turns and queue each behind its sender's others. Returns those that are new."""
        if not turns:
            return []
        arguments: list[str] = [self.priority]
        for turn in turns:
            lane = f"inbox:{self.priority}:lane:{turn.scope}"
            arguments += [f"inbox:seen:{turn.id}", lane, *self._turns.row(turn)]
        return list(itertools.compress(turns, self._accept(self._keys, arguments)))

    def unseen(self, turns: Sequence[Turn]) -> list[Turn]:
        """Those that neither inbox has accepted."""
        seen = execute(self._redis, [("EXISTS", f"inbox:seen:{turn.id}") for turn in turns])
        return [turn for turn, is_seen in zip(turns, seen, strict=True) if not is_seen]

    def claim(self, limit: int) -> list[Claim]:
        """Lease the senders who have waited longest, those whose process died included."""
        owner = uuid.uuid4().hex
        rows = cast(list[list[str]], self._claim(self._keys, [owner, limit]))
        return [Claim(lane, turn_id, owner) for lane, turn_id in rows]

    def owns(self, claim: Claim) -> bool:
        return self._redis.hget(self._keys[1], claim.lane) == claim.owner

    def is_overtaken(self, claim: Claim) -> bool:
        """Whether the sender of an ordinary text has an urgent one open."""
        return bool(self._redis.exists(claim.lane.replace("normal", "urgent", 1)))

    def renew(self, claims: Sequence[Claim]) -> list[Claim]:
        """Extend leases. Returns the claims that have passed to someone else."""
        kept = self._renew(self._keys, [part for c in claims for part in (c.lane, c.owner)])
        return [claim for claim, ours in zip(claims, kept, strict=True) if not ours]

    def finish(self, claim: Claim) -> None:
        """Drop the answered turn, and offer the sender's next."""
        self._finish(self._keys, [claim.lane, claim.owner, self.priority])

    def backlog(self) -> int:
        """How many senders are waiting for an answer."""
        return int(execute(self._redis, [self.counting])[0])

    @property
    def counting(self) -> Command:
        return ("ZCARD", self._keys[0])
