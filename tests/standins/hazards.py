"""Made-up replies, in the live services' schemas, for every hazard feed but WFIGS.

    serve_quiet(mirror)                                     # all valid, nothing near the PCT
    serve_heat(mirror, [hotspot(-121.4, 47.5, hours_ago=2)])
    serve_evacuations(mirror, ca=[ca_zone(-116.72, 33.75)])
    serve_closures(mirror, areas=[closed_area(-121.3, 47.5)])
    serve_alerts(mirror, [alert("Red Flag Warning", "WAZ659")], {"WAZ659": box(-121.4, 47.4, 20)})

A running stack keeps its snapshots, so follow each with `service.refresh(*HEAT_FEEDS)` and so on.
"""

import math
import zlib
from datetime import UTC, datetime, timedelta

import shapely

from trailtext_cli.sample import canada, monitors, officials
from trailtext_cli.sample.arcgis import ArcGISLayer, feature
from trailtext_cli.sample.server import Response

FIRMS_URL = "https://firms.modaps.eosdis.nasa.gov"
BC_FIRES_URL = "https://openmaps.gov.bc.ca/geo/pub/ows"
_LAYER = "https://services{}.arcgis.com/{}/arcgis/rest/services/{}/FeatureServer"
CA_URL = _LAYER.format("", "BLN4oKB0N1YSgvY8", "CA_EVACUATIONS_CalOESHosted_view") + "/0"
OR_URL = _LAYER.format("", "uUvqNMGPm7axC2dD", "Fire_Evacuation_Areas_Public") + "/0"
BC_URL = _LAYER.format(6, "ubm4tcTYICKBpist", "Evacuation_Orders_and_Alerts") + "/0"
USFS_URL = _LAYER.format(1, "gGHDlz6USftL5Pau", "R06_FireClosureOrders_PublicView")
SMOKE_URL = _LAYER.format(2, "C8EMgrsFcRFL6LrL", "NOAA_Satellite_Smoke_Detection_(v1)") + "/0"
NWS_URL = "https://api.weather.gov"
AIRNOW_URL = "https://www.airnowapi.org/aq/observation/current/ziplatlong"
OPEN_METEO_URL = "https://air-quality-api.open-meteo.com/v1/air-quality"

HEAT_FEEDS = ("firms-noaa20-usa", "firms-noaa21-usa", "firms-noaa20-canada", "firms-noaa21-canada")
EVACUATION_FEEDS = ("evacuations-ca", "evacuations-or", "evacuations-bc")
CLOSURE_FEEDS = ("usfs-closed-areas", "usfs-closed-routes", "usfs-closed-sites")
BC_FIRE_FEEDS = ("bc-fires", "bc-perimeters")
SMOKE_FEED = "hms-smoke"
ALERT_FEED = "nws-fire-alerts"

FIRMS_HEADER = (
    "latitude,longitude,bright_ti4,scan,track,acq_date,acq_time,satellite,confidence,version,"
    "bright_ti5,frp,daynight"
)
_FLORIDA = (-81.5, 27.5)


def serve_quiet(mirror):
    for serve in (serve_heat, serve_bc_fires, serve_evacuations, serve_closures, serve_smoke):
        serve(mirror)
    serve_alerts(mirror)
    serve_forecast(mirror)
    serve_air(mirror)
    serve_canada(mirror)
    serve_shelters(mirror)
    mirror.serve(officials.IPAWS_URL, officials.no_ipaws_alerts)
    mirror.serve(monitors.AIRNOW_FILES_URL, monitors.hourly_files())


def ago(hours):
    return datetime.now(UTC).replace(second=0, microsecond=0) - timedelta(hours=hours)


def box(lon, lat, miles=2):
    """The rings of a square that reaches this far each way from a position."""
    dx, dy = miles / 69.17 / math.cos(math.radians(lat)), miles / 69.05
    return [
        [[lon + x * dx, lat + y * dy] for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]]
    ]


def _ms(hours_ago):
    return int(ago(hours_ago).timestamp() * 1000)


