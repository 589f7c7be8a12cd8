"""Shapes are drawn where they are and as they are. Each fault that speed invites has a test."""

import io

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from shapely import GeometryCollection, LineString, MultiPolygon, Point, Polygon

from tests.shared import shared
from tests.workers.render.scenes import (
    at,
    colour,
    fires,
    fixed,
    frame,
    is_red,
    layer,
    pixel,
    pixels,
    place,
    redness,
    scene,
    square,
    trail,
)
from trailtext.records.place import Position
from trailtext.sources.wildfire import Wildfires
from trailtext.style import StyleLayer, legend
from trailtext_workers.render.drawing.shapes import LINE, Shapes
from trailtext_workers.render.prepare import prepare

both_ways = pytest.mark.parametrize("prepared", [True, False])


def filled(colour, geometry, **fields):
    style = [
        StyleLayer(id="area", type="fill", paint={"fill-color": colour}, metadata=legend("A", "A"))
    ]
    return layer(Wildfires, frame([geometry]), style=style, **fields)


def is_yellow(picture, lon, lat):
    red, green, blue = colour(picture, lon, lat)
    return red > 200 and green > 170 and blue < 90


@both_ways
@pytest.mark.parametrize("shell_clockwise", [True, False])
@pytest.mark.parametrize("hole_clockwise", [True, False])
def test_a_hole_stays_a_hole(cartographer, prepared, shell_clockwise, hole_clockwise):
    shell = square(0, 0, 100, clockwise=shell_clockwise).exterior
    hole = square(0, 0, 30, clockwise=hole_clockwise).exterior
    picture = cartographer.draw(fixed(fires(Polygon(shell, [hole]), prepared=prepared)))
    assert is_red(picture, *at(60, 0))
    assert not is_red(picture, *at(0, 0))


@both_ways
def test_fires_that_wind_oppositely_overlap_in_one_even_tint(cartographer, prepared):
    two = fires(square(-40, 0, 80), square(40, 0, 80, clockwise=True), prepared=prepared)
    picture = cartographer.draw(fixed(two))
    assert is_red(picture, *at(0, 0))
    assert np.abs(colour(picture, *at(0, 0)) - colour(picture, *at(-80, 0))).max() < 8


def test_a_fire_inside_the_hole_of_another_is_filled(cartographer):
    ring = square(0, 0, 120).difference(square(0, 0, 70))
    picture = cartographer.draw(fixed(fires(ring, square(0, 0, 25, clockwise=True))))
    assert [is_red(picture, *at(x, 0)) for x in (0, 48, 95)] == [True, False, True]


@both_ways
@pytest.mark.parametrize("half_px", [0.001, 0.3, 2, 7])
def test_a_tiny_fire_can_be_seen_on_a_phone(cartographer, prepared, half_px):
    picture = cartographer.draw(fixed(fires(square(0, 0, half_px), prepared=prepared)))
    small = io.BytesIO()
    Image.open(io.BytesIO(picture.jpeg)).resize((400, 400), Image.Resampling.LANCZOS).save(
        small, "JPEG"
    )
    phone = np.asarray(Image.open(small)).astype(int)
    assert phone.shape == (400, 400, 3)
    assert (redness(phone[192:208, 192:208]) > 60).sum() >= 12


def test_a_tiny_hazard_shows_though_its_style_has_nothing_for_points(cartographer):
    picture = cartographer.draw(fixed(filled("red", square(0, 0, 0.01))))
    assert is_red(picture, *at(0, 0))


@both_ways
def test_a_spot_fire_beside_a_large_one_is_not_simplified_away(cartographer, prepared):
    fire = MultiPolygon([square(-100, 0, 50), square(50, 0, 0.01)])
    picture = cartographer.draw(fixed(fires(fire, prepared=prepared)))
    assert redness(pixels(picture)[510:515, 560:565]).max() > 60


def test_a_fire_that_is_only_scattered_specks_gets_an_icon_too(cartographer):
    picture = cartographer.draw(fixed(fires(MultiPolygon([square(0, 0, 0.5), square(50, 0, 0.1)]))))
    assert (redness(pixels(picture)[497:527, 497:527]) > 60).sum() > 80
    assert redness(pixels(picture)[510:515, 560:565]).max() > 60


def test_a_small_fire_is_not_hidden_by_the_trail(cartographer):
    line = trail(LineString([at(0, -200), at(0, 200)]))
    assert is_red(cartographer.draw(fixed(fires(Point(at(0, 0))), line)), *at(0, 0))


def test_a_close_view_uses_the_full_detail(cartographer):
    notched = square(0, 0, 200, zoom=16).difference(square(0, -200, 20, zoom=16))
    picture = cartographer.draw(fixed(fires(notched), zoom=16))
    assert not is_red(picture, *at(0, -190, 16))
    assert is_red(picture, *at(40, -190, 16))


