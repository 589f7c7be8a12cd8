"""Recordings with faults, and marker tables as people make them. All are made up."""

import json
import tracemalloc

import pytest

from tests.workers.trails.routes import gpx, north, track, zipped
from trailtext.errors import BadInput, TooLarge
from trailtext.queries.trail_upload import AddTrail, StagedFile
from trailtext_workers.routefiles.reader import read
from trailtext_workers.trails.assembly import assemble

LINE = [(-121.4 + i % 2 / 1000, round(47.4 + i / 200, 3)) for i in range(9)]
MILES = 2.79


def assembled(data, markers=None, column=None):
    request = AddTrail(file=StagedFile(filename="ridge", blob=""))
    table = markers and read(markers.encode(), "m.csv", as_markers=True, mile_column=column)
    [trail], notes = assemble(request, read(data, "ridge"), table)
    return trail, " ".join(notes)


def kml(*lists):
    line = "<LineString><coordinates>{}</coordinates></LineString>"
    mark = f"<Placemark><name>R</name>{line}</Placemark>"
    return f"<kml>{''.join(map(mark.format, lists))}</kml>".encode()


FORMATS = {
    "gpx": lambda points: gpx(track("R", points)),
    "kml": lambda points: kml(" ".join(f"{x},{y},0" for x, y in points)),
    "geojson": lambda points: json.dumps({"type": "LineString", "coordinates": points}).encode(),
    "csv": lambda points: ("lon,lat\n" + "".join(f"{x},{y}\n" for x, y in points)).encode(),
}


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize(
    ("at", "strays", "why"),
    [
        (4, [(0, 0)], "1 point with no position"),
        (0, [(0, 0)] * 20, "20 points with no position"),
        (4, [(180, 180)], "1 point with no position"),
        (4, [(-121.3, 47.42)], "1 point far from"),
        (4, [(121.4, 47.42), (-100, 30), (-100, 30.0001)], "3 points far from"),
        (0, [(-122.3, 47.6)] * 2, "2 points far from"),
        (9, [(-122.3, 47.6)], "1 point far from"),
    ],
)
def test_lost_fixes_and_wild_points_are_skipped_with_a_note(kind, at, strays, why):
    trail, notes = assembled(FORMATS[kind](LINE[:at] + strays + LINE[at:]))
    assert (round(trail.last_mile, 2), len(trail.starts)) == (MILES, 1)
    assert f"Skipped {why}" in notes


def test_a_point_with_no_fix_is_named_by_its_line():
    data = FORMATS["gpx"](LINE).replace(b"<trkseg>", b"<trkseg>\n<trkpt><ele>9</ele></trkpt>")
    trail, notes = assembled(data)
    assert round(trail.last_mile, 2) == MILES
    assert notes == "ridge: Skipped 1 point with no position (line 3)."


@pytest.mark.parametrize("row", ["-121.4,", ",47.42", "NaN,NaN", "-121.4,n/a", "#DIV/0!,47.42"])
def test_a_row_with_half_a_position_is_a_lost_fix(row):
    header, *rows = FORMATS["csv"](LINE).decode().splitlines()
    lines = [f"{header},ele", *(f"{each},900" for each in (*rows[:4], row, *rows[4:]))]
    trail, notes = assembled("\n".join(lines).encode())
    assert round(trail.last_mile, 2) == MILES
    assert notes == "ridge: Skipped 1 point with no position (line 6)."


def test_longitudes_with_no_minus_sign_are_warned_of():
    assert "longitude 121 east" in assembled(FORMATS["csv"]([(-x, y) for x, y in LINE]))[1]


def test_a_long_straight_stretch_is_kept_with_a_warning():
    points = [(-121, 47 + i / 10_000) for i in (*range(50), *range(1500, 1550))]
    trail, notes = assembled(FORMATS["gpx"](points))
    assert round(trail.last_mile, 1) == 10.7
    assert "runs straight for 10.0 miles from mile 0.3" in notes


@pytest.mark.parametrize("form", ["{},{},0,", "{},{},0, ", "{},{},", "{}, {}, 1200.5,\n"])
def test_kml_positions_that_are_joined_by_commas_are_all_read(form):
    def joined(points):
        return "".join(form.format(*point) for point in points)

    first_half = " ".join(f"{x},{y}" for x, y in LINE[:4])
    for data in (kml(joined(LINE)), kml(first_half, joined(LINE[3:]))):
        trail, notes = assembled(data)
        assert round(trail.last_mile, 2) == MILES
        assert "run together" in notes


def test_kml_with_decimal_commas_is_refused():
    with pytest.raises(BadInput, match="Line 1: the positions cannot be told apart"):
        assembled(kml("-121,4,47,4,0 -121,4,47,5,0"))


