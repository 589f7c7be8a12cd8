"""What a map frames and says, and what is promised about its bytes."""

import io
import os
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from PIL import Image
from shapely import LineString, Point

from tests.workers.render.scenes import (
    CHECKED,
    HERE,
    at,
    fires,
    fixed,
    frame,
    imagery,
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
from trailtext.errors import Misconfigured
from trailtext.records.gap import Gap
from trailtext.records.place import Position
from trailtext.sources.registry import BUILT_IN
from trailtext.sources.wildfire import Wildfires
from trailtext.style import StyleLayer
from trailtext_workers.render.drawing.encoding import encode
from trailtext_workers.render.lettering.legend import entries
from trailtext_workers.render.scene.expressions import matches
from trailtext_workers.render.scene.features import Features
from trailtext_workers.render.scene.model import SceneLayer

FIRE = fires(square(0, 0, 50), name="Alder")


def changed(scene_layer, **fields):
    return SceneLayer(scene_layer.record.model_copy(update=fields), scene_layer.data)


def in_window(picture, plan, lon, lat):
    return bool(plan.margins.window.holds(np.array([pixel(picture, lon, lat)]))[0])


def test_the_frame_holds_the_place_and_the_nearest_fire_but_not_every_layer(inspect):
    near, far = (-120.6, 47.7), (-118, 45)
    whole_trail = trail(LineString([(-116.5, 32.6), (-120.8, 49)]))
    picture, plan, _ = inspect(scene(fires(Point(far), Point(near)), whole_trail, place=place()))
    assert in_window(picture, plan, HERE.lon, HERE.lat)
    assert is_red(picture, *near)
    assert picture.zoom > 9.5
    assert "1 more off this map" in plan.caption.times[0][1]


def test_a_nearer_planned_burn_does_not_keep_the_nearest_wildfire_out(cartographer):
    both = fires(Point(-121.01, 47.5), Point(-120.2, 47.9), kind=["planned_burn", "wildfire"])
    assert is_red(cartographer.draw(scene(both, place=place())), -120.2, 47.9)


def test_zooming_in_closes_on_the_place_and_says_that_the_fire_is_out_of_sight(inspect):
    picture, plan, _ = inspect(scene(fires(Point(-120.2, 47.9)), place=place(), zoom=13))
    assert in_window(picture, plan, HERE.lon, HERE.lat)
    assert picture.notes == ["Fires: 1 reported, off this map"]
    assert plan.key == []


@pytest.mark.parametrize(
    ("bbox", "ends"),
    [
        ((-123.3, 32.59, -116.4, 49), [(-116.47, 32.59), (-120.8, 49)]),
        ((172, 51, -165, 55), [(172.5, 52.9), (-166.5, 53.9)]),
    ],
    ids=["the whole PCT", "the Aleutians"],
)
def test_a_long_place_is_framed_end_to_end(cartographer, bbox, ends):
    picture = cartographer.draw(scene(fires(*map(Point, ends)), place=place("Far", "region", bbox)))
    assert all(is_red(picture, *end) for end in ends)
    assert picture.zoom >= 5
    assert (picture.bbox[0] > picture.bbox[2]) == (bbox[0] > bbox[2])


def test_a_single_point_and_nothing_at_all_both_make_maps(cartographer):
    assert is_red(cartographer.draw(scene(fires(Point(-121, 47.5)))), -121, 47.5)
    assert pixels(cartographer.draw(scene())).shape == (1024, 1024, 3)


@pytest.mark.parametrize(("zoom", "used"), [(-3, 0), (99, 18)])
def test_a_zoom_out_of_range_is_brought_in(cartographer, zoom, used):
    picture = cartographer.draw(fixed(FIRE, zoom=zoom, style="contrast"))
    assert (picture.zoom, picture.center) == (used, HERE)
    assert is_red(picture, HERE.lon, HERE.lat)


@pytest.mark.parametrize(
    ("hazard", "note", "tone"),
    [
        (changed(fires(), radius_miles=50), "Fires: none reported within 50 mi", "plain"),
        (fires(prepared=False), "Fires: none reported", "plain"),
        (layer(Wildfires, None, status="unavailable"), "Fires: COULD NOT CHECK.", "failed"),
        (layer(Wildfires, None, status="error"), "Fires: COULD NOT CHECK.", "failed"),
        (layer(Wildfires, None, status="fetching"), "Fires: STILL LOADING, not shown.", "failed"),
        (layer(Wildfires, None, status="not_covered"), "Fires: NO DATA for this area.", "failed"),
        (layer(Wildfires, None), "Fires: COULD NOT CHECK.", "failed"),
        (
            SceneLayer(changed(FIRE, digest="x").record, b"junk"),
            "Fires: COULD NOT CHECK.",
            "failed",
        ),
        (changed(fires(), stale=True), "Fires: OLD DATA, last known.", "caution"),
        (
            changed(fires(), missing=[Gap(title={"en": "Canada"})]),
            "Fires: could not check Canada.",
            "caution",
        ),
        (
            changed(fires(), missing=[Gap(title={"en": "Mexico"}, reason="not_covered")]),
            "Can't see Mexico.",
            "caution",
        ),
    ],
)
def test_none_reported_is_never_confused_with_could_not_check(cartographer, hazard, note, tone):
    picture = cartographer.draw(fixed(hazard))
    assert picture.notes == [note if tone == "plain" else f"{note} Not an all-clear."]
    banner = {"plain": (232, 235, 238), "failed": (176, 0, 18), "caution": (255, 210, 63)}[tone]
    assert np.abs(pixels(picture)[95, 1010] - banner).max() < 12


def test_the_caption_gives_clock_times_in_the_zone_of_the_place(inspect):
    _, plan, _ = inspect(fixed(FIRE, place=place("Stehekin, WA")))
    assert plan.caption.title == "Fires near Stehekin, WA"
    assert plan.caption.times == [("Fires", "observed Jun 26 2:30am PDT, checked 2:10pm PDT")]
    assert plan.caption.credits == ["NIFC WFIGS"]


def test_an_observation_from_last_year_says_so(inspect):
    _, plan, _ = inspect(fixed(changed(FIRE, observed_at=CHECKED - timedelta(days=366))))
    assert plan.caption.times[0][1].startswith("observed Jun 26, 2023 9:10pm UTC, checked Jun 26")


def test_a_spanish_map_in_kilometres(inspect):
    fire = changed(fires(square(0, 0, 50), name="Alder", acres=4634), radius_miles=50)
    picture, plan, placed = inspect(
        fixed(fire, imagery(), place=place("Yakima"), language="es", units="km")
    )
    assert plan.caption.title == "Incendios cerca de Yakima"
    assert plan.caption.times[0][1].startswith("a menos de 80 km, observado 26 jun 2:30am PDT")
    assert [entry.text for entry in plan.key] == ["Incendio"]
    assert placed[-1].label.lines[1][0] == "1 875 ha"
    assert picture.notes == ["La imagen no es en vivo y no muestra incendios actuales"]


def test_the_legend_lists_only_what_can_be_seen(inspect):
    round_the_corner = trail(LineString([at(-900, 0), at(-900, -900), at(0, -900)]))
    skirting = trail(LineString([at(-900, 300), at(-900, -900), at(300, -900)]))
    both = fires(square(0, 0, 50), square(900, 0, 50), kind=["wildfire", "planned_burn"])
    _, plan, _ = inspect(fixed(both, round_the_corner, skirting))
    assert [entry.text for entry in plan.key] == ["Wildfire"]


def test_sample_maps_are_stamped(cartographer):
    def stamp_px(sample):
        return (redness(pixels(cartographer.draw(fixed(sample=sample)))[:70, 800:]) > 100).sum()

    assert stamp_px(False) == 0
    assert stamp_px(True) > 3000


def test_many_failed_layers_leave_room_for_the_map(inspect):
    failed = [layer(Wildfires, None, status="error", title={"en": f"Kind {n}"}) for n in range(14)]
    picture, plan, _ = inspect(scene(FIRE, *failed, place=place("Long name " * 40)))
    assert len(picture.notes) == 14
    assert plan.margins.window.height >= 480


@pytest.mark.parametrize("source", BUILT_IN)
def test_every_source_has_a_style_that_can_be_drawn(cartographer, source):
    shapes = frame([square(0, 0, 50), LineString([at(0, 0), at(99, 99)]), Point(at(-99, 0))])
    unfiltered = [style.model_copy(update={"filter": None}) for style in source.style]
    for style in (source.style, unfiltered):
        assert cartographer.draw(fixed(layer(source, shapes, style=style))).complete
    assert len(entries(source.style, "es")) == len(entries(source.style, "en"))


@pytest.mark.parametrize(
    ("expression", "rows"),
    [
        (["==", ["get", "word"], "a"], [0]),
        (["!=", ["get", "word"], "a"], [1, 2]),
        (["==", ["get", "n"], None], [2]),
        (["==", ["get", "flag"], True], [1]),
        (["<", ["get", "n"], 2], [0]),
        ([">=", ["get", "word"], "b"], [1]),
        ([">", ["get", "word"], 1], []),
        ([">", ["get", "absent"], 1], []),
        (["in", ["get", "n"], ["literal", [2, 3]]], [1]),
        (["in", "c", ["get", "word"]], [1]),
        (["!", ["has", "word"]], [2]),
        (["any", ["==", ["get", "n"], 1], ["==", ["geometry-type"], "Polygon"]], [0, 2]),
        (["all", ["has", "n"], ["!=", ["geometry-type"], "Point"]], [1]),
        (["all"], [0, 1, 2]),
    ],
)
def test_filters(expression, rows):
    shapes = [Point(0, 0), LineString([(0, 0), (1, 1)]), square(0, 0, 9)]
    columns = {"word": ["a", "bc", None], "n": [1, 2, None], "flag": [False, True, None]}
    features = Features(fires(*shapes, **columns).data)
    assert features.shapes.rows[matches(expression, features, features.shapes)].tolist() == rows


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"filter": ["within", 1]}, "within"),
        ({"paint": {"fill-color": "reddish"}}, "reddish"),
        ({"paint": {"fill-pattern": "tartan"}}, "tartan"),
    ],
)
def test_a_style_that_cannot_be_drawn_is_named(cartographer, fields, named):
    with pytest.raises(Misconfigured, match=named):
        cartographer.draw(fixed(changed(FIRE, style=[StyleLayer(id="a", type="fill", **fields)])))


