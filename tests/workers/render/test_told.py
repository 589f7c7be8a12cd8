"""The picture agrees with its text: what is told is seen, under its own figures."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from shapely import LineString, Point, transform

from tests.workers.render.scenes import (
    CHECKED,
    HERE,
    OBSERVED,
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
from trailtext.locales.clock import day
from trailtext.records.place import Stretch
from trailtext.records.told import Told, ToldMiles
from trailtext.sources.added.styles import default_style
from trailtext.sources.alert import Alerts
from trailtext.sources.closure import Closures
from trailtext.sources.evacuation import Evacuations
from trailtext.sources.message import Messages
from trailtext.sources.shelter import Shelters
from trailtext.sources.smoke import Smoke
from trailtext_workers.frames import decode
from trailtext_workers.render.scene.model import Town

PX_PER_MILE = 7.8
"""At zoom 9, in which these scenes are laid out."""


def told(*ids):
    return [Told(kind="any", id=id_) for id_ in ids]


def lines(placed, name):
    (label,) = [item.label for item in placed if item.label.name == name]
    return [text for text, _ in label.lines]


def miles_across(picture):
    return (picture.bbox[2] - picture.bbox[0]) * 46.7


def zones(*shapes, level="order", **columns):
    ids = [f"zone-{n}" for n in range(len(shapes))]
    return layer(Evacuations, frame(shapes, id=ids, level=level, **columns))


def random_scene(seed):
    """Twenty fires of different days, an order, a closure and a message. Some of each are told."""
    random = np.random.default_rng(seed)
    spots = random.uniform(-230, 230, (23, 2)) * random.choice([0.1, 0.5, 1], (23, 1))
    shapes = [
        square(x, y, half) if (half := random.choice([0, 0.2, 4, 15])) else Point(at(x, y))
        for x, y in spots[:20]
    ]
    rows = {
        "id": [f"fire-{n}" for n in range(20)],
        "name": [f"Fire {n}" for n in range(20)],
        "acres": 1000.0 + np.arange(20),
        "contained": random.choice([0, 35, 100], 20),
        "observed_at": [OBSERVED - timedelta(days=3 + n) for n in range(20)],
        "distance_miles": np.hypot(*spots[:20].T) / PX_PER_MILE,
    }
    path = LineString([at(*spots[21]), at(*spots[21] + 12)])
    layers = [
        fires(*shapes, **rows),
        zones(square(*spots[20], 6)),
        layer(Closures, frame([path], id="closure", extent="stretch")),
        layer(Messages, frame([square(*spots[22], 6)], id="message", name="Leave Now")),
    ]
    chosen = random.choice(20, random.integers(1, 4), replace=False).tolist()
    named = {f"fire-{n}": f"Fire {n}" for n in chosen}
    named |= {"zone-0": "Evacuation order", "closure": "Trail closed", "message": "Leave Now"}
    ids = random.permutation(list(named)).tolist()
    return scene(*layers, place=place(), told=told(*ids), style="contrast"), named, rows


@pytest.mark.parametrize("seed", range(10, 30))
def test_each_told_hazard_is_seen_and_no_label_has_another_fires_figures(inspect, seed):
    drawn, named, rows = random_scene(seed)
    picture, plan, placed = inspect(drawn)
    assert len(plan.told) == len(named)
    labels = {item.label.name: item for item in placed}
    image = pixels(picture)
    for hazard, subject in zip(drawn.request.told, plan.told, strict=True):
        item = labels[named[hazard.id]]
        x, y = item.anchor
        assert plan.margins.window.holds(item.anchor[None])[0]
        # There is ink where the label points, and unless that is an arrow, it is of this hazard.
        assert image[int(y) - 4 : int(y) + 5, int(x) - 4 : int(x) + 5].min() < 200
        if item.label.heading is None:
            shape = decode(drawn.layers[subject.layer].data).set_index("id").geometry[hazard.id]
            in_pixels = transform(shape, lambda xy: np.array([pixel(picture, *p) for p in xy]))
            assert in_pixels.distance(Point(x, y)) < 3
        assert item.label.heading is None or miles_across(picture) < 25
    for n, name in enumerate(rows["name"]):
        if name in labels:
            text = " ".join(lines(placed, name)[1:])
            assert f"{1000 + n:,} acres" in text
            assert f"{rows['contained'][n]}% contained" in text
            assert f"ed {day(rows['observed_at'][n], 'America/Los_Angeles')}, {3 + n} days" in text


def test_the_footer_lends_no_fire_the_time_of_another(inspect):
    def footer(*times, east_px=100):
        both = fires(square(0, 0, 20), square(east_px, 0, 20), observed_at=times)
        return inspect(fixed(both, place=place()))[1].caption.times[0][1]

    old = OBSERVED - timedelta(days=5)
    assert footer(old, OBSERVED).startswith("observed Jun 21 to Jun 26, checked")
    assert footer(old, OBSERVED, east_px=900).startswith("observed Jun 21 2:30am PDT")
    assert footer(None, OBSERVED).startswith("checked")


def test_a_label_says_what_is_not_known_and_dates_an_old_report_by_its_start(inspect):
    found = CHECKED - timedelta(days=300)
    report = fires(
        Point(at(0, 0)),
        name="Alder",
        acres=0.1,
        contained=np.nan,
        observed_at=OBSERVED,
        discovered_at=found,
    )
    _, _, placed = inspect(fixed(report, place=place(at=HERE.model_copy(update={"lat": 47.2}))))
    assert " ".join(lines(placed, "Alder")).endswith("containment unknown reported Aug 31, 2023")


def test_a_fire_in_two_layers_or_two_rows_appears_once(inspect):
    one = fires(square(0, 0, 40), id="a", name="Alder")
    again = fires(square(0, 0, 40), Point(at(200, 0)), id="a", name="Alder", distance_miles=[0, 9])
    picture, _, placed = inspect(fixed(one, again))
    assert lines(placed, "Alder") == ["Alder"]
    assert (colour(picture, *at(0, 0)) == colour(inspect(fixed(one))[0], *at(0, 0))).all()
    assert picture.notes == []


@pytest.mark.parametrize(("origin_miles", "labels"), [(9, 1), (1, 2)])
def test_an_origin_is_drawn_only_if_it_is_nearer_than_its_perimeter(inspect, origin_miles, labels):
    rows = {"distance_miles": [5, origin_miles], "observed_at": [OBSERVED, CHECKED]}
    both = fires(square(200, 0, 40), Point(at(20, 0)), id="a", name="Alder", **rows)
    picture, _, placed = inspect(fixed(both, place=place(), told=told("a")))
    details = [item.label.lines[-1][0] for item in placed if item.label.name == "Alder"]
    assert details == ["mapped Jun 26 2:30am PDT", "reported start"][:labels]
    assert picture.notes == []


def marked_trail():
    """It runs north from mile 90 to 120, at ten pixels a mile, with mile 100 in the middle."""
    markers = [Point(at(0, -10 * mile)) for mile in range(-10, 21)]
    kinds = {"kind": ["trail"] + ["marker"] * 31, "mile": [None, *range(90, 121)]}
    return trail(LineString(markers), *markers, **kinds)


def test_a_told_road_and_reach_are_marked_at_their_miles(inspect):
    miles = [
        ToldMiles(from_mile=95, to_mile=95, road="Hwy 3"),
        ToldMiles(from_mile=110, to_mile=120, last_known=103),
    ]
    picture, _, placed = inspect(fixed(marked_trail(), told_miles=miles))
    anchors = {item.label.name: item.anchor for item in placed}
    assert anchors["Hwy 3"] == pytest.approx(pixel(picture, *at(0, 50)), abs=1)
    assert lines(placed, "Could be here")[1] == "mi 110-120"
    assert anchors["Last known"] == pytest.approx(pixel(picture, *at(0, -30)), abs=1)
    assert redness(colour(picture, *at(-18, -125))) < -40 < redness(colour(picture, *at(-18, 80)))


def test_a_closed_stretch_shows_over_its_trail_with_its_miles(inspect):
    strip = LineString([at(0, -30), at(0, -170)]).buffer(0.0005)
    rows = frame([strip], id="c", extent="stretch", _from_mile=103.0, _to_mile=117.0)
    picture, plan, placed = inspect(
        fixed(layer(Closures, rows), marked_trail(), place=place(), told=told("c"))
    )
    assert lines(placed, "Trail closed") == ["Trail closed", "mi 103-117"]
    assert {"mi 103", "mi 117"} <= {item.label.name for item in placed}
    assert not plan.covered, "yellow would say that a hazard's area lies over it"
    along = np.array([colour(picture, *at(0, y)) for y in range(-150, -50)])
    assert along.max(axis=1).min() < 50 and along.min(axis=1).max() > 200, "black and white bars"


@pytest.mark.parametrize(("heading", "south_px"), [("northbound", -40), ("southbound", 40)])
def test_a_hiker_has_the_replys_landmark_and_an_arrow_the_way_they_walk(inspect, heading, south_px):
    stretch = Stretch(trail_id="t", trail_name="T", from_mile=100, to_mile=100, heading=heading)
    hiker = place().model_copy(update={"stretch": stretch, "near": "Cady Pass"})
    picture, _, placed = inspect(fixed(marked_trail(), place=hiker))
    assert lines(placed, "Here")[1] == "near Cady Pass"
    beside = [colour(picture, *at(-8, y * 1.15)).max() for y in (south_px, -south_px)]
    assert beside[0] < 90 < beside[1]


@pytest.mark.parametrize(("east_px", "has_arrow"), [(20, False), (190, True)])
def test_the_nearest_shelter_is_in_a_close_view_or_pointed_to(inspect, east_px, has_arrow):
    spots = [Point(at(east_px, 0)), Point(at(-300, 0))]
    rows = frame(spots, name=["School", "Hall"], distance_miles=[east_px / PX_PER_MILE, 38])
    order = zones(square(0, 0, 6), distance_miles=0)
    picture, _, placed = inspect(
        scene(order, layer(Shelters, rows), place=place(), told=told("zone-0"))
    )
    (label,) = [item.label for item in placed if item.label.name == "School"]
    assert (label.heading is not None) == has_arrow and miles_across(picture) < 10
    assert ("not a route" in label.lines[-1][0]) == has_arrow


def test_an_estimated_outline_is_not_called_mapped_and_gives_its_status(inspect):
    rows = {"outline": "estimated", "status": "Out of Control", "observed_at": OBSERVED}
    _, _, placed = inspect(fixed(fires(square(0, 0, 40), name="K1", **rows), language="es"))
    assert lines(placed, "K1")[1] == "fuera de control"
    assert lines(placed, "K1")[2].startswith("estimado")


def test_smoke_overhead_is_named_by_its_heaviest_plume(inspect):
    rows = {"density": ["Heavy", "Light"], "distance_miles": 0.0}
    plumes = layer(Smoke, frame([square(0, 0, 200), square(0, 0, 300)], **rows))
    _, _, placed = inspect(fixed(plumes, place=place()))
    assert [item.label.name for item in placed] == ["Here", "Heavy smoke"]


def test_a_contained_fire_recedes(inspect):
    both = fires(
        square(-100, 0, 40), square(100, 0, 40), contained=[100, 99.6], name=["Old", "New"]
    )
    picture, plan, placed = inspect(fixed(both))
    assert abs(redness(colour(picture, *at(-100, 0)))) < 15
    assert is_red(picture, *at(100, 0))
    assert [entry.text for entry in plan.key] == ["Contained fire", "Wildfire"]
    assert lines(placed, "New") == ["New", "99% contained"]


def test_someone_elses_position_is_not_you(inspect):
    _, _, placed = inspect(fixed(position=HERE, position_is_own=False))
    assert [item.label.name for item in placed] == ["Position given"]


def test_near_an_order_the_map_is_of_the_neighbourhood_and_points_to_a_far_fire(inspect):
    far = fires(square(-180, 0, 20), id="far", name="Far", distance_miles=20)
    order = zones(square(0, 0, 6), distance_miles=0)
    picture, plan, placed = inspect(scene(far, order, place=place(), told=told("zone-0", "far")))
    assert miles_across(picture) < 10
    assert lines(placed, "Far") == ["Far", "20 mi away, off this map"]
    (arrow,) = [item for item in placed if item.label.name == "Far"]
    assert arrow.label.heading[0] < -0.95
    # The inset is the only place where its own red fill can be.
    red, green, _ = np.moveaxis(pixels(picture)[int(plan.margins.window.top) :], -1, 0)
    assert ((red > 220) & (abs(green - 128) < 12)).sum() > 80


def test_for_a_city_the_told_fires_are_whole(inspect):
    edges = [at(-260, -60), at(-140, 60), at(100, -140), at(180, -60)]
    three = fires(square(-200, 0, 60), square(140, -100, 40), Point(at(10, 0)), id=list("abc"))
    picture, plan, _ = inspect(scene(three, place=place(), told=told("a", "b", "c")))
    assert plan.margins.window.holds(np.array([pixel(picture, *edge) for edge in edges])).all()


def test_a_told_warning_that_covers_the_whole_map_is_named(inspect):
    warning = layer(Alerts, frame([square(0, 0, 900)], id="w", name="Red Flag Warning"))
    _, _, placed = inspect(scene(warning, place=place(), told=told("w")))
    assert lines(placed, "Red flag warning") == ["Red flag warning", "covers this whole map"]


def test_a_told_id_is_looked_for_in_its_own_kinds_layer(inspect):
    asked = fixed(
        fires(square(99, 0, 9), id="zone-0", name="Alder"),
        zones(square(0, 0, 9)),
        told=told("zone-0"),
    )
    _, plan, _ = inspect(replace(asked, sources_by_kind={"any": "wildfires"}))
    assert [subject.layer for subject in plan.told] == [0]


@pytest.mark.parametrize(("level", "is_marked"), [("order", True), ("lifted", False)])
def test_a_trail_is_marked_only_in_a_zone_that_is_in_force(inspect, level, is_marked):
    through = trail(LineString([at(-99, 0), at(99, 0)]))
    _, plan, _ = inspect(fixed(zones(square(0, 0, 40), level=level), through))
    assert bool(plan.covered) == is_marked


def test_a_city_is_named_however_crowded_and_a_trail_stop_on_a_trail_map(inspect):
    def town(name, x, y, people, **more):
        return Town(name, *at(x, y)[::-1], people, **more)

    towns = [town("Suburb", 40, 0, 60_000), town("City", 0, 0, 700_000)]
    towns += [town("Stop", 300, 200, 80, is_trail_stop=True), town("Mill", 340, 200, 4000)]
    crowd = fires(*(square(x, y, 14) for x in (-60, 60) for y in (-30, 30)), name=list("ABCD"))
    path = trail(LineString([at(200, -300), at(200, 300)]))
    for layers, wanted in [([crowd], "Mill"), ([crowd, path], "Stop")]:
        _, _, placed = inspect(fixed(*layers, towns=towns))
        assert [item.label.name for item in placed if item.label.pin] == ["City", wanted]


@pytest.mark.parametrize("fire_px", [0, 40])
def test_a_city_is_named_under_a_fires_icon_and_beside_its_label(inspect, fire_px):
    city = [Town("City", *at(0, 0)[::-1], 700_000)]
    ring = [square(fire_px + x, y, 12) for x, y in [(45, 0), (0, -60), (0, 60)]]
    crowd = fires(Point(at(fire_px, 0)), *ring, id=list("abcd"), name=list("ABCD"), acres=9000.0)
    _, _, placed = inspect(fixed(crowd, towns=city, told=told("a")))
    assert {"City", "A"} <= {item.label.name for item in placed}


def test_unstyled_sources_differ_in_both_shape_and_colour(cartographer):
    styles = [default_style({"en": f"Kind {n}"}, n) for n in range(5)]
    assert len({style[-1].layout["icon-image"] for style in styles}) == 5
    assert len({style[-1].paint["icon-color"] for style in styles}) == 5
    points = [layer(Alerts, frame([Point(at(50 * n, 0))]), style=s) for n, s in enumerate(styles)]
    assert cartographer.draw(fixed(*points)).complete
