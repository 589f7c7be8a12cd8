import io
import sqlite3
import threading

import numpy as np
import pytest
from PIL import Image, ImageDraw
from structlog.testing import capture_logs

from tests.standins.tiles import USGS_URL, flat_tile, serve_tiles
from tests.workers.render.scenes import (
    HERE,
    at,
    colour,
    fires,
    fixed,
    imagery,
    is_red,
    pixel,
    pixels,
    scene,
    square,
)
from trailtext.errors import Misconfigured
from trailtext.records.place import Position
from trailtext_cli.sample.server import Response
from trailtext_workers.render.basemap.resampling import enlarge
from trailtext_workers.render.basemap.tile_cache import TileCache
from trailtext_workers.render.drawing.view import Box

RELIEF = "Offline relief: map tiles unavailable"
MAPBOX = "https://api.mapbox.com/styles/v1"
TOKEN = "pk.made-up-token"
BLUE, GREEN = (20, 20, 220), (20, 200, 20)
# Just under a whole zoom the tiles are largest, so a map needs only nine.
FEW = 9.99


def png(image):
    out = io.BytesIO()
    image.save(out, "PNG")
    return out.getvalue()


def satellite(*layers, **request):
    """Imagery is not muted, so its colours can be compared."""
    return fixed(*layers, **{"zoom": FEW, "style": "satellite"} | request)


def shows(picture, wanted, lon=HERE.lon, lat=HERE.lat):
    return np.abs(colour(picture, lon, lat) - wanted).max() < 12


@pytest.mark.parametrize(("zoom", "deepest"), [(9, 16), (9.6, 16), (11.25, 9)])
def test_tiles_line_up_with_the_layers(mirror, configured, zoom, deepest):
    serve_tiles(mirror, lambda _, z, x, y: (250 * ((x + y) % 2),) * 3)
    corner = (84 / 512 * 360 - 180, 47.5172007)  # of tile 9/84/179
    center = Position(lon=corner[0] + 0.05, lat=corner[1] - 0.03)
    picture = configured(basemap_max_zoom=deepest).draw(
        scene(center=center, zoom=zoom, style="satellite")
    )
    x, y = map(round, pixel(picture, *corner))
    light = pixels(picture)[..., 0] > 125
    assert [light[y + dy, x + dx] for dx in (-2, 1) for dy in (-2, 1)] == [1, 0, 0, 1]
    assert picture.complete


def test_imagery_is_underneath_whenever_it_was_called(mirror, configured):
    tiles = serve_tiles(mirror, lambda *_: BLUE)
    picture = configured().draw(fixed(fires(square(0, 0, 20)), imagery(), zoom=FEW))
    assert {service for service, *_ in tiles.requested} == {"USGSImageryOnly"}
    assert colour(picture, HERE.lon, HERE.lat)[0] > 110
    assert shows(picture, BLUE, *at(100, 0))
    assert picture.notes == ["Imagery is not live and shows no current fire"]


def test_tiles_load_in_parallel_say_who_asks_and_are_shared_between_workers(mirror, configured):
    together = threading.Barrier(4, timeout=20)

    def paint(*_):
        if len(tiles.requested) <= 4:
            together.wait()
        return BLUE

    tiles = serve_tiles(mirror, paint)
    first = configured(contact="ops@example.org").draw(satellite())
    asked = mirror.count()
    assert first.complete
    assert configured().draw(satellite()) == first
    assert mirror.count() == asked == len(set(tiles.requested))
    assert {r.headers["User-Agent"] for r in mirror.requests} == {"Trailtext/1 (ops@example.org)"}


def test_no_tile_is_fetched_for_the_ground_under_the_margins(mirror, configured):
    tiles = serve_tiles(mirror)
    # The picture's top and bottom edges reach 20 pixels into further rows of tiles.
    for lat in (47.554, 47.480):
        assert configured().draw(scene(center=Position(lat=lat, lon=-121), zoom=9)).complete
    assert {y for *_, y in tiles.requested} == {177, 178, 179, 180}


def test_a_tile_with_no_ancestor_leaves_a_gap_of_relief(mirror, configured):
    serve_tiles(mirror, lambda _, z, x, y: BLUE if z == 9 and x != 83 else None)
    picture = configured().draw(satellite())
    assert shows(picture, BLUE, -120.8)
    assert colour(picture, HERE.lon - 0.1, HERE.lat).min() > 150


