"""What the model and SMS have cost so far this UTC day, at the configured prices."""

from datetime import timedelta
from typing import Literal, TypeAlias, cast

from redis import Redis

from trailtext.records.base import now

Account: TypeAlias = Literal["model", "sms"]


def add(redis: Redis, account: Account, usd: float) -> None:
    key = _key(account)
    pipeline = redis.pipeline()
    pipeline.incrbyfloat(key, usd)
    pipeline.expire(key, timedelta(days=2))
    pipeline.execute()


def today(redis: Redis, account: Account) -> float:
    return float(cast(str | None, redis.get(_key(account))) or 0)


def _key(account: Account) -> str:
    return f"spend:{account}:{now():%Y-%m-%d}"
