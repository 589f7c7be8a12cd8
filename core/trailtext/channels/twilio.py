"""Twilio: its REST API, its webhooks and its error codes."""

import contextlib
import threading
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import parse_qsl, urljoin, urlsplit

import requests
import urllib3
from pydantic import ValidationError
from twilio.base.exceptions import TwilioException, TwilioRestException
from twilio.http.http_client import TwilioHttpClient
from twilio.request_validator import RequestValidator, get_signature_algorithm
from twilio.rest import Client

from trailtext.channels.provider import (
    BadSignature,
    DeliveryFailure,
    Refused,
    Report,
    Throttled,
    Unsure,
)
from trailtext.errors import BadInput
from trailtext.jobs import job_id_for
from trailtext.outbound import Breakers, CircuitOpen, DeadlineAdapter, deadline, open_session
from trailtext.records.base import now
from trailtext.records.message import Message, MessageState
from trailtext.records.place import Position
from trailtext.records.turn import Attachment, Turn
from trailtext.settings import Settings

RETRIES = "#rc=5&rp=all"
"""Ends a webhook's address. Without it Twilio drops a webhook that meets a restart."""
TRIAL_FIELD = "TrailtextTrial"
"""Marks a text from `doctor --text`, whose answer is returned rather than sent."""
FAILURES = {
    11200: DeliveryFailure("setup", "Twilio cannot fetch maps from TRAILTEXT_PUBLIC_URL"),
    12300: DeliveryFailure("setup", "TRAILTEXT_PUBLIC_URL gave Twilio a page in place of the map"),
    20003: DeliveryFailure("setup", "Twilio refuses the account's credentials"),
    21211: DeliveryFailure("bad_number", "the number is not valid"),
    21408: DeliveryFailure("other", "that country is not enabled at Twilio"),
    21606: DeliveryFailure("other", "your number cannot send messages"),
    21608: DeliveryFailure("other", "a Twilio trial account texts only verified numbers"),
    21610: DeliveryFailure("opted_out", "they have opted out"),
    21612: DeliveryFailure("other", "Twilio has no route from your number to theirs"),
    21614: DeliveryFailure("bad_number", "the number is not a mobile's"),
    21621: DeliveryFailure("sender_has_no_mms", "your number cannot send pictures"),
    30001: DeliveryFailure("expired", "Twilio's queue was too long"),
    30002: DeliveryFailure("setup", "the Twilio account is suspended"),
    30003: DeliveryFailure(
        "unreachable", "the phone is off or out of range, as is usual on a trail"
    ),
    30004: DeliveryFailure("other", "their phone or carrier blocks messages from your number"),
    30005: DeliveryFailure("bad_number", "the number is unknown"),
    30006: DeliveryFailure("bad_number", "the number is a landline"),
    30007: DeliveryFailure("other", "the carrier filtered it as spam"),
    30008: DeliveryFailure("unexplained", "the carrier gave no reason"),
    30011: DeliveryFailure("recipient_has_no_mms", "their number takes no pictures"),
    30017: DeliveryFailure("other", "the carrier's network was congested"),
    30019: DeliveryFailure("too_large", "it is too large for the carrier"),
    30022: DeliveryFailure("other", "your number sent faster than its 10DLC campaign allows"),
    30023: DeliveryFailure("other", "your number has reached the carrier's daily limit"),
    30032: DeliveryFailure("setup", "the toll-free number is not verified"),
    30034: DeliveryFailure("setup", "the number is not registered for 10DLC"),
    30036: DeliveryFailure("expired", "it grew too old in Twilio's queue"),
}
_STATES: dict[str, MessageState] = {
    **dict.fromkeys(("accepted", "scheduled", "queued", "sending"), "queued"),
    "sent": "sent",
    **dict.fromkeys(("delivered", "partially_delivered", "read"), "delivered"),
    **dict.fromkeys(("undelivered", "failed", "canceled"), "failed"),
}

_API_URL = "https://api.twilio.com"
_MEDIA_DOMAINS = (".twilio.com", ".twiliocdn.com")
_DEADLINE_S = 15
_MAX_MEDIA = 10
_MAX_REDIRECTS = 3
_CLOCK_SKEW = timedelta(seconds=30)
_KEYWORDS = "STOP STOPALL UNSUBSCRIBE CANCEL END QUIT REVOKE OPTOUT START UNSTOP YES HELP INFO"
"""Twilio answers an SMS that is one of these and nothing else, with or without Advanced Opt-Out."""
_TRANSPORT_FAILURES = (TwilioException, requests.RequestException, ValueError)


