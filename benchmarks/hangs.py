"""The fault run's second half: each outside service hangs in turn. python -m benchmarks.hangs

While one hangs, its feeds are refreshed and people ask for every kind of look-up. Fire questions
are timed, and a new fire starts beside a watcher. Exits with 1 if the questions take more than
twice their usual time, if one is not told of the fire, or if an alert is missed.
"""

import contextlib
import functools
import itertools
import re
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench_stack import number
from tests.standins.anthropic import Anthropic, call, say, use, user_text
from tests.standins.arcgis import PERIMETERS_URL, perimeter, serve_fires
from tests.standins.mirror import Mirror
from tests.standins.service import FIRE_FEEDS, Service
from tests.standins.twilio import Twilio
from tests.standins.waiting import wait_for
from trailtext.outbound import host_of
from trailtext.refreshes import request_refresh
from trailtext.runtime import Runtime

MODEL = "the model"
_SPOTS = [(-121.5 + 2 * (n % 8), 42.5 + 1.5 * (n // 8)) for n in range(32)]
"""Each round asks about a fire of its own, so that its map needs new tiles."""
_FIRST, _QUESTIONS = 3, 9
_ALERT_S = 20
_SETTLE_S = 3
_HANG_S = 600


class Round(NamedTuple):
    median_s: float
    slowest_s: float
    untold: int
    alerted: bool


def _respond(request):
    if not (asked := re.search(r"fires near ([-\d., ]+)", user_text(request))):
        return say("")  # so that the planner answers
    fires = call("retrieve_wildfire_layer", location=asked[1])
    return use(fires, call("generate_map"), call("send_reply", text="{report}"))


def _look_ups(round_number: int) -> list[tuple[str, dict[str, str]]]:
    """Somewhere new each round, so that no cache can answer."""
    place = {"location": f"{40 + round_number / 4:.4f}, -120.5000"}
    return [
        *[("get_forecast", place)] * 6,
        ("get_air_quality", place),
        ("retrieve_alert_layer", place),
        ("retrieve_amenities", place),
        ("retrieve_chargers", place),
        ("retrieve_trail_layer", {"trailName": f"Quill{'a' * round_number} Ridge Trail"}),
        ("retrieve_smoke_layer", {"location": f"{100 + round_number} Main St, Etna, CA"}),
    ]


class Hangs:
    def __init__(self, service: Service, runtime: Runtime) -> None:
        self._service, self._runtime = service, runtime
        self._senders, self._rounds = map(number, itertools.count(100)), itertools.count()
        self._fires = [perimeter(f"Alder {n}", *spot) for n, spot in enumerate(_SPOTS)]
        service.serve_fires(self._fires)
        service.anthropic.respond = _respond

    def hosts(self) -> list[str]:
        """Every one that the service has called."""
        return sorted({host_of(f"https:/{each.path}") for each in self._service.mirror.requests})

    def run(self, hung: str | None) -> Round:
        service, round_number = self._service, next(self._rounds)
        watcher, lon, lat = next(self._senders), -116.0 + round_number % 8, 35 + round_number // 8
        service.twilio.text(watcher, f"watch {lat:.4f}, {lon:.4f}")
        service.twilio.wait_for(watcher)
        with ThreadPoolExecutor(16) as pool, self._hanging(hung):
            self._refresh(*self._runtime.tables.feeds.keys())
            for index, (tool, given) in enumerate(_look_ups(round_number)):
                path = f"/admin/tools/{tool}?scope=hang-{round_number}-{index}"
                pool.submit(service.admin.post, path, json=given)
            time.sleep(_SETTLE_S)
            ask = functools.partial(self._ask, _SPOTS[round_number])
            # The first may wait out a deadline. Those who ask after them must not.
            answers = list(pool.map(ask, [next(self._senders) for _ in range(_FIRST)]))
            answers += [ask(next(self._senders)) for _ in range(_QUESTIONS)]
            self._fires.append(perimeter(f"Birch {round_number}", lon + 0.05, lat))
            serve_fires(service.mirror, self._fires)
            if hung == host_of(PERIMETERS_URL):
                service.mirror.heal()  # no new fire can be known until its feed is back
            alerted = self._is_alerted(watcher)
        seconds = [each for each, _ in answers]
        untold = sum("Alder" not in words for _, words in answers)
        return Round(statistics.median(seconds[_FIRST:]), max(seconds), untold, alerted)

    @contextlib.contextmanager
    def _hanging(self, hung: str | None):
        if hung == MODEL:
            self._service.anthropic.delay_s = _HANG_S
        elif hung:
            self._service.mirror.fail(f"https://{hung}", "stall", seconds=_HANG_S)
        try:
            yield
        finally:
            self._service.mirror.heal()
            self._service.anthropic.delay_s = 0

    def _refresh(self, *feeds: str) -> None:
        for status in self._runtime.tables.feeds.many(feeds):
            request_refresh(self._runtime, status)

    def _ask(self, spot: tuple[float, float], sender: str) -> tuple[float, str]:
        """A position of their own gives each a new map."""
        twilio, started = self._service.twilio, datetime.now(UTC)
        lon, lat = spot[0] - 0.1, spot[1] + int(sender[-2:]) / 1000
        twilio.text(sender, f"map of fires near {lat:.4f}, {lon:.4f}")
        words = wait_for(lambda: twilio.sent(sender), 90)[0]
        return (words.created - started).total_seconds(), words.body

    def _is_alerted(self, watcher: str) -> bool:
        for _ in range(_ALERT_S):
            self._refresh(*FIRE_FEEDS)
            time.sleep(1)
            if any("Birch" in message.body for message in self._service.twilio.sent(watcher)):
                return True
        return False


def main() -> int:
    with (
        tempfile.TemporaryDirectory() as folder,
        Mirror() as mirror,
        Anthropic() as anthropic,
        Twilio() as twilio,
        Service(Path(folder), mirror, anthropic, twilio, settings={"feed_timeout_s": 30}) as stack,
        contextlib.closing(Runtime.open(stack.settings)) as runtime,
    ):
        hangs, is_met = Hangs(stack, runtime), True
        hangs.run(None)  # the first answers load the data
        print("| Hung | Median s | Against the usual | Slowest s | Not told | Alerted |")
        print("|---|--:|--:|--:|--:|---|")
        usual = hangs.run(None)
        for hung in (None, *hangs.hosts(), MODEL):
            result = hangs.run(hung) if hung else usual
            ratio = result.median_s / usual.median_s
            timing = f"{result.median_s:.2f} | {ratio:.1f}× | {result.slowest_s:.1f}"
            alerted = "yes" if result.alerted else "no"
            print(f"| {hung or 'nothing'} | {timing} | {result.untold} | {alerted} |", flush=True)
            is_met &= ratio <= 2 and not result.untold and result.alerted
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
