"""Times sweeps of 10,000 watches against workload M: python -m benchmarks.watches

It runs the real stack, with stand-ins for the feeds and Twilio, and texts it all the while. Seven
watches in ten are on a point and three on 50 miles of trail, all among the fires and each with the
usual radius. Exits with 1 if a sweep is too slow, skips a watch, asks a feed or leaves a text
unanswered.
"""

import argparse
import itertools
import json
import statistics
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

import numpy as np
import shapely

from benchmarks.workloads import CENTER, workload
from tests.standins import hazards
from tests.standins.anthropic import Anthropic
from tests.standins.arcgis import perimeter
from tests.standins.mirror import Mirror
from tests.standins.service import Service
from tests.standins.twilio import Twilio
from trailtext.queries.watches import StartWatch
from trailtext.records.base import now
from trailtext.records.conversation import Conversation
from trailtext.records.place import Place
from trailtext.records.watch import Memory, Watch, Watcher
from trailtext.runtime import Runtime
from trailtext.stores.tables import Tables
from trailtext_workers.context import Context
from trailtext_workers.places.locate import along
from trailtext_workers.places.resolve import resolve
from trailtext_workers.queries.watches import baseline
from trailtext_workers.watches.outlook import HazardScan
from trailtext_workers.watches.survey import Survey

TARGET_S = 10
TRAIL = "Crest Trail"
ZONE = "America/Los_Angeles"
SPOTS = 250
NUDGE_MILES = 0.25


def publish(service: Service, frames, *extra, contained: int) -> None:
    """A new snapshot of every fire."""
    features = []
    for fire in frames["fires"].itertuples():
        middle = fire.geometry.centroid
        feature = perimeter(fire.name, middle.x, middle.y, fire.acres, contained=contained)
        feature["geometry"] = json.loads(shapely.to_geojson(fire.geometry))
        feature["properties"]["poly_Acres_AutoCalc"] = None
        features.append(feature)
    service.serve_fires([*features, *extra])


