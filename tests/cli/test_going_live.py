"""What `doctor` says of Twilio's settings and of the public address, when either is wrong."""

import io

import pytest
from PIL import Image

from tests.standins.twilio import APP_SID, SERVICE_SID
from trailtext.settings import settings_from
from trailtext_cli.checkup import trial_text, webhooks
from trailtext_cli.sample.server import LoopbackServer, Response

PUBLIC = "https://sms.example.org"
OURS = f"{PUBLIC}/sms#rc=5&rp=all"
OWN_WEBHOOK = {"use_inbound_webhook_on_number": False, "inbound_method": "POST"}


def check(twilio, **env):
    twilio.webhook_url = f"{PUBLIC}/sms"
    [probe] = webhooks.probes(settings_from(twilio.env | {"TRAILTEXT_PUBLIC_URL": PUBLIC} | env))
    verdict = probe.run()
    return f"{verdict.level}: {verdict.found} {verdict.mend}"


@pytest.mark.parametrize(
    ("number", "service", "level", "words"),
    [
        ({}, {}, "ok", f"posted to {PUBLIC}/sms"),
        ({"sms_url": "https://SMS.example.org:443/sms?a=1#rp=ct,5xx"}, {}, "ok", "posted"),
        ({"sms_url": ""}, OWN_WEBHOOK | {"inbound_request_url": OURS}, "ok", "posted"),
        ({}, OWN_WEBHOOK, "FAIL", "Defer to sender's webhook"),
        ({}, OWN_WEBHOOK | {"inbound_request_url": PUBLIC}, "FAIL", '"Hikers" is https://'),
        ({"sms_url": ""}, {}, "FAIL", f"set it to {OURS}"),
        ({"sms_url": f"{PUBLIC}/sms/"}, {}, "FAIL", "/sms/, which is not ours"),
        ({"sms_url": "http://a:b@sms.example.org/sms"}, {}, "FAIL", "is http://sms.example.org"),
        ({"sms_method": "GET"}, {}, "FAIL", "called by GET"),
        ({"sms_application_sid": APP_SID}, {}, "FAIL", '"Old app" has no webhook'),
        ({"sms_url": f"{PUBLIC}/sms"}, {}, "warn", "does not retry"),
        ({"capabilities": {"mms": False}}, {}, "warn", "cannot send maps"),
        ({}, None, "warn", "omits 911"),
    ],
)
def test_the_webhook_that_twilio_would_call_is_compared(twilio, number, service, level, words):
    twilio.number |= number
    twilio.service = None if service is None else twilio.service | service
    said = check(twilio)
    assert said.startswith(level) and words in said, said


@pytest.mark.parametrize(
    ("sender", "start"),
    [
        (SERVICE_SID, "ok"),
        ("2025550100", "FAIL: The account has no number"),
        ("+12025550177", "FAIL: The account has no number"),
        ("whatsapp:+12025550100", "warn"),
    ],
)
def test_the_sender_is_looked_up_in_the_account(twilio, sender, start):
    assert check(twilio, TWILIO_FROM=sender).startswith(start)


class Proxy(LoopbackServer):
    """A public address that answers as it is told to."""

    def answer(self, request):
        return self.answers.get(f"{request.method} {request.path}", Response(status=404))


def test_each_fault_on_the_way_from_the_public_address_is_named(twilio):
    jpeg = io.BytesIO()
    Image.new("RGB", (8, 6)).save(jpeg, "JPEG")
    picture = Response(jpeg.getvalue(), 200, "image/jpeg")
    with Proxy() as proxy:
        settings = settings_from(twilio.env | {"TRAILTEXT_PUBLIC_URL": proxy.url})
        answered = Response.json([{"body": "Hello."}, {"mapUrl": f"{proxy.url}/m/a.jpg"}])
        for answers, words in [
            ({"POST /sms": Response(status=403)}, "refused the signed text"),
            ({"POST /sms": Response(status=301, headers={"Location": "/"})}, "HTTP 301"),
            ({"POST /sms": Response(b"<h1>Welcome</h1>")}, "Something other than"),
            ({"POST /sms": Response.json([])}, "got no answer"),
            ({"POST /sms": Response.json([{"body": "Hello."}])}, "no map"),
            ({"POST /sms": answered, "GET /m/a.jpg": picture}, f"HEAD {proxy.url}/m/ gave"),
        ]:
            proxy.answers = answers
            *_, (_, last) = trial_text.verdicts(settings)
            assert (last.level, words in last.found) == ("FAIL", True), last
    [(_, closed)] = trial_text.verdicts(settings)
    assert "did not answer" in closed.found
