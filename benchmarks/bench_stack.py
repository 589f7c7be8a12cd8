"""The real stack under a scripted model, and the people who text it."""

import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import psutil

from benchmarks.workloads import tile
from tests.shared import ROOT
from tests.standins.anthropic import Anthropic, call, say, step, tool_results, use, user_text
from tests.standins.arcgis import perimeter, recorded_fires, serve_fires, serve_pct
from tests.standins.mirror import Mirror
from tests.standins.service import Service
from tests.standins.tiles import serve_tiles
from tests.standins.twilio import Twilio

RECORDING = "perimeters_current_2026-06-20.geojson"
HAS_RECORDINGS = (ROOT / "samples/fire/wfigs" / RECORDING).exists()
DATA = (
    "the WFIGS perimeters of 2026-06-20 and the PCTA's line"
    if HAS_RECORDINGS
    else "90 made-up fires and the schematic trail"
)


@contextmanager
def running(**options) -> Iterator[Service]:
    """The feeds are in place before the stack starts, so each is read as it would be live."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Mirror() as mirror,
        Anthropic() as anthropic,
        Twilio() as twilio,
    ):
        service = Service(
            Path(folder), mirror, anthropic, twilio, settings={"watch_interval_s": 60}, **options
        )
        made_up = [perimeter(f"Fire {n}", -123 + n % 7, 33 + n / 6) for n in range(90)]
        serve_fires(mirror, recorded_fires(RECORDING) if HAS_RECORDINGS else made_up)
        serve_pct(mirror, recorded=HAS_RECORDINGS)
        serve_tiles(mirror, lambda _, z, x, y: tile(0, x % 8, y % 8))
        anthropic.respond = _respond
        with service:
            yield service


def number(index: int) -> str:
    """555-0100 to 555-0199 are fictional in every area code."""
    return f"+1{201 + index // 100}55501{index % 100:02}"


def question(index: int) -> str:
    """Each of 5,000 people asks about a mile of their own in Washington, so no two maps match."""
    return f"show me wildfires near PCT mile {2150 + index * 1013 % 5000 / 10:g}"


def _respond(request):
    """A model that batches its tools, then reports what they found."""
    if not step(request):
        place = re.findall(r"near (PCT[^\"]*)", user_text(request))[-1]
        return use(
            call("retrieve_wildfire_layer", location=place),
            call("retrieve_trail_layer", trailName=place),
            call("measure_proximity", location=place),
            call("generate_map"),
        )
    found = tool_results(request)[2]
    if "nearest" not in found:
        return say("I could not check. This is not an all-clear.")
    if not found["nearest"]:
        return say(f"No fires reported within {found['withinMiles']:g}mi of {found['place']}.")
    fire = found["nearest"][0]
    return say(f"{fire['name']} Fire is {fire['miles']}mi from {found['place']}.")


def answers(service: Service, senders: set[str], patience_s: float) -> dict[str, datetime]:
    """When each sender's map was handed to Twilio. Those who got no words or no map are absent."""
    deadline = time.monotonic() + patience_s
    while True:
        sent = [message for message in service.twilio.sent() if message.to in senders]
        worded = {message.to for message in sent if message.body}
        done = {m.to: m.created for m in sent if m.media and m.to in worded}
        if len(done) == len(senders) or time.monotonic() > deadline:
            return done
        time.sleep(0.02 if len(senders) == 1 else 0.25)


def families(service: Service) -> dict[str, list[psutil.Process]]:
    """Each of the stack's processes, with its children."""
    heads = {name: psutil.Process(process.pid) for name, process in service.processes.items()}
    return {name: [head, *head.children(recursive=True)] for name, head in heads.items()}


def cpu_s(service: Service) -> dict[str, float]:
    spent = {
        name: sum(sum(member.cpu_times()[:2]) for member in family)
        for name, family in families(service).items()
    }
    return spent | {"stand-ins and senders": time.process_time()}
