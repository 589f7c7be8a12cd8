import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.workers.analysis.ground import GEOD, at, disc, hazards, offset
from trailtext.types import METRES_PER_MILE
from trailtext_workers.analysis.nearby import search, within
from trailtext_workers.geometry.geodesy import compass, tenths

KINDS = ("point", "points", "line", "area")


def miles_to(shape, origin, radius_miles=500):
    return within(hazards([shape]), at(origin), radius_miles)["distance_miles"].tolist()


def made_up(rng, kind, lon, lat, size_miles):
    """A few vertices and long edges. Longitudes run on past 180, for `wrapped` to cut."""
    count = {"point": 1, "points": 3}.get(kind, 5)
    bearings = (np.arange(count) + rng.uniform(0, 0.9, count)) * 360 / count
    xy = np.array([offset(lon, lat, b, size_miles * rng.uniform(0.3, 1)) for b in bearings])
    xy[:, 0] = lon + (xy[:, 0] - lon + 180) % 360 - 180
    build = {"line": shapely.LineString, "area": shapely.Polygon}.get(kind, shapely.MultiPoint)
    return shapely.Point(xy[0]) if count == 1 else shapely.make_valid(build(xy))


def wrapped(shape):
    world = shapely.box(-180, -90, 180, 90)
    turns = [
        shapely.transform(shape, lambda xy, t=t: xy + np.array([t, 0])) for t in (-360, 0, 360)
    ]
    return shapely.union_all([turn.intersection(world) for turn in turns])


def edges_of(shape):
    xy = shapely.get_coordinates(shape)
    return zip(xy, xy if "Point" in shape.geom_type else xy[1:], strict=False)


def brute_force(first, second):
    """Every pair of edges, by ever finer grids of geodesics. It shares no code with the ruler."""
    if first.intersects(second):
        return 0
    pairs = np.array([(*a, *b) for a in edges_of(first) for b in edges_of(second)])
    shares = np.full((len(pairs), 2), 0.5)
    grid = np.array([(s, t) for s in np.linspace(-1, 1, 7) for t in np.linspace(-1, 1, 7)])
    for width in 0.5 ** np.arange(1, 13):
        tried = np.clip(shares[:, None] + grid * width, 0, 1)
        a, b = (
            pairs[:, None, 2 * n]
            + tried[..., [n]] * (pairs[:, None, 2 * n + 1] - pairs[:, None, 2 * n])
            for n in (0, 1)
        )
        metres = GEOD.inv(a[..., 0], a[..., 1], b[..., 0], b[..., 1])[2]
        shares = tried[np.arange(len(pairs)), metres.argmin(axis=1)]
    return metres.min() / METRES_PER_MILE


@settings(max_examples=100)
@given(
    seed=st.integers(0, 2**32),
    lon=st.one_of(st.floats(-180, 180), st.floats(178, 180)),
    lat=st.floats(-60, 72),
    place_kind=st.sampled_from(KINDS),
    hazard_kind=st.sampled_from(KINDS),
    scale_miles=st.sampled_from([0.3, 5, 60, 450]),
)
def test_distances_are_within_half_a_percent_of_a_brute_force_geodesic(
    seed, lon, lat, place_kind, hazard_kind, scale_miles
):
    rng = np.random.default_rng(seed)
    place = made_up(rng, place_kind, lon, lat, scale_miles * rng.uniform(0.1, 0.9))
    x, y = offset(lon, lat, rng.uniform(0, 360), scale_miles * rng.uniform(0, 1.4))
    x = lon + (x - lon + 180) % 360 - 180
    hazard = made_up(rng, hazard_kind, x, y, scale_miles * rng.uniform(0.01, 0.5))
    expected = brute_force(place, hazard)
    frame, shape = hazards([wrapped(hazard)]), wrapped(place)

    _, gaps = search(frame, shape, expected * 1.005 + 0.001)

    assert gaps.miles.tolist() == [pytest.approx(expected, rel=0.005, abs=0.001)]
    if expected > 0.01:
        assert len(search(frame, shape, expected * 0.99)[0]) == 0
        assert shapely.Point(gaps.starts[0]).distance(shape) < 1e-4
        assert shapely.Point(gaps.ends[0]).distance(frame.geometry[0]) < 1e-4


