"""Lists, people and retries, on records written straight to the stores."""

from datetime import timedelta

import pytest
from pydantic import SecretStr

from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.feed import FeedStatus
from trailtext.records.message import Message
from trailtext.records.place import Place
from trailtext.records.turn import Turn
from trailtext.records.watch import Watch

HIKER, OTHER = "+12025550101", "+12025550102"
BEND = Place(name="Bend", kind="point", lat=44, lon=-121, bbox=(-121, 44, -121, 44), timezone="UTC")


@pytest.fixture
def person(runtime):
    def person(address, known_as=None):
        scope = runtime.senders.scope(known_as or address)
        tables, tomorrow = runtime.tables, now() + timedelta(days=1)
        tables.conversations.put(Conversation(id=scope, scope=scope, address=address))
        tables.turns.put(Turn(id=scope, scope=scope, text="hi", address=address))
        tables.watches.put(
            Watch(id=scope, scope=scope, place=BEND, codes=[], radius_miles=9, ends_at=tomorrow)
        )
        return scope

    return person


def message(name, **fields):
    fields = {"scope": "hiker", "expires_at": now() + timedelta(hours=1)} | fields
    return Message(id=name, address=HIKER, body="Alder Fire 3mi E", **fields)


def pages(api, path, **params):
    found = [api.get(path, params=params).json()]
    while cursor := found[-1]["nextCursor"]:
        found.append(api.get(path, params=params | {"cursor": cursor}).json())
    return [page["items"] for page in found]


def test_filters_combine_and_pages_neither_skip_nor_repeat(api, runtime):
    at = now()
    for n in range(12):
        state = "failed" if n % 2 else "sent"
        sent = message(f"m{n:02}", created_at=at, state=state, turn_id=f"t{n % 3}")
        runtime.tables.messages.put(sent)

    def ids(**params):
        return [[m["id"] for m in page] for page in pages(api, "/admin/deliveries", **params)]

    assert ids(state="failed", limit=4) == [["m11", "m09", "m07", "m05"], ["m03", "m01"]]
    assert ids(state="failed", turnId="t0", scope="hiker") == [["m09", "m03"]]
    assert ids(scope="nobody") == [[]]


def test_feeds_give_their_age_and_health(api, runtime):
    pace = {"title": "fires", "refresh_s": 300, "stale_after_s": 3600, "expires_after_s": 86400}
    for name, hours in [("fresh", 0.01), ("stale", 2), ("unavailable", 25), ("idle", None)]:
        fetched_at = hours and now() - timedelta(hours=hours)
        feed = FeedStatus(id=name, scheduled=bool(hours), fetched_at=fetched_at, **pace)
        runtime.tables.feeds.put(feed)
    feeds = {feed["health"]: feed for feed in api.get("/admin/feeds").json()["items"]}
    assert [feed["id"] for feed in feeds.values()] == list(feeds) and len(feeds) == 4
    assert feeds["stale"]["ageSeconds"] == pytest.approx(7200, abs=60)
    assert feeds["idle"]["ageSeconds"] is None


def test_a_number_is_found_however_it_is_written(api, person):
    scope, _ = person(HIKER), person(OTHER)
    for number, found in [("(202) 555-0101", [scope]), (HIKER, [scope]), ("202 555 0177", [])]:
        items = api.post("/admin/people/find", json={"number": number}).json()["items"]
        assert [conversation["id"] for conversation in items] == found
    for body in ({"number": "call me"}, {}, {"number": HIKER, "conversationId": scope}):
        assert api.post("/admin/people/find", json=body).status_code == 422


def test_a_block_ends_watches_and_lifting_it_leaves_an_opt_out(api, runtime, person):
    scope, other = person(HIKER), person(OTHER)
    runtime.senders.mark(scope, "opted_out")
    assert api.post("/admin/people/block", json={"number": HIKER}).json()["standing"] == "blocked"
    assert [w.state for w in runtime.tables.watches.many([scope, other])] == ["blocked", "active"]
    api.post("/admin/people/block", json={"number": "+12025550177"})
    blocked = pages(api, "/admin/people/blocked", limit=1)
    assert {sender["address"] for (sender,) in blocked} == {HIKER, None}
    for (sender,) in blocked:
        api.post("/admin/people/unblock", json={"conversationId": sender["conversationId"]})
    assert pages(api, "/admin/people/blocked") == [[]]
    assert api.get(f"/admin/conversations/{scope}").json()["standing"] == "opted_out"


@pytest.mark.parametrize("by", ["number", "conversationId"])
def test_erasing_takes_all_of_one_persons_conversations_and_no_other(api, runtime, person, by):
    theirs = [person(HIKER), person(f"whatsapp:{HIKER}"), person(HIKER, f"operator:{HIKER}")]
    other = person(OTHER)
    runtime.blobs.put(f"scopes/{theirs[0]}/maps/a.jpg", b"map")
    erased = api.post("/admin/people/erase", json={by: HIKER if by == "number" else theirs[1]})
    assert set(erased.json()["conversationIds"]) == set(theirs)
    assert not any(runtime.redis.keys(f"*{scope}*") for scope in theirs)
    assert runtime.blobs.listing("scopes/") == {}
    assert runtime.tables.turns.keys(None) == [other]
    assert api.post("/admin/people/erase", json={"number": HIKER}).json()["conversationIds"] == []


def test_the_system_scope_is_not_a_person(api, runtime):
    job = runtime.jobs.submit("expire")
    for verb in ("block", "erase"):
        reply = api.post(f"/admin/people/{verb}", json={"conversationId": "system"})
        assert reply.status_code == 404
    assert api.get(f"/admin/jobs/{job.id}").json()["state"] == "queued"


def test_a_message_is_sent_again_only_if_it_failed_and_is_fresh_and_wanted(api, runtime):
    runtime.senders.mark("gone", "opted_out")
    for sent, reason in [
        (message("a", state="delivered"), "is delivered"),
        (message("b", state="failed", expires_at=now()), "too old"),
        (message("c", state="failed", scope="gone"), "opted out"),
    ]:
        runtime.tables.messages.put(sent)
        reply = api.post(f"/admin/deliveries/{sent.id}/retry")
        assert (reply.status_code, reason in reply.text) == (409, True)
    runtime.tables.messages.put(message("d", state="failed"))
    assert [api.post("/admin/deliveries/d/retry").status_code for _ in range(2)] == [200, 409]
    assert runtime.jobs.backlog("send") == runtime.tables.messages.count(state="pending") == 1


def test_the_overview_says_what_is_down_and_what_is_waiting(open_api, runtime):
    runtime.jobs.submit("render")
    state = open_api(s3_secret_key=SecretStr("not the key")).get("/admin/overview").json()
    assert {"name": "render", "depth": 1, "workers": 0} in state["queues"]
    assert {"account": "model", "usd": 0, "budgetUsd": 25} in state["spend"]
    assert "workers:render" in [incident["key"] for incident in state["incidents"]]
    assert (state["objectStore"], state["operatorTexts"], state["model"]) == (False, False, None)
