import csv

import numpy as np
import pytest

from tests.shared import shared
from tests.standins.arcgis import serve_pct
from trailtext.errors import Unavailable
from trailtext.geography.trails import profiles
from trailtext_cli.sample.arcgis import ArcGISLayer, feature
from trailtext_workers.feeds import long_trails, snapshots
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
