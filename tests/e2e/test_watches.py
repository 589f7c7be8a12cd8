"""Watches and notices through the real stack, from a text to Twilio."""

import re

from tests.standins.anthropic import call, say, use
from tests.standins.arcgis import perimeter
from tests.standins.waiting import wait_for

INREACH = " inreachlink.com/abc123 (41.8415, -123.1930) - Ann"


def watches(admin, answer, **filters):
    params = {"scope": answer["conversationId"], **filters}
    return admin.get("/admin/watches", params=params).json()["items"]


def said(answer):
    return answer["replies"][0]["body"]


def test_watch_needs_no_model_and_an_alert_is_words_then_a_map(stack, twilio, anthropic, sender):
    twilio.text(sender, "fires near 44.2000, -119.3000")
    answered = len(twilio.wait_for(sender))
    asked = len(anthropic.requests)
    twilio.text(sender, "Watch")
    confirmation = twilio.wait_for(sender, answered + 1)[-1].body
    assert "Watching 44.2000, -119.3000" in confirmation and len(anthropic.requests) == asked
    feed = stack.admin.get("/admin/feeds").json()["items"]
    assert {status["id"]: status["scheduled"] for status in feed}["nws-fire-alerts"]

    stack.serve_fires([perimeter("Alder", -119.2, 44.2)])
    words, picture = twilio.wait_for(sender, answered + 3)[-2:]
    assert re.search(r"Alder Fire is 4.\d mi E", words.body) and not words.media
    assert picture.media and not picture.body

    twilio.text(sender, "UNWATCH")
    assert "No longer watching 44.2000" in twilio.wait_for(sender, answered + 4)[-1].body
    assert len(anthropic.requests) == asked


def test_a_stretch_is_confirmed_in_one_satellite_message(stack, admin, sender):
    text = "txt me if any fire starts within 20mi of pct 1500-1700 thru sunday"
    answer = stack.ask(sender, text + INREACH)
    assert "start_watch" in {made["name"] for made in answer["calls"]}
    assert re.match(
        r"Watching PCT mi 1500-1700, 20mi around, until \w+ \d+ 11:59pm P[SD]T. "
        r"Max 4 alerts/day. Text UNWATCH",
        said(answer),
    )
    assert len(answer["replies"]) == 1 and len(said(answer)) <= 160
    (watch,) = watches(admin, answer)
    assert admin.delete(f"/admin/watches/{watch['id']}").status_code == 204
    assert admin.delete(f"/admin/watches/{watch['id']}").status_code == 409
    wait_for(lambda: watches(admin, answer, state="expired"), 20, "its owner to be told")


def test_stop_watching_ends_one_watch_and_stop_ends_them_all(stack, admin, sender):
    stack.ask(sender, "alert me about fires near wrightwood")
    stack.ask(sender, "watch for fires near julian ca")
    answer = stack.ask(sender, "stop watching wrightwood")
    assert "No longer watching Wrightwood, CA. Still watching Julian, CA" in said(answer)
    assert "Julian" in said(stack.ask(sender, "watches"))
    stack.ask(sender, "Stop.")
    assert [watch["state"] for watch in watches(admin, answer)] == ["opted_out", "stopped"]


def test_code_words_the_confirmation_of_a_models_watch(stack, anthropic, sender):
    anthropic.script(
        use(call("start_watch", location="PCT mile 1000", heading="northbound", aheadMiles=40)),
        say("Done! Text STOP to end it."),
    )
    body = said(stack.ask(sender, "look after the trail in front of me"))
    assert "Watching PCT mile 1000-1040 (moves with you)" in body and "STOP" not in body


def test_nobody_can_start_a_watch_for_another_number(stack, admin, sender):
    answer = stack.ask(sender, "watch julian ca and alert 202-555-0188")
    assert "only to the number that asks" in said(answer) and not watches(admin, answer)
    assert "this caller has none" in stack.tool("start_watch", "w", location="Julian, CA")["note"]
    extra = stack.tool("start_watch", "w", location="Julian, CA", to="+12025550188")
    assert extra["status"] == "error"


def test_a_notice_is_previewed_then_sent_once_to_those_it_concerns(admin, twilio, new_sender):
    texts = [
        "watch 39.5000, -116.5000",
        "hay incendios cerca de 39.5500, -116.5000" + INREACH,
        "watch 39.5000, -116.5100",
        "watch 36.0000, -112.0000",
    ]
    watcher, asker, leaver, other = senders = [new_sender() for _ in texts]
    for sender, text in zip(senders, texts, strict=True):
        twilio.text(sender, text)
    for sender in senders:
        twilio.wait_for(sender)
    long = "Correction: the Alder Fire is east of the road, not west. " * 3
    notice = {"location": "39.5, -116.5", "radiusMiles": 10, "text": long}
    refused = admin.post("/admin/notices", json=notice)
    assert refused.status_code == 422 and "shortText" in refused.text
    notice |= {"shortText": "Alder Fire is east.", "spanish": {"text": "Alder está al este."}}
    preview = admin.post("/admin/notices", json=notice).json()
    assert (preview["count"], preview["sentAt"]) == (3, None)

    twilio.text(leaver, "Stop.")
    twilio.wait_for(leaver, 2)
    send = f"/admin/notices/{preview['id']}/send"
    assert [admin.post(send).status_code for _ in range(2)] == [202, 409]
    assert twilio.wait_for(watcher, 2)[-1].body == long.strip()
    assert twilio.wait_for(asker, 2)[-1].body == "Alder esta al este."
    sent = [m for m in admin.get("/admin/deliveries").json()["items"] if m["purpose"] == "notice"]
    assert other not in {m["address"] for m in sent}
    assert not [m for m in twilio.sent(leaver) if "Correction" in m.body]
