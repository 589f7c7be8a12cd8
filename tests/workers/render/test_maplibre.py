"""The second renderer, in a real Chromium. One browser serves all of these tests."""

import io
import shutil
from importlib.util import find_spec

import numpy as np
import pytest
from PIL import Image
from shapely import LineString, Point

from tests.standins.mirror import Mirror
from tests.standins.tiles import serve_tiles
from tests.workers.render.scenes import (
    HERE,
    at,
    fires,
    fixed,
    is_red,
    pixel,
    pixels,
    redness,
    square,
    trail,
)
from trailtext.errors import Misconfigured
from trailtext.records.place import Position
from trailtext.settings import Settings
from trailtext_cli.sample.server import Response
from trailtext_workers.render.cartographer import Cartographer

pytestmark = pytest.mark.skipif(not find_spec("playwright"), reason="needs the maplibre extra")


def mountain(request):
    """Made-up Terrarium tiles: sea level, but for a 3,000 m plateau east of the middle."""
    z, x, _ = map(int, request.path.removesuffix(".png").split("/")[-3:])
    high = (x / 2**z * 360 - 180 > HERE.lon) * 3000 + 32768
    out = io.BytesIO()
    Image.new("RGB", (256, 256), (*divmod(high, 256), 0)).save(out, "PNG")
    return Response(out.getvalue(), 200, "image/png")


@pytest.fixture(scope="module")
def maplibre(tmp_path_factory):
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium on PATH")
    with Mirror() as mirror:
        serve_tiles(mirror)
        mirror.serve("https://s3.amazonaws.com/elevation-tiles-prod/terrarium", mountain)
        folder = tmp_path_factory.mktemp("maplibre")
        settings = Settings(
            renderer="maplibre", data_dir=folder, feed_mirror=mirror.url, tile_deadline_s=60
        )
        cartographer = Cartographer(settings)
        yield cartographer
        cartographer.close()


def centroid(mask, x, y, reach=45):
    left, top = round(x) - reach, round(y) - reach
    ys, xs = np.nonzero(mask[top : top + 2 * reach, left : left + 2 * reach])
    return left + xs.mean(), top + ys.mean()


def test_both_renderers_put_features_within_two_pixels(cartographer, maplibre):
    ring = square(0, 0, 100).difference(square(0, 0, 40))
    shapes = [square(-400, -300, 25), Point(at(400, 300)), square(300, -200, 30), ring]
    kinds = ["wildfire", "wildfire", "planned_burn", "wildfire"]
    scene = fixed(fires(*shapes, kind=kinds), trail(LineString([at(-320, 200), at(-280, 230)])))
    ours, theirs = cartographer.draw(scene), maplibre.draw(scene)
    assert (ours.center, ours.zoom, ours.contents) == (theirs.center, theirs.zoom, theirs.contents)
    inks = [pixels(picture)[..., 1] < 150 for picture in (ours, theirs)]
    for offset in [(-400, -300), (400, 300), (300, -200), (-300, 215)]:
        x, y = pixel(ours, *at(*offset))
        first, second = (np.array(centroid(ink, x, y)) for ink in inks)
        assert np.hypot(*(first - second)) < 2
        assert np.hypot(*(second - (x, y))) < 3
    assert [is_red(theirs, *at(x, 0)) for x in (0, 70)] == [False, True]
    assert cartographer.fingerprint(scene) != maplibre.fingerprint(scene)


def test_terrain_lifts_high_ground_and_the_labels_follow(maplibre):
    (lon, lat), zoom = at(250, -150, 11), 11
    pair = fires(Point(at(-250, -150, zoom)), Point(at(400, -150, zoom)))
    you = Position(lat=lat, lon=lon)
    picture = maplibre.draw(fixed(pair, zoom=zoom, style="terrain", position=you))
    image = pixels(picture)[130:900]
    red_y, red_x = np.nonzero(redness(image) > 100)
    low, high = red_y[red_x < 512].mean(), red_y[red_x > 512].mean()
    pin_y, _ = np.nonzero(np.abs(image - (10, 102, 255)).max(axis=2) < 25)
    assert picture.complete
    assert 512 - 150 < low + 130 < 512 - 80  # foreshortened
    assert low - high > 30
    assert np.median(pin_y) == pytest.approx(high, abs=6)


def test_matplotlib_draws_the_terrain_style_flat(cartographer):
    fire = fires(square(0, 0, 50))
    assert cartographer.draw(fixed(fire, style="terrain")) == cartographer.draw(fixed(fire))


def test_a_missing_browser_is_named(configured, tmp_path):
    cartographer = configured(renderer="maplibre", chromium=tmp_path / "absent")
    with pytest.raises(Misconfigured, match="TRAILTEXT_CHROMIUM"):
        cartographer.draw(fixed(style="contrast"))
