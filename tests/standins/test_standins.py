"""A lax stand-in would let a broken client pass, so each is checked against the real SDK."""

import copy
from datetime import UTC, datetime, timedelta

import pytest
import requests
from anthropic import Anthropic, AuthenticationError, BadRequestError, NotFoundError
from twilio.base.exceptions import TwilioRestException
from twilio.request_validator import RequestValidator
from twilio.rest import Client

from tests.standins.anthropic import API_KEY, call, error, say, step, tool_results, use
from tests.standins.anthropic_rules import Refused, check, signature
from tests.standins.arcgis import INCIDENTS_URL, incident, serve_fires
from tests.standins.tiles import USGS_URL, flat_tile, serve_tiles
from tests.standins.twilio import ACCOUNT_SID, AUTH_TOKEN, NUMBER
from trailtext_cli.sample.server import Response, mirror_path

HIKER = "+12025550101"
OPENING = {
    "model": "claude-sonnet-5-6",
    "max_tokens": 100,
    "system": "Be brief.",
    "tools": [{"name": "look", "input_schema": {"type": "object"}}],
    "messages": [{"role": "user", "content": "fires?"}],
}


def second_request(content):
    result = {"type": "tool_result", "tool_use_id": content[1]["id"], "content": '{"n":3}'}
    turns = [{"role": "assistant", "content": content}, {"role": "user", "content": [result]}]
    return copy.deepcopy(OPENING | {"messages": OPENING["messages"] + turns})


def test_the_sdk_completes_a_run_and_meets_each_kind_of_refusal(anthropic):
    create = Anthropic(api_key=API_KEY, base_url=anthropic.url).messages.create
    anthropic.script(error(529), use(call("look", at="Bend")))
    anthropic.respond = lambda request: say(f"{tool_results(request)} at step {step(request)}")
    request = second_request(create(**OPENING).to_dict(mode="json")["content"])
    assert create(**request).content[1].text == "[{'n': 3}] at step 1"
    with pytest.raises(BadRequestError, match="different conversation"):
        create(**request | {"system": "It is 10:02."})
    assert anthropic.rejections.pop()
    with pytest.raises(NotFoundError):
        create(**OPENING | {"model": "claude-3"})
    with pytest.raises(AuthenticationError):
        Anthropic(api_key="wrong", base_url=anthropic.url).messages.create(**OPENING)


def _results(body):
    return body["messages"][2]["content"]


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda b: b.pop("max_tokens"), "required"),
        (lambda b: b.update(temperature=0), "Extra inputs"),
        (lambda b: b.update(tool_choice={"type": "any"}), "forced"),
        (lambda b: b.update(thinking={"type": "disabled"}), "thinking"),
        (lambda b: b["tools"].append(b["tools"][0]), "unique"),
        (lambda b: b["tools"][0].update(strict=True), "additionalProperties"),
        (lambda b: b["tools"][0].update(input_examples=[1]), "example"),
        (lambda b: b["tools"][0].update(description="edited"), "different conversation"),
        (lambda b: b["messages"][1]["content"].pop(0), "missing"),
        (lambda b: b["messages"].pop(), "without tool_result"),
        (lambda b: b["messages"].append({"role": "user", "content": " "}), "non-empty"),
        (lambda b: b.update(messages=[{"role": "assistant", "content": "So"}]), "prefill"),
        (lambda b: _results(b).insert(0, {"type": "text", "text": "x"}), "without tool_result"),
        (lambda b: _results(b)[0].update(tool_use_id="other"), "unexpected"),
        (lambda b: _results(b)[0].update(is_error=True, content=""), "needs content"),
    ],
)
def test_anthropic_refuses(spoil, reason):
    calls = [call("look") | {"id": "toolu_standin1"}]
    thinking = {"type": "thinking", "thinking": "", "signature": signature(OPENING, 1, calls)}
    body = second_request([thinking, *calls])
    check(body, set())
    spoil(body)
    with pytest.raises(Refused, match=reason):
        check(body, set())


@pytest.fixture
def messages(twilio):
    client = Client(ACCOUNT_SID, AUTH_TOKEN)
    client.api.base_url = twilio.url
    return client.messages


