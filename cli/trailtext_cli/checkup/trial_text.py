"""`doctor --text`: a signed text through the public address, and its map fetched from there."""

import io
import uuid
from collections.abc import Iterator
from urllib.parse import urlsplit

import requests
from PIL import Image, UnidentifiedImageError
from pydantic import TypeAdapter, ValidationError
from twilio.request_validator import RequestValidator

from trailtext.channels.twilio import TRIAL_FIELD
from trailtext.settings import Settings
from trailtext_cli.checkup.verdict import CheckResult
from trailtext_cli.client import TIMEOUT_S, ShownReply

_QUESTION = "map of fires near 47.4284, -121.4137"
_SENDER = "+12025550198"
"""A number that is reserved for fiction."""
_PROXY = "See that `trailtext up` is running, and that the proxy passes {} to it unchanged."


def verdicts(settings: Settings) -> Iterator[tuple[str, CheckResult]]:
    if not settings.has_twilio:
        mend = "Set TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN."
        yield "text", CheckResult("FAIL", "There is no token to sign a text with.", mend)
        return
    with requests.Session() as session:
        session.trust_env = urlsplit(settings.public_url).hostname not in ("127.0.0.1", "localhost")
        verdict, replies = _post(session, settings)
        yield "text", verdict
        if replies:
            yield "map", _fetch(session, next((r.map_url for r in replies if r.map_url), None))


def _post(session: requests.Session, settings: Settings) -> tuple[CheckResult, list[ShownReply]]:
    url = f"{settings.public_url}/sms"
    form = {
        "MessageSid": f"SM{uuid.uuid4().hex}",
        "AccountSid": settings.twilio_account_sid or "",
        "From": _SENDER,
        "To": settings.twilio_from or _SENDER,
        "Body": _QUESTION,
        TRIAL_FIELD: "true",
    }
    signature = RequestValidator(settings.secret("twilio_auth_token")).compute_signature(url, form)
    headers = {"X-Twilio-Signature": signature}
    try:
        got = session.post(url, form, headers=headers, timeout=TIMEOUT_S, allow_redirects=False)
    except requests.RequestException as error:
        return _unreachable(url, error), []
    if got.status_code == 403:
        mend = (
            "Restart the service, which may have an older TRAILTEXT_PUBLIC_URL or "
            "TWILIO_AUTH_TOKEN. A firewall that blocks bots also gives 403."
        )
        return CheckResult("FAIL", f"{url} refused the signed text (HTTP 403).", mend), []
    if got.status_code != 200:
        return CheckResult(
            "FAIL", f"{url} answered HTTP {got.status_code}.", _PROXY.format("/sms")
        ), []
    try:
        replies = TypeAdapter(list[ShownReply]).validate_json(got.content)
    except ValidationError:
        found = f"Something other than this version of Trailtext answered at {url}."
        return CheckResult("FAIL", found, _PROXY.format("/sms")), []
    if not replies:
        mend = f"Look up {_SENDER} in the console to see why."
        return CheckResult("FAIL", "The text arrived, but got no answer.", mend), []
    return CheckResult("ok", f"{url} answered: {replies[0].body}"), replies


def _fetch(session: requests.Session, link: str | None) -> CheckResult:
    """By HEAD and GET, as Twilio does."""
    if link is None:
        mend = "Mend any fault above, then read the render worker's log."
        return CheckResult("FAIL", "The answer came with no map.", mend)
    folder = link.rpartition("/")[0] + "/"
    try:
        head, got = (session.request(verb, link, timeout=TIMEOUT_S) for verb in ("HEAD", "GET"))
    except requests.RequestException as error:
        return _unreachable(folder, error)
    for response in (head, got):
        kind = response.headers.get("Content-Type")
        if (response.status_code, kind) != (200, "image/jpeg"):
            found = f"{response.request.method} {folder} gave HTTP {response.status_code}, {kind}."
            return CheckResult("FAIL", found, _PROXY.format("/m/"))
    try:
        width, height = Image.open(io.BytesIO(got.content)).size
    except UnidentifiedImageError:
        return CheckResult("FAIL", f"{folder} sent a damaged picture.", _PROXY.format("/m/"))
    return CheckResult("ok", f"{width} by {height} pixels, from {folder}")


def _unreachable(url: str, error: requests.RequestException) -> CheckResult:
    if isinstance(error, requests.exceptions.SSLError):
        mend = "Give the proxy a certificate from a public authority, for that name."
        return CheckResult("FAIL", f"The certificate of {url} is not trusted.", mend)
    mend = "Check TRAILTEXT_PUBLIC_URL, its DNS record, the firewall and the proxy."
    return CheckResult("FAIL", f"{url} did not answer ({type(error).__name__}).", mend)
