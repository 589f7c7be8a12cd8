"""Celery's configuration, the queue for each kind of job, and sending a job to its queue."""

import functools
from typing import get_args

import structlog
from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError

from trailtext.records.job import Job, Queue, RefreshJob
from trailtext.settings import Settings

QUEUES: tuple[Queue, ...] = get_args(Queue)

ROUTES: dict[str, Queue] = {
    "retrieve": "fetch",
    "query": "fetch",
    "illustrate": "fetch",
    "watch": "fetch",
    "render": "render",
    "send": "send",
    "enrol": "refresh",
    "refresh": "refresh",
    "expire": "refresh",
    "announce": "refresh",
}
"""A job of each kind is run by the task named `trailtext.KIND`."""

_SHOWN_AS = {
    "illustrate": "prepare alert map",
    "render": "generate_map",
    "send": "send messages",
    "enrol": "schedule feeds",
    "expire": "delete old data",
    "watch": "check watches",
    "announce": "send notice",
}

log = structlog.get_logger()


def make_celery(settings: Settings) -> Celery:
    app = Celery("trailtext", broker=settings.redis_url.get_secret_value(), set_as_current=False)
    app.conf.update(
        # A worker that holds an unacknowledged message exits when Redis restarts. So messages are
        # acknowledged early and never prefetched, and the job's lease is what survives a kill.
        worker_prefetch_multiplier=1,
        worker_disable_prefetch=True,
        broker_transport_options={
            "ack_emulation": False,
            "socket_timeout": 5,
            "socket_connect_timeout": 2,
            "max_retries": 0,
        },
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        # One more try replaces a connection that a restart of Redis has closed.
        task_publish_retry_policy={"max_retries": 1, "interval_start": 0},
        task_ignore_result=True,
        worker_send_task_events=True,
        worker_hijack_root_logger=False,
    )
    return app


def shown_name(job: Job) -> str:
    """What Flower lists a job as: its tool, its feed or what it does."""
    if isinstance(job.payload, RefreshJob):
        return f"refresh {job.payload.feed}"
    return job.tool or _SHOWN_AS.get(job.kind, job.kind)


class Broker:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @functools.cached_property
    def _celery(self) -> Celery:
        return make_celery(self._settings)

    def send(self, job: Job) -> None:
        """Send a saved job's ID. If that fails, the job is found to be lost and is sent again."""
        try:
            self._celery.send_task(
                f"trailtext.{job.kind}",
                [job.id],
                task_id=job.id,
                queue=job.queue,
                shadow=shown_name(job),
                argsrepr=f"turn {job.turn_id}" if job.turn_id else "no turn",
                kwargsrepr="",
                ignore_result=True,
                add_to_parent=False,
            )
        except (OperationalError, RedisError):
            log.warning("a job was saved but not sent", job=job.id)