def seed(service: Service, runtime: Runtime, frames, count: int) -> float:
    """Store watches that know what is in range. Returns how many fires that is on average.

    Starting each in earnest would take minutes. So each lies within `NUDGE_MILES` of one of
    `SPOTS` places, and was told that place's distances less the nudge. No two are the same.
    """
    context, random = Context.open(runtime), np.random.default_rng(6)
    trail = resolve(context, TRAIL).trail
    west, south, east, north = frames["fires"].total_bounds
    spots = random.uniform((west, south, 0), (east, north, trail.last_mile - 51), (SPOTS, 3))
    stretches = [along(trail, mile, mile + 50).place for *_, mile in spots[: SPOTS * 3 // 10]]

    def watch_at(number: int, nudge: float, radius_miles: float) -> Watch:
        spot = number % SPOTS
        if spot < len(stretches):
            mile, whole = spots[spot, 2] + nudge / 2, stretches[spot]
            stretch = whole.stretch.model_copy(update={"from_mile": mile, "to_mile": mile + 50})
            place = whole.model_copy(update={"stretch": stretch})
        else:
            lon, lat = spots[spot, 0], spots[spot, 1] + nudge / 70
            where = {"lon": lon, "lat": lat, "bbox": (lon, lat) * 2, "timezone": ZONE}
            place = Place(name=f"{lat:.4f}, {lon:.4f}", kind="point", **where)
        return Watch(
            id=f"watch-{number}",
            scope=f"hiker-{number}",
            place=place,
            codes=["WA"],
            radius_miles=radius_miles,
            ends_at=now() + timedelta(days=7),
        )

    usual, outlook = StartWatch().radius_miles, HazardScan.read(context)
    wider = [watch_at(spot, 0, usual + NUDGE_MILES) for spot in range(SPOTS)]
    told = [
        {key: max(miles - NUDGE_MILES, 0) for key, miles in known.items()}
        for known in baseline(outlook, Survey(context, outlook.board), wider)
    ]
    pipeline = runtime.redis.pipeline(transaction=False)
    tables = Tables(pipeline)
    for number in range(count):
        watch = watch_at(number, random.uniform(0, NUDGE_MILES), usual)
        owner = {"id": watch.scope, "scope": watch.scope}
        reader = Conversation(
            **owner,
            address=f"+1{200 + number // 100}55501{number % 100:02}",
            via=service.settings.twilio_from,
            device="satellite",
            active_at=now() - timedelta(hours=1),
        )
        tables.conversations.put(reader)
        tables.watches.put(watch)
        memories = {watch.id: Memory(told=told[number % SPOTS])}
        tables.watchers.put(Watcher(**owner, memories=memories, due_at=watch.ends_at))
        if len(pipeline) > 600:
            pipeline.execute()
    pipeline.execute()
    return statistics.mean(sum(key.startswith("fire:") for key in known) for known in told)


def measure(service: Service, runtime: Runtime, name: str, senders, due: int) -> tuple[float, bool]:
    """Print one sweep's row. Returns its seconds, and whether it met every other condition."""
    service.mirror.requests.clear()
    before, waits, answered = runtime.tables.messages.count(), [], True
    job = runtime.jobs.submit("watch")
    while not job.ended:
        started = time.monotonic()
        answer = service.ask(next(senders), "fires near 27.5000, -81.4000, no maps")
        answered &= "Far Away" in answer["replies"][0]["body"]
        waits.append(time.monotonic() - started)
        time.sleep(1)
        job = runtime.tables.jobs.require(job.id)
    assert job.result is not None, job.failure
    seconds = (job.finished_at - job.started_at).total_seconds()
    alerts, requests = runtime.tables.messages.count() - before, len(service.mirror.requests)
    print(
        f"| {name} | {job.result['checked']:,} | {alerts:,} | {seconds:.1f} | {requests} "
        f"| {len(waits)} | {max(waits):.1f} |",
        flush=True,
    )
    return seconds, job.result["checked"] == due and answered and not requests


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--watches", type=int, default=10_000)
    count, frames = parser.parse_args().watches, workload("M")
    senders = (f"+1{area}55501{n:02}" for area, n in itertools.product((406, 907), range(100)))
    far = perimeter("Far Away", -81.5, 27.5, state="FL")
    settings = {"watch_interval_s": 1e6, "feed_timeout_s": 60}
    with (
        tempfile.TemporaryDirectory() as folder,
        Mirror() as mirror,
        Anthropic() as anthropic,
        Twilio() as twilio,
        Service(Path(folder), mirror, anthropic, twilio, settings=settings) as service,
    ):
        runtime = Runtime.open(service.settings)
        line = shapely.to_geojson(frames["trail"].geometry[0])
        upload = {"data": {"name": TRAIL}, "files": {"file": ("crest.geojson", line)}}
        service.admin.post("/admin/trails", **upload).raise_for_status()
        hazards.serve_heat(mirror, [hazards.hotspot(p.x, p.y) for p in frames["hotspots"].geometry])
        service.refresh(*hazards.HEAT_FEEDS, hazards.ALERT_FEED)
        publish(service, frames, far, contained=10)
        in_range = seed(service, runtime, frames, count)
        service.ask(next(senders), "fires near 27.5000, -81.4000, no maps")

        print(f"The average watch has {in_range:.0f} fires in range.\n", flush=True)
        print("| Sweep | Checked | Alerts | Seconds | Feed requests | Texts | Slowest text, s |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        rows = [measure(service, runtime, "The first after a start", senders, count)]
        publish(service, frames, far, contained=20)
        rows.append(measure(service, runtime, "A new snapshot with no news", senders, count))
        rows.append(measure(service, runtime, "Nothing has changed", senders, 0))
        publish(service, frames, far, perimeter("Spark", CENTER[0] + 1, CENTER[1]), contained=20)
        telling = measure(service, runtime, "A new fire, alerts included", senders, count)
        runtime.close()
    is_slow = max(seconds for seconds, _ in rows) > TARGET_S
    return int(is_slow or not all(is_sound for _, is_sound in [*rows, telling]))


if __name__ == "__main__":
    sys.exit(main())
