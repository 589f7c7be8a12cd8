"""Made-up smoke plumes, in the schema of NOAA's HMS layer."""

import random
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from trailtext_cli.sample.arcgis import ArcGISLayer, feature
from trailtext_cli.sample.outline import outline, shifted
from trailtext_cli.sample.wfigs import Fire

SMOKE_URL = "https://services2.arcgis.com/C8EMgrsFcRFL6LrL"

# A summer day with no smoke on the whole continent would read as an outage.
_FAR_AWAY = Fire("Far Away", -81.5, 27.5, 5_000)
# Density, miles downwind, and area as a multiple of the fire's.
_PLUMES = [("Light", 18, 30), ("Medium", 9, 10), ("Heavy", 3, 3)]


def smoke_layer(fires: Iterable[Fire] = ()) -> ArcGISLayer:
    seen = datetime.now(UTC) - timedelta(hours=1)
    times = {"Start": f"{seen - timedelta(hours=2):%Y%j %H00}", "End_": f"{seen:%Y%j %H00}"}
    plumes = []
    for fire in [_FAR_AWAY, *fires]:
        for density, miles, spread in _PLUMES:
            centre = shifted(fire.lon, fire.lat, miles, 0)
            ring = outline(*centre, (fire.acres or 1) * spread, random.Random(fire.name))[::32]
            fields = {"Satellite": "GOES-WEST", "Density": density, **times}
            plumes.append(feature("Polygon", [ring], fields))
    return ArcGISLayer(plumes, page_size=1000)
