"""A small HTTP server on loopback, and one that stands in for the feeds' hosts."""

import contextlib
import socket
import sys
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, unquote

import orjson


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    """The path and query, as sent."""
    headers: Message
    body: bytes

    @property
    def path(self) -> str:
        return unquote(self.target.partition("?")[0])

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))

    @property
    def form(self) -> dict[str, str]:
        return dict(parse_qsl(self.body.decode(errors="replace"), keep_blank_values=True))


@dataclass
class Response:
    body: bytes = b""
    status: int = 200
    content_type: str = "text/plain"
    headers: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def json(cls, value: object, status: int = 200) -> Self:
        return cls(orjson.dumps(value), status, "application/json")

    def send_head(self, connection: BaseHTTPRequestHandler) -> None:
        connection.send_response(self.status)
        connection.send_header("Content-Type", self.content_type)
        connection.send_header("Content-Length", str(len(self.body)))
        for name, value in self.headers.items():
            connection.send_header(name, value)
        connection.end_headers()

    def send(self, connection: BaseHTTPRequestHandler) -> None:
        self.send_head(connection)
        if connection.command != "HEAD":
            connection.wfile.write(self.body)


Handler = Callable[[Request], Response]


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "LoopbackServer"

    def do_GET(self) -> None:
        length = int(self.headers.get("Content-Length") or 0)
        body = self.rfile.read(length)
        if len(body) < length:
            self.close_connection = True  # The client went away, so there is no request.
            return
        self.server.answer(Request(self.command, self.path, self.headers, body)).send(self)

    do_HEAD = do_POST = do_DELETE = do_GET  # noqa: N815

    def log_message(self, *args: Any, **kwargs: Any) -> None:
        """URLs hold positions, so none is logged."""


class LoopbackServer(ThreadingHTTPServer):
    """Serves `answer` from threads until `close`. A context manager."""

    request_queue_size = 2048

    def __init__(self) -> None:
        self.closing = threading.Event()
        self._open: set[socket.socket] = set()
        super().__init__(("127.0.0.1", 0), _Connection)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self._accept, name=type(self).__name__, daemon=True).start()

    def answer(self, request: Request) -> Response:
        raise NotImplementedError

    def close(self) -> None:
        if self.closing.is_set():
            return
        self.closing.set()
        # Wakes the accepting thread at once, where `shutdown` would wait out a poll.
        with contextlib.suppress(OSError):
            socket.create_connection(self.socket.getsockname(), timeout=1).close()
        self.server_close()
        for connection in list(self._open):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def __exit__(self, *exception: object) -> None:
        self.close()

    def server_bind(self) -> None:
        # The inherited method also looks up the host's name, which can take seconds.
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def shutdown_request(self, request: Any) -> None:
        self._open.discard(request)
        super().shutdown_request(request)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def _accept(self) -> None:
        while not self.closing.is_set():
            with contextlib.suppress(OSError):
                connection, address = self.get_request()
                self._open.add(connection)
                self.process_request(connection, address)


def mirror_path(url: str) -> str:
    """The path at which a mirror serves `https://HOST/PATH`."""
    return "/" + unquote(url.removeprefix("https://").partition("?")[0]).strip("/")


def is_under(path: str, prefix: str) -> bool:
    # ArcGIS hosts ignore case, and their publishers spell the same path in several ways.
    return f"{path}/".lower().startswith(f"{prefix.rstrip('/')}/".lower())


class FeedServer(LoopbackServer):
    """Serves `https://HOST/PATH` at `/HOST/PATH`, as `TRAILTEXT_FEED_MIRROR` expects."""

    def __init__(self, feeds: Mapping[str, Handler]) -> None:
        self.routes = {mirror_path(url): handler for url, handler in feeds.items()}
        super().__init__()

    def answer(self, request: Request) -> Response:
        """From the handler of the longest URL that the request is at or under."""
        routes = dict(self.routes)
        matches = [prefix for prefix in routes if is_under(request.path, prefix)]
        if not matches:
            return Response(b"Not found", 404)
        return routes[max(matches, key=len)](request)