def _number(*seed):
    return zlib.crc32(repr(seed).encode()) % 100_000


def _collection(features, **members):
    return {"type": "FeatureCollection", "features": list(features), **members}


def hotspot(lon, lat, hours_ago=2, confidence="nominal"):
    seen = f"{ago(hours_ago):%Y-%m-%d,%H%M}"
    return f"{lat:.5f},{lon:.5f},340.1,0.4,0.4,{seen},N20,{confidence},2.0NRT,295.0,12.5,D"


def serve_heat(mirror, hotspots=()):
    """Every file holds these, and one in Florida: an empty national file is an outage."""
    rows = [FIRMS_HEADER, hotspot(*_FLORIDA), *hotspots, ""]
    mirror.serve(FIRMS_URL, "\n".join(rows), content_type="text/csv")


def bc_fire(number, lon, lat, hectares=10, status="Out of Control", name=None):
    fields = {
        "FIRE_NUMBER": number,
        "FIRE_YEAR": ago(0).year,
        "FIRE_STATUS": status,
        "INCIDENT_NAME": name or number,
        "CURRENT_SIZE": hectares,
        "IGNITION_DATE": f"{ago(96):%Y-%m-%d}Z",
    }
    return feature("Point", [lon, lat], fields)


def bc_perimeter(number, lon, lat, hectares=1000, status="Out of Control"):
    fields = {
        "FIRE_NUMBER": number,
        "FIRE_YEAR": ago(0).year,
        "FIRE_STATUS": status,
        "FIRE_SIZE_HECTARES": hectares,
        "TRACK_DATE": f"{ago(48):%Y-%m-%d}Z",
        "LOAD_DATE": f"{ago(48):%Y-%m-%d}Z",
    }
    return feature("Polygon", box(lon, lat, math.sqrt(hectares / 259) / 2), fields)


def serve_bc_fires(mirror, points=(), perimeters=()):
    points = [bc_fire("G00001", -122.5, 57.5, status="Out"), *points]
    layers = {"PROT_CURRENT_FIRE_PNTS_SP": points, "PROT_CURRENT_FIRE_POLYS_SP": list(perimeters)}

    def answer(request):
        rows = layers.get(request.query.get("typeName", "").rpartition(".")[2])
        if rows is None or request.query.get("srsName") != "EPSG:4326":
            return Response(b"<?xml version='1.0'?><ows:ExceptionReport/>", 200, "text/xml")
        return Response.json(_collection(rows, numberMatched=len(rows), numberReturned=len(rows)))

    mirror.serve(BC_FIRES_URL, answer)


def serve_canada(mirror, fires=(), outlines=()):
    """See `trailtext_cli.sample.canada` for the rows."""
    mirror.serve(canada.FIRES_URL, canada.wfs_layer(fires))
    mirror.serve(canada.OUTLINES_URL, canada.wfs_layer(outlines))


def serve_shelters(mirror, shelters=()):
    mirror.serve(officials.SHELTERS_URL, ArcGISLayer(shelters))


def ca_zone(lon, lat, status="Evacuation Order", *, miles=2, county="RIVERSIDE", hours_ago=1):
    fields = {
        "STATUS": status,
        "ZONE_ID": f"US-CA-XRI-MADEUP-{_number(lon, lat)}",
        "ZONE_NAME": None,
        "COUNTY": county,
        "NOTES": "Made up for a test.",
        "EDIT_DATE": _ms(hours_ago),
        "EditDate": _ms(hours_ago),
    }
    return feature("Polygon", box(lon, lat, miles), fields)


def or_zone(lon, lat, level=3, *, miles=2, name="Made-up Ridge", county="Deschutes", hours_ago=1):
    fields = {
        "Fire_Evacuation_Level": level,
        "Evac_Area_Name": name,
        "Fire_Name": "Made-up",
        "County": county,
        "HazardType": "Fire",
        "GlobalID": f"made-up-{_number(lon, lat)}-{miles}-{name}",
        "created_date": _ms(hours_ago),
        "last_edited_date": _ms(0),
        "Editor_Email": "editor@example.org",
    }
    return feature("Polygon", box(lon, lat, miles), fields)


