"""Traces, logs, retries, blocks and limits on the real stack."""

import json
import time

import pytest

from tests.standins.anthropic import call, error, say, use
from tests.standins.arcgis import perimeter
from tests.standins.waiting import wait_for
from trailtext.channels import gsm
from trailtext.stores import spend
from trailtext.stores.stacks import scope_key

OFFER = "I can look up wildfires. Send me a place."


@pytest.fixture
def text(twilio, admin, runtime, sender):
    """Send a text by SMS, and return its trace once it has ended."""

    def text(body):
        assert twilio.text(sender, body).status == 200
        turn_id = runtime.tables.turns.keys(None, scope=runtime.senders.scope(sender))[-1]
        wait_for(lambda: runtime.tables.turns.require(turn_id).ended)
        return admin.get(f"/admin/turns/{turn_id}").json()

    return text


@pytest.fixture
def exhaust(runtime):
    accounts = []

    def exhaust(account):
        accounts.append(account)
        spend.add(runtime.redis, account, 1e6)

    yield exhaust
    for account in accounts:
        spend.add(runtime.redis, account, -1e6)


def test_one_turn_can_be_followed_through_its_trace_the_logs_and_the_metrics(
    stack, admin, anthropic, twilio, sender, settings, text
):
    stack.serve_fires([perimeter("Alder", -121.3, 47.5)])
    anthropic.script(
        use(call("retrieve_wildfire_layer", location="47.4321, -121.4321"), call("generate_map")),
        say("The Invented Fire is 77mi W of you."),
    )
    trace = text("fires near 47.4321, -121.4321?")
    words, _ = twilio.wait_for(sender, 2)
    assert trace["reply"]["body"] == words.body
    assert "Invented" in trace["transcript"]["draft"]
    assert trace["reply"]["verdict"]["passed"] is False
    assert {"retrieve", "render", "send"} <= {job["kind"] for job in trace["jobs"]}
    assert [bool(sent["mapId"]) for sent in trace["deliveries"]] == [False, True]
    sms_usd = gsm.segments(words.body) * settings.sms_segment_usd + settings.mms_usd
    assert trace["cost"]["totalUsd"] == pytest.approx(trace["usage"]["usd"] + sms_usd)
    assert trace["usage"]["outputTokens"] > 0
    assert 0 <= trace["timings"]["inboxS"] < trace["timings"]["totalS"]
    layer = trace["layers"][0]
    assert admin.get(f"/admin/conversations/{trace['scope']}/layers/{layer['id']}").json() == layer

    def logs():
        return "".join(process.log.read_text() for process in stack.processes.values())

    def steps():
        lines = [json.loads(line) for line in logs().splitlines() if trace["id"] in line]
        return {(line["process"], line["event"]) for line in lines if line["turn"] == trace["id"]}

    followed = {("api", "text accepted"), ("api", "turn answered")}
    followed |= {(queue, "job done") for queue in ("fetch", "render", "send")}
    wait_for(lambda: steps() >= followed, 10, "a line from each process")
    metrics = admin.get("/metrics").text
    assert 'trailtext_turns_total{author="model"}' in metrics
    assert 'trailtext_feed_fresh{feed="wfigs-perimeters"} 1.0' in metrics
    assert not any(private in logs() + metrics for private in (sender[2:], "47.4321", "121.4321"))


def test_a_refused_key_shows_in_the_overview_until_the_model_answers(admin, anthropic, text):
    def troubles():
        return " ".join(i["detail"] for i in admin.get("/admin/overview").json()["incidents"])

    anthropic.script(error(401), say(OFFER))
    text("hello")
    wait_for(lambda: "refuses the API key" in troubles())
    text("hello")
    wait_for(lambda: "API key" not in troubles())


def test_retrying_a_refused_send_reaches_the_phone_once(admin, twilio, anthropic, sender, text):
    anthropic.script(say(OFFER))
    twilio.fail(21408, to=sender)
    trace = text("hello")
    assert [sent["errorCode"] for sent in trace["deliveries"]] == [21408]
    retry = f"/admin/jobs/{trace['jobs'][-1]['id']}/retry"
    assert [admin.post(retry).status_code for _ in range(2)] == [200, 409]
    assert [sent.body for sent in twilio.wait_for(sender)] == [trace["reply"]["body"]]


def test_retrying_a_failed_retrieve_fills_the_same_layer(stack, admin, mirror, runtime):
    runtime.tables.feeds.set("hms-smoke", fetched_at=None)
    mirror.fail("https://", "html")
    stack.refresh("hms-smoke")
    receipt = stack.tool("retrieve_smoke_layer", "retried", location="Bend, OR")
    assert receipt["status"] == "unavailable"
    stack.reset()
    path = f"/admin/conversations/admin-retried/layers/{receipt['layerId']}"
    retry = f"/admin/jobs/{admin.get(path).json()['taskId']}/retry"
    assert admin.post(retry).json()["state"] == "queued"
    wait_for(lambda: admin.get(path).json()["status"] == "queued", what="the layer")
    assert admin.post(retry).status_code == 409


def test_a_blocked_number_gets_nothing_until_it_is_unblocked(admin, twilio, sender, text):
    admin.post("/admin/people/block", json={"number": sender})
    assert [text(body)["state"] for body in ("fires near Bend", "START")] == ["silent"] * 2
    admin.post("/admin/people/unblock", json={"number": sender})
    assert [text("help?")["reply"]["body"]] == [sent.body for sent in twilio.sent(sender)]


def test_the_planner_answers_once_the_model_budget_is_spent(anthropic, text, exhaust):
    exhaust("model")
    assert "Bend" in text("fires near Bend, OR")["reply"]["body"]
    assert anthropic.requests == []


@pytest.mark.parametrize("limit", ["sender", "sms"])
def test_a_limit_is_told_once_and_never_stops_an_emergency(
    twilio, sender, runtime, settings, text, exhaust, limit
):
    if limit == "sms":
        exhaust("sms")
    else:
        earlier = dict.fromkeys(range(settings.sender_hourly_limit), time.time())
        runtime.redis.zadd(scope_key(runtime.senders.scope(sender), "answered"), earlier)
    for body in ("fires near Bend", "fires near Bend??", "trapped by fire", "help?"):
        text(body)
    refusal, emergency, advice = (sent.body for sent in twilio.sent(sender))
    assert "NOT an all-clear" in refusal
    assert "NO ONE has been alerted" in emergency
    assert "911" in advice


def test_a_failed_refresh_of_an_idle_feed_raises_no_alarm(admin, mirror):
    idle = next(f["id"] for f in admin.get("/admin/feeds").json()["items"] if f["health"] == "idle")
    mirror.reset()
    feed = admin.post(f"/admin/feeds/{idle}/refresh").json()
    assert feed["error"] and (feed["health"], feed["scheduled"]) == ("idle", False)
    assert f"feed:{idle}" not in [
        i["key"] for i in admin.get("/admin/overview").json()["incidents"]
    ]


def test_texts_that_were_not_understood_are_listed_and_others_are_not(stack, admin, new_sender):
    for words, concern in [
        ("what is the best recipe for banana bread", "not_understood"),
        ("fires near Zzyzzogeton", "not_understood"),
        ("fires near Bend, OR", None),
        ("what can you do", None),
        ("HELP", None),
    ]:
        turn_id = stack.ask(new_sender(), words)["turnId"]
        assert admin.get(f"/admin/turns/{turn_id}").json()["concern"] == concern, words
