"""The files written here are made up."""

import json
import random
import struct

import pytest
import shapely

from tests.shared import shared
from tests.workers.trails.routes import gpx, north, track, waypoint, zipped
from trailtext.errors import BadInput, TooLarge
from trailtext.queries.trail_upload import AddTrail, StagedFile
from trailtext_workers.routefiles.reader import read
from trailtext_workers.trails.assembly import assemble

NAME = "Cañón Trail"
LINE = north(0, 3)
GPX = gpx(waypoint("Mile 0", LINE[0]), waypoint("Mile 2", LINE[3]), track(NAME, LINE)).decode()
KML = (
    '<?xml version="1.0" encoding="UTF-8"?><kml><Document><Folder><Placemark>'
    f"<name>{NAME}</name><MultiGeometry><Point><coordinates>-121,47</coordinates></Point>"
    f"<LineString><coordinates>\n{' '.join(f'{x}, {y},0' for x, y in LINE)}\n</coordinates>"
    "</LineString></MultiGeometry></Placemark></Folder></Document></kml>"
)
GX_TRACK = (
    f"<kml><Placemark><name>{NAME}</name><gx:MultiTrack><gx:Track><gx:coord/>"
    f"{''.join(f'<gx:coord>{x} {y} 9</gx:coord>' for x, y in LINE)}"
    "</gx:Track></gx:MultiTrack></Placemark></kml>"
)
SHAPE = {"type": "LineString", "coordinates": [[x, y, 900, 946684800000] for x, y in LINE]}
FEATURES = [
    {"type": "Feature", "properties": {"title": "Folder"}, "geometry": None},
    {"type": "Feature", "properties": {"title": NAME}, "geometry": SHAPE},
]
GEOJSON = json.dumps({"type": "FeatureCollection", "features": FEATURES}, ensure_ascii=False)
CSV = "track,lat,lon\n" + "".join(f"{NAME},{y},{x}\n" for x, y in LINE)
TEXTS = {"gpx": GPX, "kml": KML, "gx": GX_TRACK, "geojson": GEOJSON, "csv": CSV}


def lines(data):
    found = read(data if isinstance(data, bytes) else data.encode(), "ROUTE.TXT").features
    return [(f.name, list(piece.coords)) for f in found for piece in f.pieces("LineString")]


@pytest.mark.parametrize("kind", TEXTS)
def test_every_format_reads_alike_in_every_encoding_whatever_its_extension(kind):
    text = "\r\n" + TEXTS[kind].replace("\n", "\r\n")
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"):
        assert lines(text.encode(encoding)) == [(NAME, LINE)], encoding


@pytest.mark.parametrize(
    "name", ["gaia_route.gpx", "google_earth_tracks.kml", "caltopo_export.json"]
)
def test_a_real_export_saved_again_on_windows_has_the_same_lines(name):
    text = shared(f"samples/geo/routes/{name}").read_text("utf-8")
    assert lines(text.encode("utf-16")) == lines(text.encode("utf-8-sig")) == lines(text) != []


def test_a_kmz_is_read_whatever_its_kml_is_called():
    assert lines(zipped(icon_png=b"\x89PNG", Route_KML=KML)) == [(NAME, LINE)]


def test_projected_geojson_is_turned_into_degrees():
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32610"}}
    shape = {"type": "Point", "coordinates": [500000, 5205164], "crs": crs}
    [feature] = read(json.dumps(shape).encode(), "utm.geojson").features
    assert (feature.shape.x, feature.shape.y) == pytest.approx((-123, 47), abs=1e-4)


@pytest.mark.parametrize(
    "text",
    [
        "mile,lat,lon\n1234.5,47.5,-121.25\n",
        "Markers, 2026\n\nMile;Latitude;Longitude\n1234,5;47,5;-121,25\n;;\nTotal;;\n",
        "name,mile,lat,lon\n,mi,deg,deg\n,1234.5,47.5,-121.25\nTotal,1234.5,47.5,-121.25\n",
        "sep=;\nLON;LAT;MILE\n-121,25;47,5;1.234,5\n",
        '"Mile marker", "Lat (°)", "Long (°)"\r"1,234.5", "47.5° N", "121.25 W"\r',
        "X\tY\tMileage\n−121.25\t47.5\t1 234.5\n",
        'lat,lon,mile\n"47,5","-121,25","1234,5"\n',
    ],
)
def test_a_csv_is_read_as_spreadsheets_save_it(text):
    [marker] = read(text.encode(), "markers.csv").features
    assert (marker.shape, marker.mile) == (shapely.Point(-121.25, 47.5), 1234.5)


def test_a_csv_of_named_places_makes_no_line():
    assert lines("name,lat,lon\nCamp,47,-121\nLake,47.01,-121\nPass,47.02,-121\n") == []


