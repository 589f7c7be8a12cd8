"""Limits on calls to outside services: a deadline for each call and a circuit breaker per host.

A timeout in `requests` covers only one silence, so a server that sends a byte now and then can
hold a worker for ever. Here a timer shuts the socket when the deadline passes.
"""

import contextlib
import socket
import threading
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any
from urllib.parse import urlsplit

import pybreaker
import requests
import urllib3
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection

FAILURES_TO_OPEN = 3
_NO_ANSWER = (
    TimeoutError,
    requests.Timeout,
    requests.ConnectionError,
    urllib3.exceptions.TimeoutError,
)


class DeadlinePassed(requests.Timeout):
    """The exchange was cut off. The request may have been received."""


class CircuitOpen(requests.ConnectionError):
    """The host has stopped answering, so nothing was sent."""


class _Cutoff:
    """Holds the socket that a reply is being read from."""

    def __init__(self) -> None:
        self.passed = False
        self._socket: socket.socket | None = None

    def watch(self, connected: socket.socket | None) -> None:
        self._socket = connected
        if self.passed:
            self.cut()

    def cut(self) -> None:
        self.passed = True
        if connected := self._socket:
            with contextlib.suppress(OSError):
                connected.shutdown(socket.SHUT_RDWR)


_cutoff: ContextVar[_Cutoff | None] = ContextVar("cutoff", default=None)


@contextlib.contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raise `DeadlinePassed` if the requests in the block, bodies included, take longer than this.

    They must be made in this thread, through a `DeadlineAdapter`, and each still needs a `timeout`
    for connecting.
    """
    cutoff = _Cutoff()
    token = _cutoff.set(cutoff)
    timer = threading.Timer(seconds, cutoff.cut)
    timer.daemon = True
    timer.start()
    try:
        yield
    except Exception:
        if not cutoff.passed:
            raise
    finally:
        timer.cancel()
        _cutoff.reset(token)
    # Checked after a clean exit too: a reply with no stated length looks complete when it is cut.
    if cutoff.passed:
        raise DeadlinePassed(f"No complete reply came within {seconds:g} s.")


class _Connection(HTTPConnection):
    def getresponse(self) -> Any:
        if cutoff := _cutoff.get():
            cutoff.watch(self.sock)
        return super().getresponse()


class _TlsConnection(_Connection, HTTPSConnection):
    pass


class DeadlineAdapter(HTTPAdapter):
    """Makes connections that `deadline` can cut."""

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        ours = {HTTPConnection: _Connection, HTTPSConnection: _TlsConnection}
        pool.ConnectionCls = ours.get(pool.ConnectionCls, pool.ConnectionCls)
        return pool


def open_session() -> requests.Session:
    """A session whose requests obey `deadline`."""
    session = requests.Session()
    for scheme in ("https://", "http://"):
        session.mount(scheme, DeadlineAdapter())
    return session


class Breakers:
    """One process's circuit breakers. Safe across threads.

    A host that fails to answer three calls in a row is not called for `rest_s`. Any answer, even an
    error status, shows that it is not holding workers up.
    """

    def __init__(self, rest_s: float) -> None:
        self._rest_s = rest_s
        self._by_host: dict[str, pybreaker.CircuitBreaker] = {}

    @contextlib.contextmanager
    def calling(self, url: str) -> Iterator[None]:
        """Run the block as one call to this URL's host, or raise `CircuitOpen` at once."""
        host = host_of(url)
        if host not in self._by_host:
            self._by_host[host] = pybreaker.CircuitBreaker(
                fail_max=FAILURES_TO_OPEN,
                reset_timeout=self._rest_s,
                exclude=[lambda error: not isinstance(error, _NO_ANSWER)],
                throw_new_error_on_trip=False,
            )
        try:
            with self._by_host[host].calling():
                yield
        except pybreaker.CircuitBreakerError:
            raise CircuitOpen("The host has stopped answering.") from None


def host_of(url: str) -> str:
    """ArcGIS Online serves many agencies from one host name, and each counts as its own host."""
    parts = urlsplit(url)
    if parts.netloc.endswith(".arcgis.com"):
        return f"{parts.netloc}/{parts.path.lstrip('/').partition('/')[0]}"
    return parts.netloc
