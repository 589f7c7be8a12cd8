"""Seeded, made-up map workloads: ragged clustered fires, heat points, a trail and tiles."""

import io
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache

import numpy as np
import shapely
from geopandas import GeoDataFrame
from PIL import Image

CENTER = (-121.0, 47.9)
ZOOM = 9

_DEGREES_PER_PX = 360 / 256 / 2**ZOOM * np.array([1, np.cos(np.radians(CENTER[1]))])
_MOST_VERTICES = 40_000
_NOON = datetime(2026, 8, 1, 19, tzinfo=UTC)
_FIRST = ["Alder", "Bear", "Cedar", "Dry", "Eagle", "Fox", "Goat", "Horse", "Iron", "Jack"]
_SECOND = ["Creek", "Ridge", "Lake", "Peak", "Butte", "Canyon", "Meadow", "Gulch"]


@dataclass(frozen=True)
class Size:
    fires: int
    fire_vertices: int
    hotspots: int
    trail_vertices: int


SIZES = {
    "S": Size(12, 20_000, 0, 5_000),
    "M": Size(847, 400_000, 2_000, 10_000),
    "L": Size(8_470, 4_000_000, 20_000, 100_000),
}


def workload(name: str) -> dict[str, GeoDataFrame]:
    """The `fires`, `hotspots` and `trail` of workload S, M or L, in EPSG:4326."""
    size, random = SIZES[name], np.random.default_rng(5)
    clusters = random.uniform(-380, 380, (14, 2))

    def scattered(count: int) -> np.ndarray:
        chosen = clusters[random.integers(len(clusters), size=count)]
        return (chosen + random.normal(0, 55, (count, 2))).clip(-480, 480)

    heat = shapely.points(_degrees(scattered(size.hotspots)))
    trail = _trail(size.trail_vertices, random)
    return {
        "fires": _fires(scattered(size.fires), size.fire_vertices, trail.geometry[0], random),
        "hotspots": _frame(heat, kind="heat"),
        "trail": trail,
    }


def _frame(geometries, **columns) -> GeoDataFrame:
    return GeoDataFrame(columns, geometry=list(geometries), crs=4326, index=range(len(geometries)))


def _degrees(pixels: np.ndarray) -> np.ndarray:
    return pixels * _DEGREES_PER_PX + CENTER


def _wobble(count: int, roughness: float, random) -> np.ndarray:
    """Fractal noise that joins up at its ends, with a standard deviation of one."""
    waves = np.arange(1, count // 2 + 1)
    spectrum = np.exp(2j * np.pi * random.random(len(waves))) / waves**roughness
    noise = np.fft.irfft(np.append(0, spectrum), count)
    return noise / noise.std()


def _ring(middle: np.ndarray, radius_px: float, count: int, random) -> np.ndarray:
    """Valid however ragged, because it goes once round its middle. It winds either way."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False) * random.choice([-1, 1])
    radii = radius_px * np.exp(0.25 * _wobble(count, 1.15, random)).clip(0.45, 1.9)
    return _degrees(middle + radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]))


def _fires(middles: np.ndarray, vertices: int, trail, random) -> GeoDataFrame:
    counts = random.lognormal(0, 1.8, len(middles))
    for _ in range(20):
        counts = (counts * vertices / counts.sum()).clip(8, _MOST_VERTICES)
    fires = []
    for middle, count in zip(middles, counts.astype(int), strict=True):
        radius = 0.027 * count**0.78
        spots = int(random.integers(1, 4)) if count > 200 and random.random() < 0.6 else 0
        holes = int(random.integers(1, 5)) if count > 400 and random.random() < 0.75 else 0
        small = max(6, count // 25)
        ways = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) * radius
        inner = [_ring(middle + way * 0.28, radius * 0.08, small, random) for way in ways[:holes]]
        outer = [_ring(middle + way * 2.2, radius * 0.12, small, random) for way in ways[:spots]]
        shell = _ring(middle, radius, count - small * (holes + spots), random)
        fires.append(shapely.MultiPolygon([(shell, inner), *((ring, []) for ring in outer)]))
    frame = _frame(
        fires,
        id=[f"fire-{n}" for n in range(len(fires))],
        name=[f"{random.choice(_FIRST)} {random.choice(_SECOND)} {n}" for n in range(len(fires))],
        kind=np.where(random.random(len(fires)) < 0.2, "planned_burn", "wildfire"),
    )
    flat, line = frame.to_crs(5070), _frame([trail]).to_crs(5070).geometry[0].simplify(200)
    return frame.assign(
        acres=flat.area / 4046.86,
        distance_miles=flat.envelope.distance(line) / 1609,
        contained=np.arange(len(fires)) % 11 * 10.0,
        observed_at=[_NOON - timedelta(minutes=7 * n) for n in range(len(fires))],
    )


def _trail(count: int, random) -> GeoDataFrame:
    """One line, and a marker for each half mile."""
    x = np.linspace(-130, 60, count) + 40 * _wobble(count, 1.45, random)
    y = np.linspace(-440, 460, count) + 14 * _wobble(count, 1.45, random)
    line = shapely.LineString(_degrees(np.column_stack([x, y])))
    miles = np.arange(2380, 2560, 0.5)
    markers = shapely.line_interpolate_point(line, np.linspace(0, 1, len(miles)), normalized=True)
    kinds = ["trail"] + ["marker"] * len(miles)
    return _frame([line, *markers], name="Crest Trail", kind=kinds, mile=[np.nan, *miles])


@cache
def tile(z: int, x: int, y: int) -> bytes:
    """A JPEG with about the detail of a hillshade."""
    random = np.random.default_rng([z, x, y])
    waves = np.hypot(np.fft.fftfreq(256)[:, None], np.fft.rfftfreq(256)) + 0.02
    shade = np.fft.irfft2(np.exp(2j * np.pi * random.random(waves.shape)) / waves**1.6)
    pixels = (1 + 0.13 * shade / shade.std())[..., None] * np.array([190, 205, 175])
    out = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(out, "JPEG", quality=85)
    return out.getvalue()
