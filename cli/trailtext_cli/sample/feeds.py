"""Every feed that sample mode serves. There are no tiles, so maps show the offline relief."""

import time
from collections.abc import Callable
from functools import lru_cache

from trailtext_cli.sample import canada, monitors, officials
from trailtext_cli.sample.arcgis import ArcGISLayer, Feature, feature
from trailtext_cli.sample.fires import sample_fires, spreading
from trailtext_cli.sample.heat import FIRMS_URL, fronts, heat_file
from trailtext_cli.sample.roadside import Roadside, sample_stations
from trailtext_cli.sample.server import Handler, Request, Response
from trailtext_cli.sample.smoke import SMOKE_URL, smoke_layer
from trailtext_cli.sample.trail import sample_trail
from trailtext_cli.sample.wfigs import INCIDENTS_URL, PERIMETERS_URL

_ALERTS_URL = "https://api.weather.gov/alerts/active"
_EMPTY_ARCGIS = [
    # Evacuations in California, Oregon and British Columbia, then Forest Service closures
    "https://services.arcgis.com/BLN4oKB0N1YSgvY8",
    "https://services.arcgis.com/uUvqNMGPm7axC2dD",
    "https://services6.arcgis.com/ubm4tcTYICKBpist",
    "https://services1.arcgis.com/gGHDlz6USftL5Pau",
]


def quiet_feeds() -> dict[str, Handler]:
    """The feeds beside WFIGS and the trail, working and with nothing to report near the PCT."""
    return {
        **{url: _hourly(ArcGISLayer) for url in _EMPTY_ARCGIS},
        "https://openmaps.gov.bc.ca/geo/pub/ows": _british_columbia,
        _ALERTS_URL: lambda request: _collection([]),
        canada.FIRES_URL: canada.wfs_layer(),
        canada.OUTLINES_URL: canada.wfs_layer(),
        officials.IPAWS_URL: officials.no_ipaws_alerts,
        officials.SHELTERS_URL: ArcGISLayer(),
        monitors.AIRNOW_FILES_URL: monitors.hourly_files(),
        FIRMS_URL: heat_file,
        SMOKE_URL: _hourly(smoke_layer),
    }


def sample_feeds() -> dict[str, Handler]:
    return {
        **quiet_feeds(),
        **sample_trail(),
        **Roadside(sample_stations()).feeds(),
        **canada.sample_canada(),
        _ALERTS_URL: officials.sample_alerts,
        officials.SHELTERS_URL: ArcGISLayer([officials.shelter("Made-up Gym", -120.02, 47.84)]),
        monitors.AIRNOW_FILES_URL: monitors.hourly_files(monitors.sample_monitors()),
        PERIMETERS_URL: _hourly(_perimeters),
        INCIDENTS_URL: _hourly(lambda: ArcGISLayer(s.fire.incident() for s in sample_fires())),
        FIRMS_URL: lambda request: heat_file(request, fronts()),
        SMOKE_URL: _hourly(lambda: smoke_layer(s.fire for s in spreading())),
    }


def _perimeters() -> ArcGISLayer:
    return ArcGISLayer(s.fire.perimeter(s.rings, s.fire.acres) for s in sample_fires() if s.rings)


def _british_columbia(request: Request) -> Response:
    """The real list of points keeps the year's extinguished fires, so it is never empty."""
    year = time.gmtime().tm_year
    fields = {
        "FIRE_NUMBER": "G00001",
        "FIRE_YEAR": year,
        "FIRE_STATUS": "Out",
        "INCIDENT_NAME": "G00001",
        "CURRENT_SIZE": 0.1,
        "IGNITION_DATE": f"{year}-01-01Z",
    }
    return _collection([feature("Point", [-123, 55], fields)] if "PNTS" in request.target else [])


def _collection(features: list[Feature]) -> Response:
    counts = dict.fromkeys(("totalFeatures", "numberMatched", "numberReturned"), len(features))
    return Response.json({"type": "FeatureCollection", "features": features, **counts})


def _hourly(build: Callable[[], Handler]) -> Handler:
    """Rebuilt each hour, so that a stack left running does not find its feeds frozen."""
    at_hour = lru_cache(maxsize=1)(lambda hour: build())
    return lambda request: at_hour(time.time() // 3600)(request)
