"""Made-up satellite heat detections, in the format of the keyless FIRMS files."""

import random
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from trailtext_cli.sample.fires import spreading
from trailtext_cli.sample.server import Request, Response

FIRMS_URL = "https://firms.modaps.eosdis.nasa.gov"

_HEADER = (
    "latitude,longitude,bright_ti4,scan,track,acq_date,acq_time,satellite,confidence,version,"
    "bright_ti5,frp,daynight"
)
# A real national file is never empty, so an empty one would read as an outage.
_FAR_AWAY = {"Canada": (-105.2, 57.4), "Alaska": (-152.6, 65.8), "USA": (-81.5, 27.5)}


def fronts() -> list[tuple[float, float]]:
    """Positions just inside one flank of each spreading fire."""
    return [
        (0.9 * lon + 0.1 * sample.fire.lon, 0.9 * lat + 0.1 * sample.fire.lat)
        for sample in spreading()
        for lon, lat in sample.rings[0][: len(sample.rings[0]) // 5 : 60]
    ]


def heat_file(request: Request, positions: Sequence[tuple[float, float]] = ()) -> Response:
    """The file for the satellite and region in the path. `positions` lie in the lower 48."""
    region = next((name for name in _FAR_AWAY if name in request.path), "USA")
    second = "J2_" in request.path or "NOAA21" in request.path
    rng = random.Random(second)
    hour = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
    seen = hour - timedelta(minutes=130 if second else 180)
    share = positions[int(second) :: 2] if region == "USA" else ()
    rows = [
        f"{lat:.5f},{lon:.5f},{rng.uniform(325, 365):.1f},0.4,0.4,{seen:%Y-%m-%d,%H%M},"
        f"{'N21' if second else 'N20'},nominal,2.0NRT,295.0,{rng.uniform(4, 90):.1f},D"
        for lon, lat in [_FAR_AWAY[region], *share]
    ]
    return Response("\n".join([_HEADER, *rows, ""]).encode(), content_type="text/csv")
