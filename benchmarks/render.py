"""Time the renderer beside its peers: `python -m benchmarks.render`. Prints Markdown.

Each contender has its own warm process. They take turns, with a new question each round.
Trailtext frames its own answer, and the peers are given that view.
"""

import argparse
import gc
import multiprocessing
import os
import platform
import random
import resource
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import psutil

from benchmarks import contenders
from benchmarks.contenders import Question
from trailtext_cli.sample.server import FeedServer, Response

OURS = "Trailtext, complete map"
RECIPE = "geopandas and contextily recipe, no labels"
MAPNIK = "Mapnik, 1 px simplification, no labels"
UNPREPARED = "Trailtext, no fetch-time preparation"
CONTENDERS = {
    RECIPE: contenders.recipe,
    MAPNIK: contenders.mapnik_simplified,
    "Mapnik, the same with tiles enlarged unsmoothed": partial(
        contenders.mapnik_simplified, scaling="near"
    ),
    OURS: contenders.trailtext,
    UNPREPARED: partial(contenders.trailtext, prepared=False),
    "Trailtext, all lettering new": partial(contenders.trailtext, new_names=True),
    "Trailtext, tiles downloaded": partial(contenders.trailtext, cached=False),
}
_ON_L = (RECIPE, MAPNIK, OURS, UNPREPARED)
_L_EVERY = {RECIPE: 15, MAPNIK: 5, UNPREPARED: 5}
"""On L the slow ones take a turn only once in this many rounds."""
_MIB = 2**20

_draw: contenders.Draw


@dataclass
class Result:
    cpu_ms: list[float] = field(default_factory=list)
    peak_mib: float = 0

    @property
    def median(self) -> float:
        return statistics.median(self.cpu_ms)


def _process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def _write_workload(name: str, folder: Path) -> str:
    """Store a workload as it is and prepared, and describe it as a table row."""
    from benchmarks.workloads import workload
    from trailtext_workers.render.prepare import prepare

    folder.mkdir()
    frames, cpu_s = workload(name), 0.0
    for layer, frame in frames.items():
        frame.to_parquet(folder / f"{layer}.parquet", compression=None)
        start = time.process_time()
        prepared = prepare(frame)
        cpu_s += time.process_time() - start
        prepared.to_parquet(folder / f"{layer}.prepared.parquet", compression=None)
    raw, ready = (
        sum((folder / f"{layer}{suffix}.parquet").stat().st_size for layer in frames) / 1e6
        for suffix in ("", ".prepared")
    )
    fires = frames["fires"]
    counts = f"{len(fires):,} | {fires.count_coordinates().sum():,} | {len(frames['hotspots']):,}"
    preparation = f"{cpu_s * 1000:,.0f} ms, +{ready / raw - 1:.0%} size"
    return f"| {name} | {counts} | {raw:.1f} MB | {preparation} |"


def _tile(z: int, x: int, y: int) -> bytes:
    from benchmarks.workloads import tile

    return tile(z, x, y)


def _set_up(contender: str, folder: Path, tile_url: str) -> None:
    global _draw
    _draw = CONTENDERS[contender](folder, tile_url)
    # As in a worker, so that no contender is timed collecting its own imports.
    gc.freeze()
    gc.set_threshold(20_000)


def _turn(question: Question) -> tuple[float, float, bytes]:
    """CPU milliseconds, peak memory in MiB, and the picture."""
    start = time.process_time()
    jpeg = _draw(question)
    cpu_ms = (time.process_time() - start) * 1000
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return cpu_ms, peak * (1 if sys.platform == "darwin" else 1024) / _MIB, jpeg


def _stretches(count: int) -> list[tuple[float, float, float, float]]:
    """The trail, less a little at each end."""
    seeded = random.Random(1)
    return [
        (-121.6, seeded.uniform(47.1, 47.3), -120.7, seeded.uniform(48.5, 48.7))
        for _ in range(count)
    ]


def _questions(folder: Path, tile_url: str, count: int) -> list[Question]:
    draw = contenders.trailtext_picture(folder, tile_url)
    pictures = ((draw(asked), asked) for asked in _stretches(count))
    return [Question(p.center.lon, p.center.lat, p.zoom, asked) for p, asked in pictures]


