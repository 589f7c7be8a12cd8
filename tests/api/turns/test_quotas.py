import itertools
from datetime import timedelta

import pytest

from trailtext.records.base import now
from trailtext.records.turn import Turn
from trailtext.stores import spend
from trailtext.stores.commands import execute
from trailtext_api.quotas import Allowance, allowance
from trailtext_api.services import Services

LIMITS = {"sender_hourly_limit": 2, "daily_model_usd": 5, "daily_sms_usd": 10, "backlog_limit": 2}
RESERVE = Allowance(model=False, pictures=False, reserve=True)
_IDS = itertools.count()


@pytest.fixture
def services(settings):
    services = Services.open(settings.model_copy(update=LIMITS))
    yield services
    services.runtime.close()


def turn(scope="hiker", via="+12025550100", **fields):
    return Turn(id=str(next(_IDS)), scope=scope, text="?", address="x", via=via, **fields)


def test_a_sender_past_the_limit_is_refused_and_answered_again_after_an_hour(services):
    turns = [turn() for _ in range(4)]
    refused = Allowance(refusal="too_many")
    for _ in ("first", "again after a crash"):
        assert [allowance(services, t) for t in turns] == [Allowance()] * 2 + [refused] * 2
    assert allowance(services, turn("other")) == Allowance()
    assert allowance(services, turn(created_at=now() + timedelta(minutes=61))) == Allowance()


def test_a_spent_model_budget_hands_over_to_the_planner(services):
    for usd, model in [(4.5, True), (0.5, False)]:
        spend.add(services.runtime.redis, "model", usd)
        assert allowance(services, turn()) == Allowance(model=model)


def test_a_long_backlog_hands_over_to_the_planner(services):
    for waiting, model in [("a", True), ("b", True), ("c", False)]:
        services.inbox.accept(turn(waiting))
        assert allowance(services, turn(waiting)) == Allowance(model=model)


def test_the_sms_budget_takes_maps_first_and_words_last(services):
    spend.add(services.runtime.redis, "sms", 8)
    assert allowance(services, turn()) == Allowance(pictures=False)
    spend.add(services.runtime.redis, "sms", 2)
    assert allowance(services, turn()) == RESERVE
    spend.add(services.runtime.redis, "sms", services.settings.sms_reserve_usd)
    assert allowance(services, turn("other")) == Allowance(refusal="over_budget")
    assert allowance(services, turn(via=None)) == Allowance()


def test_a_sender_who_has_had_their_share_leaves_the_rest_to_others(services):
    execute(services.runtime.redis, spend.charging("hiker", 2))
    assert [allowance(services, turn(scope)) for scope in ("hiker", "other")] == [
        RESERVE,
        Allowance(),
    ]
