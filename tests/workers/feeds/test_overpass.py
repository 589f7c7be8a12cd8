import dataclasses
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import pytest

from tests.shared import shared
from tests.standins.overpass import URL, Overpass
from trailtext.errors import Pending, Unavailable
from trailtext.records.base import now
from trailtext_cli.sample.server import Response
from trailtext_workers.context import Context
from trailtext_workers.feeds import overpass

QL = "rel(id:1);out geom;"


@pytest.fixture
def context(runtime, mirror):
    Overpass(mirror).route(1, "Made-up Trail")
    return Context.open(runtime)


def test_the_user_agent_is_one_that_overpass_accepts(context):
    assert [element["id"] for element in overpass.query(context, QL)] == [1]


def test_a_second_worker_gives_way_rather_than_ask_in_parallel(context, mirror):
    arrived, finish = Event(), Event()

    def slow(request):
        arrived.set()
        finish.wait(30)
        return Response.json({"elements": []})

    mirror.serve(URL, slow)
    other = Context.open(context.runtime)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(overpass.query, context, QL)
        assert arrived.wait(30)
        with pytest.raises(Pending):
            overpass.query(other, QL)
        with pytest.raises(Unavailable, match="busy"):
            overpass.query(dataclasses.replace(other, asked_at=now() - timedelta(minutes=2)), QL)
        finish.set()
    assert first.result() == overpass.query(other, QL) == []
    assert mirror.count(URL) == 2


@pytest.mark.parametrize("status", [406, 429, 504])
def test_nobody_asks_for_a_while_after_a_refusal(context, mirror, status):
    mirror.fail(URL, status, times=1)
    for _ in range(2):
        with pytest.raises(Unavailable, match=f"HTTP {status}"):
            overpass.query(context, QL)
    assert mirror.count(URL) == 1
    assert context.runtime.redis.ttl(overpass.PAUSE_KEY) >= 30


def test_a_bad_query_holds_up_no_other(context):
    with pytest.raises(Unavailable, match="HTTP 400"):
        overpass.query(context, "nonsense")
    assert overpass.query(context, QL)


def test_a_timeout_inside_http_200_is_a_failure(context, mirror):
    mirror.serve(URL, shared("samples/geo/overpass/timeout_remark_http200.json"))
    with pytest.raises(Unavailable, match="gave up"):
        overpass.query(context, QL)


@pytest.mark.parametrize("fault", ["html", "truncated", "error", "drop"])
def test_a_broken_reply_is_a_failure(context, mirror, fault):
    mirror.fail(URL, fault)
    with pytest.raises(Unavailable):
        overpass.query(context, QL)


def test_requests_stop_at_the_daily_cap(context, mirror, monkeypatch):
    monkeypatch.setattr(overpass, "DAILY_REQUESTS", 1)
    overpass.query(context, QL)
    with pytest.raises(Unavailable, match="used up"):
        overpass.query(context, QL)
    assert mirror.count(URL) == 1
