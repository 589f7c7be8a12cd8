"""Made-up Canadian fires, served as CWFIS serves them."""

import random
import zlib
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from trailtext.types import ACRES_PER_HECTARE
from trailtext_cli.sample.arcgis import Feature, feature
from trailtext_cli.sample.outline import outline
from trailtext_cli.sample.server import Handler, Request, Response

FIRES_URL = "https://geoserver.cwfif.nrcan.gc.ca/geoserver/ows"
OUTLINES_URL = "https://cwfis.cfs.nrcan.gc.ca/geoserver/ows"


def canadian_fire(
    number: str, lon: float, lat: float, hectares: float = 10, **fields: object
) -> Feature:
    """`fields` are raw properties. The real geometry is in metres, and so of no use."""
    properties = {
        "id": zlib.crc32(number.encode()),
        "agency_code": "AB",
        "national_fire_id": f"{_ago(0)[:4]}_{fields.get('agency_code', 'AB')}_{number}",
        "agency_fire_id": number,
        "fire_was_prescribed": 0,
        "percent_contained": -1,
        "fire_size": hectares,
        "stage_of_control_status": "OC",
        "status_date": _ago(2),
        "latitude": lat,
        "longitude": lon,
        "record_start": _ago(2),
        "record_end": _ago(-24 * 30),
    }
    return feature("Point", [-1_500_000, 700_000], properties | fields)


def heat_outline(lon: float, lat: float, hectares: float, hours_ago: float = 3) -> Feature:
    ring = outline(lon, lat, hectares * ACRES_PER_HECTARE, random.Random(hectares))
    times = {"firstdate": _ago(hours_ago + 48), "lastdate": _ago(hours_ago)}
    return feature("Polygon", [ring], {"hcount": 99, "area": hectares, **times})


def sample_canada() -> dict[str, Handler]:
    def fires(request: Request) -> Response:
        return wfs_layer([canadian_fire("EWF-901", -117.9, 52.96, 2400)])(request)

    def outlines(request: Request) -> Response:
        return wfs_layer([heat_outline(-117.9, 52.96, 2400)])(request)

    return {FIRES_URL: fires, OUTLINES_URL: outlines}


def wfs_layer(features: Iterable[Feature] = (), page_size: int = 1000) -> Handler:
    rows = list(features)

    def answer(request: Request) -> Response:
        query = request.query
        is_unsorted = "startIndex" in query and "sortBy" not in query
        if is_unsorted or not {"typeNames", "CQL_FILTER"} <= query.keys():
            return Response(b"<?xml version='1.0'?><ows:ExceptionReport/>", 400, "text/xml")
        page = rows[int(query.get("startIndex", 0)) :][:page_size]
        counts = {"numberMatched": len(rows), "numberReturned": len(page)}
        return Response.json({"type": "FeatureCollection", "features": page, **counts})

    return answer


def _ago(hours: float) -> str:
    return f"{datetime.now(UTC) - timedelta(hours=hours):%FT%H:%M:00Z}"
