"""Twilio's webhooks."""

import contextlib
from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import ValidationError
from starlette.datastructures import ImmutableMultiDict
from twilio.request_validator import RequestValidator, get_signature_algorithm

from trailtext.channels import outbox
from trailtext.errors import BadInput
from trailtext.jobs import job_id_for
from trailtext.reading.inbound import read_text
from trailtext.records.message import MessageState
from trailtext.records.place import Position
from trailtext.records.turn import Attachment, Turn
from trailtext_api.services import Using
from trailtext_api.turns.intake import Arrival

router = APIRouter(tags=["twilio"])

_MAX_MEDIA = 10
_STATES: dict[str, MessageState] = {
    "accepted": "queued",
    "scheduled": "queued",
    "queued": "queued",
    "sending": "queued",
    "sent": "sent",
    "delivered": "delivered",
    "partially_delivered": "delivered",
    "read": "delivered",
    "undelivered": "failed",
    "failed": "failed",
    "canceled": "failed",
}


class TwiML(Response):
    media_type = "text/xml"


async def signed_form(request: Request, services: Using) -> dict[str, str]:
    """The form, once its signature is shown to be Twilio's."""
    settings = services.settings
    if not settings.has_twilio:
        raise HTTPException(403, "Twilio is not set up, so no webhook is accepted.")
    body = (await request.body()).decode(errors="replace")
    form = ImmutableMultiDict(parse_qsl(body, keep_blank_values=True))
    # Twilio signed the address it called. Headers from a proxy are not trusted to give that.
    query = request.scope["query_string"].decode(errors="replace")
    url = settings.public_url + request.scope["path"] + (f"?{query}" if query else "")
    signature = request.headers.get("X-Twilio-Signature", "")
    scheme = request.headers.get("X-Twilio-Webhooks-Signature-Settings")
    shared = scheme and settings.twilio_webhook_secret
    validator = RequestValidator(
        settings.secret("twilio_webhook_secret" if shared else "twilio_auth_token")
    )
    with contextlib.suppress(ValueError, TypeError):
        if validator.validate(url, form, signature, algorithm=get_signature_algorithm(scheme)):
            return dict(form)
    raise HTTPException(403, "The signature is wrong. Check TRAILTEXT_PUBLIC_URL and the token.")


Signed = Annotated[dict[str, str], Depends(signed_form)]


@router.post("/sms", response_class=TwiML)
async def receive(form: Signed, services: Using) -> TwiML:
    """Put a text in the durable inbox. The answer goes out later, through Twilio's REST API."""
    if absent := [field for field in ("MessageSid", "From", "To") if not form.get(field)]:
        raise BadInput(f"The form has no {absent[0]}.")
    turn = _turn(form)
    await services.arrivals.take(Arrival(turn, read_text(turn.text)))
    return TwiML("<Response/>")


def _turn(form: dict[str, str]) -> Turn:
    return Turn(
        id=job_id_for("text", form["MessageSid"]),
        text=form.get("Body", ""),
        address=form["From"],
        via=form["To"],
        pin=_pin(form),
        attachments=[
            Attachment(url=form[f"MediaUrl{n}"], content_type=form.get(f"MediaContentType{n}", ""))
            for n in range(_MAX_MEDIA)
            if form.get(f"MediaUrl{n}")
        ],
        provider_answered=bool(form.get("OptOutType")),
    )


@router.post("/sms/status", status_code=204)
def status(form: Signed, request: Request, services: Using) -> None:
    """Follow a message's delivery. Our own ID is in the URL, as a report can beat Twilio's."""
    runtime, sid = services.runtime, form.get("MessageSid", "")
    state = _STATES.get(form.get("MessageStatus", ""))
    named = request.query_params.get("id")
    code = form.get("ErrorCode", "")
    for message_id in [named] if named else runtime.tables.messages.keys(None, sid=sid):
        if state:
            error_code = int(code) if code.isdecimal() and len(code) < 8 else None
            outbox.record(runtime, message_id, state, sid=sid, error_code=error_code)


def _pin(form: dict[str, str]) -> Position | None:
    try:
        return Position.model_validate({"lat": form["Latitude"], "lon": form["Longitude"]})
    except (KeyError, ValidationError):
        return None
