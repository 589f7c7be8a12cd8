import random

import pyproj
import pytest
import requests
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from trailtext.geography.trails import profiles
from trailtext_cli.sample.feeds import sample_feeds
from trailtext_cli.sample.fires import sample_fires
from trailtext_cli.sample.outline import outline
from trailtext_cli.sample.server import FeedServer
from trailtext_cli.sample.trail import CENTERLINE_URL, MARKERS_URL, position_at, sample_trail


def acres(shape):
    return abs(pyproj.Geod(ellps="WGS84").geometry_area_perimeter(shape)[0]) / 4046.856


@settings(max_examples=25)
@given(st.integers(), st.floats(5, 100_000))
def test_an_outline_is_a_valid_polygon_of_the_size_asked(seed, size):
    shape = shapely.Polygon(outline(-121, 47, size, random.Random(seed)))
    assert shape.is_valid
    assert acres(shape) == pytest.approx(size, rel=0.01)


def test_each_fire_repairs_to_its_reported_size():
    for sample in sample_fires():
        if sample.rings:
            shape = shapely.make_valid(shapely.Polygon(sample.rings[0], sample.rings[1:]))
            area = acres(shapely.orient_polygons(shape))
            assert area == pytest.approx(sample.fire.acres, rel=0.01)


def test_washington_has_a_fire_across_the_trail_a_planned_burn_and_a_bare_point():
    trail = shapely.geometry.shape(sample_trail()[CENTERLINE_URL].features[0]["geometry"])
    fires = [sample for sample in sample_fires() if sample.fire.state == "WA"]
    across = [s.fire.name for s in fires if s.rings and trail.crosses(shapely.Polygon(s.rings[0]))]
    assert across == ["Tin Kettle"]
    assert any(sample.fire.category == "RX" for sample in fires)
    assert any(not sample.rings for sample in fires)


def test_the_trail_passes_through_the_real_places_with_a_marker_each_half_mile():
    stevens = next(place for place in profiles()["pct"].landmarks if place.name == "Stevens Pass")
    assert position_at(stevens.mile) == pytest.approx((stevens.lon, stevens.lat))
    miles = [row["properties"]["Mile"] for row in sample_trail()[MARKERS_URL].features]
    assert miles == [half / 2 for half in range(1, 5312)]


def test_sample_mode_has_no_tiles():
    with FeedServer(sample_feeds()) as server:
        path = "basemap.nationalmap.gov/arcgis/rest/services/USGSTopo/MapServer/tile/1/0/0"
        assert requests.get(f"{server.url}/{path}").status_code == 404
