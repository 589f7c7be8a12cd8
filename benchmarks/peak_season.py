"""Feeds of a peak season's size, and ten times that: python -m benchmarks.peak_season

The fires are seeded and made up, and lie evenly over the lower 48 states. Prints Markdown.
"""

import math
import random
import statistics
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from benchmarks.footprint import ask
from benchmarks.versions import CHECKOUT, Running, up
from tests.standins.arcgis import incident, perimeter, serve_fires
from tests.standins.service import FIRE_FEEDS
from tests.standins.waiting import wait_for
from trailtext_workers.feeds import firms

PERIMETERS, POINTS, DETECTIONS = 1_000, 5_000, 50_000
_VERTICES = 100
_WARM_UP, _QUESTIONS = 20, 40


def serve(stack: Running, times: int) -> None:
    """The larger season holds the smaller one's fires, so that none has left the feed."""
    spots = random.Random(1)
    fires = [(spots.uniform(-124, -70), spots.uniform(30, 49)) for _ in range(POINTS * times)]
    mapped = list(enumerate(fires))[:: POINTS // PERIMETERS]
    outlines = [perimeter(f"Oak {n}", *at, rings=[_ring(n, *at)]) for n, at in mapped]
    origins = [incident(f"Oak {n}", *at, 5) for n, at in enumerate(fires)]
    serve_fires(stack.outside.mirror, outlines, origins)
    for half, satellite in enumerate(firms.SATELLITES):
        rows = (row for n, at in mapped[half::2] for row in _detections(n, *at))
        text = "\n".join(["latitude,longitude,acq_date,acq_time,confidence,frp", *rows, ""])
        url = f"{firms.ROOT}/data/active_fire/{satellite.file}_USA_contiguous_and_Hawaii_24h.csv"
        stack.outside.mirror.serve(url, text)


def _ring(seed: int, lon: float, lat: float) -> list[list[float]]:
    ragged = random.Random(seed)
    steps = [(n * math.tau / _VERTICES, ragged.uniform(0.01, 0.02)) for n in range(_VERTICES)]
    ring = [[lon + reach * math.cos(turn), lat + reach * math.sin(turn)] for turn, reach in steps]
    return [*ring, ring[0]]


def _detections(seed: int, lon: float, lat: float) -> Iterator[str]:
    near, seen = random.Random(seed), f"{datetime.now(UTC) - timedelta(hours=2):%Y-%m-%d,%H%M}"
    for _ in range(DETECTIONS // PERIMETERS):
        yield f"{near.gauss(lat, 0.01):.5f},{near.gauss(lon, 0.01):.5f},{seen},n,5.0"


def refresh_cpu_s(stack: Running) -> float:
    """Of the second refresh, which has a snapshot of the same size to compare with."""

    def attempts() -> dict[str, str]:
        feeds = stack.admin.get("/admin/feeds").json()["items"]
        assert not [feed for feed in feeds if feed["id"] in names and feed.get("error")], feeds
        return {feed["id"]: feed["attemptedAt"] for feed in feeds}

    names = [*FIRE_FEEDS, *(feed.name for feed in firms.USA)]
    for is_first in (True, False):
        cpu_s, before = stack.cpu_s()["refresh"], attempts()
        for name in names:
            stack.admin.post(f"/admin/feeds/{name}/refresh")
            wait_for(lambda name=name, at=before[name]: attempts()[name] != at, 300, name)
            if is_first:
                stack.admin.post(f"/admin/feeds/{name}/accept")  # the recording's fires have gone
        time.sleep(2)
    return stack.cpu_s()["refresh"] - cpu_s


def main() -> None:
    figures = []
    with up(CHECKOUT) as stack:
        wait_for(stack.has_snapshots, 120, "the first snapshots")
        for times in (1, 10):
            serve(stack, times)
            refresh_s = refresh_cpu_s(stack)
            asked = range(times * 100, times * 100 + _WARM_UP + _QUESTIONS)
            seconds = [ask(stack, range(index, index + 1))[0][0] for index in asked]
            answer_ms = statistics.median(seconds[_WARM_UP:]) * 1000
            figures.append((refresh_s, answer_ms, max(seconds), stack.memory_mb().total()))
    names = ("CPU s to refresh", "Median ms to answer", "Slowest answer, s", "Memory, MB")
    print("| Measure | Peak season | Ten times | Ratio |\n|---|--:|--:|--:|")
    for name, peak, tenfold in zip(names, *figures, strict=True):
        print(f"| {name} | {peak:,.1f} | {tenfold:,.1f} | {tenfold / peak:.1f} |")


if __name__ == "__main__":
    main()
