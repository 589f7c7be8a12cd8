"""The one way out to data services, with time and size limits, and errors that quote no URL."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import orjson
import requests
import urllib3

from trailtext.errors import ServiceFailed
from trailtext.outbound import Breakers, CircuitOpen, DeadlinePassed, deadline, open_session
from trailtext.settings import Settings

MAX_BYTES = 256 << 20


@dataclass(frozen=True)
class HttpReply:
    host: str
    status: int
    body: bytes

    def json(self) -> Any:
        try:
            return orjson.loads(self.body)
        except orjson.JSONDecodeError:
            what = "a web page" if self.body.lstrip()[:1] == b"<" else "broken or cut-off JSON"
            raise ServiceFailed(f"{self.host} sent {what} instead of data.") from None


class Http:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._session = open_session()
        self._breakers = Breakers(rest_s=settings.feed_timeout_s)
        self.before_request: Callable[[str], None] = lambda _: None
        """Given each URL first. A worker's raises `Pending` while it has too many calls open."""
        self._session.headers["User-Agent"] = settings.user_agent

    def request(
        self,
        url: str,
        params: Mapping[str, str | int | float] | None = None,
        *,
        form: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        secret_headers: Mapping[str, str] | None = None,
        accept: Collection[int] = (200,),
        timeout_s: float | None = None,
        deadline_s: float | None = None,
    ) -> HttpReply:
        """GET, or POST when there is a form. Any status not accepted is `Unavailable`.

        `timeout_s` limits each silence. `deadline_s` limits the whole exchange, and is four times
        as long unless it is given. With `secret_headers` no redirect is followed, since it would
        take them to another host.
        """
        self.before_request(url)
        host = urlsplit(url).hostname or "The service"
        silence_s = timeout_s or self._settings.feed_timeout_s
        deadline_s = deadline_s or 4 * silence_s
        try:
            with (
                self._breakers.calling(url),
                deadline(deadline_s),
                self._session.request(
                    "GET" if form is None else "POST",
                    self._settings.mirrored(url),
                    params=params,
                    data=form,
                    headers={**(headers or {}), **(secret_headers or {})},
                    allow_redirects=not secret_headers,
                    timeout=(min(5, silence_s, deadline_s), silence_s),
                    stream=True,
                ) as reply,
            ):
                if reply.status_code not in accept:
                    raise ServiceFailed(f"{host} answered HTTP {reply.status_code}.")
                return HttpReply(host, reply.status_code, _read(reply, host))
        except CircuitOpen:
            raise ServiceFailed(f"{host} has stopped answering, and will be tried again.") from None
        except DeadlinePassed:
            raise ServiceFailed(f"{host} took too long over its reply.") from None
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            raise ServiceFailed(f"{host} was silent for {silence_s:g} s.") from None
        except urllib3.exceptions.HTTPError:
            raise ServiceFailed(f"{host} broke off its reply.") from None
        except requests.RequestException:
            raise ServiceFailed(f"{host} could not be reached.") from None

    def close(self) -> None:
        self._session.close()


def _read(reply: requests.Response, host: str) -> bytes:
    body = bytearray()
    for chunk in reply.raw.stream(1 << 20, decode_content=True):
        body += chunk
        if len(body) > MAX_BYTES:
            raise ServiceFailed(f"{host} sent more than {MAX_BYTES >> 20} MB.")
    return bytes(body)
