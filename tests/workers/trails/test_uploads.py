import pytest

from tests.shared import shared
from tests.workers.trails.routes import gpx, north, track, waypoint
from trailtext.errors import BadInput, NotFound
from trailtext.queries.trail_upload import AddTrail, StagedFile
from trailtext_workers.context import Context
from trailtext_workers.places import trail_catalogue as catalogue
from trailtext_workers.queries.trail_upload import answer
from trailtext_workers.routefiles.reader import read
from trailtext_workers.trails import uploads
from trailtext_workers.trails.assembly import assemble

RIDGE = gpx(track("Ridge Trail", north(0, 10)))
TWO = gpx(track("Main", north(0, 10)), track("Lake", north(0, 5, lon=-120)))
BLUE_HILLS = {"BIG LOOP": 10.0, "BUCK HILL": 11.3, "SHORT LOOP": 11.5}


def staged(name):
    return StagedFile(filename=name, blob=f"uploads/{name}")


def assembled(data, markers=None, **options):
    request = AddTrail(file=staged("My_Route.GPX"), markers=markers and staged("m.csv"), **options)
    return assemble(
        request, read(data, "file"), markers and read(markers, "m.csv", as_markers=True)
    )


def miles(trails):
    return {trail.name: pytest.approx(trail.last_mile, abs=0.06) for trail in trails}


@pytest.fixture
def context(runtime):
    return Context.open(runtime)


@pytest.fixture
def upload(runtime):
    worker = Context.open(runtime)

    def upload(data, **options):
        runtime.blobs.put("uploads/route.gpx", data)
        return answer(AddTrail(file=staged("route.gpx"), **options), worker)

    return upload


@pytest.mark.parametrize(
    ("filename", "expected"),
    [
        ("alltrails_recording.gpx", {"Afternoon hike": 5.6}),
        ("caltopo_export.json", {"Lost horse main wall approach": 0.7, "Trapper Peak": 4.0}),
        ("caltopo_tracks.gpx", BLUE_HILLS),
        ("gaia_route.gpx", {"Yolo Route": 1.9}),
        ("garmin_basecamp_jefferson_park.GPX", {"Jefferson Park via Sentiel Hills": 12.6}),
        ("google_earth_tracks.kml", BLUE_HILLS),
        ("google_earth_tracks_rezipped.kmz", BLUE_HILLS),
        ("strava_recording.gpx", {"Winter Rusk": 7.6}),
        (
            "halfmile_wa_j_with_alternates.gpx",
            {
                "WA Sec J": 69.4,
                "WA Sec J - Cathedral Alternate": 8.95,
                "WA Sec J - Goldmeyer Alternate": 25.2,
                "WA Sec J - Goldmeyer Spur Trail": 0.3,
            },
        ),
    ],
)
def test_each_line_of_a_real_export_is_its_own_trail(filename, expected):
    trails, notes = assembled(shared(f"samples/geo/routes/{filename}").read_bytes())
    assert miles(trails) == expected
    # Those that were recorded on a walk really do retrace their steps.
    is_recorded = not filename.startswith(("caltopo_export", "gaia", "halfmile"))
    assert {"doubles back" in note for note in notes} == ({True} if is_recorded else set())


def test_a_file_with_no_line_says_what_it_holds():
    with pytest.raises(BadInput, match=r"has no line\. It holds only 1 area"):
        assembled(shared("samples/geo/routes/caltopo_polygon_only.kml").read_bytes())


def test_one_name_for_several_lines_needs_a_choice():
    with pytest.raises(BadInput, match=r'holds "Main" \(6.9 mi\), "Lake" \(3.5 mi\)'):
        assembled(TWO, name="Ours")
    with pytest.raises(BadInput, match="No line is called 'River'"):
        assembled(TWO, lines=["River"])
    trails, notes = assembled(TWO, name="Ours", lines=["lake"])
    assert (miles(trails), notes) == ({"Ours": 3.5}, ['Left out: "Main" (6.9 mi).'])
    assert miles(assembled(TWO, name="main")[0]) == {"main": 6.9}


def test_lines_taken_together_are_not_bridged():
    [trail], _ = assembled(TWO, name="Ours", lines=["*"])
    assert (miles([trail]), len(trail.starts)) == ({"Ours": 10.4}, 2)


def test_namesakes_are_one_line_only_if_they_meet():
    meeting = gpx(track("", north(5, 0)), track("", north(5, 10)))
    apart = gpx(track("Hike", north(0, 5)), track("Hike", north(0, 10, lon=-120)))
    assert miles(assembled(meeting)[0]) == {"My Route": 6.9}
    assert miles(assembled(apart)[0]) == {"Hike 1": 3.5, "Hike 2": 6.9}


@pytest.mark.parametrize(
    "names", [("Mile 100", "Mile 108"), ("MM100", "108 mi"), ("km 160,934", "Camp, KM 173.809")]
)
def test_markers_in_the_file_set_the_miles_and_the_direction(names):
    line = north(0, 10)
    ends = waypoint(names[0], line[-1]), waypoint(names[1], line[0])
    others = waypoint("3 Mile Creek", line[4]), waypoint("104", line[2])
    [trail], notes = assembled(gpx(track("Ridge", line), *ends, *others))
    assert trail.point_at(102).y == pytest.approx(47.075, abs=1e-4)
    assert not notes


