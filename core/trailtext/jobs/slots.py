"""Limits on how many of a worker's processes may do slow work at once.

A job that finds a limit reached gives up its process and runs again later, so the processes above
the limit stay free for fire answers and watch sweeps. A slot is held for as long as its job's lease
is, so a job that ends, waits or dies has nothing to release.
"""

from redis import Redis

from trailtext.errors import Pending
from trailtext.records.base import now
from trailtext.records.job import Job
from trailtext.stores.leases import LEASE_PREFIX

_PAUSE_S = (0.25, 3)
_REFRESH_PAUSE_S = 10
"""A refresh is also woken when the job in its way ends, and each try costs it a process."""

# Gives nothing if the job has a slot, or else a job that holds one. ARGV: the job and the limit.
_TAKE = f"""
local others = {{}}
for _, holder in ipairs(redis.call('SMEMBERS', KEYS[1])) do
  if redis.call('EXISTS', '{LEASE_PREFIX}' .. holder) == 0 then redis.call('SREM', KEYS[1], holder)
  elseif holder ~= ARGV[1] then table.insert(others, holder) end
end
if #others >= tonumber(ARGV[2]) then
  redis.call('SREM', KEYS[1], ARGV[1])
  return others[1]
end
redis.call('SADD', KEYS[1], ARGV[1])
redis.call('EXPIRE', KEYS[1], 3600)
"""


class Slots:
    def __init__(self, redis: Redis, worker: str) -> None:
        self._worker = worker
        self._take = redis.register_script(_TAKE)

    def take(self, job: Job, name: str, limit: int) -> None:
        """Give a running job one of the slots of this name, or raise `Pending`."""
        holder = self._take([f"jobs:slots:{self._worker}:{name}"], [job.id, max(1, limit)])
        if holder and job.queue == "refresh":
            raise Pending(holder, _REFRESH_PAUSE_S)
        if holder:
            # Jobs for senders can be many, so they back off rather than all wake when a slot frees.
            shortest_s, longest_s = _PAUSE_S
            pause_s = min(longest_s, max(shortest_s, (now() - job.created_at).total_seconds() / 2))
            raise Pending(None, pause_s)