def test_a_csv_track_is_split_where_it_jumps():
    rows = "".join(f"{y},{x}\n" for x, y in north(0, 3) + north(20, 23))
    assert lines("lat,lon\n" + rows) == [("", north(0, 3)), ("", north(20, 23))]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(1, 99)), "not text"),
        (GPX[:-30].encode(), "cut off"),
        (GEOJSON[:-9].encode(), "cut off"),
        (zipped(doc_kml=KML)[:-40], "damaged"),
        (zipped(trail_shp="x"), "no KML"),
        (b"<html><body>Sign in</body></html>", "neither GPX nor KML"),
        (b"<kml><NetworkLink/></kml>", "only links"),
        (b'{"error": {"code": 400}}', "not GeoJSON"),
        (b"47.1,-121.1\n47.2,-121.2\n", "header row"),
        (b"lat,lon\n47,-121\n47 25 30,-121\n", "Line 3: '47 25 30' is not a latitude"),
        (b"lat,lon\n47,5,-121,25\n", "Line 2 has more cells"),
        (b"lat,lon\n-121,47\n", "swapped"),
        (b"lat,lon,mile\n47,-121,soon\n", "Line 2: 'soon' is not a number"),
        (b'<gpx><wpt lat="91" lon="1"/></gpx>', "not on Earth"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(data, cause):
    with pytest.raises(BadInput, match=f"^mine.gpx: .*{cause}"):
        read(data, "mine.gpx")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_are_never_expanded(encoding, tmp_path):
    (tmp_path / "note.txt").write_text("private")
    for entity in ('"text"', f'SYSTEM "{(tmp_path / "note.txt").as_uri()}"'):
        text = f"<!DOCTYPE gpx [<!ENTITY a {entity}>]><gpx>{track('&a;', LINE)}</gpx>"
        for data in (text.encode(encoding), zipped(doc_kml=text.encode(encoding))):
            with pytest.raises(BadInput, match="entities"):
                read(data, "route.gpx")


@pytest.mark.parametrize("depth", [70, 100_000])
def test_deep_nesting_is_refused(depth):
    for text in ("<kml>" + "<Folder>" * depth, "[" * depth + "]" * depth):
        with pytest.raises(TooLarge, match="64 levels"):
            read(text.encode(), "deep")


@pytest.mark.parametrize(
    ("head", "item", "tail"),
    [
        ("<gpx>", "<wpt/>", "</gpx>"),
        ("<kml>", "<Point/>", "</kml>"),
        ('{"type":"MultiPoint","coordinates":[', "[1,2],", "[1,2]]}"),
        ("lat,lon\n", "1,2\n" * 5, ""),
    ],
    ids=["gpx", "kml", "geojson", "csv"],
)
def test_too_many_shapes_or_rows_are_refused(head, item, tail):
    with pytest.raises(TooLarge, match=r"more than [15]00,000"):
        read((head + item * 100_001 + tail).encode(), "many")


def test_an_archive_is_held_to_its_unzipped_size_even_if_it_understates_it():
    data = zipped(doc_kml=b" " * (51 << 20))
    with pytest.raises(TooLarge, match="50 MB"):
        read(data, "big.kmz")
    with pytest.raises(BadInput, match="damaged"):
        read(data.replace(struct.pack("<I", 51 << 20), struct.pack("<I", 1000)), "big.kmz")


def damaged(data, chance):
    tokens = [b"null", b"[]", b"{}", b"1e999", b"nan", b'"', b",", b";", b"\n", b"-", b"90", b"&"]
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 5])):
        at, start = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        patches = [b"", chance.randbytes(1), chance.choice(tokens), data[start : start + 60]]
        data[at : at + chance.choice([0, 1, 1, 4, 30])] = chance.choice(patches)
    return bytes(data)


AREA = '{"type":"MultiPolygon","coordinates":[[[[0,0],[1,0],[1,1],[0,0]],[[0,0],[1,1],[0,0]]]]}'
MARKERS = "name;mile;lat;lon\n" + "".join(f"a;{i};{y};{x}\n" for i, (x, y) in enumerate(LINE))
SEEDS = [*(text.encode() for text in (*TEXTS.values(), AREA, MARKERS)), zipped(doc_kml=KML)]


def test_a_damaged_file_gives_a_trail_or_a_refusal_and_never_a_crash():
    chance, outcomes = random.Random(4), set()
    request = AddTrail(file=StagedFile(filename="fuzz", blob=""))
    for data in [damaged(seed, chance) for seed in SEEDS for _ in range(300)]:
        try:
            trails, _ = assemble(request, read(data, "fuzz"), None)
        except BadInput:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert all(trail.last_mile >= trail.first_mile for trail in trails), data
    assert outcomes == {"read", "refused"}