def test_a_fire_far_larger_than_the_view_fills_it(cartographer):
    picture = cartographer.draw(fixed(fires(Point(at(0, 0)).buffer(2)), zoom=16))
    assert all(is_red(picture, *at(x, y, 16)) for x in (-500, 500) for y in (-300, 200))
    assert picture.notes == []


def test_layers_stack_in_call_order(cartographer):
    red, blue = filled("red", square(0, 0, 50)), filled("blue", square(0, 0, 60))
    assert is_red(cartographer.draw(fixed(blue, red)), *at(0, 0))
    assert not is_red(cartographer.draw(fixed(red, blue)), *at(0, 0))


@both_ways
def test_mixed_null_empty_and_3d_geometry_is_drawn(cartographer, prepared):
    nested = GeometryCollection([MultiPolygon([square(-200, 0, 30)]), Point(at(-100, 0))])
    rows = [
        None,
        Polygon(),
        nested,
        shapely.force_3d(square(100, 0, 30), 900),
        Point(),
        Point(*at(200, 0), 5),
    ]
    picture = cartographer.draw(fixed(fires(*rows, prepared=prepared)))
    assert [is_red(picture, *at(x, 0)) for x in (-200, -100, 0, 100, 200)] == [1, 1, 0, 1, 1]


@both_ways
def test_a_fire_across_the_antimeridian_is_drawn_in_one_piece(cartographer, prepared):
    across = Polygon([(179, 51), (-179, 51), (-179, 52), (179, 52)])
    overlapping = shapely.box(179.2, 51.2, 179.8, 51.8)
    picture = cartographer.draw(scene(fires(across, overlapping, prepared=prepared)))
    assert picture.zoom > 7
    assert [is_red(picture, lon, 51.5) for lon in (178.9, 179.5, -179.5, -178.9)] == [0, 1, 1, 0]


@pytest.mark.parametrize("role", ["hazard", "context"])
def test_only_the_stretch_in_a_hazard_is_marked(cartographer, role):
    ring = square(0, 0, 100).difference(square(0, 0, 40))
    line = trail(LineString([at(-300, 0), at(300, 0)]))
    picture = cartographer.draw(fixed(filled("grey", ring, role=role), line))
    marked = [x for x in (-200, -115, -70, 0, 70, 115) if is_yellow(picture, *at(x, 0))]
    assert marked == ([-70, 70] if role == "hazard" else [])


def test_a_sliver_of_fire_across_the_trail_marks_it_and_a_near_miss_does_not(inspect):
    line = trail(LineString([at(-300, 0), at(300, 0)]))
    _, across, _ = inspect(fixed(fires(shapely.box(*at(0, 30), *at(0.2, -30))), line))
    _, beside, _ = inspect(fixed(fires(shapely.box(*at(-50, -1), *at(50, -40))), line))
    assert "Trail in hazard area" in [entry.text for entry in across.key]
    assert not beside.covered


def test_preparing_again_keeps_outlines_and_renews_those_of_changed_rows():
    first = prepare(frame([square(0, 0, 50), square(200, 0, 50)]))
    first.loc[0, "_outline"] = b"kept"
    first.loc[1, "geometry"] = square(200, 0, 20)
    second = prepare(pd.concat([first, frame([square(0, 99, 9)])], ignore_index=True))
    fresh = prepare(frame([square(200, 0, 20), square(0, 99, 9)]))
    assert list(second["_outline"]) == [b"kept", *fresh["_outline"]]


@settings(max_examples=40)
@given(st.lists(st.tuples(*[st.floats(-3000, 4000)] * 2), min_size=2, max_size=30))
def test_thinning_moves_no_visible_part_of_a_line_by_more_than_a_cell(points):
    line = Shapes(np.array(points), np.array([len(points)]), np.array([LINE]), np.array([0]))
    thin = LineString(line.thinned(2).xy)
    dense = line.densified(20).xy
    visible = dense[((dense > 0) & (dense < 1024)).all(axis=1)]
    distances = shapely.distance(shapely.points(visible), shapely.union(thin, Point(points[0])))
    assert (distances <= 2 * 2**0.5).all()


def test_the_recorded_pioneer_fire_is_where_it_burned(cartographer):
    rows = gpd.read_file(shared("samples/fire/wfigs/perimeters_current_2024-06-26_west.geojson"))
    pioneer = rows[rows["attr_IncidentName"].str.upper() == "PIONEER"].geometry.iloc[0]
    pioneer = shapely.make_valid(pioneer, method="structure")
    stehekin = place("Stehekin, WA", at=Position(lat=48.309, lon=-120.657))
    picture = cartographer.draw(scene(fires(pioneer), place=stehekin, zoom=11))
    outline = shapely.transform(pioneer, lambda xy: np.array([pixel(picture, *p) for p in xy]))
    y, x = np.nonzero(redness(pixels(picture)) > 60)
    x, y = x[y > 120] + 0.5, y[y > 120] + 0.5
    assert shapely.contains_xy(outline.buffer(3), x, y).all()
    assert len(x) > outline.area > 3000
