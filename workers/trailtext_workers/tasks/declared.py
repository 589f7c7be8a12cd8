"""Celery's tasks. Each takes one job ID, returns nothing and raises nothing that is private."""

import functools
import importlib
from collections.abc import Callable
from types import ModuleType

import structlog
from celery import Celery
from redis import RedisError

from trailtext.jobs import Handler
from trailtext.jobs.broker import ROUTES, task_name
from trailtext.logs import configure_logs
from trailtext.records.job import Queue
from trailtext.runtime import Runtime
from trailtext.settings import load_settings

TIME_LIMITS_S: dict[Queue, int] = {"fetch": 300, "render": 60, "send": 60, "refresh": 600}

log = structlog.get_logger()


class JobFailed(Exception):
    """Shows a job as failed in Flower. The reason stays in its record, as it may name a place."""


def register(app: Celery) -> None:
    for kind, queue in ROUTES.items():
        limit_s = TIME_LIMITS_S[queue]
        # The soft limit cannot interrupt a long GEOS call; the hard one can.
        task = app.task(
            name=task_name(kind),
            soft_time_limit=limit_s,
            time_limit=limit_s + 10,
            throws=(JobFailed,),
        )
        task(_task(kind))


def role(queue: Queue) -> ModuleType:
    return importlib.import_module(f"trailtext_workers.tasks.roles.{queue}")


def _task(kind: str) -> Callable[[str], None]:
    def task(job_id: str) -> None:
        _run(kind, job_id)

    return task


def _run(kind: str, job_id: str) -> None:
    runtime, handlers = _process(ROUTES[kind])
    try:
        job = runtime.jobs.run(job_id, handlers[kind])
        if job:
            runtime.stacks.mark_failed(job)
    except RedisError:
        log.warning("Redis went away during a job", job=job_id)
        return
    if job and job.failure and job.failure.status == "unavailable":
        raise JobFailed("See the job's record in the admin API.")


@functools.cache
def _process(queue: Queue) -> tuple[Runtime, dict[str, Handler]]:
    """Opened on a child's first job, so that no connection is shared across a fork."""
    configure_logs(queue)
    runtime = Runtime.open(load_settings())
    return runtime, role(queue).handlers(runtime)
