"""Times trail analysis on workload M: python -m benchmarks.trail_analysis

The job is to measure every fire from the trail, count those in range, and give the nearest their
trail miles. Exits with 1 if it misses its target or disagrees with plain geopandas.
"""

import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
import shapely

from benchmarks.workloads import CENTER, workload
from trailtext.types import METRES_PER_MILE
from trailtext_workers.analysis.hazards import describe
from trailtext_workers.analysis.nearby import within
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places.locate import along

TARGET_MS = 300
RADIUS_MILES = 30
ROUNDS = 9


def cpu_ms(job: Callable[[], object]) -> float:
    started = time.process_time()
    job()
    return (time.process_time() - started) * 1000


def main() -> int:
    frames = workload("M")
    fires, heat = (f.assign(id=f.index.astype(str)) for f in (frames["fires"], frames["hotspots"]))
    line = frames["trail"].geometry[0]
    trail = Trail.build("crest", "Crest Trail", "", [line])
    whole, hiker = along(trail, 0, trail.last_mile), along(trail, 20, 20, "northbound")

    def analyse(frame, located):
        return lambda: describe(frame, located, radius_miles=RADIUS_MILES, limit=6)

    first_ms = cpu_ms(analyse(fires, whole))
    jobs = {
        "Fires from the whole trail": analyse(fires, whole),
        "Fires ahead of a hiker": analyse(fires, hiker),
        "Heat from the whole trail": analyse(heat, whole),
        "Cutting a layer of fires": lambda: within(fires, whole, RADIUS_MILES),
    }
    rounds = [[cpu_ms(job) for job in jobs.values()] for _ in range(ROUNDS)]
    medians = dict(zip(jobs, map(statistics.median, zip(*rounds, strict=True)), strict=True))

    started = time.process_time()
    local = f"+proj=aeqd +lon_0={CENTER[0]} +lat_0={CENTER[1]} +datum=WGS84"
    flat_line = frames["trail"].to_crs(local).geometry[0]
    plain = shapely.distance(fires.to_crs(local).geometry.to_numpy(), flat_line) / METRES_PER_MILE
    plain_ms = (time.process_time() - started) * 1000

    ours = within(fires, whole, 500).set_index("id")["distance_miles"][fires["id"]].to_numpy()
    error = float(np.max(np.abs(ours - plain) / np.maximum(plain, 0.01)))

    print(f"{'Plain geopandas, distances only':<34}{plain_ms:8.0f} ms")
    print(f"{'First call, building indexes':<34}{first_ms:8.0f} ms")
    for name, ms in medians.items():
        print(f"{name:<34}{ms:8.0f} ms")
    ours_ms = medians["Fires from the whole trail"]
    print(f"{plain_ms / ours_ms:.0f}x plain geopandas; distances differ by at most {error:.3%}")
    return int(max(medians.values()) > TARGET_MS or error > 0.005)


if __name__ == "__main__":
    sys.exit(main())
