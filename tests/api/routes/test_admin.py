"""Lists, people and retries, on records written straight to the stores."""

from datetime import timedelta

import pytest
from pydantic import SecretStr

from trailtext.reading.inbound import read_text
from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.feed import FeedStatus
from trailtext.records.message import Message
from trailtext.records.notice import Notice
from trailtext.records.place import Place
from trailtext.records.turn import Reply, Turn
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
    api = open_api(s3_secret_key=SecretStr("not the key"), home_trail="Never Uploaded")
    state = api.get("/admin/overview").json()
    assert {"name": "render", "depth": 1, "workers": 0} in state["queues"]
    assert {"account": "model", "usd": 0, "budgetUsd": 25} in state["spend"]
    assert {"workers:render", "home-trail"} <= {incident["key"] for incident in state["incidents"]}
    assert (state["objectStore"], state["operatorTexts"], state["model"]) == (False, False, None)


@pytest.mark.parametrize("channel", ["", "whatsapp:", "operator:"])
def test_a_block_covers_the_number_on_every_channel_and_is_lifted_by_number(
    api, runtime, person, channel
):
    def standings():
        return {runtime.senders.standing(scope, address) for scope, address in channels.items()}

    forms = {HIKER: HIKER, f"whatsapp:{HIKER}": f"whatsapp:{HIKER}", f"operator:{HIKER}": HIKER}
    channels = {runtime.senders.scope(form): address for form, address in forms.items()}
    scope, other = person(forms[channel + HIKER], channel + HIKER), person(OTHER)
    api.post("/admin/people/block", json={"conversationId": scope})
    assert standings() == {"blocked"} and runtime.senders.standing(other, OTHER) is None
    assert runtime.tables.watches.require(scope).state == "blocked"
    assert [each["address"] for each in api.get("/admin/people/blocked").json()["items"]] == [HIKER]
    api.post("/admin/people/erase", json={"conversationId": scope})
    found = api.post("/admin/people/find", json={"number": "202 555 0101"}).json()
    assert (found["items"], found["number"], found["standing"]) == ([], HIKER, "blocked")
    api.post("/admin/people/unblock", json={"number": HIKER})
    assert standings() == {None}


def test_the_last_text_is_of_any_kind_and_an_emergency_stands_out_until_reviewed(
    api, runtime, person
):
    def shown():
        (found,) = api.get("/admin/conversations").json()["items"]
        return found["lastText"]["text"], found["hasEmergency"]

    def listed(**filters):
        return [turn["text"] for turn in api.get("/admin/turns", params=filters).json()["items"]]

    scope = person(HIKER)
    for text in ("SOS", "STOP"):
        fields = {"scope": scope, "address": HIKER, "state": "silent", "inbound": read_text(text)}
        runtime.tables.turns.put(Turn(id=text, text=text, **fields))
        assert shown() == (text, True)
    assert listed(toReview="emergency") == ["SOS"]
    assert api.get("/admin/overview").json()["toReview"]["emergency"] == 1
    api.post("/admin/turns/SOS/review")
    assert (shown(), listed(toReview="emergency")) == (("STOP", False), [])
    assert listed(concern="emergency") == ["SOS"]
    api.post("/admin/turns/SOS/review", json={"reviewed": False})
    assert listed(toReview="emergency") == ["SOS"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (30001, "queue"),
        (30002, "suspended"),
        (30004, "blocks"),
        (30036, "too old"),
        (12300, "in place of the map"),
        (99999, "error log"),
    ],
)
def test_a_failed_reply_is_marked_in_words_until_its_copy_goes(api, runtime, code, words):
    def trace():
        found = api.get("/admin/turns/t").json()
        first, failed = found["deliveries"][0], api.get("/admin/overview").json()
        return (
            found["undelivered"],
            first["resentState"],
            first["canRetry"],
            failed["failedDeliveries"],
        )

    reply = Reply(body="Alder Fire 3mi E", author="template")
    runtime.tables.turns.put(Turn(id="t", scope="hiker", text="hi", address=HIKER, reply=reply))
    runtime.tables.messages.put(message("m", state="failed", error_code=code, turn_id="t"))
    why, *rest = trace()
    assert words in why and rest == [None, True, 1]
    api.post("/admin/deliveries/m/retry")
    runtime.tables.messages.set("m-again", state="delivered")
    assert trace() == (None, "delivered", False, 0)


def test_watches_name_their_owners_and_are_found_by_place_or_number(api, person):
    person(HIKER), person(OTHER)
    for text, owners in [("bend", [OTHER, HIKER]), ("(202) 555-0101", [HIKER]), ("Etna", [])]:
        found = api.post("/admin/watches/search", json={"text": text}).json()["items"]
        assert [watch["address"] for watch in found] == owners


def test_of_two_previews_of_one_notice_only_one_can_be_sent(api, runtime):
    same = {"place": BEND, "radius_miles": 9, "bodies": {"en": {"phone": "Go."}}, "audience": []}
    for name in ("a", "b"):
        notice = Notice(id=name, count=1, send_by=now() + timedelta(hours=1), **same)
        runtime.tables.notices.put(notice)
    assert [api.post(f"/admin/notices/{name}/send").status_code for name in "ab"] == [202, 409]
