import itertools
import re

import pytest

from trailtext_api import guards

STRANGER = {"Authorization": "Bearer wrong"}


def test_only_webhooks_links_and_health_are_open_without_the_token(api, settings):
    mcp = {"Authorization": f"Bearer {settings.secret('mcp_token')}"}
    accented = {"Authorization": "Bearer é".encode()}
    unguarded = set()
    for path, methods in api.get("/openapi.json").json()["paths"].items():
        for method in methods:
            url = re.sub(r"\{\w+\}", "x", path)
            replies = [api.request(method, url, headers=h) for h in (STRANGER, mcp, accented)]
            if any(reply.status_code != 401 for reply in replies):
                unguarded.add(path.split("/")[1])
    assert unguarded - {"mcp"} == {"sms", "m", "d", "healthz", "readyz"}


@pytest.mark.parametrize("declared", [True, False])
def test_an_oversized_request_is_refused_whether_or_not_it_says_its_size(api, twilio, declared):
    for path, size in [("/sms", 64 << 10), ("/admin/messages", 2 << 20)]:
        body = b" " * (size + 1)
        reply = api.post(path, content=body if declared else iter([body]))
        assert reply.status_code == 413
        assert f"{size >> 10:,} kB" in reply.json()["error"]["message"]
        assert api.post(path, content=body[1:]).status_code in (403, 422)


def test_a_flood_is_slowed_but_locks_out_neither_the_operator_nor_twilio(open_api, twilio):
    api = open_api(admin_requests_per_s=1)
    flood = [api.get("/admin/jobs", headers=STRANGER) for _ in range(8)]
    (refused, *_) = [reply for reply in flood if reply.status_code == 429]
    assert (flood[0].status_code, refused.headers["Retry-After"]) == (401, "1")
    assert refused.json()["error"]["code"] == "too_many_requests"
    statuses = [api.get("/admin/jobs").status_code for _ in range(8)]
    assert statuses[:2] == [200, 200] and 429 in statuses
    for _ in range(8):
        form = twilio.inbound("+12025550101", "hi")
        signed = {"X-Twilio-Signature": twilio.sign("http://127.0.0.1:8000/sms", form)}
        assert api.post("/sms", data=form, headers=signed).status_code == 200


def test_a_bucket_refills_at_its_rate_up_to_its_burst(monkeypatch):
    clock = [0.0]
    with monkeypatch.context() as patch:
        patch.setattr(guards.time, "monotonic", lambda: clock[0])
        bucket, admitted = guards.Bucket(10), []
        for clock[0] in (0, 0.5, 1000):
            admitted.append(sum(bucket.take() for _ in range(50)))
    assert admitted == [20, 5, 20]


def test_json_that_no_record_could_hold_is_refused_with_its_cause(api, runtime):
    for body, cause in [
        (r'{"location": "\ud800"}', "surrogate"),
        (r'{"a": [{"\udfff": 1}]}', "surrogate"),
        ('{"radiusMiles": NaN}', "not finite"),
        ('{"radiusMiles": 1e999}', "not finite"),
        ('{"radiusMiles": ' + "9" * 30 + "}", "too large"),
        ('{"a": ' * 300 + "1" + "}" * 300, "nested"),
    ]:
        reply = api.post(
            "/admin/tools/retrieve_wildfire_layer",
            content=body,
            headers={"Content-Type": "application/json"},
        )
        assert reply.status_code == 422
        assert cause in reply.json()["error"]["message"]
    assert runtime.tables.jobs.count() == 0


def test_with_no_twilio_settings_the_webhooks_refuse_everything(open_api, twilio, runtime):
    form = twilio.inbound("+12025550101", "hi") | {"MessageStatus": "failed"}
    for missing in ("twilio_auth_token", "twilio_account_sid"):
        api = open_api(**{missing: None})
        for path in ("/sms", "/sms/status"):
            for signature in ("", twilio.sign(f"http://127.0.0.1:8000{path}", form)):
                reply = api.post(path, data=form, headers={"X-Twilio-Signature": signature})
                assert reply.status_code == 403
    assert runtime.tables.turns.count() == 0


def test_every_error_has_one_shape(api):
    for reply, code in [
        (api.get("/nowhere"), "not_found"),
        (api.get("/console/..%2Fapp.py"), "not_found"),
        (api.get("/admin/turns/none"), "not_found"),
        (api.put("/admin/jobs"), "method_not_allowed"),
        (api.get("/admin/jobs?limit=0"), "unprocessable_entity"),
        (api.get("/admin/jobs?cursor=nan"), "unprocessable_entity"),
        (api.get("/metrics", headers=STRANGER), "unauthorized"),
    ]:
        assert reply.json()["error"].keys() - {"fields"} == {"code", "message"}
        assert reply.json()["error"]["code"] == code


def test_an_awkward_field_in_a_signed_webhook_is_no_server_error(twilio, api):
    """schemathesis cannot sign, so it never gets this far."""
    fields = ("MessageSid", "From", "Body", "Latitude", "MediaUrl0", "MessageStatus", "ErrorCode")
    for path, field, value in itertools.product(
        ("/sms", "/sms/status"), fields, ("", "\x00", "a\nb", "nan", "9" * 5000)
    ):
        form = twilio.inbound("+12025550101", "hi", Longitude="1", MessageStatus="failed")
        form[field] = value
        url = f"{path}?id=unknown"
        signed = {"X-Twilio-Signature": twilio.sign(f"http://127.0.0.1:8000{url}", form)}
        assert api.post(url, data=form, headers=signed).status_code in (200, 204, 422), field
