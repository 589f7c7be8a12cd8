"""Leases on running jobs. One lapses within seconds of its process dying or freezing."""

import contextlib
import threading
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field

from redis import Redis, RedisError

from trailtext.stores.commands import Command

LEASE_S = 5
LEASE_PREFIX = "jobs:lease:"
_RENEW_S = 1

# A life of 0 ends the lease.
_EXTEND = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('EXPIRE', KEYS[1], ARGV[2]) end"


@dataclass(frozen=True)
class Lease:
    """It is taken and dropped in the same write as its job's record, so the two always agree."""

    key: str
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def taking(self) -> Command:
        return ("SET", self.key, self.token, "EX", LEASE_S)


def dropping(job_id: str) -> Command:
    """Ends a job's lease, whoever holds it."""
    return ("DEL", _key(job_id))


class Leases:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._extend = redis.register_script(_EXTEND)
        self._kept: set[Lease] = set()
        self._lock = threading.Lock()
        self._renewer: threading.Thread | None = None

    def on(self, job_id: str) -> Lease:
        return Lease(_key(job_id))

    def is_taken(self, job_id: str) -> bool:
        return bool(self._redis.exists(_key(job_id)))

    @contextlib.contextmanager
    def keeping(self, lease: Lease) -> Iterator[None]:
        """Renew a lease for as long as the block runs, and end it if the block raises."""
        with self._lock:
            self._kept.add(lease)
            # One thread serves a run of jobs. A forked child has lost its parent's.
            if self._renewer is None or not self._renewer.is_alive():
                self._renewer = threading.Thread(target=self._renew, name="leases", daemon=True)
                self._renewer.start()
        try:
            yield
        except BaseException:
            self._set_life(lease, 0)
            raise
        finally:
            with self._lock:
                self._kept.remove(lease)

    def _renew(self) -> None:
        while True:
            time.sleep(_RENEW_S)
            with self._lock:
                if not (kept := list(self._kept)):
                    self._renewer = None
                    return
            for lease in kept:
                self._set_life(lease, LEASE_S)

    def _set_life(self, lease: Lease, seconds: int) -> None:
        with contextlib.suppress(RedisError):
            self._extend([lease.key], [lease.token, seconds])


def _key(job_id: str) -> str:
    return LEASE_PREFIX + job_id
