import csv
from dataclasses import replace

import numpy as np
import pytest

from tests.shared import shared
from tests.standins.arcgis import serve_pct
from tests.standins.places import recorded_at_markers, serve_markers
from tests.workers.places.conftest import give_up_on
from tests.workers.places.scene import summary
from trailtext.errors import Unavailable
from trailtext.geography.trails import example_mile, profiles
from trailtext.records.trail import UploadedTrail
from trailtext_cli.sample.arcgis import ArcGISLayer, feature
from trailtext_cli.sample.trail import sample_trail
from trailtext_workers.feeds import gnis, lands, long_trails, snapshots
from trailtext_workers.feeds.registry import feeds
from trailtext_workers.geometry.mileage import GEOD
from trailtext_workers.places import trail_catalogue as catalogue
from trailtext_workers.places.gazetteer import towns_in
from trailtext_workers.places.resolve import resolve

PCT = profiles()["pct"]
OLD_NAMING = PCT.markers.urls[1].format(year=2024)


def serve_made_up(mirror, miles, lon=-121):
    """Three miles of markers to each mile of line, which comes in pieces that run both ways."""
    pieces = [[[-121, 46], [-121, 45.5]], [[-121, 45], [-121, 45.2]]]
    lines = [
        feature("MultiLineString", pieces, {}),
        feature("LineString", [[-121, 45.5], [-121, 45.2]], {}),
    ]
    mirror.serve(PCT.line.url, ArcGISLayer(lines))
    points = [feature("Point", [lon, 45 + mile / 200], {"Mile": mile}) for mile in miles]
    mirror.serve(OLD_NAMING, ArcGISLayer(points))


def test_miles_come_from_the_newest_markers_that_exist(bare, mirror):
    serve_made_up(mirror, range(200, -1, -1))
    snapshots.refresh(bare, long_trails.FEEDS["pct"])
    trail = catalogue.by_id(bare, "pct")
    assert (len(trail.starts), trail.first_mile, round(trail.last_mile)) == (1, 0, 200)
    assert trail.point_at(150).y == pytest.approx(45.75, abs=0.001)
    assert trail.crossings == ()
    assert catalogue.by_id(bare, "pct") is trail


@pytest.mark.parametrize(
    ("miles", "lon", "reason"),
    [
        ([], -121, "no PCT mile markers"),
        (range(200), -120, "do not lie"),
        ([1, 2, 199], -121, "197"),
    ],
)
def test_the_line_is_never_measured_in_place_of_markers(bare, mirror, miles, lon, reason):
    serve_made_up(mirror, miles, lon)
    with pytest.raises(Unavailable, match=reason):
        snapshots.refresh(bare, long_trails.FEEDS["pct"])


def test_the_recorded_trail_agrees_with_its_sections_and_the_landmarks(bare, mirror):
    serve_pct(mirror, recorded=True)
    snapshots.refresh(bare, long_trails.FEEDS["pct"])
    trail = catalogue.by_id(bare, "pct")
    assert len(trail.markers) == 5311
    assert (np.diff(trail.miles) >= 0).all()

    here = resolve(bare, "mile 2400").place
    assert (here.lat, here.lon) == pytest.approx((47.43343, -121.39741), abs=1e-4)
    towns = towns_in((-122, 47, -121, 48))
    nearest = min(towns, key=lambda town: GEOD.inv(town.lon, town.lat, here.lon, here.lat)[2])
    assert nearest.name == "Snoqualmie Pass"
    assert trail.between(2380, 2460).crossings == (("I-90", 2396.3, "Snoqualmie Pass"),)

    for row in csv.DictReader(
        shared("samples/geo/pcta/sections_derived.csv").read_text().splitlines()
    ):
        stretch = resolve(bare, f"{row['state']} Section {row['letter']}").place.stretch
        ends = float(row["start_mile"]), float(row["end_mile"])
        assert (stretch.from_mile, stretch.to_mile) == pytest.approx(ends, abs=0.25)
    for mark in profiles()["pct"].landmarks:
        mile, off_m = trail.nearest(mark.lon, mark.lat)
        assert mark.mile is None or mile == pytest.approx(mark.mile, abs=0.5), mark.name
        assert off_m < mark.precision_m or not mark.on_trail, mark.name


