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
RESERVE_HOURLY_LIMIT = 12
_SHARE, _LEAST_SHARE_USD = 0.1, 2
"""What one sender may have of the day's SMS budget."""
_HOUR = timedelta(hours=1)


@dataclass(frozen=True)
class Allowance:
    model: bool = True
    pictures: bool = True
    reserve: bool = False
    """The budget is spent, so the answer goes only if it tells of a close hazard."""
    refusal: Refusal | None = None


def allowance(services: Services, turn: Turn) -> Allowance:
    """Safe to repeat for one turn. Urgent turns never come here."""
    settings, redis = services.settings, services.runtime.redis
    reads = [spend.reading("model"), spend.reading("sms"), services.inbox.counting]
    reads.append(spend.reading_share(turn.scope))
    model_usd, sms_usd, backlog, own_usd = (float(reply or 0) for reply in execute(redis, reads))
    model = model_usd < settings.daily_model_usd and backlog <= settings.backlog_limit
    if not services.provider_of(turn).is_billed:
        return Allowance(model)
    if sms_usd >= settings.daily_sms_usd + settings.sms_reserve_usd:
        return Allowance(refusal="over_budget")
    if not _admit(services, turn, "answered", settings.sender_hourly_limit):
        return Allowance(refusal="too_many")
    share_usd = max(_SHARE * settings.daily_sms_usd, _LEAST_SHARE_USD)
    if sms_usd >= settings.daily_sms_usd or own_usd >= share_usd:
        if count(services, turn, "reserve") > RESERVE_HOURLY_LIMIT:
            return Allowance(refusal="over_budget")
        return Allowance(model=False, pictures=False, reserve=True)
    return Allowance(model, pictures=budget_allows_pictures(settings, sms_usd))


def may_confirm(services: Services, turn: Turn) -> bool:
    """Keywords are always obeyed, but a machine that answers each reply with one must not loop."""
    is_free = not services.provider_of(turn).is_billed
    return is_free or _admit(services, turn, "confirmed", KEYWORD_HOURLY_LIMIT)


def outlasting_forget(services: Services, turn: Turn) -> tuple[str, ...]:
    """The scope keys that a FORGET leaves: its own reply, and any limits that it is shedding."""
    # So short a part of a scope is shared with many other numbers, and names nobody.
    counters = ("answered", "confirmed", "emergencies", "repeats", "reserve", "spend:", "told:")
    limits = () if _claims(services, turn, f"forgot:{turn.scope[:4]}") else counters
    return (admin.KEY_NAME + turn.id, *limits)


def count(services: Services, turn: Turn, counter: str) -> int:
    """Count a text among its sender's of the last hour, and return how many there are."""
    key = scope_key(turn.scope, counter)
    counting: list[Command] = [
        ("ZREMRANGEBYSCORE", key, 0, (turn.created_at - _HOUR).timestamp()),
        ("ZADD", key, turn.created_at.timestamp(), turn.id),
        ("EXPIRE", key, _HOUR.seconds),
        ("ZCARD", key),
    ]
    return int(execute(services.runtime.redis, counting)[-1])


def is_first(services: Services, turn: Turn, name: str) -> bool:
    """Whether no other of this sender's turns has asked about this name in the last hour."""
    return _claims(services, turn, scope_key(turn.scope, name))


def _admit(services: Services, turn: Turn, counter: str, limit: int) -> bool:
    """Refused texts do not count."""
    if count(services, turn, counter) <= limit:
        return True
    services.runtime.redis.zrem(scope_key(turn.scope, counter), turn.id)
    return False


def _claims(services: Services, turn: Turn, key: str) -> bool:
    first = services.runtime.redis.set(key, turn.id, nx=True, get=True, ex=_HOUR)
    return cast(str | None, first) in (None, turn.id)
