"""Twilio: its Messages API, and the webhooks that it posts.

    twilio.webhook_url = "http://127.0.0.1:8000/sms"    # the e2e `stack` fixture sets this
    twilio.text("+12025550101", "fires near Bend?")      # signed; returns the HTTP response
    words, picture = twilio.wait_for("+12025550101", 2)
    picture.media[0].body                                # fetched by HEAD and GET, as Twilio does
    twilio.report(words, "delivered", "sent")            # signed callbacks, in any order
    twilio.fail(21610)                                   # the next create; see `fail`
    twilio.text(sender, "", media=[(b"BEGIN:VCARD...", "text/x-vcard")])

For an in-process app, `form = twilio.inbound(...)` and `twilio.sign(url, form)` give the parts.
"""

import base64
import hmac
import re
import threading
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import format_datetime
from urllib.parse import parse_qs, urlencode, urlsplit

import urllib3

from tests.standins.waiting import wait_for
from tests.standins.wire import Dropped
from trailtext_cli.sample.server import LoopbackServer, Response

ACCOUNT_SID = "AC" + "0123456789abcdef" * 2
AUTH_TOKEN = "made-up-twilio-token"
NUMBER = "+12025550100"
SERVICE_SID = "MG" + "0123456789abcdef" * 2
APP_SID = "AP" + "0123456789abcdef" * 2

_ACCOUNT = f"/2010-04-01/Accounts/{ACCOUNT_SID}"
_BASIC = "Basic " + base64.b64encode(f"{ACCOUNT_SID}:{AUTH_TOKEN}".encode()).decode()
_PHONE = re.compile(r"(whatsapp:)?\+[1-9]\d{7,14}")
_MAGIC = {"image/jpeg": b"\xff\xd8\xff", "image/png": b"\x89PNG", "image/gif": b"GIF8"}
_ERRORS = {
    20003: (401, "Authentication failed"),
    20404: (404, "No such resource"),
    20429: (429, "Too many requests"),
    20500: (500, "Internal error"),
    20503: (503, "Unavailable"),
    21211: (400, "The number {to} is not valid"),
    21212: (400, "The sender is not valid"),
    21408: (400, "The region of {to} is not enabled"),
    21602: (400, "A body or media is required"),
    21603: (400, "A sender is required"),
    21604: (400, "A recipient is required"),
    21609: (400, "The status callback is not a URL"),
    21610: (400, "{to} has opted out"),
    21614: (400, "{to} is not a mobile number"),
    21617: (400, "The body is over 1600 characters"),
    21620: (400, "A media URL is not valid"),
    21621: (400, "The sender has no MMS"),
    21623: (400, "There are more than 10 media"),
    21626: (400, "The validity period is not valid"),
}


@dataclass
class Media:
    url: str
    content_type: str
    body: bytes = field(repr=False)


@dataclass
class Message:
    sid: str
    to: str
    sender: str
    body: str
    form: dict = field(repr=False)
    media_urls: list = field(default_factory=list)
    media: list = field(default_factory=list)
    status: str = "queued"
    error_code: int | None = None
    direction: str = "outbound-api"
    created: datetime = field(default_factory=lambda: datetime.now(UTC))

    def resource(self):
        return {
            "sid": self.sid,
            "account_sid": ACCOUNT_SID,
            "to": self.to,
            "from": self.sender,
            "body": self.body,
            "status": self.status,
            "direction": self.direction,
            "error_code": self.error_code,
            "num_media": str(len(self.media_urls)),
            "date_created": format_datetime(self.created),
            "date_updated": format_datetime(self.created),
            "date_sent": format_datetime(self.created),
            "uri": f"{_ACCOUNT}/Messages/{self.sid}.json",
        }


@dataclass
class _Fault:
    kind: int | str
    times: float
    to: str | None
    accepted: bool


def _error(code, to=""):
    status, message = _ERRORS[code]
    info = f"https://www.twilio.com/docs/errors/{code}"
    body = {"code": code, "message": message.format(to=to), "more_info": info, "status": status}
    return Response.json(body, status)


def _is_url(url):
    return urlsplit(url).scheme in ("http", "https") and bool(urlsplit(url).hostname)


def _invalid(form, media_urls):
    """The error code for a create that Twilio refuses."""
    body, validity = form.get("Body", ""), form.get("ValidityPeriod", "1")
    faults = {
        21604: not form.get("To"),
        21211: not _PHONE.fullmatch(form.get("To", "")),
        21603: not (form.get("From") or form.get("MessagingServiceSid")),
        21212: not _PHONE.fullmatch(form.get("From", NUMBER)),
        21602: not (body or media_urls),
        21617: len(body.encode("utf-16-le")) > 3200,
        21623: len(media_urls) > 10,
        21620: not all(map(_is_url, media_urls)),
        21609: "StatusCallback" in form and not _is_url(form["StatusCallback"]),
        21626: not (validity.isdigit() and 1 <= int(validity) <= 36000),
    }
    return next((code for code, broken in faults.items() if broken), None)


