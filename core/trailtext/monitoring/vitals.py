"""How the service stands at this moment, for the console and for Prometheus."""

from typing import Literal, Self, TypeAlias

from pydantic import Field

from trailtext.jobs.broker import QUEUES
from trailtext.records.base import Value, now
from trailtext.records.feed import FeedStatus
from trailtext.records.job import Queue
from trailtext.runtime import Runtime
from trailtext.stores import heartbeats, spend
from trailtext.stores.inbox import Inbox

FeedHealth: TypeAlias = Literal["fresh", "stale", "unavailable", "idle"]


class FeedView(FeedStatus):
    """A feed's record, with its age and health as of now."""

    age_seconds: float | None
    """Of the data that is being told."""
    condition: FeedHealth = Field(serialization_alias="health")
    """`idle` is an on-demand feed that has never been needed."""

    @classmethod
    def of(cls, feed: FeedStatus) -> Self:
        at = now()
        needed = feed.scheduled or feed.fetched_at
        health: FeedHealth = feed.health(at) if needed else "idle"
        return cls(**dict(feed), age_seconds=feed.age_s(at), condition=health)


class QueueLoad(Value):
    name: Queue
    depth: int
    """Jobs that no worker has taken yet."""
    workers: int


class Spending(Value):
    account: spend.Account
    usd: float
    """So far this UTC day, at the configured prices."""
    budget_usd: float


class Vitals(Value):
    queues: list[QueueLoad]
    schedulers: int
    inbox: dict[str, int]
    """Senders waiting for an answer: `urgent` and `normal`."""
    spend: list[Spending]


def vitals(runtime: Runtime) -> Vitals:
    redis, settings = runtime.redis, runtime.settings
    budgets: dict[spend.Account, float] = {
        "model": settings.daily_model_usd,
        "sms": settings.daily_sms_usd,
    }
    inboxes = (
        Inbox(redis, runtime.tables.turns, "urgent"),
        Inbox(redis, runtime.tables.turns, "normal"),
    )
    return Vitals(
        queues=[
            QueueLoad(
                name=queue,
                depth=runtime.jobs.backlog(queue),
                workers=len(heartbeats.alive(redis, queue)),
            )
            for queue in QUEUES
        ],
        schedulers=len(heartbeats.alive(redis, "scheduler")),
        inbox={inbox.priority: inbox.backlog() for inbox in inboxes},
        spend=[
            Spending(account=account, usd=spend.today(redis, account), budget_usd=budget)
            for account, budget in budgets.items()
        ],
    )
