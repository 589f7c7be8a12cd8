"""Fires on both sides of the border. Replies are made up, except where a recording is named."""

import orjson
import pytest

from tests.shared import shared
from tests.standins import hazards as h
from tests.standins.arcgis import (
    INCIDENTS_URL,
    PERIMETERS_URL,
    incident,
    perimeter,
    recorded_fires,
    serve_fires,
)
from trailtext.errors import Unavailable
from trailtext.types import KM_PER_MILE
from trailtext_workers.feeds import bcws

TOOL = "retrieve_wildfire_layer"
HARTS_PASS = "48.7206, -120.6698"
MANNING_PARK = "49.0647, -120.7820"
SNOQUALMIE = "47.4284, -121.4137"
FAR = perimeter("Far Away", -81.5, 27.5, state="FL")


@pytest.fixture(autouse=True)
def _a_nation_with_a_fire(mirror):
    serve_fires(mirror, [FAR])


def test_recorded_bc_points_lose_only_the_fire_that_is_out(desk, mirror):
    mirror.serve(h.BC_FIRES_URL, shared("samples/fire/canada/bc_wfs_points_2026-08-13.json"))
    fires = desk.fetch(bcws.POINTS).set_index("name")
    assert dict(fires["status"]) == {
        "C31543": "Out of Control",
        "C41588": "Under Control",
        "Brunswick Creek": "Fire of Note",
    }
    brunswick = fires.loc["Brunswick Creek"]
    assert brunswick["acres"] == pytest.approx(21968.6, abs=0.1)
    assert f"{brunswick['discovered_at'].tz_convert('America/Vancouver'):%F}" == "2026-07-02"


def test_recorded_bc_perimeters_are_read(desk, mirror):
    mirror.serve(h.BC_FIRES_URL, shared("samples/fire/canada/bc_wfs_perimeters_2025-07.json"))
    fires = desk.fetch(bcws.PERIMETERS)
    assert list(fires["id"]) == ["2025-C50627", "2025-G70422"]
    assert fires.is_valid.all() and fires["observed_at"].notna().all()


def test_a_bc_fire_is_seen_from_washington_once_and_by_its_name(desk, mirror):
    h.serve_bc_fires(
        mirror,
        [
            h.bc_fire("K60001", -120.8, 49.05, 900, name="Made-up Creek"),
            h.bc_fire("K60002", -120.6, 49.1, None, status="Monitoring"),
        ],
        [h.bc_perimeter("K60001", -120.8, 49.05, 1000)],
    )
    layer, rows = desk.retrieve(TOOL, location=HARTS_PASS)
    assert list(rows["name"]) == ["Made-up Creek", "K60002"]
    assert list(rows["mapped"]) == [True, False]
    assert rows["acres"][0] == pytest.approx(2471.05)
    assert layer.credit == "NIFC WFIGS, BC Wildfire Service, Natural Resources Canada"


def test_bc_is_not_asked_about_a_place_far_from_it(desk, mirror):
    layer, _ = desk.retrieve(TOOL, location=SNOQUALMIE)
    assert (mirror.count(h.BC_FIRES_URL), layer.credit) == (0, "NIFC WFIGS")


def test_with_bc_down_a_us_place_is_answered_and_a_bc_place_is_not(desk, mirror):
    serve_fires(mirror, [perimeter("Alder", -120.8, 48.9)])
    mirror.serve(h.BC_FIRES_URL, "<ows:ExceptionReport>Feature type unknown</ows:ExceptionReport>")
    layer, _ = desk.retrieve(TOOL, location=HARTS_PASS)
    assert (layer.feature_count, [gap.title["en"] for gap in layer.missing]) == (1, ["BC fires"])
    with pytest.raises(Unavailable, match="BC fires"):
        desk.retrieve(TOOL, location=MANNING_PARK)


def test_with_wfigs_down_bc_cannot_speak_for_washington(desk, mirror):
    mirror.fail("https://services3.arcgis.com", "quota")
    with pytest.raises(Unavailable):
        desk.retrieve(TOOL, location=HARTS_PASS)
    layer, _ = desk.retrieve(TOOL, location=MANNING_PARK)
    assert (layer.feature_count, len(layer.missing)) == (0, 2)


