"""Counters that every process adds to in Redis, so that any one API process can report them all.

Each event costs one round trip. Labels come only from fixed sets and Twilio's codes.
"""

import bisect
import json
from collections import defaultdict
from dataclasses import dataclass
from typing import TypeAlias, cast

from redis import Redis
from redis.client import Pipeline

from trailtext.records.base import now
from trailtext.records.job import Job
from trailtext.records.message import Message
from trailtext.records.turn import Transcript, Turn

BOUNDS_S = (0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300, float("inf"))
"""The upper bounds of every histogram's buckets."""

Labels: TypeAlias = tuple[str, ...]

_TALLIES = "monitoring:tallies"
_MODEL = "monitoring:model"
_REFUSALS = (401, 402, 403, 404)


@dataclass(frozen=True)
class ModelHealth:
    failures: int
    """Runs that have failed since the last one that did not."""
    refusal: int | None
    """The HTTP status with which one of them was refused for its key, credit or model name."""


def turn_ended(redis: Redis, turn: Turn) -> None:
    reply, usage = turn.reply, turn.usage
    author = reply.author if reply else "none"
    seconds = ((turn.finished_at or now()) - turn.created_at).total_seconds()
    pipeline = redis.pipeline()
    _add(pipeline, "turns", author)
    _observe(pipeline, "turn_seconds", author, seconds)
    if reply and reply.verdict and not reply.verdict.passed:
        _add(pipeline, "reply_check_failures")
    if turn.transcript:
        _model_ran(pipeline, turn.transcript)
        _add(pipeline, "model_usd", amount=usage.usd)
        for kind in ("input", "cache_write", "cache_read", "output"):
            _add(pipeline, "model_tokens", kind, amount=getattr(usage, f"{kind}_tokens"))
    pipeline.execute()


def job_ended(redis: Redis, job: Job) -> None:
    pipeline = redis.pipeline()
    _add(pipeline, "jobs", job.kind, job.failure.status if job.failure else "done")
    seconds = ((job.finished_at or now()) - (job.started_at or job.sent_at)).total_seconds()
    _observe(pipeline, "job_seconds", job.kind, seconds)
    pipeline.execute()


def delivery_moved(redis: Redis, message: Message) -> None:
    """Call once for each state that a message reaches."""
    _add(redis, "deliveries", message.state, str(message.error_code or ""))


def read(redis: Redis) -> dict[str, dict[Labels, float]]:
    """By name, then labels. A histogram's last label is a bucket's number, or `sum`."""
    found: dict[str, dict[Labels, float]] = defaultdict(dict)
    for field, value in sorted(cast(dict[str, str], redis.hgetall(_TALLIES)).items()):
        name, *labels = json.loads(field)
        found[name][tuple(labels)] = float(value)
    return found


def model_health(redis: Redis) -> ModelHealth:
    failures, refusal = redis.hmget(_MODEL, ["failures", "refusal"])
    return ModelHealth(int(failures or 0), int(refusal) if refusal else None)


def _model_ran(pipeline: Pipeline, run: Transcript) -> None:
    if run.failure is None:
        pipeline.delete(_MODEL)
        return
    _add(pipeline, "model_failures", str(run.http_status or ""))
    pipeline.hincrby(_MODEL, "failures")
    if run.http_status in _REFUSALS:
        pipeline.hset(_MODEL, "refusal", str(run.http_status))


def _observe(pipeline: Pipeline, name: str, label: str, seconds: float) -> None:
    _add(pipeline, name, label, str(bisect.bisect_left(BOUNDS_S, seconds)))
    _add(pipeline, name, label, "sum", amount=max(seconds, 0))


def _add(redis: Redis, name: str, *labels: str, amount: float = 1) -> None:
    redis.hincrbyfloat(_TALLIES, json.dumps([name, *labels]), amount)