@pytest.mark.parametrize(
    ("fields", "code"),
    [({"to": "abc"}, 21211), ({"body": "x" * 1601}, 21617), ({"media_url": ["m.jpg"]}, 21620)],
)
def test_twilio_refuses(twilio, messages, fields, code):
    with pytest.raises(TwilioRestException) as refusal:
        messages.create(**{"to": HIKER, "from_": NUMBER, "body": "hi"} | fields)
    assert (refusal.value.code, twilio.sent()) == (code, [])


def test_a_message_whose_answer_was_lost_is_in_the_list(twilio, messages):
    twilio.fail("drop", accepted=True)
    with pytest.raises(requests.ConnectionError):
        messages.create(to=HIKER, from_=NUMBER, body="lost")
    messages.create(to=HIKER, from_=NUMBER, body="later")
    since = datetime.now(UTC) - timedelta(minutes=1)
    listed = messages.list(to=HIKER, date_sent_after=since, page_size=1)
    assert [message.body for message in listed] == ["later", "lost"]


@pytest.mark.parametrize(("served_as", "code"), [("image/png", None), ("image/jpeg", 12300)])
def test_media_is_fetched_by_head_and_get(twilio, messages, mirror, served_as, code):
    mirror.serve("m", Response(flat_tile((0, 0, 0)), 200, served_as))
    messages.create(to=HIKER, from_=NUMBER, media_url=[f"{mirror.url}/m"])
    assert twilio.wait_for(HIKER)[0].error_code == code
    assert [request.method for request in mirror.requests] == ["HEAD", "GET"]


def test_webhooks_pass_the_sdks_validator_and_attachments_need_credentials(twilio, mirror):
    url = f"{mirror.url}/sms?x=1"
    twilio.text(HIKER, "a+b é", url=url, media=[(b"card", "text/x-vcard")])
    [posted] = mirror.requests
    signed = posted.headers["X-Twilio-Signature"]
    assert RequestValidator(AUTH_TOKEN).validate(url, posted.form, signed)
    assert requests.get(posted.form["MediaUrl0"]).status_code == 401
    assert requests.get(posted.form["MediaUrl0"], auth=(ACCOUNT_SID, AUTH_TOKEN)).text == "card"


@pytest.fixture
def query(mirror):
    fires = [incident(f"F{n}", -121 - n, 47, acres=n * 10) for n in range(5)]
    serve_fires(mirror, incidents=fires, page_size=2)
    url = f"{mirror.url}{mirror_path(INCIDENTS_URL)}/query"
    usual = {"where": "1=1", "outFields": "*", "f": "geojson"}
    return lambda **parameters: requests.get(url, usual | parameters, timeout=0.5).json()


def test_arcgis_caps_pages_and_flags_all_but_the_last(query):
    pages = [query(resultOffset=offset, resultRecordCount=100) for offset in (0, 2, 4)]
    assert [len(page["features"]) for page in pages] == [2, 2, 1]
    assert ["properties" in page for page in pages] == [True, True, False]


@pytest.mark.parametrize(
    ("parameters", "count"),
    [
        ({"where": "IncidentSize >= 20 AND IncidentName IN ('F1', 'F2')"}, 1),
        ({"where": "PercentContained IS NULL"}, 5),
        ({"geometry": "-122.5,46,-120,48"}, 2),
    ],
)
def test_arcgis_filters(query, parameters, count):
    assert query(returnCountOnly="true", f="json", **parameters) == {"count": count}


@pytest.mark.parametrize("parameter", ["outFields", "orderByFields", "where"])
def test_arcgis_fails_the_whole_query_for_one_wrong_name(query, parameter):
    assert query(**{parameter: "DailyAcres"})["error"]["code"] == 400


@pytest.mark.parametrize("fault", ["html", "stall", "cut", "truncated", "drop", 504])
def test_a_fault_spoils_only_the_answers_that_it_is_set_for(mirror, query, fault):
    mirror.fail(INCIDENTS_URL, fault, after=1, times=1)
    assert query()["features"]
    with pytest.raises(requests.RequestException):
        query()
    assert query()["features"]
    assert mirror.count(INCIDENTS_URL) == 3


def test_tiles_put_y_before_x_and_end_at_zoom_16(mirror):
    tiles = serve_tiles(mirror)
    root = f"{mirror.url}{mirror_path(USGS_URL)}/USGSTopo/MapServer/tile"
    assert [requests.get(f"{root}/{z}/89/41").status_code for z in (16, 17)] == [200, 404]
    assert tiles.requested[0] == ("USGSTopo", 16, 41, 89)
