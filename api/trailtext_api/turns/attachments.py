"""A pin that was sent as an MMS attachment."""

from collections.abc import Sequence
from urllib.parse import urljoin, urlsplit

import requests
import structlog
import urllib3

from trailtext.reading.inbound import read_text
from trailtext.records.place import Position
from trailtext.records.turn import Attachment
from trailtext.settings import Settings

MAX_BYTES = 64 << 10
_CARD_TYPES = ("text/x-vcard", "text/vcard", "text/x-vlocation", "text/directory")
_TWILIO_DOMAINS = (".twilio.com", ".twiliocdn.com")
_MAX_REDIRECTS = 3

log = structlog.get_logger()


def attached_pin(settings: Settings, attachments: Sequence[Attachment]) -> Position | None:
    for attachment in attachments:
        if attachment.content_type.lower().startswith(_CARD_TYPES):
            card = _download(settings, attachment.url)
            if position := card and read_text(card).position:
                return position
    return None


def _download(settings: Settings, url: str) -> str | None:
    """Redirects are followed one at a time, so that each host is checked."""
    auth = (settings.twilio_account_sid or "", settings.secret("twilio_auth_token"))
    try:
        for hop in range(_MAX_REDIRECTS + 1):
            if not _is_twilios(settings, url):
                break
            with requests.get(
                url, auth=None if hop else auth, timeout=3, stream=True, allow_redirects=False
            ) as reply:
                if not reply.is_redirect:
                    reply.raise_for_status()
                    body: bytes = reply.raw.read(MAX_BYTES + 1, decode_content=True)
                    return body.decode(errors="replace") if len(body) <= MAX_BYTES else None
                url = urljoin(url, reply.headers["Location"])
    except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError):
        pass
    log.warning("an attachment was not read")
    return None


def _is_twilios(settings: Settings, url: str) -> bool:
    # The parser that will make the request is the one that is asked where it would go.
    parts = urllib3.util.parse_url(url)
    if parts.auth:
        return False
    if settings.twilio_url:
        return (parts.scheme, parts.netloc) == urlsplit(settings.twilio_url)[:2]
    return parts.scheme == "https" and (parts.netloc or "").endswith(_TWILIO_DOMAINS)
