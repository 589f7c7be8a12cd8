"""The model loop. A step is saved before its tools run, so a turn resumes after a crash."""

import asyncio
import hashlib
import json
import time
from collections.abc import Callable
from typing import Any, cast

import anthropic
import orjson
import structlog

from trailtext.records.turn import Call, Transcript, Usage
from trailtext.settings import Settings
from trailtext.stores import spend
from trailtext.types import Json
from trailtext_api.storable import is_too_deep
from trailtext_api.tools.pictures import small_copy
from trailtext_api.tools.results import dumps
from trailtext_api.turns.session import Session

MAX_TOKENS = 4096
"""Thinking counts against it."""
MAX_CALLS_A_STEP = 12
EMERGENCY_TOOL: Json = {
    "name": "report_emergency",
    "description": "Call this, and nothing else, when someone is hurt, trapped, lost or in "
    "danger right now. The sender at once gets fixed SOS and 911 advice with their position.",
    "input_schema": {"type": "object", "properties": {}},
}
_CACHED = {"type": "ephemeral"}
_CACHE_WRITE_RATE, _CACHE_READ_RATE = 1.25, 0.1

log = structlog.get_logger()


class ModelFailed(Exception):
    """The model will give no reply. The message says why, and quotes nothing."""


async def run_model(
    session: Session, system: str, opening: list[Json], after_batch: Callable[[], None]
) -> Transcript:
    """Run the model to its end. The transcript has its `draft`, or else why there is none.

    `after_batch` lets code start its own checks while the model takes its next step.
    """
    turn = session.turn
    tools = [*session.services.toolbox.definitions(turn.operator), EMERGENCY_TOOL]
    # The first cache mark shares the tools and prompt between senders.
    prefix = {
        "system": [{"type": "text", "text": system, "cache_control": _CACHED}],
        "tools": tools,
    }
    digest = hashlib.sha256(orjson.dumps(prefix)).hexdigest()[:16]
    run = turn.transcript = turn.transcript or Transcript(
        model=session.settings.model, prefix=digest, messages=opening
    )
    try:
        while not run.ended:
            if run.prefix != digest:
                raise ModelFailed("The prompt or the tools changed during the turn.")
            if calls := _open_calls(run):
                await _answer_calls(session, run, calls)
                if not run.ended:
                    after_batch()
            else:
                await _step(session, run, prefix)
    except ModelFailed as failure:
        log.error("model failed", reason=str(failure))
        run.ended, run.failure = True, str(failure)
    return run


async def _step(session: Session, run: Transcript, prefix: Json) -> None:
    """Ask the model once, and once more if its reply was cut short or malformed."""
    for max_tokens in (MAX_TOKENS, 2 * MAX_TOKENS):
        reply = await _create(session, run, prefix, max_tokens)
        reason, content = reply.get("stop_reason"), reply["content"]
        if reason not in ("max_tokens", "schema_enforcement_failed"):
            break
    message = {"role": "assistant", "content": content}
    if reason in ("end_turn", "stop_sequence"):
        text = " ".join(block.get("text") or "" for block in content if block["type"] == "text")
        if not text.strip():
            raise ModelFailed("The reply was empty.")
        run.ended, run.draft = True, text.strip()
    elif content and (reason == "pause_turn" or (reason == "tool_use" and _calls_in(message))):
        run.messages.append(message)
    else:
        raise ModelFailed(f"The reply stopped with {str(reason)[:40]}.")


