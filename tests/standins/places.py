"""Made-up replies in the schemas of the Census geocoder, long trails' markers and public lands."""

import io
import zipfile

import shapely

from tests.shared import shared
from trailtext.geography.trails import profiles
from trailtext_cli.sample.arcgis import ArcGISLayer, feature
from trailtext_cli.sample.server import Response
from trailtext_workers.feeds import census, lands


def serve_place_data(mirror):
    serve_addresses(mirror, {"1600 PENNSYLVANIA AVE NW, WASHINGTON, DC, 20502": (-77.03, 38.89)})
    for trail_id in ("at", "cdt"):
        serve_markers(mirror, trail_id, [(n / 2, -107, 37 + n / 150) for n in range(20)])
    for layer in lands.LAYERS:
        serve_lands(mirror, layer, {"Made-up Wilderness": (-107, 37, -106.9, 37.1)})


def serve_addresses(mirror, known):
    """`known` gives a longitude and latitude for each address. The house number finds it."""

    def answer(request):
        address = request.query.get("address", "")
        if not 0 < len(address) <= 100 or request.query.get("benchmark") != "Public_AR_Current":
            errors = ["Address cannot be empty and cannot exceed 100 characters"]
            return Response.json({"errors": errors, "status": "400"}, 400)
        rows = [
            {"matchedAddress": matched, "coordinates": {"x": lon, "y": lat}}
            for matched, (lon, lat) in known.items()
            if matched.split()[0] == address.split()[0]
        ]
        return Response.json({"result": {"addressMatches": rows}})

    mirror.serve(census.URL, answer)


def serve_markers(mirror, trail_id, markers, url=None):
    """Each is a mile, a longitude and a latitude, and on the CDT perhaps another route's label."""
    layer = profiles()[trail_id].markers
    rows = [
        feature(
            "Point", [lon, lat], {layer.mile_field: mile, "Label": (*label, "CDT Primary Route")[0]}
        )
        for mile, lon, lat, *label in markers
    ]
    mirror.serve(url or layer.urls[0], ArcGISLayer(rows))


def zipped(table):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("Text/DomesticNames_National.txt", table)
    return buffer.getvalue()


def serve_lands(mirror, layer, boxes):
    rows = [
        feature(
            "Polygon", [list(shapely.box(*box).exterior.coords)], {layer.name_field.lower(): name}
        )
        for name, box in boxes.items()
    ]
    mirror.serve(layer.url, ArcGISLayer(rows))


def recorded_at_markers():
    """Miles 950 to 1050, the longest unbroken run that the sample has around mile 1000."""
    table = shared("samples/wider/trails/DERIVED_at_half_mile_markers_2026-08-05.csv").read_text()
    rows = [list(map(float, line.split(","))) for line in table.splitlines()[1:]]
    return [(mile, lon, lat) for mile, lat, lon in rows if 950 <= mile <= 1050]
