"""The scene of a blind round: recorded fires of several years, with made-up orders and closures."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import shapely

from tests.shared import shared
from tests.standins import hazards
from tests.standins.anthropic import Anthropic
from tests.standins.arcgis import perimeter, recorded_fires, serve_fires, serve_pct
from tests.standins.mirror import Mirror
from tests.standins.places import recorded_at_markers, serve_markers, zipped
from tests.standins.service import Service
from tests.standins.twilio import Twilio
from trailtext.types import Json
from trailtext_workers.feeds import gnis

_CALIFORNIA = "pct_corridor_california_2020-2024"
ADDED_FIRES = {
    "BOBCAT": (_CALIFORNIA, 15),
    "EL DORADO": (_CALIFORNIA, 40),
    "Valley": (_CALIFORNIA, 55),
    "WHISKY CREEK": ("progression_whisky_creek_2024", 10),
    "SHELLY": ("progression_shelly_2024", 20),
}
"""Each one's recording, and a made-up percentage contained."""
CALIFORNIA_ZONES = {
    "Monrovia": (-117.995, 34.16, "Evacuation Order", "LOS ANGELES"),
    "Juniper Hills": (-117.935, 34.44, "Evacuation Order", "LOS ANGELES"),
    "Forest Falls": (-116.915, 34.088, "Evacuation Order", "SAN BERNARDINO"),
    "Greenview": (-122.915, 41.55, "Evacuation Order", "SISKIYOU"),
    "Altadena": (-118.131, 34.19, "Evacuation Warning", "LOS ANGELES"),
    "Etna": (-122.895, 41.457, "Evacuation Warning", "SISKIYOU"),
}
OREGON_ZONES = {
    "La Pine": (-121.503, 43.67, 3, "Deschutes"),
    "Cascade Locks": (-121.88, 45.67, 1, "Hood River"),
}
ZONE_MILES = 1.5
CLOSURES = {"Shelly Fire closure": (1600, 1630), "Bobcat Fire closure": (370, 420)}
HEAT = (-123.0, 41.575)
HAMLETS = """\
feature_name|feature_class|state_name|county_name|prim_lat_dec|prim_long_dec
Juniper Hills|Populated Place|California|Los Angeles|34.44|-117.935
"""
"""A made-up GNIS, with the one zone's place that the shipped gazetteer lacks."""


@contextmanager
def running(**settings: object) -> Iterator[Service]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Mirror() as mirror,
        Anthropic() as anthropic,
        Twilio() as twilio,
    ):
        service = Service(
            Path(folder),
            mirror,
            anthropic,
            twilio,
            settings={
                "watch_interval_s": 3000,
                "feed_timeout_s": 30,
                "daily_model_usd": 0,
                "airnow_key": "made-up-airnow-key",
                **settings,
            },
        )
        serve_fires(mirror, fires(day_before=True))
        serve_pct(mirror, recorded=True)
        serve_markers(mirror, "at", recorded_at_markers())
        _serve_the_rest(mirror)
        with service:
            service.serve_fires(fires())
            service.admin.post("/admin/feeds/gnis/refresh").raise_for_status()
            ends = f"{datetime.now(UTC) + timedelta(days=45):%Y-%m-%d}"
            for name, (start, end) in CLOSURES.items():
                closure = {"name": name, "trail": "PCT", "fromMile": start, "toMile": end}
                closure |= {"endsAt": ends, "issuer": "USFS"}
                service.admin.post("/admin/closures", json=closure).raise_for_status()
            yield service


