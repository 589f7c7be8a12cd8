"""The webhooks, keywords and emergencies."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.standins.anthropic import say
from tests.standins.waiting import wait_for

SUFFIX = " inreachlink.com/TEST0f6  (41.8415, -123.1930)"
OFFER = "{abilities}"
CARD = (
    b"BEGIN:VCARD\r\nitem1.URL:http://maps.apple.com/?ll=47.428400\\,-121.413700\r\nEND:VCARD\r\n"
)


@pytest.fixture
def turns(runtime, sender):
    """The sender's turns, once all have ended."""

    def ended():
        found = list(runtime.tables.turns.scan(scope=runtime.senders.scope(sender)))
        return all(turn.ended for turn in found) and found

    return lambda: wait_for(ended)


@pytest.mark.parametrize("signature", ["", "AAAA", "é"])
def test_a_wrong_signature_is_refused(twilio, sender, runtime, signature):
    assert twilio.post(twilio.webhook_url, twilio.inbound(sender, "hi"), signature).status == 403
    assert runtime.tables.turns.count(scope=runtime.senders.scope(sender)) == 0


def test_the_query_is_signed_as_it_was_sent(twilio, sender):
    assert twilio.text(sender, "help?", url=f"{twilio.webhook_url}?b=a+b&a=1").status == 200
    assert twilio.wait_for(sender)[0].body.startswith("Emergency?")


def test_a_redelivered_webhook_is_answered_once(twilio, anthropic, sender, turns):
    anthropic.respond = lambda request: say(OFFER)
    form = twilio.inbound(sender, "hello")
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: twilio.post(twilio.webhook_url, form), range(4)))
    assert [reply.status for reply in replies] == [200] * 4
    assert len(turns()) == len(anthropic.requests) == len(twilio.sent(sender)) == 1


def test_the_reply_comes_from_the_number_that_was_texted(twilio, sender):
    twilio.text(sender, "help?", to="+12025550177")
    assert twilio.wait_for(sender)[0].sender == "+12025550177"


def test_an_emergency_overtakes_a_slow_answer_and_skips_the_model(twilio, anthropic, sender):
    anthropic.script(say(OFFER, delay_s=20))
    twilio.text(sender, "hello")
    wait_for(lambda: anthropic.requests)
    twilio.text(sender, "fire jumped the trail both sides cant get out" + SUFFIX)
    (reply,) = twilio.wait_for(sender)
    assert all(part in reply.body for part in ("SOS", "911", "NO ONE", "41.8415,-123.1930"))
    assert len(reply.body) <= 160
    assert len(anthropic.requests) == 1


def test_stop_cancels_what_is_pending_and_start_undoes_it(twilio, anthropic, sender, turns):
    anthropic.script(say(OFFER, delay_s=1))
    twilio.text(sender, "hello")
    wait_for(lambda: anthropic.requests)
    twilio.text(sender, "Stop." + SUFFIX)
    twilio.wait_for(sender)
    twilio.text(sender, "fires near bend")
    assert [turn.state for turn in turns()] == ["silent", "answered", "silent"]
    twilio.text(sender, "yes" + SUFFIX)
    twilio.wait_for(sender, 2)
    twilio.text(sender, "fires near bend")
    stopped, started, answer = twilio.wait_for(sender, 3)
    assert ("opted out" in stopped.body, "opted in" in started.body) == (True, True)
    assert "Bend" in answer.body


@pytest.mark.parametrize("advanced", [{"OptOutType": "STOP"}, {}])
def test_a_keyword_that_twilio_confirmed_is_obeyed_in_silence(
    twilio, sender, turns, runtime, advanced
):
    twilio.text(sender, "STOP", **advanced)
    assert runtime.senders.standing(turns()[0].scope) == "opted_out"
    assert twilio.sent(sender) == []


def test_a_reaction_gets_no_answer(twilio, sender, turns):
    twilio.text(sender, "Liked “No fires reported within 30mi of Ashland, OR”")
    assert turns()[0].state == "silent"


def test_forget_leaves_nothing_in_redis_its_file_or_minio(stack, twilio, sender, runtime):
    scope = runtime.senders.scope(sender)
    twilio.text(sender, "map of fires near 44.123456, -121.654321")
    twilio.wait_for(sender, 2)
    assert runtime.blobs.listing(f"scopes/{scope}/")
    twilio.text(sender, "FORGET")
    assert "erased" in twilio.wait_for(sender, 3)[2].body

    def on_disk():
        try:
            return b"".join(p.read_bytes() for p in (stack.home.path / "redis").rglob("*.aof"))
        except FileNotFoundError:
            return sender.encode()

    wait_for(lambda: not runtime.redis.keys(f"*{scope}*"))
    wait_for(lambda: not any(t.encode() in on_disk() for t in (sender, "44.1234", scope)))
    assert runtime.blobs.listing(f"scopes/{scope}/") == {}
    logs = "".join(process.log.read_text() for process in stack.processes.values())
    private = (sender[1:], "44.123", "121.654")
    assert [line for line in logs.splitlines() if any(each in line for each in private)] == []


def test_a_pin_is_read_from_an_attachment_or_from_whatsapp(twilio, new_sender):
    by_mms, by_whatsapp = new_sender(), f"whatsapp:{new_sender()}"
    twilio.text(by_mms, "", media=[(CARD, "text/x-vcard")])
    twilio.text(
        by_whatsapp, "", to="whatsapp:+12025550100", Latitude="47.4284", Longitude="-121.4137"
    )
    for number in (by_mms, by_whatsapp):
        body = twilio.wait_for(number)[0].body
        assert "47.428" in body or "Snoqualmie Pass" in body


def test_an_attachment_is_not_read_from_another_host_or_past_the_cap(twilio, mirror, sender, turns):
    mirror.serve("https://cards/pin", CARD)
    elsewhere = {"MediaUrl0": f"{mirror.url}/cards/pin", "MediaContentType0": "text/x-vcard"}
    twilio.text(sender, "", **elsewhere)
    twilio.text(sender, "", media=[(CARD + b" " * 70_000, "text/x-vcard")])
    assert [(turn.pin, turn.state) for turn in turns()] == [(None, "answered")] * 2
    assert mirror.count("https://cards") == 0


def test_delivery_reports_are_followed_in_any_order(twilio, admin, sender, turns):
    twilio.text(sender, "help?")
    (sent,) = twilio.wait_for(sender)
    assert [reply.status for reply in twilio.report(sent, "delivered", "sent", "sending")] == [
        204
    ] * 3
    (message,) = admin.get("/admin/deliveries", params={"scope": turns()[0].scope}).json()["items"]
    assert (message["state"], message["sid"]) == ("delivered", sent.sid)
