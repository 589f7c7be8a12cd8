import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from trailtext.errors import BadInput
from trailtext_workers.geometry.mileage import GEOD
from trailtext_workers.geometry.trail import Trail

MILES_PER_DEGREE = 69.05  # of latitude, at 45 north


def northwards(*lats):
    return shapely.LineString([(-121, lat) for lat in lats])


def build(parts, markers=None):
    return Trail.build("t", "Made-up Trail", "", parts, markers)


def test_without_markers_the_line_is_measured_and_a_gap_is_not():
    trail = build([northwards(45, 45.1), northwards(45.5, 45.6)])
    assert trail.last_mile == pytest.approx(0.2 * MILES_PER_DEGREE, rel=0.001)
    part = trail.between(10, 5)
    assert (part.first_mile, part.last_mile, len(part.geometry.geoms)) == (5, 10, 2)
    assert part.geometry.length == pytest.approx(5 / MILES_PER_DEGREE, rel=0.001)
    assert trail.nearest(-121, 45.25)[1] == pytest.approx(0.15 * 111_140, rel=0.001)


def test_markers_set_the_miles_and_the_order_and_direction_of_parts():
    markers = [(100 + 10 * step, -121.0001, 45 + step / 10) for step in range(7)]
    trail = build([northwards(45.4, 45.6), northwards(45.3, 45.0)], markers[::-1])
    assert trail.lat.tolist() == [45.0, 45.3, 45.4, 45.6]
    assert trail.miles == pytest.approx([100, 130, 140, 160])
    assert trail.point_at(115).y == pytest.approx(45.15)
    assert trail.point_at(132).y == pytest.approx(45.3)  # in the gap
    assert trail.between(131, 132).geometry.length == 0


def test_a_stray_or_misnumbered_marker_is_left_out():
    good = [(mile, -121, 45 + mile / 100) for mile in range(11)]
    line = northwards(*np.linspace(45, 45.1, 50))
    trail = build([line], [*good, (2.5, -121, 45.085), (3.5, -120, 45.035), (np.nan, 0, 0)])
    assert trail.markers[:, 0].tolist() == list(range(11))
    assert trail.point_at(2.5).y == pytest.approx(45.025)


def test_markers_on_a_stretch_walked_twice_each_find_their_own_leg():
    there = np.linspace(45, 45.1, 11)
    lats = [*there, *there[-2::-1]]
    trail = build([northwards(*lats)], [(mile, -121, lat) for mile, lat in enumerate(lats)])
    assert trail.miles == pytest.approx(range(21))


def test_a_trail_needs_a_line():
    with pytest.raises(BadInput, match="no line"):
        build([northwards(45, 45)])


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_the_nearest_point_agrees_with_a_search_of_every_step(seed):
    random = np.random.default_rng(seed)
    walk = np.array([-121, 47]) + random.normal(0, 0.003, (700, 2)).cumsum(axis=0)
    trail = build([shapely.LineString(walk[:300]), shapely.LineString(walk[350:])])
    lon, lat = np.array([-121, 47]) + random.normal(0, 0.1, 2)
    steps = shapely.get_coordinates(trail.geometry.segmentize(0.0002))
    brute = GEOD.inv(*np.broadcast_arrays(lon, lat, *steps.T))[2].min()
    assert trail.nearest(lon, lat)[1] == pytest.approx(brute, rel=0.005, abs=12)
