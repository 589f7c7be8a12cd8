"""Jobs that survive any process dying: a record, a lease while it runs, and a re-send if lost."""

import functools
import math
import time
import uuid
from collections.abc import Callable
from datetime import timedelta
from typing import TypeAlias, cast

import structlog
from redis import Redis, RedisError
from structlog.contextvars import bound_contextvars

from trailtext.errors import Conflict, Pending, ServiceFailed, TrailtextError
from trailtext.jobs.broker import ROUTES, Broker
from trailtext.records.base import SYSTEM_SCOPE, now
from trailtext.records.job import Failure, Job, NoPayload, Payload, Queue
from trailtext.stores import heartbeats, tallies
from trailtext.stores.commands import Command, execute
from trailtext.stores.leases import Leases, dropping
from trailtext.stores.table import Table, setting
from trailtext.types import Json

ENDED_CHANNEL = "jobs:ended"
"""Carries each ended job's ID, a space and its JSON. Pub/sub keeps nothing, so also poll."""
MAX_STARTS = 3
_PICKUP = timedelta(seconds=2)
"""How long an idle worker may take to start a job before it counts as lost."""
_UNSTAFFED_S: dict[Queue, float] = {"render": heartbeats.INTERVAL_S + 1, "fetch": 20}
"""How long a queue may have no worker before its jobs fail. Words can go without a map, but fire
data is worth waiting out a restart for. Jobs on the other queues wait for as long as it takes."""

Handler: TypeAlias = Callable[[Job], Json | None]

log = structlog.get_logger()


