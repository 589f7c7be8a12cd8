"""Every feed that sample mode serves. There are no tiles, so maps show the offline relief."""

import time
from collections.abc import Callable
from functools import lru_cache

from trailtext.cli.sample.arcgis import ArcGISLayer
from trailtext.cli.sample.fires import sample_fires
from trailtext.cli.sample.heat import FIRMS_URL, fronts, heat_file
from trailtext.cli.sample.server import Handler, Request, Response
from trailtext.cli.sample.trail import sample_trail
from trailtext.cli.sample.wfigs import INCIDENTS_URL, PERIMETERS_URL

_EMPTY_ARCGIS = [
    # Evacuations in California and Oregon; British Columbia's evacuations and fires
    "https://services.arcgis.com/BLN4oKB0N1YSgvY8",
    "https://services.arcgis.com/uUvqNMGPm7axC2dD",
    "https://services6.arcgis.com/ubm4tcTYICKBpist",
    # Forest Service closures, and smoke
    "https://services1.arcgis.com/gGHDlz6USftL5Pau",
    "https://services2.arcgis.com/C8EMgrsFcRFL6LrL",
]
_EMPTY_GEOJSON = [
    "https://openmaps.gov.bc.ca/geo/pub/ows",
    "https://geoserver.cwfif.nrcan.gc.ca/geoserver/ows",
    "https://api.weather.gov/alerts/active",
]


def quiet_feeds() -> dict[str, Handler]:
    """The feeds beside WFIGS and the trail, working and with nothing to report near the PCT."""
    feeds: dict[str, Handler] = {url: _hourly(ArcGISLayer) for url in _EMPTY_ARCGIS}
    return feeds | dict.fromkeys(_EMPTY_GEOJSON, _no_features) | {FIRMS_URL: heat_file}


def sample_feeds() -> dict[str, Handler]:
    return {
        **quiet_feeds(),
        **sample_trail(),
        PERIMETERS_URL: _hourly(_perimeters),
        INCIDENTS_URL: _hourly(lambda: ArcGISLayer(s.fire.incident() for s in sample_fires())),
        FIRMS_URL: lambda request: heat_file(request, fronts()),
    }


def _perimeters() -> ArcGISLayer:
    return ArcGISLayer(s.fire.perimeter(s.rings, s.fire.acres) for s in sample_fires() if s.rings)


def _no_features(request: Request) -> Response:
    counts = {"totalFeatures": 0, "numberMatched": 0, "numberReturned": 0}
    return Response.json({"type": "FeatureCollection", "features": [], **counts})


def _hourly(build: Callable[[], Handler]) -> Handler:
    """Rebuilt each hour, so that a stack left running does not find its feeds frozen."""
    at_hour = lru_cache(maxsize=1)(lambda hour: build())
    return lambda request: at_hour(time.time() // 3600)(request)
