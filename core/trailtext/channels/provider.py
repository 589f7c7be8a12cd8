"""Twilio's REST API, with each failure sorted by what may be done about it."""

import threading
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from twilio.base.exceptions import TwilioException, TwilioRestException
from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client

from trailtext.errors import TrailtextError
from trailtext.records.base import now
from trailtext.records.map import map_url
from trailtext.records.message import Message
from trailtext.settings import Settings

_TWILIO_URL = "https://api.twilio.com"
_CLOCK_SKEW = timedelta(seconds=30)
_RETRIES = "#rc=5&rp=all"
"""Without it Twilio drops a delivery report that meets a restart."""
_TRANSPORT_FAILURES = (TwilioException, requests.RequestException, ValueError)


class Refused(TrailtextError):
    """The message was not taken, and sending it again would not help."""

    def __init__(self, reason: str, code: int | None = None) -> None:
        super().__init__(reason)
        self.code = code


class Throttled(TrailtextError):
    """The message was not taken, and may be sent again."""


class Unsure(TrailtextError):
    """Twilio gave no clear answer, so the message may have gone."""


class _LastLook(HTTPAdapter):
    """Calls `look` after connecting, just before the body leaves. If it raises, nothing is sent."""

    look: Callable[[], None]

    def send(self, request: Any, *args: Any, **kwargs: Any) -> requests.Response:
        def looked_at(body: str) -> Iterator[bytes]:
            self.look()
            yield body.encode()

        if request.body:
            request.body = looked_at(request.body)
        return super().send(request, *args, **kwargs)


class Provider:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # The SDK passes each response through an attribute of its client.
        self._per_thread = threading.local()

    def send(self, message: Message, last_look: Callable[[], None]) -> str:
        """Hand a message over, and return Twilio's ID for it. `last_look` may raise to stop it."""
        settings = self._settings
        fields: dict[str, Any] = {
            "to": message.address,
            "status_callback": f"{settings.public_url}/sms/status?id={message.id}{_RETRIES}",
            "validity_period": min(
                36000, max(5, int((message.expires_at - now()).total_seconds()))
            ),
        }
        sender = message.via or settings.twilio_from or ""
        fields["messaging_service_sid" if sender.startswith("MG") else "from_"] = sender
        if message.body:
            fields["body"] = message.body
        if message.map_id:
            fields["media_url"] = [map_url(settings.public_url, message.map_id)]
        client = self._client()
        self._per_thread.adapter.look = last_look
        try:
            return str(client.messages.create(**fields).sid)
        except TwilioRestException as error:
            if error.status == 429:
                raise Throttled("Twilio asked us to slow down.") from None
            if error.status >= 500:
                raise Unsure(f"Twilio answered HTTP {error.status}.") from None
            raise Refused(f"Twilio refused it (HTTP {error.status}).", error.code) from None
        except _TRANSPORT_FAILURES:
            raise Unsure("Twilio did not answer.") from None

    def lookalikes(self, message: Message) -> list[str]:
        """The IDs of messages that Twilio holds and that an interrupted send could have made.

        They are not filtered by date sent, which is empty while a message is still queued.
        """
        since = message.created_at - _CLOCK_SKEW
        try:
            recent = self._client().messages.list(to=message.address, limit=50)
        except _TRANSPORT_FAILURES:
            raise Unsure("Twilio did not list its messages.") from None
        return [
            str(found.sid)
            for found in recent
            if (found.body or "") == message.body
            and bool(int(found.num_media or 0)) == bool(message.map_id)
            and (found.date_created is None or found.date_created >= since)
        ]

    def _client(self) -> Client:
        settings = self._settings
        if not settings.has_twilio:
            raise Refused("Twilio is not set up.")
        host = urlsplit(settings.twilio_url or _TWILIO_URL).hostname or ""
        if settings.sample and host.rstrip(".").endswith("twilio.com"):
            raise Refused("Sample mode never sends through real Twilio.")
        if not hasattr(self._per_thread, "client"):
            http = TwilioHttpClient(timeout=10)
            self._per_thread.adapter = _LastLook()
            for scheme in ("https://", "http://"):
                http.session.mount(scheme, self._per_thread.adapter)
            _read_environment_once(http.session, settings.twilio_url or _TWILIO_URL)
            client = Client(
                settings.twilio_account_sid, settings.secret("twilio_auth_token"), http_client=http
            )
            if settings.twilio_url:
                # A region or edge from the environment would rewrite even this host.
                client.region = client.edge = None
                client.api.base_url = settings.twilio_url
            self._per_thread.client = client
        return self._per_thread.client


def _read_environment_once(session: requests.Session, url: str) -> None:
    """Looking for proxies and certificates is otherwise a third of the cost of each request."""
    found = session.merge_environment_settings(url, {}, None, None, None)
    session.proxies, session.verify, session.trust_env = found["proxies"], found["verify"], False
