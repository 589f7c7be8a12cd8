"""One question at a time through the whole stack: `python -m benchmarks.latency`."""

import argparse
import random
import statistics
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from benchmarks import contenders
from benchmarks.bench_stack import DATA, answers, number, question, running
from benchmarks.workloads import CENTER, ZOOM, workload
from tests.standins.service import Service
from tests.standins.tiles import USGS_URL
from trailtext.runtime import Runtime
from trailtext.sources.hotspot import Hotspots
from trailtext.sources.trail import Trail
from trailtext.sources.wildfire import Wildfires
from trailtext_workers.context import Context
from trailtext_workers.layers import store
from trailtext_workers.retrieved import Retrieved

WARM_UP = 12
SCOPE = "bench"


def text_to_map_ms(service: Service, first: int, texts: list[str]) -> float:
    times = []
    for index, text in enumerate(texts, first):
        started = datetime.now(UTC)
        service.twilio.text(number(index), text)
        (handed,) = answers(service.twilio, {number(index)}, 60).values()
        times.append((handed - started).total_seconds() * 1000)
    return statistics.median(times[WARM_UP:])


def stack_workload(service: Service, folder: Path) -> None:
    """Store workload M as a scope's layers, as a fetch job would, and as files for the recipe."""
    runtime, scope = Runtime.open(service.settings), f"admin-{SCOPE}"
    sources = {"fires": Wildfires, "hotspots": Hotspots, "trail": Trail}
    for order, (name, frame) in enumerate(workload("M").items()):
        frame.to_parquet(folder / f"{name}.parquet", compression=None)
        layer = sources[name].blank_layer(order, name, scope=scope)
        runtime.tables.layers.create(layer)
        runtime.stacks.push(layer)
        frame = frame.assign(age_hours=frame.index % 24) if name == "hotspots" else frame
        store(Context.open(runtime), layer, Retrieved(frame, checked_at=datetime.now(UTC)))
    runtime.close()


def map_against_recipe_ms(service: Service, rounds: int) -> tuple[float, float]:
    """Taking turns, each on the same new view."""
    with tempfile.TemporaryDirectory() as folder:
        stack_workload(service, Path(folder))
        tiles = service.settings.mirrored(USGS_URL) + "/USGSTopo/MapServer/tile/{z}/{y}/{x}"
        recipe = contenders.recipe(Path(folder), tiles)
    ours, theirs, seeded = [], [], random.Random(1)
    for _ in range(WARM_UP + rounds):
        lon, lat = (degrees + seeded.uniform(-0.04, 0.04) for degrees in CENTER)
        started = time.perf_counter()
        assert "mapUrl" in service.tool(
            "generate_map", SCOPE, center=f"{lat:.5f}, {lon:.5f}", zoom=ZOOM
        )
        between = time.perf_counter()
        recipe(contenders.Question(lon, lat, ZOOM))
        ours.append((between - started) * 1000)
        theirs.append((time.perf_counter() - between) * 1000)
    return statistics.median(ours[WARM_UP:]), statistics.median(theirs[WARM_UP:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=25)
    rounds = parser.parse_args().rounds
    count = WARM_UP + rounds
    print(f"An instant model, {DATA}.\n\n| Measure | Result | Target | Met |\n|---|--:|---|---|")
    with running() as service:
        questions = {
            "the whole PCT, the same map for all": ["show me wildfires near PCT"] * count,
            "a new trail mile beside the last": [
                f"show me wildfires near PCT mile {2400 + n / 10}" for n in range(count)
            ],
            "a new trail mile anywhere in Washington": [
                question(n) for n in range(100, 100 + count)
            ],
        }
        for position, (name, texts) in enumerate(questions.items()):
            ms = text_to_map_ms(service, position * count, texts)
            met = "yes" if ms < 400 else "no"
            print(f"| Text to map: {name} | {ms:.0f} ms | under 400 ms | {met} |", flush=True)
        ours, theirs = map_against_recipe_ms(service, rounds)
    result = f"{theirs / ours:.1f}× ({ours:.0f} ms, {theirs:,.0f} ms)"
    met = "yes" if theirs >= 10 * ours else "no"
    print(f"| `generate_map` on M against the recipe | {result} | at least 10× | {met} |")


if __name__ == "__main__":
    main()