def bc_zone(lon, lat, status="Order", *, miles=2, name="Made-up Valley", hours_ago=1):
    fields = {
        "EMRG_OAA_SYSID": _number(lon, lat),
        "ORDER_ALERT_STATUS": status,
        "ORDER_ALERT_NAME": name,
        "EVENT_NAME": "Made-up Wildfire",
        "ISSUING_AGENCY": "Made-up Regional District",
        "DATE_MODIFIED": _ms(hours_ago),
    }
    return feature("Polygon", box(lon, lat, miles), fields)


def serve_evacuations(mirror, ca=(), oregon=(), bc=()):
    """California always has a zone by the Colorado River."""
    far = ca_zone(-114.6, 34.3, "Evacuation Warning", miles=0.5, county="SAN BERNARDINO")
    for url, zones in ((CA_URL, [far, *ca]), (OR_URL, oregon), (BC_URL, bc)):
        mirror.serve(url, ArcGISLayer(zones, page_size=1000))


def _closure(kind, coordinates, name, ends_in_days=30, status="Active", **more):
    fields = {
        "ClosureStatus": status,
        "ForestUnit": "Made-up National Forest",
        "FireName": "Made-up",
        "ClosureOrderName": name,
        "ClosureOrderNumber": f"06-00-{_number(name)}",
        "ClosureStartDate": _ms(72),
        "ClosureEndDate": _ms(-24 * ends_in_days),
    }
    return feature(kind, coordinates, fields | more)


def closed_area(lon, lat, miles=2, name="Made-up Fire Closure", **details):
    return _closure("Polygon", box(lon, lat, miles), name, **details)


def closed_route(line, route="Made-up Creek Trail", name="Made-up Fire Closure", **details):
    return _closure("LineString", line, name, RouteName=route, RouteNum="1000", **details)


def closed_site(lon, lat, name="Made-up Fire Closure", **details):
    return _closure("Point", [lon, lat], name, **details)


def serve_closures(mirror, areas=(), routes=(), sites=()):
    for number, rows in enumerate((sites, routes, areas)):
        mirror.serve(f"{USFS_URL}/{number}", ArcGISLayer(rows, page_size=1000))


def plume(lon, lat, density="Heavy", *, miles=20, hours_ago=2, hours_long=2):
    fields = {
        "Satellite": "GOES-WEST",
        "Start": f"{ago(hours_ago + hours_long):%Y%j %H%M}",
        "End_": f"{ago(hours_ago):%Y%j %H%M}",
        "Density": density,
    }
    return feature("Polygon", box(lon, lat, miles), fields)


def serve_smoke(mirror, plumes=()):
    rows = [plume(*_FLORIDA, "Light"), *plumes]
    mirror.serve(SMOKE_URL, ArcGISLayer(rows, page_size=1000, id_field="FID"))


def alert(event, *zones, starts_in_h=-1, ends_in_h=8, rings=None, **fields):
    """An alert for fire zones, by their codes. `fields` are raw properties."""
    properties = {
        "id": f"urn:oid:made.up.{_number(event, zones, ends_in_h)}",
        "event": event,
        "status": "Actual",
        "messageType": "Alert",
        "senderName": "NWS Made-up WA",
        "sent": ago(2).isoformat(),
        "onset": ago(-starts_in_h).isoformat(),
        "expires": ago(-min(ends_in_h, 4)).isoformat(),
        "ends": ago(-ends_in_h).isoformat(),
        "affectedZones": [f"{NWS_URL}/zones/fire/{zone}" for zone in zones],
        "geocode": {"UGC": list(zones)},
        "references": [],
    }
    geometry = rings and {"type": "Polygon", "coordinates": rings}
    return {"type": "Feature", "geometry": geometry, "properties": properties | fields}