async def _create(session: Session, run: Transcript, prefix: Json, max_tokens: int) -> Json:
    client, settings, usage = session.services.anthropic, session.settings, session.turn.usage
    if client is None:
        raise ModelFailed("There is no API key.")
    if usage.calls >= settings.model_steps:
        raise ModelFailed("The step limit was reached.")
    request: dict[str, Any] = {
        "model": run.model,
        "max_tokens": max_tokens,
        # They may hold a number from the model that is too large for orjson.
        "messages": orjson.Fragment(json.dumps(run.messages)),
        "cache_control": _CACHED,
        **prefix,
    }
    if settings.model_effort != "unset":
        request["output_config"] = {"effort": settings.model_effort}
    if usage.calls == settings.model_steps - 1:
        request["tool_choice"] = {"type": "none"}
    started = time.monotonic()
    try:
        # The SDK's own timeout does not cover its waits for Retry-After.
        async with asyncio.timeout(settings.model_deadline_s - usage.seconds):
            # Bodies pass as plain JSON. Thinking blocks must go back unchanged, and
            # `messages.create` would walk every tool's schema on each call.
            body = orjson.dumps(request)
            reply = json.loads(await client.post("/v1/messages", cast_to=str, content=body))
    except TimeoutError:
        raise ModelFailed("The deadline passed.") from None
    except anthropic.APIStatusError as error:
        run.http_status = error.status_code
        raise ModelFailed(f"Anthropic answered HTTP {error.status_code}.") from None
    except (anthropic.AnthropicError, ValueError, RecursionError) as error:
        raise ModelFailed(f"Anthropic gave no reply ({type(error).__name__}).") from None
    finally:
        usage.calls += 1
        usage.seconds += time.monotonic() - started
    content = reply.get("content") if isinstance(reply, dict) else None
    if not isinstance(content, list) or not all(
        isinstance(b, dict) and "type" in b for b in content
    ):
        raise ModelFailed("The reply was not a message.")
    if is_too_deep(content):
        raise ModelFailed("The reply was nested too deeply.")
    usd = _count(usage, reply.get("usage") or {}, settings)
    await asyncio.to_thread(spend.add, session.runtime.redis, "model", usd)
    return cast(Json, reply)


async def _answer_calls(session: Session, run: Transcript, calls: list[Call]) -> None:
    if any(call.name == EMERGENCY_TOOL["name"] for call in calls):
        run.ended = run.emergency = True
        return
    for call in calls[MAX_CALLS_A_STEP:]:
        note = f"Not run: make at most {MAX_CALLS_A_STEP} calls at once."
        call.result, call.is_error = {"status": "error", "note": note}, True
    blocks = [await _result_block(session, call) for call in await session.run(calls)]
    run.messages.append({"role": "user", "content": blocks})


async def _result_block(session: Session, call: Call) -> Json:
    content: str | list[Json] = dumps(call.result or {})
    blob = call.image_blob
    if picture := blob and await asyncio.to_thread(small_copy, session.runtime.blobs, blob):
        source = {"type": "base64", "media_type": "image/jpeg", "data": picture}
        content = [{"type": "text", "text": content}, {"type": "image", "source": source}]
    block = {"type": "tool_result", "tool_use_id": call.id, "content": content}
    return block | {"is_error": True} if call.is_error else block


def _open_calls(run: Transcript) -> list[Call]:
    last = run.messages[-1]
    return _calls_in(last) if last["role"] == "assistant" else []


def _calls_in(message: Json) -> list[Call]:
    try:
        return [
            Call(id=block["id"], name=block["name"], arguments=block["input"], by="model")
            for block in message["content"]
            if block["type"] == "tool_use"
        ]
    except (KeyError, ValueError):
        raise ModelFailed("A tool call was malformed.") from None


def _count(usage: Usage, reported: Json, settings: Settings) -> float:
    """Add one reply's tokens to the turn's, and return what they cost."""
    fresh, written, read, output = (
        reported.get(f"{kind}_tokens") or 0
        for kind in ("input", "cache_creation_input", "cache_read_input", "output")
    )
    usage.input_tokens += fresh
    usage.cache_write_tokens += written
    usage.cache_read_tokens += read
    usage.output_tokens += output
    weighted = fresh + written * _CACHE_WRITE_RATE + read * _CACHE_READ_RATE
    usd = float(weighted * settings.model_input_usd + output * settings.model_output_usd) / 1e6
    usage.usd += usd
    return usd
