"""A fire's earlier perimeters: kept by refreshes, and drawn as a map and as an animation."""

import io
from datetime import timedelta

import numpy as np
import pytest
import shapely
from PIL import Image, ImageSequence

from tests.standins.arcgis import perimeter, serve_fires, square
from tests.standins.tiles import serve_tiles
from tests.workers.render.scenes import OBSERVED, at, fires, frame, pixel, place
from tests.workers.render.scenes import square as patch
from trailtext.records.map import MapRequest
from trailtext_cli.sample import history as sample_history
from trailtext_workers.analysis.growth import history
from trailtext_workers.feeds import fire_history
from trailtext_workers.feeds.fires import current_fires
from trailtext_workers.frames import decode
from trailtext_workers.render.drawing.gif import BUDGET_BYTES, encode_gif
from trailtext_workers.tasks.growth_layer import growth_layer
from trailtext_workers.tasks.maps import draw

FEEDS = ("wfigs-perimeters", "wfigs-incidents")
LON, LAT = -121.3, 47.5
OTHER = perimeter("Far Away", -81.5, 27.5, state="FL")


@pytest.fixture
def burn(desk, mirror):
    """Lists the Alder Fire at each size in turn, a day apart, and gives its ID."""

    def burn(*sizes):
        for days_ago, acres in reversed(list(enumerate(reversed(sizes)))):
            times = {"started_h_ago": 1000, "updated_h_ago": 2 + 24 * days_ago}
            serve_fires(mirror, [OTHER, perimeter("Alder", LON, LAT, acres, **times)])
            desk.refresh(*FEEDS)
        listed, _ = desk.patiently(lambda: current_fires(desk.context))
        return listed.loc[listed["name"] == "Alder", "id"].iloc[0]

    return burn


@pytest.fixture
def growth_map(desk, mirror, cartographer):
    serve_tiles(mirror)

    def growth_map(**options):
        layer, _ = desk.retrieve("retrieve_wildfire_layer", location="47.45, -121.3")
        request = MapRequest(layer_ids=[layer.id], place=layer.place, growth=True, **options)
        return draw(desk.context, cartographer, request, "token")

    return growth_map


def test_growth_is_drawn_oldest_faintest_and_animated_from_a_complete_frame(
    burn, growth_map, runtime
):
    sizes = (500, 2000, 5000, 10_000)
    burn(*sizes)
    drawn = growth_map(animate=True)
    assert (drawn.growth.name, drawn.growth.perimeters) == ("Alder", 4)
    assert any("Alder" in names for names in drawn.contents.values())
    still = Image.open(io.BytesIO(runtime.blobs.get(drawn.blob))).convert("L")
    gif = Image.open(io.BytesIO(runtime.blobs.get(drawn.animation.blob)))
    first, *steps = (np.asarray(each.convert("L"), int) for each in ImageSequence.Iterator(gif))
    assert np.abs(first - np.asarray(still.resize(gif.size))).mean() < 4

    # Just inside the corners of each day's square. A label may hide one of them.
    corners = [[pixel(drawn, *xy) for xy in square(LON, LAT, acres * 0.8)[:4]] for acres in sizes]
    shades = [np.median([still.getpixel((int(x), int(y))) for x, y in four]) for four in corners]
    assert shades == sorted(set(shades), reverse=True)
    x, y = (round(px * gif.width / 1024) for px in corners[-1][2])
    assert [bool(step[y, x] < 120) for step in steps] == [False, False, False, True]
    assert (steps[-1] == first).all(), "a player that stops at the end shows today's hazards too"


def test_with_one_perimeter_the_map_says_so(burn, growth_map):
    burn(500, 500)
    drawn = growth_map(animate=True)
    assert (drawn.animation, drawn.growth.perimeters) == (None, 1)
    assert drawn.notes == ["Alder: only one perimeter is known, so no growth can be shown"]
    assert growth_map(fire="Birch").notes[0].startswith("No such fire is listed here")


def test_history_is_bounded_and_goes_with_its_fire(burn, desk, mirror, monkeypatch):
    monkeypatch.setattr(fire_history, "MOST_PERIMETERS", 3)
    fire_id = burn(100, 900, 910, 2000, 3000)
    kept = history(desk.context, fire_id)
    assert kept["acres"].tolist() == pytest.approx([100, 900, 2000, 3000], rel=0.02)
    serve_fires(mirror, [OTHER])
    desk.accept(*FEEDS)
    assert fire_history.earlier(desk.context, fire_id).empty


def test_a_misdated_or_larger_earlier_perimeter_draws_nothing_false():
    days = [OBSERVED - timedelta(days=n) for n in (6, 4, 9, 0)]
    shapes = [patch(0, 0, 10), patch(40, 0, 30), patch(0, 0, 35), patch(0, 0, 40)]
    past = frame(shapes, observed_at=days, acres=[1.0, 2, 3, 4])
    now = frame(shapes[-1:], id="a", name="Alder")
    request = MapRequest(layer_ids=[], place=place())
    layer = growth_layer(fires(shapes[-1]).record, now, past, request)
    legend = [
        style.metadata["legend"]["en"] for style in layer.record.style if style.type == "fill"
    ]
    assert legend == ["By Jun 20", "By Jun 22", "Newest: Jun 22 to Jun 26"]
    bands = decode(layer.data)
    assert not bands.intersects(shapely.Point(at(60, 0))).any()


def test_a_gif_over_the_busiest_ground_keeps_to_its_budget():
    ground = np.random.default_rng(0).integers(0, 256, (256, 256, 4), np.uint8).repeat(4, 0)
    frames = [np.roll(ground.repeat(4, 1), step, 0) for step in range(0, 9, 3)]
    assert len(encode_gif(frames)) < BUDGET_BYTES


def test_sample_fires_have_a_history(desk, runtime):
    sample_history.replay(runtime)
    listed, _ = desk.patiently(lambda: current_fires(desk.context))
    acres = history(desk.context, listed["id"][listed["acres"].idxmax()])["acres"]
    assert len(acres) == 5 and acres.is_monotonic_increasing