def test_the_at_is_measured_from_its_recorded_markers_with_their_long_steps(bare, mirror):
    serve_markers(mirror, "at", recorded_at_markers())
    snapshots.refresh(bare, long_trails.FEEDS["at"])
    here = resolve(bare, "AT nobo mile 1000").place
    assert (here.name, here.stretch.heading, here.state) == ("AT mile 1000", "northbound", "VA")
    assert (round(here.lat, 4), round(here.lon, 4)) == (39.0716, -77.9146)
    assert len(catalogue.by_id(bare, "at").markers) == 201  # 1030 and 1030.5 are 1.08 miles apart
    assert resolve(bare, "39.0717, -77.9146").place.stretch.trail_id == "at"
    assert summary(bare, "im at mile 970 on the appalachian trail") == "AT mile 970"
    assert summary(bare, "now at mile 1012", place=here) == "AT mile 1012"
    give_up_on(bare, gnis.GNIS, *lands.FEEDS)
    assert summary(bare, "leaving harpers ferry nobo", place=here) == "AT mile 1025.5"
    assert summary(bare, "front royal to harpers ferry", place=here).startswith("AT Front Royal")
    assert summary(bare, "mile 2400", place=here) == "not_found"


def test_the_cdt_keeps_only_its_primary_route_and_drops_a_stray_marker(bare, mirror):
    main = [(n / 2, -107, 37 + n / 150) for n in range(200)]
    main[50] = (25, -100, 37)
    others = [(n / 2, -105.7, 40 + n / 150, "CDT Tonahutu Creek Route") for n in range(20)]
    serve_markers(mirror, "cdt", others + main)
    snapshots.refresh(bare, long_trails.FEEDS["cdt"])
    assert {resolve(bare, f"CDT mile {mile}").place.lon for mile in (3, 25)} == {-107}
    counted = resolve(bare, "cdt sobo 10").place.stretch
    assert (counted.from_mile, counted.counted_from["en"]) == (89.5, "Canada")

    serve_markers(mirror, "cdt", main[:20] + main[100:])
    with pytest.raises(Unavailable, match="leave out 40 miles"):
        snapshots.refresh(bare, long_trails.FEEDS["cdt"])


def test_markers_that_have_moved_are_read_from_a_setting(bare, mirror):
    url = "https://services9.arcgis.com/made-up/FeatureServer/3"
    serve_markers(mirror, "at", [(n / 2, -78, 39 + n / 150) for n in range(9)], url)
    settings = bare.settings.model_copy(
        update={"trail_marker_urls": f"at={url}", "home_trail": "AT"}
    )
    moved = replace(bare, runtime=replace(bare.runtime, settings=settings))
    snapshots.refresh(moved, long_trails.FEEDS["at"])
    assert resolve(moved, "mile 3").place.name == "AT mile 3"
    assert [feeds(settings)[name].on_demand for name in ("at", "pct")] == [False, True]


def test_help_texts_teach_the_home_trail():
    box = {
        "credit": "",
        "length_miles": 9,
        "gaps": 0,
        "markers": 0,
        "bbox": (0, 0, 1, 1),
        "blob": "",
    }
    own = UploadedTrail(id="own-j", name="Juniper Trail", from_mile=0, to_mile=76, **box)
    homes = ["PCT", "appalachian trail", "Juniper Trail", "no such trail"]
    taught = [example_mile(home, [own])["en"] for home in homes]
    assert taught == ["PCT mile 2400", "AT mile 1000", "mile 38", "mile 100"]


@pytest.mark.parametrize("name", ["AT", "CDT"])
def test_sample_mode_has_every_trail_with_markers(bare, mirror, name):
    for url, layer in sample_trail().items():
        mirror.serve(url, layer)
    snapshots.refresh(bare, long_trails.FEEDS[name.lower()])
    assert resolve(bare, f"{name} mile 2000").place.name == f"{name} mile 2000"