class _ConfirmingAdapter(DeadlineAdapter):
    """Calls `confirm` once the SDK has built a message's request, just before it is sent."""

    confirm: Callable[[], None]

    def send(self, request: Any, *args: Any, **kwargs: Any) -> requests.Response:
        if request.method == "POST":
            self.confirm()
        return super().send(request, *args, **kwargs)


class Twilio:
    is_billed = True

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # The SDK passes each response through an attribute of its client.
        self._per_thread = threading.local()
        self._breakers = Breakers(rest_s=3)

    def send(self, message: Message, map_link: str | None, confirm: Callable[[], None]) -> str:
        settings = self._settings
        life_s = int((message.expires_at - now()).total_seconds())
        fields: dict[str, Any] = {
            "to": message.address,
            "status_callback": f"{settings.public_url}/sms/status?id={message.id}{RETRIES}",
            "validity_period": min(36000, max(5, life_s)),
        }
        sender = message.via or settings.twilio_from or ""
        fields["messaging_service_sid" if sender.startswith("MG") else "from_"] = sender
        if message.body:
            fields["body"] = message.body
        if map_link:
            fields["media_url"] = [map_link]
        client = self.client()
        self._per_thread.adapter.confirm = confirm
        try:
            with self._breakers.calling(self._api_url), deadline(_DEADLINE_S):
                return str(client.messages.create(**fields).sid)
        except CircuitOpen:
            raise Throttled("Twilio has stopped answering.") from None
        except TwilioRestException as error:
            if error.status == 429:
                raise Throttled("Twilio asked us to slow down.") from None
            if error.status >= 500:
                raise Unsure(f"Twilio answered HTTP {error.status}.") from None
            raise Refused(f"Twilio refused it (HTTP {error.status}).", error.code) from None
        except _TRANSPORT_FAILURES:
            raise Unsure("Twilio did not answer.") from None

    def find_sent(self, message: Message) -> list[str]:
        """The list is not filtered by date sent, which is empty while a message is queued."""
        since = message.created_at - _CLOCK_SKEW
        try:
            with self._breakers.calling(self._api_url), deadline(_DEADLINE_S):
                recent = self.client().messages.list(to=message.address, limit=50)
        except _TRANSPORT_FAILURES:
            raise Unsure("Twilio did not list its messages.") from None
        return [
            str(found.sid)
            for found in recent
            if (found.body or "") == message.body
            and bool(int(found.num_media or 0)) == bool(message.map_id)
            and (found.date_created is None or found.date_created >= since)
        ]

    def verify(self, url: str, headers: Mapping[str, str], body: bytes) -> dict[str, str]:
        settings = self._settings
        fields = dict(parse_qsl(body.decode(errors="replace"), keep_blank_values=True))
        signature = headers.get("X-Twilio-Signature", "")
        if not settings.has_twilio:
            cause = "Twilio is not set up, so no webhook is accepted."
            raise BadSignature(cause, seems_genuine=bool(signature))
        scheme = headers.get("X-Twilio-Webhooks-Signature-Settings")
        is_shared = scheme and settings.twilio_webhook_secret
        validator = RequestValidator(
            settings.secret("twilio_webhook_secret" if is_shared else "twilio_auth_token")
        )
        with contextlib.suppress(ValueError, TypeError):
            if validator.validate(
                url, fields, signature, algorithm=get_signature_algorithm(scheme)
            ):
                return fields
        raise BadSignature(
            "The signature is wrong. Check TRAILTEXT_PUBLIC_URL and the token.",
            seems_genuine=bool(signature)
            and fields.get("AccountSid") == settings.twilio_account_sid,
        )

    def read_text(self, fields: Mapping[str, str]) -> Turn:
        if absent := [name for name in ("MessageSid", "From", "To") if not fields.get(name)]:
            raise BadInput(f"The form has no {absent[0]}.")
        return Turn(
            id=job_id_for("text", fields["MessageSid"]),
            text=fields.get("Body", ""),
            address=fields["From"],
            via=None if fields.get(TRIAL_FIELD) else fields["To"],
            pin=_pin(fields),
            attachments=[
                Attachment(url=url, content_type=fields.get(f"MediaContentType{n}", ""))
                for n in range(_MAX_MEDIA)
                if (url := fields.get(f"MediaUrl{n}"))
            ],
            provider_answered=_has_answered(fields),
        )

    def read_report(self, fields: Mapping[str, str]) -> Report | None:
        state, code = _STATES.get(fields.get("MessageStatus", "")), fields.get("ErrorCode", "")
        error_code = int(code) if code.isdecimal() and len(code) < 8 else None
        return Report(fields.get("MessageSid", ""), state, error_code) if state else None

    def received(self, number: str, since: datetime) -> list[Turn]:
        try:
            with deadline(4 * _DEADLINE_S):
                log = self.client().messages.list(to=number, date_sent_after=since, page_size=1000)
                inbound = [found for found in log if found.direction == "inbound" and found.from_]
                turns = [self.read_text(self._as_webhook(found)) for found in inbound]
        except (*_TRANSPORT_FAILURES, Refused):
            raise Unsure("Twilio did not list its messages.") from None
        for turn, found in zip(turns, inbound, strict=True):
            turn.created_at = min(found.date_created or turn.created_at, turn.created_at)
        return turns

    def _as_webhook(self, found: Any) -> dict[str, str]:
        fields = {"MessageSid": found.sid, "From": found.from_, "To": found.to}
        fields["Body"] = found.body or ""
        # The text is worth answering even if its attachments cannot be listed.
        with contextlib.suppress(TwilioException):
            for n, media in enumerate(found.media.list() if int(found.num_media or 0) else []):
                fields[f"MediaUrl{n}"] = self._api_url + media.uri.removesuffix(".json")
                fields[f"MediaContentType{n}"] = media.content_type
        return fields

    def download(self, url: str, max_bytes: int) -> bytes | None:
        """Redirects are followed one at a time, so that each host is checked."""
        settings = self._settings
        auth = (settings.twilio_account_sid or "", settings.secret("twilio_auth_token"))
        failures = (requests.RequestException, urllib3.exceptions.HTTPError, ValueError)
        with contextlib.suppress(*failures), deadline(_DEADLINE_S / 3), open_session() as session:
            for hop in range(_MAX_REDIRECTS + 1):
                if not self._is_own_host(url):
                    break
                with session.get(
                    url, auth=None if hop else auth, timeout=3, stream=True, allow_redirects=False
                ) as reply:
                    if not reply.is_redirect:
                        reply.raise_for_status()
                        body: bytes = reply.raw.read(max_bytes + 1, decode_content=True)
                        return body if len(body) <= max_bytes else None
                    url = urljoin(url, reply.headers["Location"])
        return None

    def _is_own_host(self, url: str) -> bool:
        # The parser that will make the request is the one that is asked where it would go.
        parts = urllib3.util.parse_url(url)
        if parts.auth:
            return False
        if self._settings.twilio_url:
            return (parts.scheme, parts.netloc) == urlsplit(self._settings.twilio_url)[:2]
        return parts.scheme == "https" and (parts.netloc or "").endswith(_MEDIA_DOMAINS)

    @property
    def _api_url(self) -> str:
        return self._settings.twilio_url or _API_URL

    def client(self) -> Client:
        settings = self._settings
        if not settings.has_twilio:
            raise Refused("Twilio is not set up.")
        host = urlsplit(self._api_url).hostname or ""
        if settings.sample and host.rstrip(".").endswith("twilio.com"):
            raise Refused("Sample mode never sends through real Twilio.")
        if not hasattr(self._per_thread, "client"):
            http = TwilioHttpClient(timeout=10)
            self._per_thread.adapter = _ConfirmingAdapter()
            for scheme in ("https://", "http://"):
                http.session.mount(scheme, self._per_thread.adapter)
            _read_environment_once(http.session, self._api_url)
            client = Client(
                settings.twilio_account_sid, settings.secret("twilio_auth_token"), http_client=http
            )
            if settings.twilio_url:
                # A region or edge from the environment would rewrite even this host.
                client.region = client.edge = None
                client.api.base_url = client.messaging.base_url = settings.twilio_url
            self._per_thread.client = client
        return self._per_thread.client


def _has_answered(fields: Mapping[str, str]) -> bool:
    """Only Advanced Opt-Out says so in the form. Channels such as WhatsApp get no stock reply."""
    is_keyword = fields.get("Body", "").strip().upper() in _KEYWORDS.split()
    return bool(fields.get("OptOutType")) or (is_keyword and ":" not in fields["From"])


def _pin(fields: Mapping[str, str]) -> Position | None:
    try:
        return Position.model_validate({"lat": fields["Latitude"], "lon": fields["Longitude"]})
    except (KeyError, ValidationError):
        return None


def _read_environment_once(session: requests.Session, url: str) -> None:
    """Looking for proxies and certificates is otherwise a third of the cost of each request."""
    found = session.merge_environment_settings(url, {}, None, None, None)
    session.proxies, session.verify, session.trust_env = found["proxies"], found["verify"], False
