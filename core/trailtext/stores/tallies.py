"""Counters that every process adds to in Redis, so that any one API process can report them all.

An event's commands go with the write that records it, so it is counted once. Labels come only from
fixed sets and Twilio's codes.
"""

import bisect
import json
from collections import defaultdict
from dataclasses import dataclass
from typing import TypeAlias, cast

from redis import Redis

from trailtext.records.base import now
from trailtext.records.job import Job
from trailtext.records.message import Message
from trailtext.records.turn import Transcript, Turn
from trailtext.stores.commands import Command

BOUNDS_S = (0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300, float("inf"))
"""The upper bounds of every histogram's buckets."""

Labels: TypeAlias = tuple[str, ...]

SWEEPS = "monitoring:sweeps"
"""When a watch sweep last succeeded, and when one first failed."""

_TALLIES = "monitoring:tallies"
_MODEL = "monitoring:model"
_REFUSALS = (401, 402, 403, 404)


@dataclass(frozen=True)
class ModelHealth:
    failures: int
    """Runs that have failed since the last one that did not."""
    refusal: int | None
    """The HTTP status with which one of them was refused for its key, credit or model name."""


def turn_ended(turn: Turn) -> list[Command]:
    reply, usage = turn.reply, turn.usage
    author = reply.author if reply else "none"
    seconds = ((turn.finished_at or now()) - turn.created_at).total_seconds()
    counts = [_add("turns", author), *_observe("turn_seconds", author, seconds)]
    if reply and reply.verdict and not reply.verdict.passed:
        counts.append(_add("reply_check_failures"))
    if turn.transcript:
        counts += [*_model_ran(turn.transcript), _add("model_usd", amount=usage.usd)]
        for kind in ("input", "cache_write", "cache_read", "output"):
            counts.append(_add("model_tokens", kind, amount=getattr(usage, f"{kind}_tokens")))
    return counts


def job_ended(job: Job) -> list[Command]:
    status = job.failure.status if job.failure else "done"
    seconds = ((job.finished_at or now()) - (job.started_at or job.sent_at)).total_seconds()
    counts = [_add("jobs", job.kind, status), *_observe("job_seconds", job.kind, seconds)]
    if job.kind == "watch":
        write, field = ("HSETNX", "first_failure") if job.failure else ("HSET", "last_success")
        counts.append((write, SWEEPS, field, (job.finished_at or now()).timestamp()))
    return counts


def delivery_moved(message: Message) -> list[Command]:
    """Once for each state that a message reaches."""
    return [_add("deliveries", message.state, str(message.error_code or ""))]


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


def _model_ran(run: Transcript) -> list[Command]:
    if run.failure is None:
        return [("DEL", _MODEL)]
    counts = [
        _add("model_failures", str(run.http_status or "")),
        ("HINCRBY", _MODEL, "failures", 1),
    ]
    if run.http_status in _REFUSALS:
        counts.append(("HSET", _MODEL, "refusal", str(run.http_status)))
    return counts


def _observe(name: str, label: str, seconds: float) -> list[Command]:
    bucket = str(bisect.bisect_left(BOUNDS_S, seconds))
    return [_add(name, label, bucket), _add(name, label, "sum", amount=max(seconds, 0))]


def _add(name: str, *labels: str, amount: float = 1) -> Command:
    return ("HINCRBYFLOAT", _TALLIES, json.dumps([name, *labels]), amount)