@pytest.mark.parametrize("down", [PERIMETERS_URL, INCIDENTS_URL])
def test_half_of_wfigs_can_find_a_fire_but_never_none(desk, mirror, down):
    serve_fires(mirror, [perimeter("Alder", -121.3, 47.5)])
    mirror.fail(down, "error")
    layer, _ = desk.retrieve(TOOL, location=SNOQUALMIE)
    assert (layer.feature_count, len(layer.missing)) == (1, 1)
    with pytest.raises(Unavailable):
        desk.retrieve(TOOL, location="44.1, -121.6")


def test_a_short_bc_reply_is_refused(desk, mirror):
    reply = {"features": [h.bc_fire("K60001", -120.8, 49.05)], "numberMatched": 900}
    mirror.serve(h.BC_FIRES_URL, reply)
    with pytest.raises(Unavailable, match="1 of its 900"):
        desk.fetch(bcws.POINTS)


def test_bc_in_metres_is_refused(desk, mirror):
    mirror.serve(h.BC_FIRES_URL, {"features": [h.bc_fire("K60001", 1_380_000, 460_000)]})
    with pytest.raises(Unavailable, match="no shapes"):
        desk.fetch(bcws.POINTS)


def test_a_fire_with_no_size_is_listed_with_the_rest(desk, mirror):
    serve_fires(mirror, [FAR], [incident("Elk", -121.4, 47.5), incident("Fir", -121.4, 47.6, 5)])
    assert list(desk.retrieve(TOOL, location=SNOQUALMIE)[1]["name"]) == ["Elk", "Fir"]


def test_distance_is_not_stretched_by_web_mercator(desk, mirror):
    h.serve_bc_fires(mirror, [h.bc_fire("K60001", -120.8, 49.09)])
    _, rows = desk.retrieve(TOOL, location="49.0000, -120.8000")
    assert rows["distance_miles"][0] * KM_PER_MILE == pytest.approx(10.0, abs=0.05)


def test_the_nearest_fire_is_found_on_the_last_of_several_short_pages(desk, mirror):
    points = [incident(f"Spot {n}", -121.4, 47.8 - n / 20) for n in range(7)]
    serve_fires(mirror, [FAR], points, page_size=3)
    layer, rows = desk.retrieve(TOOL, location=SNOQUALMIE)
    assert (layer.feature_count, rows["name"][0]) == (7, "Spot 6")


def test_the_recorded_pioneer_fire_keeps_its_main_body(desk, mirror):
    recorded = recorded_fires("perimeters_current_2024-06-26_west.geojson")
    serve_fires(mirror, [f for f in recorded if b"PIONEER" in orjson.dumps(f["properties"])])
    _, rows = desk.retrieve(TOOL, location="48.3093, -120.6565")
    assert rows["mapped_acres"].max() == pytest.approx(4634, rel=0.01)


def test_a_bc_fire_drawn_in_two_records_keeps_both_even_with_no_point(desk, mirror):
    parts = [h.bc_perimeter("K60001", lon, 49.2) for lon in (-120.8, -120.5)]
    h.serve_bc_fires(mirror, perimeters=parts)
    layer, rows = desk.retrieve(TOOL, location="49.2000, -120.5000")
    assert (layer.feature_count, rows["distance_miles"][0]) == (1, 0)
    assert rows["name"][0].endswith("K60001")
    assert desk.retrieve(TOOL, location="49.2000, -120.8000")[1]["distance_miles"][0] == 0


@pytest.mark.parametrize(
    ("location", "radius_miles", "missing"),
    [
        ("32.6064, -116.4689", 30, ["data on fires across the border"]),
        ("48.9000, -112.5000", 30, []),
        ("48.9000, -112.5000", 3, []),
    ],
)
def test_a_search_into_mexico_says_so(desk, location, radius_miles, missing):
    layer, _ = desk.retrieve(TOOL, location=location, radius_miles=radius_miles)
    assert [gap.title["en"] for gap in layer.missing] == missing
