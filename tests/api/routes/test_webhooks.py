"""Refused webhooks, and the keywords that Twilio answers itself."""

from datetime import timedelta

import pytest
from structlog.testing import capture_logs

from trailtext.channels.twilio import Twilio
from trailtext.monitoring import incidents
from trailtext.records.base import now

HIKER = "+12025550101"


def test_refused_webhooks_are_an_incident_until_a_text_gets_through(twilio, api, runtime):
    def post(signed_for, **fields):
        form = twilio.inbound(HIKER, "fires near Bend", **fields)
        headers = {"X-Twilio-Signature": twilio.sign(f"{signed_for}/sms", form)}
        return api.post("/sms", data=form, headers=headers).status_code

    def is_open(hours=0):
        found = incidents.current(runtime, now() + timedelta(hours=hours))
        return "webhooks" in [incident.key for incident in found]

    assert api.post("/sms", data={"Body": "a stranger"}).status_code == 403
    assert post("https://other.example.org", AccountSid="AC0") == 403
    assert not is_open()

    with capture_logs() as lines:
        assert post("https://other.example.org") == 403
    [line] = [line for line in lines if line["event"] == "webhook refused"]
    assert "TRAILTEXT_PUBLIC_URL" in line["reason"]
    assert is_open() and is_open(hours=5)

    assert post(runtime.settings.public_url) == 200
    assert not is_open(hours=1)


@pytest.mark.parametrize(
    ("sender", "body", "fields", "is_answered"),
    [
        (HIKER, "HELP", {}, True),
        (HIKER, " stop\n", {}, True),
        (HIKER, "Start", {}, True),
        (HIKER, "ayuda", {"OptOutType": "HELP"}, True),
        (HIKER, "ayuda", {}, False),
        (HIKER, "help!", {}, False),
        (HIKER, "FORGET", {}, False),
        (HIKER, "STOP inreachlink.com/TEST1", {}, False),
        (f"whatsapp:{HIKER}", "HELP", {}, False),
    ],
)
def test_a_keyword_is_answered_by_twilio_or_by_us(
    twilio, settings, sender, body, fields, is_answered
):
    turn = Twilio(settings).read_text(twilio.inbound(sender, body, **fields))
    assert turn.provider_answered == is_answered
