"""Which reading of a mistyped pair someone in our area could have meant.

The outlines run a little offshore and over the borders. They choose between readings that lie
hundreds of miles apart, and do not decide whether a place has fire data.
"""

from itertools import pairwise

from trailtext.geography.positions.readings import Found, Reading, Repair, Unclear, exactly
from trailtext.types import Span

# fmt: off
_OUTLINES = (  # (lon, lat)
    (  # The contiguous states
        (-125.1, 49.1), (-95.4, 49.1), (-95.2, 49.6), (-88.2, 48.5), (-84.0, 46.7), (-82.2, 45.2),
        (-82.3, 42.4), (-79.2, 43.6), (-76.6, 44.2), (-74.9, 45.2), (-71.4, 45.4), (-69.3, 47.6),
        (-67.6, 47.4), (-66.7, 44.7), (-70.2, 43.0), (-69.6, 41.1), (-73.6, 40.2), (-75.4, 37.2),
        (-75.2, 35.1), (-80.9, 31.3), (-79.8, 27.0), (-80.1, 24.8), (-83.2, 24.3), (-82.0, 25.6),
        (-83.1, 27.8), (-83.3, 29.0), (-85.3, 29.4), (-87.0, 30.1), (-88.7, 29.9), (-89.0, 28.7),
        (-94.0, 29.3), (-97.0, 27.5), (-97.0, 25.7), (-99.3, 26.2), (-101.5, 29.5), (-103.2, 28.8),
        (-104.8, 29.7), (-106.6, 31.5), (-108.1, 31.2), (-111.1, 31.2), (-114.9, 32.3),
        (-117.3, 32.4), (-119.7, 32.9), (-120.9, 34.3), (-122.2, 36.3), (-124.0, 38.8),
        (-124.7, 40.3), (-124.8, 43.0), (-124.3, 46.0),
    ),
    (  # Canada, up to the Arctic coast
        (-123.3, 48.2), (-125.3, 48.5), (-128.8, 50.5), (-131.3, 51.8), (-133.6, 54.2),
        (-141.0, 60.1), (-141.0, 70.0), (-64.0, 70.0), (-52.3, 47.5), (-53.0, 46.3), (-65.8, 43.2),
        (-75.0, 44.0), (-83.0, 41.6), (-95.0, 48.9), (-123.0, 48.9),
    ),
    (  # Alaska, east of the date line
        (-140.9, 70.0), (-156.6, 71.6), (-162.5, 70.5), (-167.3, 68.8), (-169.0, 65.8),
        (-172.1, 63.6), (-173.3, 60.5), (-170.6, 56.4), (-166.0, 54.8), (-180.0, 52.5),
        (-180.0, 51.0), (-172.0, 51.7), (-159.0, 54.6), (-152.0, 56.8), (-150.5, 59.0),
        (-141.0, 59.4), (-137.0, 57.8), (-133.3, 54.5), (-129.8, 54.6), (-129.8, 56.2),
        (-135.3, 60.0), (-140.9, 60.5),
    ),
)
# fmt: on
_ISLANDS = (  # west, south, east, north
    (172.2, 51.1, 180.0, 53.2),  # The Aleutians, west of the date line
    (-160.7, 18.7, -154.6, 22.4),  # Hawaii
    (-68.1, 17.6, -64.5, 18.6),  # Puerto Rico and the Virgin Islands
    (144.5, 13.1, 146.2, 20.7),  # Guam and the Northern Marianas
    (-171.2, -14.7, -168.0, -10.9),  # American Samoa
)
_BOXES = [
    (min(lons), min(lats), max(lons), max(lats))
    for lons, lats in (zip(*outline, strict=True) for outline in _OUTLINES)
]
"""Most pairs of numbers fall outside them all, and need no look at the outlines."""


def covered(lat: float, lon: float) -> bool:
    return any(w <= lon <= e and s <= lat <= n for w, s, e, n in _ISLANDS) or any(
        w <= lon <= e and s <= lat <= n and _inside(lat, lon, outline)
        for (w, s, e, n), outline in zip(_BOXES, _OUTLINES, strict=True)
    )


def in_coverage(reading: Reading) -> bool:
    return isinstance(reading, Found) and covered(reading.position.lat, reading.position.lon)


def _inside(lat: float, lon: float, outline: tuple[tuple[float, float], ...]) -> bool:
    crossings = sum(
        (y1 > lat) != (y2 > lat) and lon < x1 + (lat - y1) * (x2 - x1) / (y2 - y1)
        for (x1, y1), (x2, y2) in pairwise((*outline, outline[0]))
    )
    return crossings % 2 == 1


def settle(
    lats: tuple[float, ...], lons: tuple[float, ...], span: Span, *, may_swap: bool
) -> Reading:
    """The pair as written, or its one repair that lies in coverage.

    `lats` and `lons` hold the value as written, then its negative if a minus may be missing.
    """
    if covered(lats[0], lons[0]):
        return exactly(lats[0], lons[0], span)
    readings: dict[tuple[float, float], Repair] = {}
    for lat in lats:
        for lon in lons:
            readings[lat, lon] = "sign"
            if may_swap:
                readings[lon, lat] = "swap"
    match [point for point in readings if covered(*point)]:
        case []:
            return exactly(lats[0], lons[0], span)
        case [point]:
            return exactly(*point, span, readings[point])
        case _:
            return Unclear("incomplete", span)
