import itertools

import numpy as np
import pytest
import shapely
from shapely import LineString, Point

from tests.workers.render.scenes import HERE, at, fires, fixed, is_red, pixel, place, square, trail
from trailtext.records.place import Position
from trailtext_workers.render.drawing.text import Face, plain, width, wrapped
from trailtext_workers.render.drawing.view import PICTURE, View
from trailtext_workers.render.lettering.compass import scale_bar
from trailtext_workers.render.scene.model import Town


def names(placed, pin=None):
    return [item.label.name for item in placed if item.label.pin == pin]


def marked_trail(px_per_mile):
    miles = np.arange(2300, 2500, 0.5)
    points = [Point(at((mile - 2400) * px_per_mile, 0)) for mile in miles]
    kinds = ["trail"] + ["marker"] * len(miles)
    return trail(LineString(points), *points, kind=kinds, mile=[None, *miles])


@pytest.mark.parametrize("seed", range(4))
def test_labels_collide_with_nothing_and_stay_between_the_margins(inspect, seed):
    random = np.random.default_rng(seed)
    spots = random.uniform(-520, 520, (60, 2))
    shapes = [square(x, y, random.choice([0.1, 10, 40])) for x, y in spots]
    crowd = fires(
        *shapes, name=[f"Fire number {n}" for n in range(60)], acres=random.uniform(1, 9e4, 60)
    )
    towns = [Town(f"Town {n}", *at(*random.uniform(-520, 520, 2))[::-1], n) for n in range(200)]
    _, plan, placed = inspect(fixed(crowd, marked_trail(8), towns=towns, position=HERE))
    boxes = [shapely.box(*item.box) for item in placed]
    assert len(boxes) >= 12
    assert not any(a.intersects(b) for a, b in itertools.combinations(boxes, 2))
    assert all(shapely.box(*plan.margins.window).contains(box) for box in boxes)
    assert not any(box.intersects(Point(512, 512).buffer(10)) for box in boxes)


def test_the_nearest_and_the_largest_fires_are_named(inspect):
    grid = [Point(at(x, y)) for x in range(-400, 401, 200) for y in range(-300, 301, 150)]
    acres = [90_000 if n == 24 else 30 - n for n in range(25)]
    many = fires(*grid, name=[f"F{n}" for n in range(25)], distance_miles=range(25), acres=acres)
    _, _, placed = inspect(fixed(many))
    assert names(placed)[:4] == ["F0", "F1", "F2", "F24"]
    assert placed[3].label.lines[1][0] == "90,000 acres"


def test_a_name_is_not_put_beside_another_fire(inspect):
    pair = fires(square(0, 0, 20), square(170, 0, 30), name=["Alder Creek", None])
    _, _, (label,) = inspect(fixed(pair))
    assert shapely.box(*label.box).distance(shapely.box(652, 482, 712, 542)) > 20


def test_a_name_does_not_hide_an_unnamed_fire(cartographer):
    others = [at(x, y) for x, y in [(60, 0), (60, -35), (60, 35), (-60, 0)]]
    cluster = fires(Point(at(0, 0)), *map(Point, others), name=["Alder Creek"] + [None] * 4)
    picture = cartographer.draw(fixed(cluster))
    assert all(is_red(picture, *other) for other in others)
    assert "Alder Creek" in picture.contents["center"]


@pytest.mark.parametrize(("px_per_mile", "step"), [(3, 50), (12, 10), (120, 1)])
def test_mile_labels_are_round_and_suit_the_scale(inspect, px_per_mile, step):
    picture, _, placed = inspect(fixed(marked_trail(px_per_mile)))
    miles = [float(name.removeprefix("mi ")) for name in names(placed, "mile")]
    assert len(miles) >= 4
    assert set(np.diff(miles)) == {step}
    middle = placed[miles.index(2400)]
    assert tuple(middle.anchor) == pytest.approx(pixel(picture, *at(0, 0)), abs=0.5)


def test_the_sender_the_place_and_towns_are_named_once(inspect):
    towns = [
        Town(name, *at(x, 200)[::-1], people)
        for name, x, people in [
            ("Suburb", 230, 60_000),
            ("City", 200, 700_000),
            ("Stehekin", -300, 90),
        ]
    ]
    lon, lat = at(-200, -200)
    you = Position(lat=lat, lon=lon)
    picture, _, placed = inspect(fixed(place=place("Stehekin, WA"), position=you, towns=towns))
    assert [item.label.name for item in placed] == ["You", "Stehekin, WA", "City"]
    assert picture.contents == {
        "top left": ["You"],
        "center": ["Stehekin, WA"],
        "bottom right": ["City"],
    }


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        (r"$\frac{1$ Fire $5", r"$\frac{1$ Fire $5"),
        ("Pin\u0303o\u0301n", "Piñón"),
        ("Two\nlines\x00\u202e", "Two lines"),
        ("Ts’ilʔos", "Ts’ilʔos"),
        ("山火", "ShanHuo"),
        ("\u0301x office", "\u0301x office"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_names_are_plain_text(inspect, name, drawn):
    _, _, placed = inspect(fixed(fires(Point(at(0, 0)), name=name)))
    assert names(placed) == [drawn]


@pytest.mark.parametrize("name", ["Very long name " * 400, "W" * 5000])
def test_a_very_long_name_is_cut_to_fit(name):
    lines = wrapped(plain(name), Face(30), 300, 2)
    assert lines[-1].endswith("…")
    assert len(lines) <= 2
    assert all(150 < width(line, Face(30)) <= 300 for line in lines)


@pytest.mark.parametrize(
    ("zoom", "units", "text", "metres"),
    [(9, "mi", "20 mi", 32186.88), (9, "km", "30 km", 30_000), (16, "mi", "500 ft", 152.4)],
)
def test_the_scale_bar_is_true_on_the_ground(zoom, units, text, metres):
    at_60_north = View(0.2, 0.290399, zoom)
    metres_per_px = 40_075_016.686 / 2 / 256 / 2**zoom
    assert scale_bar(at_60_north, PICTURE, units, "en") == (
        text,
        pytest.approx(metres / metres_per_px, 1e-3),
    )
