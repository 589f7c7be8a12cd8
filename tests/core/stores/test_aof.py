import pytest
from redis import TimeoutError as RedisTimeout

from tests.standins.waiting import wait_for
from trailtext.stores.aof import rewrite_if_wanted, wanting_rewrite
from trailtext.stores.commands import execute


def rewrites_until_granted(redis):
    before = redis.info()["aof_rewrites"]
    wait_for(lambda: rewrite_if_wanted(redis) or not redis.exists("aof:rewrite-wanted"))
    return redis.info()["aof_rewrites"] - before


@pytest.fixture
def redis(runtime):
    execute(runtime.redis, [wanting_rewrite()])
    return runtime.redis


def test_one_wish_is_one_rewrite(redis):
    assert rewrites_until_granted(redis) == 1


def test_a_wish_outlasts_a_request_that_failed(redis, monkeypatch):
    def time_out():
        raise RedisTimeout

    with monkeypatch.context() as outage, pytest.raises(RedisTimeout):
        outage.setattr(redis, "bgrewriteaof", time_out)
        rewrite_if_wanted(redis)
    assert rewrites_until_granted(redis) == 1


def test_a_rewrite_that_began_before_a_wish_does_not_grant_it(redis):
    rewrite_if_wanted(redis)
    execute(redis, [wanting_rewrite()])
    assert rewrites_until_granted(redis) == 1


def test_a_rewrite_that_a_restart_may_have_cut_short_is_made_again(redis):
    redis.set("aof:rewrite-wanted", "begun by an earlier run")
    assert rewrites_until_granted(redis) == 1
