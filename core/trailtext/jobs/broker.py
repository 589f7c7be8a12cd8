"""The queue that each kind of job takes, and the message that has a Celery worker run it."""

import base64
import uuid
from typing import get_args

import orjson

from trailtext.records.job import Job, Queue
from trailtext.stores.commands import Command

QUEUES: tuple[Queue, ...] = get_args(Queue)

ROUTES: dict[str, Queue] = {
    "retrieve": "fetch",
    "query": "fetch",
    "illustrate": "fetch",
    "render": "render",
    "send": "send",
    "enrol": "refresh",
    "refresh": "refresh",
    "expire": "refresh",
    "watch": "refresh",
    "announce": "refresh",
}


def task_name(kind: str) -> str:
    return f"trailtext.{kind}"


def sending(job: Job) -> Command:
    """What `Celery.send_task` does, in version 2 of its protocol, as a command.

    So a job is saved and sent in one step, and one wait for the disk.
    """
    body = orjson.dumps([[job.id], {}, dict.fromkeys(("callbacks", "errbacks", "chain", "chord"))])
    message = {
        "body": base64.b64encode(body).decode(),
        "content-encoding": "utf-8",
        "content-type": "application/json",
        "headers": {
            "lang": "py",
            "task": task_name(job.kind),
            "id": job.id,
            "root_id": job.id,
            "argsrepr": repr([job.id]),
            "kwargsrepr": "{}",
            "ignore_result": True,
        },
        "properties": {
            "correlation_id": job.id,
            "delivery_mode": 2,
            "delivery_info": {"exchange": "", "routing_key": job.queue},
            "priority": 0,
            "body_encoding": "base64",
            "delivery_tag": str(uuid.uuid4()),
        },
    }
    return ("LPUSH", job.queue, orjson.dumps(message).decode())
