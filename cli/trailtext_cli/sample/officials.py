"""Made-up emergency messages and shelters, in the schemas of the NWS relay and of FEMA."""

import random
import zlib
from datetime import UTC, datetime, timedelta

from trailtext_cli.sample.arcgis import Feature, feature
from trailtext_cli.sample.outline import outline
from trailtext_cli.sample.server import Request, Response

IPAWS_URL = "https://apps.fema.gov/IPAWSOPEN_EAS_SERVICE/rest/public/recent"
SHELTERS_URL = "https://gis.fema.gov/arcgis/rest/services/NSS/OpenShelters/FeatureServer/0"


def shelter(name: str, lon: float, lat: float, **fields: object) -> Feature:
    """`fields` are raw properties."""
    properties = {
        "shelter_id": zlib.crc32(name.encode()),
        "shelter_name": name,
        "address": "100 MADE-UP AVE",
        "city": "CHELAN",
        "state": "WA",
        "shelter_status": "OPEN",
        "subfacility_code": "GENPOPSHEL",
        "evacuation_capacity": 1,
        "pet_accommodations_code": "NONE",
        "latitude": None,
        "longitude": None,
    }
    return feature("Point", [lon, lat], properties | fields)


def no_ipaws_alerts(_: Request) -> Response:
    return Response(
        b'<alerts xmlns="http://gov.fema.ipaws.services/feed"/>', 200, "application/xml"
    )


def sample_alerts(request: Request) -> Response:
    """One message over Twisp, which is far enough from the PCT to stay out of its answers."""
    sent = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    yesterday = sent - timedelta(days=1)
    properties = {
        "id": f"sample-{sent:%F}",
        "event": "Evacuation Immediate",
        "status": "Actual",
        "messageType": "Update",
        "references": [{"identifier": f"sample-{yesterday:%F}"}],
        "senderName": "Made-up County Sheriff",
        "sent": sent.isoformat(),
        "expires": (sent + timedelta(days=1)).isoformat(),
        "affectedZones": [],
        "description": "Level 3 evacuation for Twisp due to wildfire. Leave now, south on Hwy 153.",
    }
    ring = outline(-120.12, 48.364, 9000, random.Random("Twisp"))
    alerts = [feature("Polygon", [ring], properties)] if "event" in request.query else []
    return Response.json({"type": "FeatureCollection", "features": alerts})
