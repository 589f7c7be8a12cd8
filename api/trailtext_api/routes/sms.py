"""The SMS provider's webhooks."""

import asyncio
import contextlib
from typing import Annotated

import structlog
from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from redis import RedisError

from trailtext.channels import outbox
from trailtext.channels.provider import BadSignature
from trailtext.monitoring import refusals
from trailtext.records.turn import Turn
from trailtext_api.routes.actions import Text, text_the_service
from trailtext_api.services import Services, Using

router = APIRouter(tags=["sms"])
log = structlog.get_logger()


class Xml(Response):
    media_type = "text/xml"


async def signed_form(request: Request, services: Using) -> dict[str, str]:
    """The form, once its signature is shown to be the provider's."""
    # The provider signed the address it called. Headers from a proxy are not trusted to give that.
    query = request.scope["query_string"].decode(errors="replace")
    url = services.settings.public_url + request.scope["path"] + (f"?{query}" if query else "")
    try:
        return services.provider.verify(url, request.headers, await request.body())
    except BadSignature as error:
        log.warning("webhook refused", path=request.scope["path"], reason=str(error))
        # Anyone can post here, and a stranger's request must not get the operator texted.
        if error.seems_genuine:
            with contextlib.suppress(RedisError):
                await asyncio.to_thread(refusals.note, services.runtime.redis)
        raise HTTPException(403, str(error)) from None


Signed = Annotated[dict[str, str], Depends(signed_form)]


@router.post("/sms", response_class=Xml)
async def receive(form: Signed, services: Using) -> Response:
    """Put a text in the durable inbox. The answer goes out later, through the provider's API."""
    turn = services.provider.read_text(form)
    if turn.via is None:
        return await _answer_trial(turn, services)
    await services.arrivals.take(turn)
    return Xml("<Response/>")


async def _answer_trial(turn: Turn, services: Services) -> Response:
    """`trailtext doctor --text` gets the replies in the response, and no SMS is sent."""
    await asyncio.to_thread(refusals.clear, services.runtime.redis)
    answer = await text_the_service(Text(sender=turn.address, text=turn.text), services)
    return JSONResponse([reply.model_dump(by_alias=True) for reply in answer.replies])


@router.post("/sms/status", status_code=204)
def status(form: Signed, request: Request, services: Using) -> None:
    """Follow a message's delivery. Our ID is in the URL, as a report can outrun the send."""
    runtime, named = services.runtime, request.query_params.get("id")
    if report := services.provider.read_report(form):
        for key in [named] if named else runtime.tables.messages.keys(None, sid=report.sid):
            outbox.record(runtime, key, report.state, sid=report.sid, error_code=report.error_code)
