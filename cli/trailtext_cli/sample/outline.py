"""Ragged outlines that look like fires."""

import math
import random
from itertools import pairwise

ACRES_PER_SQ_MILE = 640
MILES_PER_DEGREE = 69.05

Ring = list[tuple[float, float]]


def shifted(lon: float, lat: float, east_miles: float, north_miles: float) -> tuple[float, float]:
    across = MILES_PER_DEGREE * math.cos(math.radians(lat))
    return round(lon + east_miles / across, 6), round(lat + north_miles / MILES_PER_DEGREE, 6)


def outline(lon: float, lat: float, acres: float, rng: random.Random) -> Ring:
    """A closed ring of this area around a position, drawn out by the wind, with fingers."""
    count = 2 ** max(6, min(11, round(math.log2(6 * math.sqrt(acres)))))
    points = [
        (1.5 * radius * math.cos(angle), radius * math.sin(angle))
        for step, radius in enumerate(_radii(count, rng))
        for angle in [math.tau * step / count]
    ]
    # Each wave slides points along one axis only, so it bends the ring and cannot tangle it.
    for frequency in (2, 3, 5, 8, 13):
        phase, turn = rng.uniform(0, math.tau), rng.uniform(0.8, 2.2)
        cos, sin = math.cos(turn), math.sin(turn)
        points = [(x + 0.45 / frequency * math.sin(frequency * y + phase), y) for x, y in points]
        points = [(x * cos - y * sin, x * sin + y * cos) for x, y in points]
    points.append(points[0])
    area = sum(a[0] * b[1] - b[0] * a[1] for a, b in pairwise(points)) / 2
    miles = math.sqrt(acres / ACRES_PER_SQ_MILE / area)
    return [shifted(lon, lat, x * miles, y * miles) for x, y in points]


def _radii(count: int, rng: random.Random) -> list[float]:
    """Midpoint displacement round a circle: lobes, with smaller lobes on them."""
    logs, spread = [rng.uniform(-0.25, 0.25) for _ in range(8)], 0.3
    while len(logs) < count:
        middles = [
            (a + b) / 2 + rng.uniform(-spread, spread)
            for a, b in zip(logs, [*logs[1:], logs[0]], strict=True)
        ]
        logs = [value for pair in zip(logs, middles, strict=True) for value in pair]
        spread *= 0.56
    return [math.exp(value) for value in logs]