@pytest.mark.parametrize("kind", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("size", [256, 512])
def test_any_jpeg_serves_as_a_tile(mirror, configured, kind, size):
    out = io.BytesIO()
    Image.new("RGB", (size, size), (90, 90, 90)).convert(kind).save(out, "JPEG")
    serve_tiles(mirror, lambda *_: out.getvalue())
    assert shows(configured().draw(satellite()), (90, 90, 90))


def test_enlarging_agrees_with_pillow():
    noise = np.random.default_rng(1).integers(40, 215, (60, 80, 4), np.uint8)
    noise[..., 3] = 255
    box = Box(3.3, 4.6, 70.1, 51.2)
    wanted = Image.fromarray(noise).resize((100, 70), Image.Resampling.BILINEAR, box)
    out = np.empty((70, 100, 4), np.uint8)
    enlarge(noise, box, out)
    difference = np.abs(out.astype(int) - np.asarray(wanted))
    # Positions are rounded to a sixteenth of a pixel each way, and neighbours differ by up to 175.
    assert difference.max() <= 175 / 16
    assert difference.mean() < 2
    assert not difference[..., 3].any()


def test_a_missing_tile_falls_back_to_its_parent(mirror, configured):
    serve_tiles(mirror, lambda _, z, x, y: GREEN if z == 8 else None if x == 83 else BLUE)
    picture = configured().draw(satellite())
    assert shows(picture, GREEN)
    assert shows(picture, BLUE, -120.8)
    assert "Some map tiles unavailable" in picture.notes
    assert not picture.complete


def test_a_missing_zoom_level_falls_back_to_the_one_above(mirror, configured):
    serve_tiles(mirror, lambda _, z, x, y: GREEN if z == 7 else None)
    picture = configured().draw(satellite())
    assert all(shows(picture, GREEN, *at(x, y, FEW)) for x in (-500, 500) for y in (-300, 300))


@pytest.mark.parametrize("fault", [404, 429, 500, "html", "cut", "truncated", "drop"])
def test_failed_tiles_give_the_relief_and_are_not_kept(mirror, configured, fault):
    serve_tiles(mirror, lambda *_: BLUE)
    mirror.fail(USGS_URL, fault)
    cartographer = configured()
    picture = cartographer.draw(satellite(fires(square(0, 0, 20))))
    assert (picture.notes, picture.complete) == ([RELIEF], False)
    assert is_red(picture, HERE.lon, HERE.lat)
    mirror.heal()
    assert cartographer.draw(satellite()).complete


@pytest.mark.parametrize("fault", ["stall", "drip"])
def test_after_a_stall_the_next_map_tries_only_one_tile(mirror, configured, fault):
    serve_tiles(mirror)
    mirror.fail(USGS_URL, fault)
    cartographer = configured(tile_deadline_s=0.5)
    assert cartographer.draw(satellite()).notes == [RELIEF]
    assert cartographer.draw(fixed(style="satellite", zoom=10.99)).notes == [RELIEF]
    assert sum("/tile/10/" in request.path for request in mirror.requests) <= 1


def test_a_blocked_picture_is_not_taken_for_a_map(mirror, configured):
    notice = Image.new("RGB", (256, 256), "white")
    ImageDraw.Draw(notice).text((20, 100), "Access blocked", fill="black", font_size=30)
    tiles = serve_tiles(mirror, lambda *_: png(notice))
    cartographer = configured()
    assert cartographer.draw(satellite()).notes == [RELIEF]
    tiles.paint = lambda *_: BLUE
    assert shows(cartographer.draw(satellite()), BLUE)


def test_the_relief_knows_land_from_sea(configured):
    picture = configured().draw(scene(center=Position(lat=47, lon=-123), zoom=7))
    sea, land, lake = (
        colour(picture, *p) for p in [(-126, 46.5), (-119.5, 46.9), (-122.45, 47.75)]
    )
    assert sea[2] - sea[0] > 30 > 0 > land[2] - land[0]
    assert lake[2] - lake[0] > 20


def test_the_contrast_style_asks_for_no_tiles(mirror, configured):
    picture = configured().draw(fixed(style="contrast"))
    assert (mirror.count(), picture.complete, picture.notes) == (0, True, [])


def test_a_cache_that_cannot_be_written_does_not_stop_the_map(mirror, configured, tmp_path):
    serve_tiles(mirror)
    (tmp_path / "file").touch()
    assert configured(data_dir=tmp_path / "file").draw(satellite()).complete


def test_the_cache_keeps_to_its_size_and_drops_the_least_used(tmp_path):
    cache = TileCache(tmp_path / "tiles.sqlite", 250)
    for key in "abc":
        cache.put(key, bytes(100), None)
    cache.get(["a"])
    cache.trim()
    assert sorted(cache.get(list("abc"))) == ["a", "c"]
    cache.close()


def test_the_cache_counts_a_tile_once_however_often_it_is_stored(tmp_path):
    for key in "aaab":
        cache = TileCache(tmp_path / "tiles.sqlite", 250)
        cache.put(key, bytes(100), None)
        cache.trim()
        kept = sorted(cache.get(list("ab")))
        cache.close()
    assert kept == ["a", "b"]


def test_the_cache_does_no_more_work_for_holding_more(tmp_path):
    def steps(held):
        cache, counted = TileCache(tmp_path / f"{held}.sqlite", held), []
        for number in range(held):
            cache.put(str(number), b"x", str(number))
        cache._connection.set_progress_handler(lambda: counted.append(1), 1)
        cache.put("new", b"x", "new")
        cache.trim()
        assert list(cache.get(["0", "new"])) == ["new"]
        cache.close()
        return len(counted)

    assert steps(500) < 1.2 * steps(5)


def test_any_xyz_url_serves_and_its_token_goes_nowhere_else(mirror, configured, tmp_path, caplog):
    mirror.serve("https://tiles.example", Response(flat_tile(BLUE), 200, "image/png"))
    url = "https://tiles.example/{z}/{x}/{y}.png?api_key="
    ours, renewed = (configured(satellite_url=url + token) for token in (TOKEN, "another"))
    assert shows(ours.draw(satellite()), BLUE)
    assert mirror.requests[0].query == {"api_key": TOKEN}
    assert ours.fingerprint(satellite()) == renewed.fingerprint(satellite())
    assert ours.fingerprint(satellite()) != configured().fingerprint(satellite())
    mirror.fail("https://tiles.example", 403)
    assert renewed.draw(satellite()).complete
    with capture_logs() as logs:
        assert not ours.draw(satellite(zoom=5.99)).complete
    database = sqlite3.connect(tmp_path / "tiles" / "tiles.sqlite")
    assert logs
    assert TOKEN not in f"{logs} {caplog.text} {list(database.iterdump())}"
    database.close()


def test_a_tile_url_without_its_fields_is_refused_without_being_quoted(configured):
    with pytest.raises(Misconfigured, match="TRAILTEXT_BASEMAP_URL needs") as raised:
        configured(basemap_url=f"https://tiles.example/{TOKEN}").draw(fixed())
    assert TOKEN not in str(raised.value)


def mapbox(request):
    """A made-up Static Images reply by the documented rules, with a green dot at 47.6, -120.9."""
    if request.query.get("access_token") != TOKEN:
        return Response.json({"message": "Not Authorized - Invalid Token"}, 401)
    where, size = request.path.split("/static/")[1].split("/")
    lon, lat, zoom = map(float, where.split(","))
    wide, high = map(int, size.removesuffix("@2x").split("x"))
    assert size.endswith("@2x")
    assert max(wide, high) <= 1280
    scale = 2 * 512 * 2 ** round(zoom, 2)
    northing = np.arcsinh(np.tan(np.radians([lat, 47.6]))) / (2 * np.pi)
    dot = wide + (-120.9 - lon) / 360 * scale, high + (northing[0] - northing[1]) * scale
    image = Image.new("RGB", (2 * wide, 2 * high), BLUE)
    ImageDraw.Draw(image).circle(dot, 10, GREEN)
    ImageDraw.Draw(image).rectangle((10, 2 * high - 40, 170, 2 * high - 10), "red")  # the logo
    return Response(png(image), 200, "image/png")


def test_a_mapbox_image_lines_up_keeps_its_logo_and_is_not_stored(mirror, configured, tmp_path):
    mirror.serve(MAPBOX, mapbox)
    picture = configured(mapbox_token=TOKEN).draw(fixed(zoom=9.256))
    red, green, blue = np.moveaxis(pixels(picture), -1, 0)
    y, x = np.nonzero((green > 140) & (red < 80))
    assert (x.mean() + 0.5, y.mean() + 0.5) == pytest.approx(pixel(picture, -120.9, 47.6), abs=1.5)
    assert ((red > 180) & (blue < 80)).sum() > 0.95 * 160 * 30
    assert "/mapbox/outdoors-v12/static/" in mirror.requests[0].path
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("fault", [401, "html", "drop", "stall"])
def test_a_mapbox_failure_gives_the_relief_and_logs_no_token(mirror, configured, fault):
    mirror.serve(MAPBOX, mapbox)
    mirror.fail(MAPBOX, fault)
    with capture_logs() as logs:
        picture = configured(mapbox_token=TOKEN, tile_deadline_s=0.3).draw(fixed())
    assert (picture.notes, picture.complete) == ([RELIEF], False)
    assert TOKEN not in str(logs)
