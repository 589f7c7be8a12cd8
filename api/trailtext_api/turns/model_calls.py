"""One call to Anthropic's Messages API: its deadline, its failures and its cost."""

import asyncio
import time
from typing import Any

import anthropic
from anthropic.types import Message

from trailtext.outbound import CircuitOpen
from trailtext.records.turn import Usage
from trailtext.settings import Settings
from trailtext.stores import spend
from trailtext.types import Json
from trailtext_api.session import Session
from trailtext_api.storable import is_too_deep

_CACHE_WRITE_RATE = 1.25


class ModelFailed(Exception):
    """The model gave no reply. The message says why, and quotes nothing."""

    def __init__(self, message: str, http_status: int | None = None) -> None:
        super().__init__(message)
        self.http_status = http_status


async def create(session: Session, request: dict[str, Any], deadline_s: float) -> Json:
    """The reply as plain JSON, in which thinking blocks can go back unchanged."""
    client, settings, usage = session.services.anthropic, session.settings, session.turn.usage
    if client is None:
        raise ModelFailed("There is no API key.")
    if settings.model_effort != "unset":
        config = request.get("output_config", {}) | {"effort": settings.model_effort}
        request = request | {"output_config": config}
    started = time.monotonic()
    try:
        with session.services.breakers.calling(str(client.base_url)):
            # The SDK's own timeout does not cover its waits for Retry-After.
            async with asyncio.timeout(deadline_s):
                message = await client.messages.create(**request)
    except TimeoutError:
        raise ModelFailed("The deadline passed.") from None
    except CircuitOpen:
        raise ModelFailed("Anthropic has stopped answering, and will be tried again.") from None
    except anthropic.APIStatusError as error:
        status = error.status_code
        raise ModelFailed(f"Anthropic answered HTTP {status}.", status) from None
    except (anthropic.AnthropicError, ValueError, RecursionError) as error:
        raise ModelFailed(f"Anthropic gave no reply ({type(error).__name__}).") from None
    finally:
        usage.calls += 1
        usage.seconds += time.monotonic() - started
    # The SDK does not validate: a page of HTML comes back as a string.
    if not isinstance(message, Message) or not isinstance(message.content, list):
        raise ModelFailed("The reply was not a message.")
    try:
        reply: Json = message.to_dict(mode="json", warnings=False)
    except (ValueError, RecursionError):
        raise ModelFailed("The reply was nested too deeply.") from None
    usd = _count(usage, reply.get("usage"), settings)
    await asyncio.to_thread(spend.add, session.runtime.redis, "model", usd)
    if not all(isinstance(block, dict) and "type" in block for block in reply["content"]):
        raise ModelFailed("The reply was not a message.")
    if is_too_deep(reply["content"]):
        raise ModelFailed("The reply was nested too deeply.")
    return reply


def text_of(reply: Json) -> str:
    blocks = (block for block in reply["content"] if block["type"] == "text")
    return " ".join(str(block.get("text") or "") for block in blocks).strip()


def _count(usage: Usage, reported: object, settings: Settings) -> float:
    """Add one reply's tokens to the turn's, and return what they cost."""
    counts = reported if isinstance(reported, dict) else {}
    fresh, written, read, output = (
        count if isinstance(count := counts.get(f"{kind}_tokens"), int) else 0
        for kind in ("input", "cache_creation_input", "cache_read_input", "output")
    )
    usage.input_tokens += fresh
    usage.cache_write_tokens += written
    usage.cache_read_tokens += read
    usage.output_tokens += output
    usd = (
        (fresh + written * _CACHE_WRITE_RATE) * settings.model_input_usd
        + read * settings.model_cache_read_usd
        + output * settings.model_output_usd
    ) / 1e6
    usage.usd += usd
    return usd
