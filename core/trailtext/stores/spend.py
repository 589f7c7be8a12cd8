"""What the model and SMS have cost so far this UTC day, at the configured prices."""

from typing import Literal, TypeAlias

from redis import Redis

from trailtext.records.base import now
from trailtext.stores.commands import Command, execute
from trailtext.stores.stacks import scope_key

Account: TypeAlias = Literal["model", "sms"]


_KEPT_S = 2 * 86400


def add(redis: Redis, account: Account, usd: float) -> None:
    execute(redis, adding(account, usd))


def adding(account: Account, usd: float) -> list[Command]:
    key = _key(account)
    return [("INCRBYFLOAT", key, usd), ("EXPIRE", key, _KEPT_S)]


def charging(scope: str, usd: float) -> list[Command]:
    """For an SMS, which also counts against its recipient's share."""
    key = scope_key(scope, _key("sms"))
    return [*adding("sms", usd), ("INCRBYFLOAT", key, usd), ("EXPIRE", key, _KEPT_S)]


def reading_share(scope: str) -> Command:
    return ("GET", scope_key(scope, _key("sms")))


def today(redis: Redis, account: Account) -> float:
    return float(execute(redis, [reading(account)])[0] or 0)


def reading(account: Account) -> Command:
    return ("GET", _key(account))


def _key(account: Account) -> str:
    return f"spend:{account}:{now():%Y-%m-%d}"