def job_id_for(*parts: str) -> str:
    """The same ID for the same work, so that submitting it twice runs it once."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, "/".join(parts)))


class Jobs:
    def __init__(self, redis: Redis, table: Table[Job], broker: Broker) -> None:
        self._broker = broker
        self._redis = redis
        self._table = table
        self._leases = Leases(redis)
        self._staffed_until: dict[Queue, float] = {}

    def submit(
        self,
        kind: str,
        payload: Payload | None = None,
        *,
        scope: str = SYSTEM_SCOPE,
        job_id: str | None = None,
        turn_id: str | None = None,
    ) -> Job:
        """Save a job and send it. If its ID is taken, return that job as it stands."""
        job = Job(
            id=job_id or str(uuid.uuid4()),
            scope=scope,
            kind=kind,
            queue=ROUTES[kind],
            payload=payload or NoPayload(),
            turn_id=turn_id,
            sent_at=now(),
        )
        if self._table.create(job):
            self._broker.send(job)
            return job
        return self._table.get(job.id) or job

    def revive(self, *jobs: Job) -> None:
        """Send each job again if it was lost, its worker died or its wait is over.

        One that no worker is there to take fails, so that whoever waits for it can go on.
        """
        lost_before = functools.cache(self._lost_before)
        for job in jobs:
            is_late = job.state == "queued" and now() - job.sent_at > _PICKUP
            if self._is_due(job) or (is_late and job.sent_at.timestamp() < lost_before(job.queue)):
                self._requeue(job)
            elif is_late and self._is_unstaffed(job):
                self._fail(job, ServiceFailed(f"No {job.queue} worker is running."))

    def retry(self, job_id: str) -> Job:
        """Give a failed job a fresh set of starts."""
        job = self._table.require(job_id)
        fresh = {"attempts": 0, "failure": None, "finished_at": None}
        queued = self._requeue(job, **fresh) if job.state == "failed" else None
        if queued is None:
            raise Conflict(f"Only a failed job can be retried, and this one is {job.state}.")
        return queued

    def run(self, job_id: str, handler: Handler) -> Job | None:
        """Run a job under a lease and return it as it was left. None if it is not ours to run."""
        lease = self._leases.on(job_id)

        def start(job: Job) -> bool:
            if job.ended or (job.state == "running" and self._leases.is_taken(job_id)):
                return False
            job.state, job.started_at, job.waiting_for = "running", now(), None
            job.attempts += 1
            return True

        def started(job: Job) -> list[Command]:
            reached = ("SET", _reached_key(job.queue), job.sent_at.timestamp())
            return [lease.taking, reached, ("DEL", _unstaffed_key(job.queue))]

        job = self._table.update(job_id, start, then=started)
        if job is None:
            return None
        with self._leases.keeping(lease), bound_contextvars(job=job.id, turn=job.turn_id):
            return self._attempt(job, handler)

    def backlog(self, queue: str) -> int:
        return self._redis.llen(queue)

    def _attempt(self, job: Job, handler: Handler) -> Job | None:
        if job.attempts > MAX_STARTS:
            return self._fail(job, ServiceFailed(f"The job stopped its worker {MAX_STARTS} times."))
        try:
            result = handler(job)
        except Pending as pending:
            return self._defer(job, pending)
        except TrailtextError as error:
            return self._fail(job, error)
        except RedisError:
            # Nothing can be recorded now. The lease will lapse, and the job will be sent again.
            raise
        except Exception as error:
            log.exception("job crashed", kind=job.kind, tool=job.tool)
            note = f"An internal error ({type(error).__name__}) stopped the job."
            return self._fail(job, ServiceFailed(note))
        return self._end(job, result=result)

    def _defer(self, job: Job, pending: Pending) -> Job | None:
        def wait(stored: Job) -> bool:
            if stored.ended or stored.started_at != job.started_at:
                return False
            stored.state, stored.attempts = "waiting", stored.attempts - 1
            stored.waiting_for = pending.job_id
            stored.wait_until = now() + timedelta(seconds=pending.patience_s)
            return True

        return self._table.update(job.id, wait, seen=job, then=lambda _: [dropping(job.id)])

    def _fail(self, job: Job, error: TrailtextError) -> Job:
        # Any other message may name where a sender is. It stays in the record, which is erased.
        may_log = job.scope == SYSTEM_SCOPE or isinstance(error, ServiceFailed)
        return self._end(job, failure=Failure.of(error), reason=str(error) if may_log else None)

    def _end(
        self,
        job: Job,
        result: Json | None = None,
        failure: Failure | None = None,
        reason: str | None = None,
    ) -> Job:
        def record(stored: Job) -> bool:
            # A worker that wakes from a freeze to find its calls timed out must not fail a job
            # that another has started since. A result is good from either.
            if stored.ended or (failure and stored.started_at != job.started_at):
                return False
            stored.state = "failed" if failure else "done"
            stored.result, stored.failure, stored.finished_at = result, failure, now()
            return True

        def announce(ended: Job) -> list[Command]:
            announcement = ("PUBLISH", ENDED_CHANNEL, f"{job.id} {ended.model_dump_json()}")
            return [dropping(job.id), announcement, *tallies.job_ended(ended)]

        ended = self._table.update(job.id, record, seen=job, then=announce)
        if ended is None:
            return job
        # Of a turn's own jobs, only a retrieve is ever waited for by another.
        if job.turn_id is None or job.kind == "retrieve":
            for waiting in self._table.scan(waiting_for=job.id):
                self._requeue(waiting)
        seconds = round((now() - (job.started_at or job.sent_at)).total_seconds(), 3)
        status = failure.status if failure else "done"
        emit = log.error if status == "unavailable" else log.info
        about = {"kind": job.kind, "tool": job.tool, "reason": reason}
        emit(f"job {ended.state}", status=status, seconds=seconds, **about)
        return ended

    def _is_due(self, job: Job) -> bool:
        match job.state:
            case "running":
                return not self._leases.is_taken(job.id)
            case "waiting":
                blocker = self._table.get(job.waiting_for) if job.waiting_for else None
                return bool(blocker and blocker.ended) or now() >= (job.wait_until or now())
        return False

    def _lost_before(self, queue: Queue) -> float:
        """Queues are first in, first out. A job is lost, rather than behind a backlog, when its
        queue is empty or a clearly later job has started.
        """
        reached, backlog = execute(self._redis, [("GET", _reached_key(queue)), ("LLEN", queue)])
        return float(reached or 0) - _PICKUP.total_seconds() if backlog else math.inf

    def _is_unstaffed(self, job: Job) -> bool:
        """Timed from when it was first noticed: after Redis stalls, every heartbeat looks old."""
        queue, key = job.queue, _unstaffed_key(job.queue)
        if queue not in _UNSTAFFED_S or time.monotonic() < self._staffed_until.get(queue, 0):
            return False
        if heartbeats.alive(self._redis, queue):
            # Every job in a backlog would otherwise ask again.
            self._staffed_until[queue] = time.monotonic() + 1
            self._redis.delete(key)
            return False
        # It expires, so that a wait from before the service was stopped does not count.
        life_s = int(3 * _UNSTAFFED_S[queue])
        since = cast(str | None, self._redis.set(key, time.time(), nx=True, get=True, ex=life_s))
        return since is not None and time.time() - float(since) > _UNSTAFFED_S[queue]

    def _requeue(self, seen: Job, **fields: object) -> Job | None:
        """Re-send the job, unless another process already has."""

        def queue(job: Job) -> bool:
            if (job.state, job.sent_at, job.attempts) != (seen.state, seen.sent_at, seen.attempts):
                return False
            job.state, job.sent_at, job.waiting_for, job.wait_until = "queued", now(), None, None
            setting(queue=ROUTES[job.kind], **fields)(job)
            return True

        if queued := self._table.update(seen.id, queue, seen=seen):
            self._broker.send(queued)
        return queued


def _reached_key(queue: Queue) -> str:
    return f"jobs:reached:{queue}"


def _unstaffed_key(queue: Queue) -> str:
    return f"jobs:unstaffed:{queue}"
