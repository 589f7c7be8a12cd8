"""The made-up fires of sample mode. Names, places and sizes are invented, and always the same."""

import math
import random
from dataclasses import dataclass
from functools import cache

from trailtext_cli.sample.outline import ACRES_PER_SQ_MILE, Ring, outline, shifted
from trailtext_cli.sample.trail import position_at
from trailtext_cli.sample.wfigs import Fire

# Name, state, trail mile, miles east of the trail there, acres, percent contained.
_MAPPED = [
    ("Tin Kettle", "WA", 2522, 2.5, 96_300, 15),
    ("Lantern Ridge", "WA", 2612, 21, 71_800, 40),
    ("Marmot Stair", "WA", 2372, 19, 41_400, 55),
    ("Owl Hollow", "WA", 2262, -15, 24_900, 70),
    ("Pika Flat", "WA", 2452, 24, 6_200, None),
    ("Cinder Spoon", "OR", 2020, -11, 33_500, 25),
    ("Lost Mitten", "OR", 1868, 13, 12_700, 60),
    ("Copper Thimble", "CA", 1622, -9, 54_100, 35),
    ("Wren Gulch", "CA", 1262, 14, 21_600, 80),
    ("Granite Ladle", "CA", 842, -17, 9_400, 10),
    ("Yucca Bell", "CA", 382, 8, 17_300, 45),
]
_PLANNED = [("Fern Bench RX", "WA", 2322, 17, 1_900, None)]
# New fires have a point and no perimeter, and sometimes no size.
_REPORTED = [
    ("Blue Button", "WA", 2428, -14, 35, 0),
    ("Thistle Fork", "WA", 2204, 16, None, None),
    ("Kite String", "OR", 1950, 7, 12, None),
    ("Quail Step", "CA", 1102, -6, 0.1, None),
]


@dataclass(frozen=True)
class SampleFire:
    fire: Fire
    rings: list[Ring]
    """The main fire, then its spot fires. Empty when only a point is reported."""


@cache
def sample_fires() -> list[SampleFire]:
    fires = []
    for row in [*_MAPPED, *_PLANNED, *_REPORTED]:
        name, state, mile, east_miles, acres, contained = row
        rng = random.Random(name)
        lon, lat = shifted(*position_at(mile), east_miles, 0)
        mapped = row not in _REPORTED
        fire = Fire(
            name,
            lon,
            lat,
            acres,
            contained,
            category="RX" if row in _PLANNED else "WF",
            state=state,
            started_h_ago=rng.uniform(120, 500) if mapped else rng.uniform(8, 20),
            updated_h_ago=rng.uniform(2, 7),
        )
        fires.append(SampleFire(fire, _rings(lon, lat, acres, rng) if mapped and acres else []))
    return fires


def spreading() -> list[SampleFire]:
    """The mapped wildfires that are mostly uncontained. These give off heat and smoke."""
    return [s for s in sample_fires() if s.rings and (s.fire.contained or 100) <= 40]


def _rings(lon: float, lat: float, acres: float, rng: random.Random) -> list[Ring]:
    spot_acres = [acres * share for share in (0.004, 0.001) if acres > 20_000]
    main = outline(lon, lat, acres - sum(spot_acres), rng)
    rings, edge = [main], max(main)
    for size in spot_acres:
        # Downwind of everything so far, and clear of it.
        centre = shifted(*edge, 2 * math.sqrt(size / ACRES_PER_SQ_MILE), 0)
        rings.append(outline(*centre, size, rng))
        edge = max(rings[-1])
    return rings