def test_a_trail_from_mexico_to_canada_is_true_along_its_whole_length():
    rng = np.random.default_rng(3)
    lat = np.linspace(32, 49, 6000)
    lon = -119 + 3 * np.sin(lat / 3) + 0.2 * np.sin(lat * 9)
    points = np.column_stack([rng.uniform(-127, -111, 40), rng.uniform(30, 51, 40)])
    trail = at(shapely.LineString(np.column_stack([lon, lat])))

    found = within(hazards(list(shapely.points(points))), trail, 200)

    metres = [GEOD.inv(lon, lat, np.full(6000, x), np.full(6000, y))[2].min() for x, y in points]
    expected = sorted(m / METRES_PER_MILE for m in metres if m <= 200 * METRES_PER_MILE)
    assert 10 < len(expected) < 40
    assert found["distance_miles"].tolist() == pytest.approx(expected, rel=0.005, abs=0.02)


def test_a_fire_ten_kilometres_north_is_not_fifteen_as_in_web_mercator():
    (miles,) = miles_to(shapely.Point(-120.8, 49.09), shapely.Point(-120.8, 49))
    assert miles * 1.609344 == pytest.approx(10.0, abs=0.02)


def test_a_detached_patch_brings_the_whole_fire_into_range():
    fire = shapely.MultiPolygon([disc(*offset(-121, 47, 0, d), 1) for d in (6, 40)])
    found = within(hazards([fire]), at(shapely.Point(-121, 47)), 10)
    assert found["distance_miles"].tolist() == [pytest.approx(5, abs=0.01)]
    assert found.geometry[0] == fire


def test_inside_is_zero_but_an_unburnt_island_is_not_inside():
    here = shapely.Point(-121, 47)
    assert miles_to(disc(-121, 47, 200), here, 1) == [0]
    assert miles_to(disc(-121, 47, 9) - disc(-121, 47, 2), here) == [pytest.approx(2, abs=0.01)]


def test_a_region_holds_what_is_far_from_its_edge_and_can_itself_be_held():
    assert miles_to(shapely.Point(-110, 42), shapely.box(-125, 30, -95, 49), 1) == [0]
    assert miles_to(shapely.box(-125, 30, -95, 49), disc(-110, 42, 3), 1) == [0]


def test_a_long_edge_follows_its_parallel():
    (miles,) = miles_to(shapely.box(-123, 49, -95, 60), shapely.Point(-109, 48.9))
    assert miles == pytest.approx(6.91, abs=0.01)


def test_a_shape_not_cut_at_the_antimeridian_takes_the_short_way():
    fire = shapely.Polygon([(179.5, 51), (-179.5, 51), (-179.5, 52), (179.5, 52)])
    assert miles_to(fire, shapely.Point(179.9, 51.5), 1) == [0]
    assert miles_to(fire, shapely.Point(-121, 51.5)) == []
    assert miles_to(shapely.Point(-179.9, 51.5), fire, 1) == [0]


def test_a_track_that_stood_still_is_measured():
    stopped = shapely.LineString([(-121, 47.1)] * 20 + [(-121, 47.2)])
    other = shapely.LineString([(-121, 46.9)] + [(-121, 47)] * 20)
    assert miles_to(stopped, other) == [pytest.approx(6.91, abs=0.01)]


def test_collections_are_measured_and_missing_shapes_are_passed_over():
    near = shapely.MultiPoint([offset(-121, 47, 90, 3)])
    both = shapely.GeometryCollection([disc(-121, 48, 1), shapely.GeometryCollection([near])])
    found = within(hazards([None, shapely.Polygon(), both]), at(shapely.Point(-121, 47)), 5)
    assert found["distance_miles"].tolist() == [pytest.approx(3)]


@pytest.mark.parametrize("shapes", [[], [shapely.Point(0, 0)]])
def test_nothing_in_range_keeps_the_columns_and_leaves_the_frame_alone(shapes):
    frame = hazards(shapes)
    found = within(frame, at(shapely.Point(-121, 47)), 30)
    assert found.empty
    assert found.crs == frame.crs
    assert list(found.columns) == [*frame.columns, "distance_miles"]


def test_a_near_miss_is_never_rounded_to_zero():
    assert [tenths(miles) for miles in (0, 0.004, -0.004, 7.94)] == [0, 0.1, -0.1, 7.9]


def test_directions_have_eight_points():
    named = [compass((179.9, 60), offset(179.9, 60, b, 20)) for b in (-22, 23, 90, 150, 180, 290)]
    assert named == ["N", "NE", "E", "SE", "S", "W"]