def test_a_marker_file_may_hold_bare_numbers_and_strays_are_counted():
    points = {"0020": (-121, 47), "0026-5": (-121, 47.1), "0090": (-119, 48)}
    [trail], notes = assembled(RIDGE, gpx(*(waypoint(*point) for point in points.items())))
    assert (trail.first_mile, trail.last_mile) == pytest.approx((20, 26.5))
    assert "1 of 3 mile markers are not used" in notes[1]


@pytest.mark.parametrize(
    ("markers", "cause"),
    [
        (b"mile,lat,lon\n1,40,-100\n2,40.01,-100\n", "do not lie along Ridge Trail"),
        (b"name,lat,lon\nCamp,47,-121\n", "m.csv has no mile markers"),
        (b"mile,lat,lon\n", "m.csv has no mile markers"),
    ],
)
def test_useless_markers_are_refused(markers, cause):
    with pytest.raises(BadInput, match=cause):
        assembled(RIDGE, markers)


def test_markers_alone_make_a_line_in_mile_order_that_bridges_no_gap():
    rows = "".join(f"{mile},{47 + mile / 69},-121\n" for mile in (2, 0, 31, 1, 30))
    [trail], notes = assembled(f"mile,lat,lon\n{rows}".encode())
    assert (trail.first_mile, trail.last_mile) == pytest.approx((0, 31))
    assert list(trail.starts) == [0, 3]
    assert "marker to marker" in notes[0]
    with pytest.raises(BadInput, match="more than 5 miles apart"):
        assembled(b"mile,lat,lon\n0,47,-121\n20,47.3,-121\n")


def test_a_trail_is_found_by_its_longest_name_and_where_it_stands(context, upload):
    assert uploads.find(context, "Ridge Trail") is None
    upload(RIDGE, aliases=["RT", "Lake"])
    upload(RIDGE, name="Devil's Cañón (Ridge Trail)")
    expected = {
        "the ridge trail": ("Ridge Trail", "ridge trail"),
        "RT, mile 2.5-4": ("Ridge Trail", "RT"),
        "ridge mile 3": ("Ridge Trail", "ridge"),
        "devils canon (ridge trail) mile 1": (
            "Devil's Cañón (Ridge Trail)",
            "devils canon (ridge trail)",
        ),
        "mile 3 of the Ridge Trail": ("Ridge Trail", "Ridge Trail"),
        "RT Etna to Belden": ("Ridge Trail", "RT"),
        "Devil’s Can\u0303o\u0301n Ridge Trail": (
            "Devil's Cañón (Ridge Trail)",
            "Devil’s Can\u0303o\u0301n Ridge Trail",
        ),
        "Ridge": None,
        "Eagle Ridge Trail": None,
        "Lake Tahoe": None,
        "Crater Lake": None,
        "Partridge Trail": None,
        "Portland": None,
    }
    for text, meant in expected.items():
        found = uploads.find(context, text)
        assert (found and (uploads.load(context, found[0]).name, text[slice(*found[1])])) == meant


def test_replacing_or_removing_a_trail_takes_effect_at_once_in_other_workers(context, upload):
    [first] = upload(RIDGE, aliases=["Old"]).trails
    assert catalogue.by_name(context, "old", None).last_mile == pytest.approx(6.9, abs=0.05)
    [second] = upload(gpx(track("RIDGE trail", north(0, 20))), aliases=["New"]).trails
    assert uploads.find(context, "old") is None
    assert catalogue.by_name(context, "new", None).last_mile == pytest.approx(13.8, abs=0.05)
    assert list(context.runtime.blobs.listing("trails/")) == [second.blob]
    context.runtime.tables.trails.delete(first.id)
    assert uploads.find(context, "new") is None
    with pytest.raises(NotFound):
        catalogue.by_id(context, first.id)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (RIDGE[:-20], {"name": "Ridge Trail"}, "cut off"),
        (RIDGE, {"name": "Other", "aliases": ["rt"]}, "already means Ridge Trail"),
        (RIDGE, {"name": "2400"}, "would not tell"),
        (gpx(track("Fine", north(0, 2)), track("RT", north(5, 7))), {}, "already means"),
    ],
    ids=["broken", "alias taken", "only a number", "second line"],
)
def test_a_refused_upload_changes_nothing(runtime, upload, data, options, cause):
    upload(RIDGE, aliases=["RT"])
    before = list(runtime.tables.trails.scan()), runtime.blobs.listing("trails/")
    with pytest.raises(BadInput, match=cause):
        upload(data, **options)
    assert (list(runtime.tables.trails.scan()), runtime.blobs.listing("trails/")) == before


def test_the_operators_copy_of_a_long_trail_answers_to_its_initials(context, upload, mirror):
    upload(RIDGE, name="John Muir Trail")
    assert catalogue.by_name(context, "JMT", None).id == "own-john-muir-trail"
    assert mirror.count() == 0
