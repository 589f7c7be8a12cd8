"""What the service costs to run, beside an earlier release: `python -m benchmarks.footprint`.

The two take turns, with the same feeds and the same questions. Prints Markdown.
"""

import argparse
import os
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import orjson

from benchmarks.bench_stack import DATA, answers, number, question
from benchmarks.versions import CHECKOUT, Running, export, up
from tests.standins.waiting import wait_for
from trailtext import retention
from trailtext.runtime import Runtime

RELEASE = "d8e5c6a"
MODEL_S = 2
_CONNECTIONS = 50
_WARM_UP = 20
_SETTLE_S = 5


@dataclass
class Figures:
    """Those that are counters are by part of the service."""

    start_cpu_s: Counter[str]
    idle_mb: Counter[str]
    prompt_tokens: float
    cpu_ms: Counter[str]
    peak_mb: Counter[str]
    stored_kb: Counter[str]
    first_redis_kb: float
    per_minute: float
    unanswered: int
    model_calls: float
    webhook_p99_ms: float


def ask(stack: Running, indexes: range) -> tuple[list[float], list[float]]:
    """Everyone texts at once. The seconds until each has text and map, and each webhook's time."""
    twilio, started = stack.outside.twilio, datetime.now(UTC)

    def text(index: int) -> float:
        began = time.perf_counter()
        assert twilio.text(number(index), question(index)).status == 200
        return time.perf_counter() - began

    with ThreadPoolExecutor(_CONNECTIONS) as pool:
        webhook_s = list(pool.map(text, indexes))
    done = answers(twilio, set(map(number, indexes)), 90 + len(indexes))
    return sorted((at - started).total_seconds() for at in done.values()), webhook_s


def measure(source: Path, people: int) -> Figures:
    with up(source) as stack:
        model = stack.outside.anthropic
        assert ask(stack, range(50_000, 50_001))[0], "the first question got no map"
        start_cpu_s = stack.cpu_s()
        wait_for(stack.has_snapshots, 120, "the first snapshots")
        time.sleep(_SETTLE_S)
        idle_mb = stack.memory_mb()
        prompt = orjson.dumps([model.requests[0]["system"], model.requests[0]["tools"]])

        model.delay_s = MODEL_S
        ask(stack, range(50_001, 50_001 + _WARM_UP))
        model.requests.clear()
        readings, over = [stack.memory_mb()], threading.Event()

        def watch_memory() -> None:
            while not over.wait(5):
                readings.append(stack.memory_mb())

        watcher = threading.Thread(target=watch_memory)
        stored_kb, cpu_s = stack.stored_kb(), stack.cpu_s()
        watcher.start()
        try:
            seconds, webhook_s = ask(stack, range(people))
        finally:
            over.set()
            watcher.join()
        cpu_s = stack.cpu_s() - cpu_s
        readings.append(stack.memory_mb())
        time.sleep(1)
        at_first_kb = stack.stored_kb() - stored_kb
        if source == CHECKOUT:
            # As retention would some hours later. The release keeps them as long as the turn.
            with closing(Runtime.open(stack.settings)) as runtime:
                retention.drop_spent_jobs(runtime, datetime.now(UTC))
        stored_kb = stack.stored_kb() - stored_kb
        in_time = sum(each <= 60 for each in seconds)
        return Figures(
            start_cpu_s=start_cpu_s,
            idle_mb=idle_mb,
            prompt_tokens=len(prompt) / 4,
            cpu_ms=Counter({part: s * 1000 / people for part, s in cpu_s.items()}),
            peak_mb=max(readings, key=Counter.total),
            stored_kb=Counter({store: kb / people for store, kb in stored_kb.items()}),
            first_redis_kb=at_first_kb["Redis"] / people,
            per_minute=in_time if in_time < people else people * 60 / seconds[-1],
            unanswered=people - len(seconds),
            model_calls=len(model.requests) / people,
            webhook_p99_ms=1000 * statistics.quantiles(webhook_s, n=100)[98],
        )


# Each measure, how to read it, and its target: a bound, and whether it is a ratio to the release.
_ROWS = [
    ("CPU ms for an answer with its own map", lambda f: f.cpu_ms.total(), ("at most", 0.6, True)),
    ("People with text and map in 60 s", lambda f: f.per_minute, ("at least", 1.6, True)),
    ("Idle memory after one map, MB", lambda f: f.idle_mb.total(), ("at most", 1000, False)),
    ("Peak memory in the surge, MB", lambda f: f.peak_mb.total(), ("at most", 1800, False)),
    ("CPU s from start to first answer", lambda f: f.start_cpu_s.total(), ("at most", 0.5, True)),
    ("kB kept for a turn in Redis", lambda f: f.stored_kb["Redis"], ("at most", 0.5, True)),
    ("The same in its first six hours", lambda f: f.first_redis_kb, ("at most", 0.5, True)),
    ("kB kept for a turn in MinIO", lambda f: f.stored_kb["MinIO"], ("at most", 0.5, True)),
    ("Model calls for a question", lambda f: f.model_calls, ("at most", 1, False)),
    (
        "Tokens of prompt and tools, at 4 bytes each",
        lambda f: f.prompt_tokens,
        ("at most", 1, True),
    ),
    ("Never given both text and map", lambda f: f.unanswered, ("at most", 0, False)),
    ("Webhook p99, ms", lambda f: f.webhook_p99_ms, ("at most", 250, False)),
]


def report(runs: dict[str, list[Figures]]) -> None:
    def medians(read) -> list[float]:
        return [statistics.median(map(read, figures)) for figures in runs.values()]

    print("| Measure | Release | Current | Ratio | Target | Met |\n|---|--:|--:|--:|---|---|")
    for name, read, (sense, bound, is_share) in _ROWS:
        old, new = medians(read)
        limit = bound * old if is_share else bound
        met = "yes" if (new <= limit if sense == "at most" else new >= limit) else "no"
        ratio, target = f"{new / old:.2f}" if old else "", f"{sense} {bound:,}{'×' * is_share}"
        print(f"| {name} | {old:,.1f} | {new:,.1f} | {ratio} | {target} | {met} |")

    print("\n| Release, then current | CPU ms an answer | Idle MB | Peak MB | CPU s to start |")
    print("|---|--:|--:|--:|--:|")
    for part in sorted(runs["current"][0].idle_mb):
        cells = [
            "{:.0f}, {:.0f}".format(*medians(lambda f, n=name, p=part: getattr(f, n)[p]))
            for name in ("cpu_ms", "idle_mb", "peak_mb", "start_cpu_s")
        ]
        print(f"| {part} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", default=RELEASE, help="the commit to compare with")
    parser.add_argument("--people", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    runs: dict[str, list[Figures]] = {"release": [], "current": []}
    with up(CHECKOUT):
        pass  # the first start of a version builds its indexes, which later ones read
    with tempfile.TemporaryDirectory() as folder:
        sources = {"release": export(options.release, Path(folder)), "current": CHECKOUT}
        for _ in range(options.rounds):
            for name, source in sources.items():
                runs[name].append(measure(source, options.people))
                print(f"{name}, load {os.getloadavg()[0]:.1f}: {runs[name][-1]}", file=sys.stderr)
    print(f"{os.cpu_count()} cores, {options.people} people, {MODEL_S} s a model call, {DATA}.\n")
    report(runs)


if __name__ == "__main__":
    main()
