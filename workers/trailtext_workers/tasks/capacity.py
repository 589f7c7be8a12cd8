"""Keeps a slow outside service, or an upload, from taking a worker's processes.

On the fetch queue, slow work may fill only three quarters of them, and calls to any one host fewer
still. What is left runs the jobs that read only snapshots: fire answers and watch sweeps. On the
refresh queue each host gets one process, so one that hangs holds up only its own feeds.
"""

import functools
import math

from trailtext.outbound import host_of
from trailtext.records.job import Job
from trailtext_workers.context import Context
from trailtext_workers.tasks.app import app, runtime, slots


@functools.cache
def _process_context() -> Context:
    return Context.open(runtime())


def slow_limit() -> int:
    return math.floor(int(app.conf.worker_concurrency) * 3 / 4)


def take_slow_slot(job: Job) -> None:
    """Raises `Pending` while the worker has all the slow work that it may."""
    slots().take(job, "slow", slow_limit())


def context_of(job: Job) -> Context:
    """A job's context, in which each outside call first takes its slots."""

    @functools.cache
    def take_for(host: str) -> None:
        if job.queue == "refresh":
            slots().take(job, f"host:{host}", 1)
        else:
            slots().take(job, f"host:{host}", slow_limit() - 1)
            take_slow_slot(job)

    context = _process_context()
    context.http.before_request = lambda url: take_for(host_of(url))
    return context.of(job)