class Twilio(LoopbackServer):
    """Attributes that a test may set:

    `delay_s`: how long a create takes to answer, after the message has been accepted.
    `statuses`: the callbacks posted for every message, in this order. None by default.
    `fetch_media`: turn off when no server is behind the media URLs.
    `opted_out`: numbers for which a create fails with 21610.
    `listed`: turn off to make the list of messages lag behind.
    `number`, `service`, `app`: the settings of the account's number, of the Messaging Service
    that holds it (None for none) and of a TwiML App. The number's webhook is `webhook_url`.
    """

    def __init__(self):
        self.webhook_url = None
        self._http = urllib3.PoolManager(maxsize=64, retries=False, timeout=15)
        self._lock = threading.Lock()
        self.reset()
        super().__init__()

    def reset(self):
        self.messages = []
        self.received = []
        self.requests = []
        self.delay_s = 0
        self.statuses = ()
        self.fetch_media = True
        self.opted_out = set()
        self.listed = True
        self.number = {"phone_number": NUMBER, "sms_method": "POST", "capabilities": {"mms": True}}
        self.service = {"friendly_name": "Hikers", "use_inbound_webhook_on_number": True}
        self.app = {"friendly_name": "Old app", "sms_method": "POST"}
        self._faults = []
        self._attachments = {}
        self._fetching = set()

    def close(self):
        super().close()
        self._http.clear()

    @property
    def env(self):
        return {
            "TWILIO_ACCOUNT_SID": ACCOUNT_SID,
            "TWILIO_AUTH_TOKEN": AUTH_TOKEN,
            "TWILIO_FROM": NUMBER,
            "TRAILTEXT_TWILIO_URL": self.url,
        }

    def fail(self, kind, *, times=1, to=None, accepted=False):
        """Fail creates with an error code (20500 is a 500) or, with "drop", by hanging up.

        With `accepted` the message goes out all the same, and the caller cannot tell.
        """
        assert kind == "drop" or kind in _ERRORS, kind
        self._faults.append(_Fault(kind, times, to, accepted))

    def sent(self, to=None):
        """Accepted messages, oldest first."""
        return [message for message in list(self.messages) if to in (None, message.to)]

    def wait_for(self, to=None, count=1, timeout_s=30):
        """All messages to a number, once there are `count` and their media has been fetched."""

        def arrived():
            sent = self.sent(to)
            return len(sent) >= count and all(m.sid not in self._fetching for m in sent) and sent

        return wait_for(arrived, timeout_s, f"{count} message(s) from the service")

    def sign(self, url, form):
        signed = url.partition("#")[0] + "".join(k + v for k, v in sorted(form.items()))
        return base64.b64encode(hmac.digest(AUTH_TOKEN.encode(), signed.encode(), "sha1")).decode()

    def post(self, url, form, signature=None):
        """Post a signed form. The response has `.status`, `.data` and `.headers`."""
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-Twilio-Signature": self.sign(url, form) if signature is None else signature,
        }
        return self._http.request("POST", url, body=urlencode(form), headers=headers)

    def inbound(self, sender, body, *, sid=None, to=NUMBER, media=(), **fields):
        """The form of an inbound text. `media` is (bytes, content type) pairs, served from here."""
        sid = sid or ("MM" if media else "SM") + uuid.uuid4().hex
        form = dict.fromkeys(("MessageSid", "SmsSid", "SmsMessageSid"), sid)
        form |= {"AccountSid": ACCOUNT_SID, "From": sender, "To": to, "Body": body}
        form |= {"NumMedia": str(len(media)), "NumSegments": "1", "SmsStatus": "received"}
        form |= {"ApiVersion": "2010-04-01", "FromCountry": "US", "ToCountry": "US"}
        form |= {end + part: "" for end in ("From", "To") for part in ("City", "State", "Zip")}
        for number, (content, content_type) in enumerate(media):
            name = "ME" + uuid.uuid4().hex
            self._attachments[name] = Response(content, 200, content_type)
            form[f"MediaUrl{number}"] = f"{self.url}{_ACCOUNT}/Messages/{sid}/Media/{name}"
            form[f"MediaContentType{number}"] = content_type
        self.received.append(
            Message(sid, to, sender, body, form, status="received", direction="inbound")
        )
        return form | fields

    def text(self, sender, body, *, url=None, **options):
        """Post a signed inbound text. Repeat a `sid` to post a duplicate."""
        return self.post(url or self.webhook_url, self.inbound(sender, body, **options))

    def report(self, message, *statuses, error_code=None):
        """Post a status callback for each status, in the order given. Returns the responses."""
        responses = []
        for status in statuses:
            if message.status in ("queued", "sending", "sent"):
                message.status, message.error_code = status, error_code
            form = {"MessageSid": message.sid, "SmsSid": message.sid, "AccountSid": ACCOUNT_SID}
            form |= {"MessageStatus": status, "SmsStatus": status, "ApiVersion": "2010-04-01"}
            form |= {"To": message.to, "From": message.sender}
            if error_code and status in ("failed", "undelivered"):
                form["ErrorCode"] = str(error_code)
            if url := message.form.get("StatusCallback"):
                responses.append(self.post(url, form))
        return responses

    def answer(self, request):
        self.requests.append(request)
        name = request.path.rpartition("/")[2]
        if request.path.startswith("/cdn/") and name in self._attachments:
            return self._attachments[name]
        if request.headers["Authorization"] != _BASIC:
            return _error(20003)
        route = request.path.removeprefix(_ACCOUNT)
        if route == "/Messages.json":
            return self._create(request) if request.method == "POST" else self._list(request)
        if route == ".json":
            return Response.json({"sid": ACCOUNT_SID, "status": "active", "type": "Full"})
        if settings := self._settings(route, request.query):
            return Response.json(settings)
        if name in self._attachments:
            return Response(status=307, headers={"Location": f"{self.url}/cdn/{name}"})
        for message in self.messages + self.received:
            if route == f"/Messages/{message.sid}.json":
                return Response.json(message.resource())
        return _error(20404)

    def _settings(self, route, query):
        def page(key, items):
            return {key: items, "meta": {"key": key, "next_page_url": None}}

        if route == "/IncomingPhoneNumbers.json":
            number = {"sms_url": self.webhook_url and f"{self.webhook_url}#rc=5&rp=all"}
            numbers = [number | self.number] if query.get("PhoneNumber", "") in NUMBER else []
            return {"incoming_phone_numbers": numbers, "next_page_uri": None}
        return {
            "/v1/Services": page(
                "services", [self.service | {"sid": SERVICE_SID}] if self.service else []
            ),
            f"/v1/Services/{SERVICE_SID}/PhoneNumbers": page(
                "phone_numbers", [{"phone_number": NUMBER}]
            ),
            f"/Applications/{APP_SID}.json": self.app,
        }.get(route)

    def _create(self, request):
        form, urls = request.form, parse_qs(request.body.decode()).get("MediaUrl", [])
        to = form.get("To", "")
        if code := _invalid(form, urls) or (to in self.opted_out and 21610):
            return _error(code, to)
        with self._lock:
            fault = next((f for f in self._faults if f.times > 0 and f.to in (None, to)), None)
            if fault:
                fault.times -= 1
        sid = ("MM" if urls else "SM") + uuid.uuid4().hex
        message = Message(sid, to, form.get("From", NUMBER), form.get("Body", ""), form, urls)
        response = Response.json(message.resource() | {"date_sent": None}, 201)
        if not fault or fault.accepted:
            if urls and self.fetch_media:
                self._fetching.add(sid)
            self.messages.append(message)
            if sid in self._fetching or self.statuses:
                threading.Thread(target=self._deliver, args=[message], daemon=True).start()
        self.closing.wait(self.delay_s)
        if fault:
            return Dropped() if fault.kind == "drop" else _error(fault.kind, to)
        return response

    def _deliver(self, message):
        code = self._fetch(message) if message.sid in self._fetching else None
        message.error_code = code
        self._fetching.discard(message.sid)
        try:
            self.report(message, *(["failed"] if code else self.statuses), error_code=code)
        except (urllib3.exceptions.HTTPError, RuntimeError):
            return  # Twilio does not promise that a callback arrives

    def _fetch(self, message):
        """Fetch the message's media, returning Twilio's error code if it would fail."""
        for url in message.media_urls:
            if urlsplit(url).hostname not in ("127.0.0.1", "localhost"):
                return 11200
            try:
                head, got = self._http.request("HEAD", url), self._http.request("GET", url)
            except urllib3.exceptions.HTTPError:
                return 11200
            if head.status != 200 or got.status != 200:
                return 11200
            kind = got.headers.get("Content-Type")
            described = kind in _MAGIC and head.headers.get("Content-Type") == kind
            if not described or not got.data.startswith(_MAGIC[kind]):
                return 12300
            message.media.append(Media(url, kind, got.data))
        return 30019 if sum(len(media.body) for media in message.media) > 5_000_000 else None

    def _list(self, request):
        query = request.query
        after = datetime.fromisoformat(query.get("DateSent>", "2000-01-01T00:00:00Z"))
        before = datetime.fromisoformat(query.get("DateSent<", "2999-01-01T00:00:00Z"))
        found = [
            message
            for message in (self.messages + self.received if self.listed else [])
            if query.get("To", message.to) == message.to
            and query.get("From", message.sender) == message.sender
            and after <= message.created.replace(microsecond=0) <= before
        ]
        found.sort(key=lambda message: message.created, reverse=True)
        page, size = int(query.get("Page", 0)), int(query.get("PageSize", 50))
        following = f"{request.path}?{urlencode(query | {'Page': page + 1})}"
        return Response.json(
            {
                "messages": [m.resource() for m in found[page * size : (page + 1) * size]],
                "page": page,
                "page_size": size,
                "uri": request.target,
                "next_page_uri": following if len(found) > (page + 1) * size else None,
            }
        )
