"""What a turn may spend. A surge costs people the model, then the map, and words last."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, TypeAlias, cast

from trailtext.channels import admin
from trailtext.channels.pictures import budget_allows_pictures
from trailtext.records.turn import Turn
from trailtext.stores import spend
from trailtext.stores.commands import Command, execute
from trailtext.stores.stacks import scope_key
from trailtext_api.services import Services

Refusal: TypeAlias = Literal["too_many", "over_budget"]

KEYWORD_HOURLY_LIMIT = 20
_HOUR = timedelta(hours=1)


@dataclass(frozen=True)
class Allowance:
    model: bool = True
    pictures: bool = True
    refusal: Refusal | None = None
    tell: bool = False
    """Whether to say so. A sender is told once an hour, so that two bots cannot loop."""


def allowance(services: Services, turn: Turn) -> Allowance:
    """Safe to repeat for one turn. Urgent turns never come here."""
    settings, redis = services.settings, services.runtime.redis
    reads = [spend.reading("model"), spend.reading("sms"), services.inbox.counting]
    model_usd, sms_usd, backlog = (float(reply or 0) for reply in execute(redis, reads))
    model = model_usd < settings.daily_model_usd and backlog <= settings.backlog_limit
    if not services.provider_of(turn).is_billed:
        return Allowance(model)
    if sms_usd >= settings.daily_sms_usd:
        return _refused(services, turn, "over_budget")
    if not _admit(services, turn, "answered", settings.sender_hourly_limit):
        return _refused(services, turn, "too_many")
    return Allowance(model, pictures=budget_allows_pictures(settings, sms_usd))


def may_confirm(services: Services, turn: Turn) -> bool:
    """Keywords are always obeyed, but a machine that answers each reply with one must not loop."""
    is_free = not services.provider_of(turn).is_billed
    return is_free or _admit(services, turn, "confirmed", KEYWORD_HOURLY_LIMIT)


def outlasting_forget(services: Services, turn: Turn) -> tuple[str, ...]:
    """The scope keys that a FORGET leaves: its own reply, and any limits that it is shedding."""
    # So short a part of a scope is shared with many other numbers, and names nobody.
    is_first = _is_first(services, turn, f"forgot:{turn.scope[:4]}")
    limits = () if is_first else ("answered", "confirmed", "told:")
    return (admin.KEY_NAME + turn.id, *limits)


def _admit(services: Services, turn: Turn, counter: str, limit: int) -> bool:
    """Count a text against its sender's last hour. Refused texts do not count."""
    redis, key = services.runtime.redis, scope_key(turn.scope, counter)
    counting: list[Command] = [
        ("ZREMRANGEBYSCORE", key, 0, (turn.created_at - _HOUR).timestamp()),
        ("ZADD", key, turn.created_at.timestamp(), turn.id),
        ("EXPIRE", key, _HOUR.seconds),
        ("ZCARD", key),
    ]
    if execute(redis, counting)[-1] <= limit:
        return True
    redis.zrem(key, turn.id)
    return False


def _refused(services: Services, turn: Turn, refusal: Refusal) -> Allowance:
    tell = _is_first(services, turn, scope_key(turn.scope, f"told:{refusal}"))
    return Allowance(refusal=refusal, tell=tell)


def _is_first(services: Services, turn: Turn, key: str) -> bool:
    first = services.runtime.redis.set(key, turn.id, nx=True, get=True, ex=_HOUR)
    return cast(str | None, first) in (None, turn.id)
