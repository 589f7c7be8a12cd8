"""The Celery application, and what every task does around its own work."""

import functools
import os
import socket
from typing import TypedDict

import structlog
from redis import RedisError

from trailtext.jobs import Handler
from trailtext.jobs.broker import make_celery
from trailtext.jobs.slots import Slots
from trailtext.logs import configure_logs
from trailtext.records.job import Job
from trailtext.runtime import Runtime
from trailtext.settings import load_settings
from trailtext.types import Json

app = make_celery(load_settings())

log = structlog.get_logger()


class JobFailed(Exception):
    """Shows a failure's kind in Flower. The reason may name a place, so it stays in the record."""


class TaskOptions(TypedDict):
    soft_time_limit: int
    time_limit: int
    throws: tuple[type[Exception], ...]


def limited_to(seconds: int) -> TaskOptions:
    """The soft limit cannot interrupt a long GEOS call. The hard one can."""
    return {"soft_time_limit": seconds, "time_limit": seconds + 10, "throws": (JobFailed,)}


@functools.cache
def runtime() -> Runtime:
    """Opened on a child's first job, so that no connection is shared across a fork."""
    configure_logs(app.conf.task_default_queue)
    return Runtime.open(load_settings())


@functools.cache
def slots() -> Slots:
    """Shared by the children of one worker."""
    return Slots(runtime().redis, f"{os.getppid()}@{socket.gethostname()}")


def run(job_id: str, handler: Handler) -> Json:
    """Run a job under its lease, and return what Flower shows as its result."""
    try:
        job = runtime().jobs.run(job_id, handler) or runtime().tables.jobs.get(job_id)
        if job:
            runtime().stacks.mark_failed(job)
    except RedisError:
        log.warning("Redis went away during a job", job=job_id)
        return {"status": "interrupted"}
    return summary(job) if job else {"status": "erased"}


def summary(job: Job) -> Json:
    """A status and counts. Only a query's result says anything of a sender, so it is left out."""
    if job.failure and job.failure.status == "unavailable":
        raise JobFailed(job.failure.status)
    status = job.failure.status if job.failure else job.state
    return {"status": status} | (job.result if job.result and job.kind != "query" else {})
