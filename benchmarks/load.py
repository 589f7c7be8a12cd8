"""Everyone texts at once: `python -m benchmarks.load`. Prints Markdown."""

import argparse
import os
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime

from benchmarks.bench_stack import DATA, answers, cpu_s, families, number, question, running
from tests.standins.service import Service
from tests.standins.tiles import USGS_URL
from tests.standins.waiting import wait_for
from trailtext.records.job import RenderJob
from trailtext.runtime import Runtime

MODEL_S = 2
CONNECTIONS = 50
_MIB = 2**20


@dataclass
class Surge:
    people: int
    answered: int
    seconds: float
    webhook_ms: list[float]
    cpu_ms: dict[str, float]
    """For each answer, by process."""


def surge(service: Service, first: int, people: int, places: int = 5000) -> Surge:
    def text(index: int) -> float:
        started = time.perf_counter()
        assert service.twilio.text(number(index), question(index % places)).status == 200
        return (time.perf_counter() - started) * 1000

    indexes = range(first, first + people)
    before, started = cpu_s(service), datetime.now(UTC)
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        webhook_ms = list(pool.map(text, indexes))
    done = answers(service, {number(index) for index in indexes}, 30 + people / 5)
    seconds = (max(done.values(), default=datetime.now(UTC)) - started).total_seconds()
    cpu_ms = {name: (s - before[name]) * 1000 / people for name, s in cpu_s(service).items()}
    # The stand-ins keep everything, and would slow down.
    service.twilio.reset()
    service.anthropic.requests.clear()
    return Surge(people, len(done), seconds, webhook_ms, cpu_ms)


def memory_mib(service: Service) -> dict[str, float]:
    """Proportional set size, so that pages shared by a fork count once."""
    return {
        name: sum(member.memory_full_info().pss for member in family) / _MIB
        for name, family in families(service).items()
    }


def row(measure: str, result: str, target: str = "", met: bool | None = None) -> None:
    verdict = {True: "yes", False: "no", None: ""}[met]
    print(f"| {measure} | {result} | {target} | {verdict} |", flush=True)


def report(service: Service, run: Surge) -> None:
    is_met = run.answered == run.people and run.seconds < 60
    row(
        f"{run.people} people: text and map for all",
        f"{run.answered} in {run.seconds:.0f} s",
        "60 s",
        is_met,
    )
    p99 = statistics.quantiles(run.webhook_ms, n=100)[98]
    row(f"Webhook p99, {CONNECTIONS} connections", f"{p99:.0f} ms", "under 250 ms", p99 < 250)
    tiles = {id(request) for request in service.mirror.requests_to(USGS_URL)}
    asked = Counter(r.target for r in service.mirror.requests if id(r) not in tiles)
    most = max(asked.values())
    row("Most requests for any one page of a feed, since start-up", str(most), "1", most == 1)
    runtime = Runtime.open(service.settings)
    authors = Counter(turn.reply.author for turn in runtime.tables.turns.scan() if turn.reply)
    row("Replies in the model's words", f"{authors['model']} of {authors.total()}")
    runtime.close()


def report_later(runs: list[Surge]) -> None:
    seconds = [run.seconds for run in runs]
    answered, people = sum(run.answered for run in runs), sum(run.people for run in runs)
    row(f"{len(runs)} more such surges: text and map", f"{answered:,} of {people:,}")
    median = statistics.median(seconds)
    spread = f"{median:.0f} s ({min(seconds):.0f} to {max(seconds):.0f})"
    row("Their median time", spread, "60 s", median < 60)
    p99 = statistics.quantiles([ms for run in runs for ms in run.webhook_ms], n=100)[98]
    row("Their webhook p99", f"{p99:.0f} ms", "under 250 ms", p99 < 250)


def report_with_callbacks(people: int) -> None:
    with running() as service:
        service.anthropic.delay_s = MODEL_S
        surge(service, 50_000, 10)
        service.twilio.statuses = ("sent", "delivered")
        run = surge(service, 0, people)
    cost = f"{sum(run.cpu_ms.values()):.0f} ms of CPU an answer"
    row("With two delivery reports a message", f"{run.answered} in {run.seconds:.0f} s, {cost}")


def report_render_workers(people: int) -> None:
    with running(concurrency={"render": 1}) as service:
        service.anthropic.delay_s = MODEL_S
        for workers in (1, 2):
            if workers == 2:
                service.add_workers("render-2", "render")
                time.sleep(10)
            surge(service, 50_000 + 100 * workers, 10)
            run = surge(service, workers * people, people)
            rate = f"{maps_per_s(service, people):.0f} maps a second with nothing else to do"
            result = f"{run.answered} in {run.seconds:.0f} s; {rate}"
            row(f"Render workers of one slot: {workers}", result)


def maps_per_s(service: Service, count: int) -> float:
    """Draw the latest maps afresh, with the cores left to the render workers."""
    with closing(Runtime.open(service.settings)) as runtime:
        maps = runtime.tables.maps.page(count).items
        # Or else each would be copied from its twin.
        runtime.redis.delete(*runtime.redis.keys("drawn:*"))
        started = datetime.now(UTC)
        keys = [
            runtime.jobs.submit("render", RenderJob(request=old.request), scope=old.scope).id
            for old in maps
        ]
        for key in reversed(keys):
            wait_for(lambda key=key: runtime.tables.jobs.require(key).ended, count, "the maps")
        jobs = runtime.tables.jobs.many(keys)
    assert all(job.state == "done" for job in jobs)
    return len(jobs) / (max(job.finished_at for job in jobs) - started).total_seconds()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=500)
    parser.add_argument(
        "--turns", type=int, default=5000, help="texts in the memory run; 0 skips it"
    )
    parser.add_argument("--no-scaling", action="store_true", help="skip the other stacks")
    parser.add_argument("--places", type=int, default=5000, help="places in the first surge")
    options = parser.parse_args()
    people = options.people
    print(f"{os.cpu_count()} cores, a model that takes {MODEL_S} s a call, {DATA}.\n")
    print("| Measure | Result | Target | Met |\n|---|--:|---|---|")
    with running() as service:
        service.anthropic.delay_s = MODEL_S
        surge(service, 50_000, 10)
        first = surge(service, 0, people, options.places)
        report(service, first)
        readings = [memory_mib(service)]
        later = []
        for start in range(people, options.turns, people):
            later.append(surge(service, start, people))
            readings.append(memory_mib(service))
            print(f"{start + people:,} turns, {later[-1].seconds:.0f} s", file=sys.stderr)
        if later:
            report_later(later)

    if not options.no_scaling:
        report_with_callbacks(people)
        report_render_workers(people)

    shown = sorted({min(1, len(readings) - 1), len(readings) // 2, len(readings) - 1})
    heads = " | ".join(f"MiB after {(n + 1) * people:,}" for n in shown)
    print(f"\n| Process | CPU ms an answer | {heads} |\n|---|--:|{'--:|' * len(shown)}")
    for name, cpu_ms in first.cpu_ms.items():
        sizes = " | ".join(f"{readings[n][name]:.0f}" if name in readings[n] else "" for n in shown)
        print(f"| {name} | {cpu_ms:.0f} | {sizes} |")
    print(f"| all | {sum(first.cpu_ms.values()):.0f} |{' |' * len(shown)}")


if __name__ == "__main__":
    main()
