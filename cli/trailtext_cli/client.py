"""How commands reach a stack: the running one, or a temporary one."""

import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from urllib.parse import urlsplit

import requests
from pydantic import BaseModel, Field, JsonValue, ValidationError

from trailtext.errors import BadInput, Misconfigured, Unavailable
from trailtext.records.trail import UploadedTrail
from trailtext.settings import Settings, load_settings, settings_from
from trailtext.stores.table import Page
from trailtext_cli.stack.environment import configured
from trailtext_cli.stack.home import Home, Running
from trailtext_cli.stack.launcher import Stack
from trailtext_cli.stack.signals import interruptible

TIMEOUT_S = (5, 180)
STARTING_S = 60
_NOT_OURS = "Something other than Trailtext answered at that address."


class ShownReply(BaseModel):
    body: str = ""
    map_url: str | None = Field(None, alias="mapUrl")


class ShownCall(BaseModel):
    name: str
    arguments: JsonValue
    result: JsonValue


class ShownExchange(BaseModel):
    """What one text led to."""

    turn_id: str = Field(alias="turnId")
    replies: list[ShownReply]
    calls: list[ShownCall]


class AdminClient:
    """The admin API. A refusal or a failure is a `TrailtextError` that names the cause."""

    def __init__(self, url: str, token: str, *, temporary: bool = False) -> None:
        self.url = url
        self.temporary = temporary
        self._session = requests.Session()
        self._session.headers["Authorization"] = f"Bearer {token}"
        self._session.trust_env = urlsplit(url).hostname not in ("127.0.0.1", "localhost")

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        """`options` are those of `requests`: `json`, `params`, `data`."""
        try:
            response = self._session.request(method, self.url + path, timeout=TIMEOUT_S, **options)
        except requests.RequestException as error:
            raise Unavailable(f"The stack did not answer ({type(error).__name__}).") from None
        if response.status_code in (401, 403):
            raise Misconfigured("The stack refused the admin token (TRAILTEXT_ADMIN_TOKEN).")
        if not response.ok:
            kind = BadInput if response.status_code < 500 else Unavailable
            raise kind(f"The stack answered {response.status_code}: {_cause(response)}")
        return response

    def text(self, sender: str, text: str, *, operator: bool = False) -> ShownExchange:
        body = {"from": sender, "text": text} | ({"operator": True} if operator else {})
        response = self.request("POST", "/admin/messages", json=body)
        try:
            return ShownExchange.model_validate_json(response.content)
        except ValidationError:
            raise Unavailable(_NOT_OURS) from None

    def trails(self) -> list[UploadedTrail]:
        trails: list[UploadedTrail] = []
        cursor = None
        while True:
            reply = self.request("GET", "/admin/trails", params={"cursor": cursor})
            try:
                page = Page[UploadedTrail].model_validate_json(reply.content)
            except ValidationError:
                raise Unavailable(_NOT_OURS) from None
            trails += page.items
            if not (cursor := page.next_cursor):
                return trails

    def picture(self, map_url: str) -> bytes:
        """A map, fetched from this API even when its link names a public address."""
        return self.request("GET", f"/m/{map_url.rpartition('/')[2]}").content

    def wait_ready(self, timeout_s: float) -> None:
        deadline = time.monotonic() + timeout_s
        while True:
            try:
                self.request("GET", "/healthz")
            except Unavailable:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.2)
            else:
                return


def _cause(response: requests.Response) -> str:
    try:
        return " ".join(str(response.json()["error"]["message"]).split())[:2000]
    except (ValueError, KeyError, TypeError):
        return response.reason


def _running(data_dir: Path | None, sample: bool) -> Running | None:
    settings = load_settings(data_dir)
    return Home.within(data_dir or settings.data_dir, sample=sample or settings.sample).running()


def running_settings(data_dir: Path | None = None, *, sample: bool = False) -> Settings | None:
    """The settings of the stack that `trailtext up` is running in this data directory, if any.

    Its addresses and secrets, over the operator's own settings, which hold the vendors' keys.
    """
    running = _running(data_dir, sample)
    return settings_from(configured(data_dir) | running.env) if running else None


@contextmanager
def temporary_stack(
    *, sample: bool, inherit: Mapping[str, str] | None = None, flower: bool = False
) -> Iterator[Stack]:
    """A stack that texts no phone, and whose data goes when it stops."""
    unwanted = ("TWILIO_", "TRAILTEXT_PUBLIC_URL", "TRAILTEXT_FLOWER_URL")
    given = configured() if inherit is None else inherit
    env = {name: value for name, value in given.items() if not name.upper().startswith(unwanted)}
    with interruptible(), ExitStack() as cleanup:
        directory = Path(mkdtemp(prefix="trailtext-"))
        cleanup.callback(shutil.rmtree, directory, ignore_errors=True)
        try:
            stack = cleanup.enter_context(
                Stack(directory, sample=sample, inherit=env, flower=flower)
            )
        except Unavailable:
            cleanup.pop_all()  # the message points at the logs
            raise
        yield stack


@contextmanager
def connect(
    data_dir: Path | None = None, *, sample: bool = False, temporary: bool = True
) -> Iterator[AdminClient]:
    """A client of the first of these that there is.

    1. The stack running in the data directory.
    2. The one at `TRAILTEXT_PUBLIC_URL`, given `TRAILTEXT_ADMIN_TOKEN` and neither argument.
    3. The sample stack running in the data directory.
    4. A temporary stack, unless the caller needs what it does to last.
    """
    settings = load_settings(data_dir)
    addressed = "public_url" in settings.model_fields_set and settings.admin_token is not None
    running = _running(data_dir, sample)
    if not running and addressed and not (data_dir or sample):
        yield AdminClient(settings.public_url, settings.secret("admin_token"))
    elif running := running or _running(data_dir, True):
        client = AdminClient(running.url, running.env["TRAILTEXT_ADMIN_TOKEN"])
        client.wait_ready(STARTING_S)
        yield client
    elif not temporary:
        raise Unavailable(
            "No stack is running. Start one with `trailtext up`, or set TRAILTEXT_PUBLIC_URL and "
            "TRAILTEXT_ADMIN_TOKEN."
        )
    else:
        print("No stack is running, so starting a temporary one.", file=sys.stderr)
        with temporary_stack(sample=sample, inherit=configured(data_dir)) as stack:
            yield AdminClient(stack.url, stack.settings.secret("admin_token"), temporary=True)
