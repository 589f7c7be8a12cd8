"""Anthropic's Messages API, as strict as `anthropic_rules.py`, playing made-up replies.

    anthropic.script(
        use(call("retrieve_wildfire_layer", location="Cascades"), call("generate_map")),
        lambda request: say(f"{tool_results(request)[0]['featureCount']} fires."),
    )
    anthropic.script(error(529), say("Cut o", stop_reason="max_tokens"), say("Late", delay_s=5))
    anthropic.respond = lambda request: say("Hi") if step(request) else use(call("generate_map"))

Each request takes the next scripted reply, else asks `respond`, else gets a 500. A reply may also
be a raw `Response` or a `wire.Dropped()`. `requests` keeps each accepted body, and `rejections`
the reason for each 400; the fixture fails a test that leaves any there.
"""

import itertools
import threading
from collections import deque
from dataclasses import dataclass, field

import orjson

from tests.standins.anthropic_rules import CALL_PREFIX, MODELS, Refused, blocks, check, signature
from trailtext_cli.sample.server import LoopbackServer, Response

API_KEY = "sk-ant-made-up"

_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass(frozen=True)
class Reply:
    content: list
    stop_reason: str | None
    delay_s: float = 0
    usage: dict = field(default_factory=dict)


def say(text, *, stop_reason="end_turn", **options):
    """A reply in words; with "" it has no text block. Options: `delay_s`, `usage`."""
    return Reply([{"type": "text", "text": text}] if text else [], stop_reason, **options)


def call(name, /, **arguments):
    return {"type": "tool_use", "name": name, "input": arguments}


def use(*calls, stop_reason="tool_use", **options):
    """A reply that makes these calls in one batch."""
    return Reply(list(calls), stop_reason, **options)


def reply(text="{report}"):
    """The call that ends a turn."""
    return call("send_reply", text=text)


def verdict(adds_nothing=True, **options):
    """The reviewer's answer about the model's own words."""
    return say(orjson.dumps({"addsNothing": adds_nothing}).decode(), **options)


def error(status, message="A made-up failure", *, error_code=None, retry_after_s=0.001):
    detail = {"type": _ERROR_TYPES.get(status, "api_error"), "message": message}
    if error_code:
        detail["details"] = {"error_code": error_code}
    response = Response.json({"type": "error", "error": detail, "request_id": "req_0"}, status)
    response.headers = {"retry-after-ms": f"{retry_after_s * 1000:.0f}"}
    return response


def _run(request):
    """The messages from the latest text onwards."""
    messages = request["messages"]
    start = max(
        position
        for position, message in enumerate(messages)
        if message["role"] == "user" and blocks(message["content"])[0]["type"] != "tool_result"
    )
    return messages[start:]


def step(request):
    """How many replies the model has already given to the latest text."""
    return sum(message["role"] == "assistant" for message in _run(request))


def user_text(request):
    """The words of the message that opened this run."""
    return "\n".join(block.get("text", "") for block in blocks(_run(request)[0]["content"]))


def tool_results(request):
    """This run's tool results in order, parsed where they are JSON."""
    results = []
    for message in _run(request):
        for block in blocks(message["content"]):
            if block["type"] == "tool_result":
                text = "".join(part.get("text", "") for part in blocks(block.get("content", "")))
                try:
                    results.append(orjson.loads(text))
                except orjson.JSONDecodeError:
                    results.append(text)
    return results


class Anthropic(LoopbackServer):
    def __init__(self):
        self._ids = itertools.count(1)
        self._paused = set()
        self._was_reset = threading.Event()
        self.reset()
        super().__init__()

    def reset(self):
        self._was_reset.set()
        self._was_reset = threading.Event()
        self.requests = []
        self.rejections = []
        self.respond = None
        self.delay_s = 0
        self._script = deque()

    @property
    def env(self):
        return {"ANTHROPIC_API_KEY": API_KEY, "ANTHROPIC_BASE_URL": self.url}

    def script(self, *replies):
        """Queue replies, or functions from the request's body to a reply."""
        self._script.extend(replies)

    def answer(self, request):
        headers = request.headers
        if headers["Authorization"] != f"Bearer {API_KEY}" and headers["x-api-key"] != API_KEY:
            return error(401, "invalid API key")
        if request.method == "GET" and request.path.removeprefix("/v1/models/") in MODELS:
            return Response.json(_model(request.path.removeprefix("/v1/models/")))
        if (request.method, request.path) != ("POST", "/v1/messages"):
            return error(404, "Not found")
        try:
            body = self._accept_body(request)
        except Refused as refusal:
            if refusal.status == 400:
                self.rejections.append(str(refusal))
            return error(refusal.status, str(refusal))
        self.requests.append(body)
        try:
            reply = self._script.popleft()
        except IndexError:
            reply = self.respond or error(500, "The stand-in has no reply scripted")
        if callable(reply):
            reply = reply(body)
        self._was_reset.wait(self.delay_s + getattr(reply, "delay_s", 0))
        return reply if isinstance(reply, Response) else self._message(body, reply)

    def _accept_body(self, request):
        if not request.headers["anthropic-version"]:
            raise Refused("anthropic-version: header is required")
        if len(request.body) > 32_000_000:
            raise Refused("Request exceeds the maximum size", 413)
        try:
            body = orjson.loads(request.body)
            check(body, self._paused)
        except (ValueError, KeyError, TypeError, AttributeError) as fault:
            raise Refused(f"malformed request: {fault!r}") from None
        return body

    def _message(self, body, reply):
        content = [
            {"type": "tool_use", "id": f"{CALL_PREFIX}{next(self._ids):06}", **block}
            if block["type"] == "tool_use"
            else block
            for block in reply.content
        ]
        signed = signature(body, len(body["messages"]), content)
        if reply.stop_reason == "pause_turn":
            self._paused.add(signed)
        refused = reply.stop_reason == "refusal"
        usage = {
            "input_tokens": len(orjson.dumps(body)) // 4,
            "output_tokens": len(orjson.dumps(content)) // 4,
            "cache_creation_input_tokens": None,
            "cache_read_input_tokens": None,
        }
        return Response.json(
            {
                "id": f"msg_{next(self._ids):06}",
                "type": "message",
                "role": "assistant",
                "model": body["model"],
                "content": [{"type": "thinking", "thinking": "", "signature": signed}, *content],
                "stop_reason": reply.stop_reason,
                "stop_sequence": None,
                "stop_details": {"type": "refusal", "category": None} if refused else None,
                "usage": usage | reply.usage,
            }
        )


def _model(name):
    return {
        "type": "model",
        "id": name,
        "display_name": name,
        "created_at": "2026-01-01T00:00:00Z",
        "lifecycle": "active",
        "retires_at": None,
    }