def test_the_same_scene_gives_the_same_baseline_jpeg_in_a_forked_worker(cartographer, tmp_path):
    picture = cartographer.draw(fixed(FIRE))
    cartographer.draw(fixed(trail(LineString([at(0, 0), at(99, 99)]))))
    if not (child := os.fork()):
        try:
            (tmp_path / "child.jpg").write_bytes(cartographer.draw(fixed(FIRE)).jpeg)
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    assert (tmp_path / "child.jpg").read_bytes() == picture.jpeg
    assert "progressive" not in Image.open(io.BytesIO(picture.jpeg)).info


def test_a_crowded_contrast_map_is_under_60_kb(cartographer):
    spots = np.random.default_rng(1).uniform(-500, 500, (300, 2))
    crowd = fires(*(square(x, y, 8) for x, y in spots), name="Alder")
    assert len(cartographer.draw(fixed(crowd, style="contrast")).jpeg) < 60_000


@pytest.mark.parametrize("budget", [300_000, 60_000])
def test_even_noise_fits_the_budget(budget):
    noise = np.random.default_rng(1).integers(0, 256, (1024, 1024, 4), np.uint8)
    assert len(encode(noise, budget)) < budget


def test_a_fingerprint_ignores_who_asked_and_needs_no_data(cartographer):
    later = CHECKED + timedelta(seconds=20)
    theirs = changed(FIRE, id="wildfires-7", scope="other", order=7, blob="b", checked_at=later)
    assert cartographer.fingerprint(fixed(FIRE)) == cartographer.fingerprint(
        fixed(replace(theirs, data=None))
    )


def test_a_fingerprint_changes_with_anything_that_shows(cartographer):
    record_only = replace(FIRE, data=None)
    changes = [
        {},
        {"digest": "other"},
        {"stale": True},
        {"missing": [Gap(title={"en": "Canada"})]},
        {"status": "unavailable"},
        {"checked_at": CHECKED + timedelta(minutes=1)},
        {"observed_at": CHECKED},
        {"style": Wildfires.style[1:]},
        {"title": {"en": "Other"}},
        {"credit": "Other"},
        {"radius_miles": 10},
    ]
    options = [
        {"zoom": 10},
        {"sample": True},
        {"language": "es"},
        {"units": "km"},
        {"style": "contrast"},
        {"place": place()},
        {"position": Position(lat=47, lon=-121)},
    ]
    scenes = [fixed(changed(record_only, **change)) for change in changes]
    scenes += [fixed(record_only, **option) for option in options] + [fixed(record_only, imagery())]
    assert len({cartographer.fingerprint(each) for each in scenes}) == len(scenes)
