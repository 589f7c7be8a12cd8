"""The real stack under a scripted model, and the people who text it."""

import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from benchmarks.workloads import tile
from tests.shared import ROOT
from tests.standins.anthropic import Anthropic, call, say, step, tool_results, use, user_text
from tests.standins.arcgis import perimeter, recorded_fires, serve_fires, serve_pct
from tests.standins.mirror import Mirror
from tests.standins.service import Service
from tests.standins.tiles import serve_tiles
from tests.standins.twilio import Twilio
from trailtext_cli.sample.feeds import quiet_feeds
from trailtext_cli.stack.environment import variables

RECORDING = "perimeters_current_2026-06-20.geojson"
HAS_RECORDINGS = (ROOT / "samples/fire/wfigs" / RECORDING).exists()
DATA = (
    "the WFIGS perimeters of 2026-06-20 and the PCTA's line"
    if HAS_RECORDINGS
    else "90 made-up fires and the schematic trail"
)


class StandIns(NamedTuple):
    mirror: Mirror
    anthropic: Anthropic
    twilio: Twilio

    @property
    def env(self) -> dict[str, str]:
        return self.anthropic.env | self.twilio.env | variables(feed_mirror=self.mirror.url)

    def serve(self) -> None:
        for url, handler in quiet_feeds().items():
            self.mirror.serve(url, handler)
        made_up = [perimeter(f"Fire {n}", -123 + n % 7, 33 + n / 6) for n in range(90)]
        serve_fires(self.mirror, recorded_fires(RECORDING) if HAS_RECORDINGS else made_up)
        serve_pct(self.mirror, recorded=HAS_RECORDINGS)
        serve_tiles(self.mirror, lambda _, z, x, y: tile(0, x % 8, y % 8))
        self.anthropic.respond = _respond


@contextmanager
def stand_ins() -> Iterator[StandIns]:
    """The feeds are in place before a stack starts, so each is read as it would be live."""
    with Mirror() as mirror, Anthropic() as anthropic, Twilio() as twilio:
        outside = StandIns(mirror, anthropic, twilio)
        outside.serve()
        yield outside


@contextmanager
def running(**options) -> Iterator[Service]:
    with tempfile.TemporaryDirectory() as folder, stand_ins() as outside:
        service = Service(Path(folder), *outside, settings={"watch_interval_s": 60}, **options)
        outside.serve()  # in place of the feeds that a `Service` starts with
        with service:
            yield service


def number(index: int) -> str:
    """555-0100 to 555-0199 are fictional in every area code."""
    return f"+1{201 + index // 100}55501{index % 100:02}"


def question(index: int) -> str:
    """Each of 5,000 people asks about a mile of their own in Washington, so no two maps match."""
    return f"show me wildfires near PCT mile {2150 + index * 1013 % 5000 / 10:g}"


def _respond(request):
    """A model that does as its prompt asks: one batch, which ends in the reply if it can."""
    if not step(request):
        place = re.findall(r"near (PCT[^\"]*)", user_text(request))[-1]
        retrieves = [
            call("retrieve_wildfire_layer", location=place),
            call("retrieve_trail_layer", trailName=place),
        ]
        if any(tool["name"] == "send_reply" for tool in request["tools"]):
            return use(*retrieves, call("generate_map"), call("send_reply", text="{report}"))
        return use(*retrieves, call("measure_proximity", location=place), call("generate_map"))
    found = tool_results(request)[2]
    if "nearest" not in found:
        return say("I could not check. This is not an all-clear.")
    if not found["nearest"]:
        return say(f"No fires reported within {found['withinMiles']:g}mi of {found['place']}.")
    fire = found["nearest"][0]
    return say(f"{fire['name']} Fire is {fire['miles']}mi from {found['place']}.")


def answers(twilio: Twilio, senders: set[str], patience_s: float) -> dict[str, datetime]:
    """When each sender's map was handed to Twilio. Those who got no words or no map are absent."""
    deadline = time.monotonic() + patience_s
    while True:
        sent = [message for message in twilio.sent() if message.to in senders]
        worded = {message.to for message in sent if message.body}
        done = {m.to: m.created for m in sent if m.media and m.to in worded}
        if len(done) == len(senders) or time.monotonic() > deadline:
            return done
        time.sleep(0.02 if len(senders) == 1 else 0.25)