def fires(*, day_before: bool = False) -> list[Json]:
    """Only the Shelly Fire was smaller the day before."""
    found = recorded_fires("perimeters_current_2024-06-26_west.geojson")
    for feature in found:
        # One recorded point of origin is 45 miles from its fire, and judges would not know.
        feature["properties"] |= {"attr_InitialLatitude": None, "attr_InitialLongitude": None}
    for name, (recording, contained) in ADDED_FIRES.items():
        path = shared(f"samples/fire/wfigs_daily_derived/{recording}.geojson")
        features = json.loads(path.read_bytes())["features"]
        own = [each for each in features if each["properties"]["attr_IncidentName"] == name]
        is_earlier = day_before and name == "SHELLY"
        if recording == _CALIFORNIA:
            feature = max(own, key=lambda each: each["properties"]["poly_GISAcres"] or 0)
        else:
            feature = own[7 if is_earlier else 10]
        shape, fields = shapely.geometry.shape(feature["geometry"]), feature["properties"]
        parts = [part for part in shapely.get_parts(shape) if part.geom_type == "Polygon"]
        middle = max(parts, key=lambda part: part.area).representative_point()
        made = perimeter(
            name,
            middle.x,
            middle.y,
            round(fields["poly_GISAcres"] or fields["attr_IncidentSize"]),
            rings=[list(part.exterior.coords) for part in parts],
            contained=contained,
            state=fields["attr_POOState"].removeprefix("US-"),
            started_h_ago=240,
            updated_h_ago=26 if is_earlier else 3,
        )
        found.append(made)
    return found


def _serve_the_rest(mirror: Mirror) -> None:
    hazards.serve_quiet(mirror)
    mirror.serve(gnis.URL, zipped(HAMLETS))
    california = [
        hazards.ca_zone(lon, lat, status, miles=ZONE_MILES, county=county)
        for lon, lat, status, county in CALIFORNIA_ZONES.values()
    ]
    oregon = [
        hazards.or_zone(lon, lat, level, miles=ZONE_MILES, name=name, county=county)
        for name, (lon, lat, level, county) in OREGON_ZONES.items()
    ]
    hazards.serve_evacuations(mirror, ca=california, oregon=oregon)
    hazards.serve_air(mirror, 85, "Moderate")
    hazards.serve_heat(mirror, [hazards.hotspot(*HEAT, hours_ago=1)])
    hazards.serve_smoke(mirror, [hazards.plume(-118.2, 34.1), hazards.plume(-122.9, 41.46)])
    local = datetime.now(ZoneInfo("America/Los_Angeles"))
    dawn = (local - timedelta(hours=6)).replace(hour=6, minute=0, second=0, microsecond=0)
    hazards.serve_forecast(mirror, dawn=dawn)
    warning = hazards.alert("Red Flag Warning", "CAZ548", senderName="NWS Los Angeles CA")
    hazards.serve_alerts(mirror, [warning], {"CAZ548": hazards.box(-118.05, 34.25, 15)})


def describe(service: Service) -> str:
    """The fires as the running service gives them, and all else as it was served."""
    lines = ["Fires (miles and direction are from the town named):"]
    for feature in fires():
        name = feature["properties"]["attr_IncidentName"]
        middle = shapely.geometry.shape(feature["geometry"]).centroid
        position = f"{middle.y:.4f}, {middle.x:.4f}"
        fire = service.tool("describe_fire", "scene", name=name, location=position)
        shown = ("name", "acres", "contained", "miles", "direction", "measuredFrom", "growthAcres")
        lines.append(f"- ({position}) " + ", ".join(f"{k} {fire[k]}" for k in shown if k in fire))
    lines.append(
        f"Evacuation zones, each a square that reaches {ZONE_MILES} miles from its centre:"
    )
    for name, (lon, lat, status, _) in (CALIFORNIA_ZONES | OREGON_ZONES).items():
        lines.append(
            f"- {name} ({lat}, {lon}): {status if name in CALIFORNIA_ZONES else f'Level {status}'}"
        )
    lines += [f"PCT closed, miles {a}-{b}: {name}" for name, (a, b) in CLOSURES.items()]
    lines.append(f"Satellite heat at {HEAT[1]}, {HEAT[0]}. Heavy smoke over Los Angeles and Etna.")
    lines.append("Red flag warning within 15 miles of 34.25, -118.05. Wind SW 5-15 mph, AQI 85.")
    return "\n".join(lines)