def test_only_a_line_that_doubles_back_is_warned_of():
    assert (
        "doubles back on itself near mile 3.5"
        in assembled(FORMATS["gpx"](north(0, 5) + north(4, 0)))[1]
    )
    switchbacks = [(-121 + i % 2 * 0.003, 47 + i * 0.0002) for i in range(60)]
    assert assembled(FORMATS["gpx"](switchbacks))[1] == ""


RIDGE = gpx(track("Ridge", north(0, 8)))
POSTS = (100, 101.4, 102.8, 104.2, 105.5)


def table(headings, cells):
    rows = (f"{i + 1},{cell},{47 + i / 50},-121\n" for i, cell in enumerate(cells))
    return f"Name,{headings},Lat,Lon\n{''.join(rows)}"


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Distance", "{}".format),
        ("Distance (mi)", "{}".format),
        ("Miles from Campo", "{} mi".format),
        ("TrailMile", "MM {}".format),
        ("Dist. (km)", lambda mile: mile * 1.609344),
        ("distance_m", lambda mile: mile * 1609.344),
        ("Mile,Km,Miles to next", lambda mile: f"{mile},{mile * 1.6},1.4"),
    ],
)
def test_the_column_of_miles_is_found_by_its_heading(heading, cell):
    trail, _ = assembled(RIDGE, table(heading, map(cell, POSTS)))
    assert (trail.first_mile, trail.last_mile) == pytest.approx((100, 105.5))


def test_two_likely_columns_need_a_choice():
    markers = table("NOBO mile,SOBO mile", (f"{mile},{200 - mile}" for mile in POSTS))
    with pytest.raises(BadInput, match=r"'NOBO mile' or 'SOBO mile'.*--mile-column"):
        assembled(RIDGE, markers)
    with pytest.raises(BadInput, match="No column is called 'Post'"):
        assembled(RIDGE, markers, "Post")
    assert assembled(RIDGE, markers, "sobo mile")[0].last_mile == pytest.approx(100)


def test_a_recorders_running_distance_makes_no_markers():
    rows = "".join(f"{x},{y},{i * 561},{i * 0.561}\n" for i, (x, y) in enumerate(LINE))
    trail, notes = assembled(f"lon,lat,distance (m),distance (km)\n{rows}".encode())
    assert (round(trail.last_mile, 2), len(trail.markers), notes) == (MILES, 0, "")


@pytest.mark.parametrize(
    ("posts", "row"),
    [
        ((0, 1.4, 2.8, 4.2, 55), r"mile 55 \(5, line 6\)"),
        ((10, *POSTS[1:]), r"mile 10 \(1, line 2\)"),
    ],
)
def test_a_marker_that_disagrees_with_the_line_is_refused_by_its_row(posts, row):
    with pytest.raises(BadInput, match=row):
        assembled(RIDGE, table("Mile", posts))


@pytest.mark.parametrize(
    ("heading", "posts", "note"),
    [
        ("Mile", (0, 14, 2.8, 4.2, 5.5), "out of order: mile 14 (2, line 3)"),
        ("Mile", (0, "", 2.8, 4.2, 5.5), "Skipped 1 point with no mile (line 3)"),
        ("Distance", (0, 2.2, 4.4, 6.7, 8.9), "If they are kilometres"),
        ("Elevation", (900, 950, 990, 1010, 1200), "names were read as miles"),
    ],
)
def test_what_was_skipped_or_guessed_in_a_marker_table_is_noted(heading, posts, note):
    assert note in assembled(RIDGE, table(heading, posts))[1]


@pytest.mark.parametrize("row", [2, 5])
def test_an_open_quotation_mark_does_not_swallow_the_rows_after_it(row):
    clean = table("Mile", POSTS).rstrip()
    with pytest.raises(BadInput, match=f"Line {row + 1} has a quotation mark"):
        assembled(RIDGE, clean.replace(f"\n{row},", f'\n"{row},'))
    two_lines = clean.replace(f"\n{row},", '\n"Spring,\nat 47.02, -121.0",')
    assert len(assembled(RIDGE, two_lines)[0].markers) == len(POSTS)


def test_a_small_archive_of_millions_of_positions_is_refused_in_little_memory():
    data = zipped(doc_kml=kml("1,1 " * (3 << 20)))
    tracemalloc.start()
    try:
        with pytest.raises(TooLarge, match="500,000 points"):
            read(data, "small.kmz")
        assert tracemalloc.get_traced_memory()[1] < 100 << 20
    finally:
        tracemalloc.stop()


def test_an_upload_keeps_the_miles_in_its_properties_and_nothing_else():
    point = {"type": "Point", "coordinates": LINE[0]}
    data = json.dumps({"type": "Feature", "geometry": point, "properties": {"mile": 3, "a": [1]}})
    [marker] = read(data.encode(), "markers", as_markers=True).features
    assert (marker.mile, marker.properties) == (3, {})
