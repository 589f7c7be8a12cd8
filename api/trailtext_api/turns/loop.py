"""The model loop. A step is saved before its tools run, so a turn resumes after a crash."""

import asyncio
import hashlib

import orjson
import structlog
from pydantic import ValidationError

from trailtext.records.turn import UNRESOLVED, Call, Transcript
from trailtext.statements.statement import Need, Statement
from trailtext.types import Json
from trailtext_api.replies.annotations import annotated
from trailtext_api.replies.references import statements
from trailtext_api.session import Session
from trailtext_api.tools.map_tools import GenerateMap
from trailtext_api.tools.pictures import small_copy
from trailtext_api.tools.results import dumps
from trailtext_api.turns import prompt
from trailtext_api.turns.model_calls import ModelFailed, create, text_of
from trailtext_api.turns.required_checks import run_required_checks

MAX_TOKENS = 4096
"""Thinking counts against it."""
MAX_CALLS_A_STEP = 12

_CACHED = {"type": "ephemeral"}
_HELD = "Not done, since another call needs your decision. Mend that call, or send {report} to ask."

log = structlog.get_logger()


async def run_model(session: Session, system: str, opening: list[Json]) -> Transcript:
    """Run the model to its end. The transcript has its `draft`, or else why there is none."""
    turn = session.turn
    tools = prompt.tools(session.services.toolbox.definitions(turn.operator))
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
            else:
                await _step(session, run, prefix)
    except ModelFailed as failure:
        log.error("model failed", reason=str(failure))
        run.ended, run.failure, run.http_status = True, str(failure), failure.http_status
    return run


async def _step(session: Session, run: Transcript, prefix: Json) -> None:
    """Ask the model once, and once more if its reply was cut short or malformed."""
    settings, usage = session.settings, session.turn.usage
    for max_tokens in (MAX_TOKENS, 2 * MAX_TOKENS):
        if usage.calls >= settings.model_steps:
            raise ModelFailed("The step limit was reached.")
        request = prefix | {"model": run.model, "max_tokens": max_tokens, "cache_control": _CACHED}
        if usage.calls == settings.model_steps - 1:
            request["tool_choice"] = {"type": "none"}
        deadline_s = settings.model_deadline_s - usage.seconds
        reply = await create(session, request | {"messages": run.messages}, deadline_s)
        reason, content = reply.get("stop_reason"), reply["content"]
        if reason not in ("max_tokens", "schema_enforcement_failed"):
            break
    message = {"role": "assistant", "content": content}
    if reason in ("end_turn", "stop_sequence"):
        if not (text := text_of(reply)):
            raise ModelFailed("The reply was empty.")
        run.ended, run.draft = True, text
    elif content and (reason == "pause_turn" or (reason == "tool_use" and _calls_in(message))):
        run.messages.append(message)
    else:
        raise ModelFailed(f"The reply stopped with {str(reason)[:40]}.")


async def _answer_calls(session: Session, run: Transcript, calls: list[Call]) -> None:
    if any(call.name == prompt.EMERGENCY_TOOL["name"] for call in calls):
        run.ended = run.emergency = True
        return
    replies = [call for call in calls if call.name == prompt.REPLY_TOOL["name"]]
    # A map that goes with the reply is drawn after it is composed, so as to show what it tells.
    maps = [call for call in calls if _is_map(call)][-1:] if replies else []
    work = [call for call in calls if call not in (*replies, *maps)]
    for call in work[MAX_CALLS_A_STEP:]:
        note = f"Not run: make at most {MAX_CALLS_A_STEP} calls at once."
        call.result, call.is_error = {"status": "error", "note": note}, True
    done = await session.run(work)
    if replies and not any(call.status in (*UNRESOLVED, "error") for call in done):
        session.note(maps)
        run.ended, run.draft = True, str(replies[-1].arguments.get("text") or "{report}")
        return
    for call in (*replies, *maps):
        call.result = {"status": "held", "note": _HELD}
    listing = await _show_statements(session, run, done)
    by_id = {call.id: call for call in done}
    blocks = [await _result_block(session, by_id.get(call.id, call)) for call in calls]
    run.messages.append({"role": "user", "content": blocks + listing})


def _is_map(call: Call) -> bool:
    try:
        return call.name == GenerateMap.tool and bool(GenerateMap.model_validate(call.arguments))
    except ValidationError:
        return False


async def _show_statements(session: Session, run: Transcript, done: list[Call]) -> list[Json]:
    """After a measuring tool, mark its entries and list what can now be cited."""
    if not any(call.finding or call.image_blob for call in done):
        return []
    said = [each for each in statements(await run_required_checks(session)) if each.kind != "place"]
    said = list({statement.key: statement for statement in reversed(said)}.values())[::-1]
    run.references += [each.key for each in said if each.key not in run.references]

    def reference(statement: Statement) -> str:
        return f"s{run.references.index(statement.key) + 1}"

    for call in done:
        call.result = annotated(call, said, reference)
    lines = [
        f"{{{reference(each)}}}{' (always sent)' * (each.need == Need.MUST)} {each.forms[-1]}"
        for each in said
        if not each.recount
    ]
    return [{"type": "text", "text": "\n".join(["Statements, in short form:", *lines])}] * bool(
        lines
    )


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
