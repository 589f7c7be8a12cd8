"""Every feed and tile host, behind `TRAILTEXT_FEED_MIRROR`.

    mirror.serve("https://host/a.json", {"any": "JSON"})
    mirror.serve("https://host/b.csv", b"bytes or text", content_type="text/csv")
    mirror.serve("https://host/c", lambda request: Response.json(request.query))
    mirror.serve("https://host/x/FeatureServer/0", ArcGISLayer(features, page_size=5))
    mirror.fail("https://host/x", "html", times=2)
    assert mirror.count("https://host/x") == 3

A URL covers everything under it and the longest one wins. Anything else is a 404.
See `arcgis.py` for fires and the PCT, and `tiles.py` for basemaps.
"""

import threading
from dataclasses import dataclass
from pathlib import Path

from tests.standins.wire import Cut, Dripped, DrippedHead, Dropped
from trailtext_cli.sample.arcgis import arcgis_error
from trailtext_cli.sample.server import FeedServer, Response, is_under, mirror_path

FAULTS = ("error", "quota", "html", "stall", "cut", "truncated", "drip", "drip-head", "drop")


@dataclass
class _Fault:
    kind: str | int
    after: int
    times: float
    seconds: float
    lifted: threading.Event


class Mirror(FeedServer):
    def __init__(self):
        self.requests = []
        self._faults = {}
        self._lock = threading.Lock()
        super().__init__({})

    def serve(self, url, content, *, status=200, content_type="text/plain"):
        """Answer with a handler, a `Response`, a file, bytes, text or JSON. Returns `content`."""
        body = content.read_bytes() if isinstance(content, Path) else content
        if isinstance(body, str | bytes):
            body = Response(body.encode() if isinstance(body, str) else body, status, content_type)
        elif isinstance(body, dict | list):
            body = Response.json(body, status)
        self.routes[mirror_path(url)] = body if callable(body) else lambda request: body
        return content

    def fail(self, url, kind, *, after=0, times=float("inf"), seconds=600):
        """Spoil `times` answers under a URL, once `after` more have gone well.

        `kind` is an HTTP status, or: "error" or "quota" (ArcGIS errors inside HTTP 200), "html",
        "stall" (silent for `seconds` or until `heal`, then answers), "cut" (hangs up mid-body),
        "truncated" (half a body that looks complete), "drip" (a byte at a time), "drip-head"
        (headers that never end) or "drop".
        """
        assert kind in FAULTS or isinstance(kind, int), kind
        self.heal(url)
        self._faults[mirror_path(url)] = _Fault(kind, after, times, seconds, threading.Event())

    def heal(self, url=None):
        """Lift the fault on one URL, or all faults."""
        for path in [mirror_path(url)] if url else list(self._faults):
            if fault := self._faults.pop(path, None):
                fault.lifted.set()

    def requests_to(self, url):
        """The requests at or under a URL: `.path`, `.query`, `.form`, `.headers`, `.body`."""
        return [r for r in list(self.requests) if is_under(r.path, mirror_path(url))]

    def count(self, url=""):
        return len(self.requests_to(url))

    def reset(self):
        self.heal()
        self.routes.clear()
        self.requests.clear()

    def close(self):
        self.heal()
        super().close()

    def answer(self, request):
        self.requests.append(request)
        fault = self._due_fault(request.path)
        if fault is None:
            return super().answer(request)
        if fault.kind == "stall":
            fault.lifted.wait(fault.seconds)
            return super().answer(request)
        return _spoil(super().answer(request), fault.kind)

    def _due_fault(self, path):
        with self._lock:
            for prefix, fault in list(self._faults.items()):
                if is_under(path, prefix):
                    fault.after -= 1
                    if -fault.times <= fault.after < 0:
                        return fault
        return None


def _spoil(good, kind):
    match kind:
        case "error":
            return arcgis_error(400, "Unable to perform query.")
        case "quota":
            return arcgis_error(429, "Request units per minute exceeded. Retry after 60 sec.")
        case "html":
            return Response(b"<html><h1>Down for maintenance</h1></html>", 200, "text/html")
        case "cut":
            return Cut(good.body, good.status, good.content_type)
        case "truncated":
            return Response(good.body[: len(good.body) // 2], good.status, good.content_type)
        case "drip":
            return Dripped(good.body, good.status, good.content_type)
        case "drip-head":
            return DrippedHead()
        case "drop":
            return Dropped()
    return Response(b"<html><h1>Error</h1></html>", kind, "text/html")