def _memory(renders: int) -> list[float]:
    """Resident MiB after each tenth of the renders."""
    readings = []
    for number, asked in enumerate(_stretches(renders), 1):
        _draw(Question(0, 0, 0, asked))
        if number % (renders // 10) == 0:
            readings.append(psutil.Process().memory_info().rss / _MIB)
    return readings


def _race(
    entries: list[tuple[str, str]], root: Path, tile_url: str, rounds: int, pictures: Path | None
) -> dict[tuple[str, str], Result]:
    """All contenders on all workloads, interleaved. The slowest sit out most rounds."""
    results = {entry: Result() for entry in entries}
    with _process() as framer:
        questions = {
            size: framer.submit(_questions, root / size, tile_url, rounds).result()
            for size in {size for _, size in entries}
        }
    zooms = sorted({question.zoom for question in questions["M"]})
    print(f"\nOn M the answers are framed at zoom {', '.join(map(str, zooms))}.")
    with ExitStack() as stack:
        processes = {entry: stack.enter_context(_process()) for entry in entries}
        for (contender, size), process in processes.items():
            process.submit(_set_up, contender, root / size, tile_url).result()
            # One question at each zoom warms the process and its tile cache.
            for question in {question.zoom: question for question in questions[size]}.values():
                process.submit(_turn, question).result()
        for number in range(rounds):
            for (contender, size), process in processes.items():
                if size == "L" and number % _L_EVERY.get(contender, 1):
                    continue
                result = results[contender, size]
                turn = process.submit(_turn, questions[size][number])
                cpu_ms, result.peak_mib, jpeg = turn.result()
                result.cpu_ms.append(cpu_ms)
                if pictures:
                    name = f"{size}-{list(CONTENDERS).index(contender)}.jpg"
                    (pictures / name).write_bytes(jpeg)
    return results


def _report(
    results: dict[tuple[str, str], Result], sizes: list[str], memory: list[float], renders: int
) -> None:
    print(f"\n| Median CPU ms | {' | '.join(sizes)} | Peak MiB on M |")
    print("|---|" + "--:|" * (len(sizes) + 1))
    for name in dict.fromkeys(contender for contender, _ in results):
        row_of = (results.get((name, size)) for size in sizes)
        times = " | ".join(f"{result.median:,.0f}" if result else "not run" for result in row_of)
        print(f"| {name} | {times} | {results[name, 'M'].peak_mib:.0f} |")
    print("\n| Measure | Result | Target | Met |\n|---|--:|---|---|")

    def row(measure: str, result: str, target: str, met: bool) -> None:
        print(f"| {measure} | {result} | {target} | {'yes' if met else 'no'} |")

    ours = results[OURS, "M"].median
    for peer, name, least in [(RECIPE, "the recipe", 25), (MAPNIK, "Mapnik", 2)]:
        if (peer, "M") in results:
            ratio = results[peer, "M"].median / ours
            row(f"M, speed against {name}", f"{ratio:.1f}×", f"at least {least}×", ratio >= least)
    if large := results.get((OURS, "L")):
        row(
            "L, time against M",
            f"{large.median / ours:.1f}×",
            "at most 10×",
            large.median <= 10 * ours,
        )
        row("L, peak memory", f"{large.peak_mib:.0f} MiB", "under 500 MiB", large.peak_mib < 500)
    if memory:
        measure = f"M, memory after {renders // 10:,} and {renders:,} maps"
        flat = memory[-1] < memory[0] * 1.05
        row(measure, f"{memory[0]:.0f} and {memory[-1]:.0f} MiB", "flat (within 5%)", flat)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--renders", type=int, default=1000, help="maps in the memory run")
    parser.add_argument("--only-m", action="store_true", help="leave out workloads S and L")
    parser.add_argument("--pictures", type=Path, help="a folder for each contender's last map")
    options = parser.parse_args()
    sizes = ["M"] if options.only_m else ["S", "M", "L"]
    names = [name for name in CONTENDERS if "Mapnik" not in name or find_spec("mapnik")]
    if MAPNIK not in names:
        print("Mapnik is not installed, and is left out.\n")
    if options.pictures:
        options.pictures.mkdir(parents=True, exist_ok=True)
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")

    # Linux hands a parent's peak memory on to its children, so this process stays small.
    with tempfile.TemporaryDirectory() as scratch, _process() as helper:
        root = Path(scratch)
        print("| Workload | Fires | Fire vertices | Heat points | GeoParquet | Preparation |")
        print("|---|--:|--:|--:|--:|--:|")
        for size in sizes:
            print(helper.submit(_write_workload, size, root / size).result(), flush=True)

        def tiles(request) -> Response:
            z, x, y = map(int, request.path.split("/")[-3:])
            return Response(helper.submit(_tile, z, x, y).result(), 200, "image/jpeg")

        with FeedServer({"/tiles": tiles}) as server:
            url = server.url + "/tiles/{z}/{x}/{y}"
            entries = [(n, size) for size in sizes for n in names if size != "L" or n in _ON_L]
            results, memory = _race(entries, root, url, options.rounds, options.pictures), []
            if options.renders >= 10:
                with _process() as process:
                    process.submit(_set_up, OURS, root / "M", url).result()
                    memory = process.submit(_memory, options.renders).result()
    _report(results, sizes, memory, options.renders)


if __name__ == "__main__":
    main()