def serve_alerts(mirror, alerts=(), zones=None, *, by_point=True):
    """`zones` gives each fire zone's rings. `by_point=False` has point queries find nothing."""
    zones = zones or {}

    def zones_at(position):
        point = shapely.Point(*reversed([float(x) for x in position.split(",")]))
        return point, [
            code for code, rings in zones.items() if shapely.Polygon(*rings).covers(point)
        ]

    def is_for(item, query):
        codes = item["properties"]["geocode"].get("UGC", [])
        if "event" in query:
            return item["properties"]["event"] in query["event"].split(",")
        if "point" in query:
            point, here = zones_at(query["point"])
            inside = item["geometry"] and shapely.geometry.shape(item["geometry"]).covers(point)
            return by_point and (inside or set(here) & set(codes))
        return "zone" not in query or query["zone"] in codes

    def active(request):
        if not request.query.keys() <= {"point", "zone", "area", "status", "event"}:
            return Response.json({"status": 400, "title": "Bad Request"}, 400)
        return Response.json(_collection(item for item in alerts if is_for(item, request.query)))

    def point(request):
        position = request.path.rpartition("/")[2]
        if any(len(x.partition(".")[2]) > 4 for x in position.split(",")):
            return Response.json({"status": 400, "title": "Bad Request"}, 400)
        fire_zone = [*zones_at(position)[1], "XXZ000"][0]
        links = {
            "forecast": f"{NWS_URL}/gridpoints/XXX/1,1/forecast",
            "forecastZone": f"{NWS_URL}/zones/forecast/XXZ999",
            "fireWeatherZone": f"{NWS_URL}/zones/fire/{fire_zone}",
        }
        return Response.json({"properties": links})

    mirror.serve(f"{NWS_URL}/alerts/active", active)
    mirror.serve(f"{NWS_URL}/points", point)
    for code, rings in zones.items():
        mirror.serve(f"{NWS_URL}/zones/fire/{code}", feature("Polygon", rings, {"id": code}))


def serve_forecast(mirror, wind="5 to 15 mph", wind_from="SW", gust_mph=25, hours_ago=1, dawn=None):
    """`serve_alerts` serves the points that lead here. The first day starts at `dawn`, if given."""
    start = dawn or ago(hours_ago)
    periods = [
        {
            "name": name,
            "startTime": (start + timedelta(hours=12 * number)).isoformat(),
            "endTime": (start + timedelta(hours=12 * number + 12)).isoformat(),
            "isDaytime": number % 2 == 0,
            "temperature": 55 if number % 2 else 84,
            "temperatureUnit": "F",
            "probabilityOfPrecipitation": {"value": None},
            "windSpeed": wind,
            "windDirection": wind_from,
            "shortForecast": "Areas Of Smoke",
            "detailedForecast": f"Made up. Wind {wind}, with gusts as high as {gust_mph} mph.",
        }
        for number, name in enumerate(("Today", "Tonight", "Tomorrow", "Tomorrow Night", "Later"))
    ]
    fields = {"updateTime": ago(hours_ago).isoformat(), "elevation": {"value": 1000}}
    mirror.serve(f"{NWS_URL}/gridpoints", {"properties": fields | {"periods": periods}})


def serve_air(mirror, aqi=42, category="Good"):
    """AirNow, which takes the key `made-up-airnow-key`, and Open-Meteo."""
    local = ago(8)
    row = {
        "dateObserved": f"{local:%Y-%m-%d}",
        "hourObserved": f"{local:%H}:00",
        "localTimeZone": "PDT",
        "parameterName": "PM2.5",
        "nowcastAQI": aqi,
        "aqiCategoryName": category,
        "siteName": "Made-up Site",
        "reportingAgency": "Made-up Air District",
    }

    def airnow(request):
        if request.query.get("API_KEY") != "made-up-airnow-key":
            return Response.json({"WebServiceError": [{"Message": "Invalid API key"}]}, 401)
        return Response.json([row])

    current = {"time": f"{ago(0):%Y-%m-%dT%H}:00", "interval": 3600, "us_aqi": aqi, "pm2_5": 10.1}
    mirror.serve(AIRNOW_URL, airnow)
    mirror.serve(OPEN_METEO_URL, {"utc_offset_seconds": 0, "current": current})
