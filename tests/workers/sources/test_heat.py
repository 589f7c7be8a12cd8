"""FIRMS and the heatmap. Replies are made up, except where a recording is named."""

from datetime import UTC, datetime

import numpy as np
import pytest
import shapely
from pydantic import SecretStr

from tests.shared import shared
from tests.standins import hazards as h
from tests.standins.arcgis import incident, perimeter, serve_fires
from trailtext.errors import BadInput, NotFound, Unavailable
from trailtext_cli.sample.server import Response
from trailtext_workers.analysis.density import density
from trailtext_workers.feeds import firms

HERE = "47.43, -121.41"
NOAA_20, NOAA_21 = firms.USA
KEY = "made-up-firms-key"


def utc(moment):
    return datetime.fromisoformat(moment).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "clock", "count", "first_seen"),
    [
        ("area_VIIRS_NOAA20_NRT_virginia_2026-07-20", "2026-07-20T12:00", 3, "07:09"),
        ("dailytext_J1_VIIRS_2023-11-09_west", "2023-11-09T23:59", 612, "09:58"),
        ("keyless_SUOMI_VIIRS_C2_24h_2023-07-26_west", "2023-07-27T06:02", 63, "22:01"),
    ],
)
def test_each_recorded_layout_is_read(desk, mirror, name, clock, count, first_seen):
    """Two of the daily text's 613 rows are one detection: the same minute, metres apart."""
    mirror.serve(h.FIRMS_URL, shared(f"samples/fire/firms/{name}.csv"))
    heat = desk.fetch(NOAA_20, utc(clock))
    assert len(heat) == count
    assert f"{heat['observed_at'][0]:%H:%M}" == first_seen
    assert set(heat["confidence"]) <= {"low", "nominal", "high"}


def test_a_recorded_week_is_cut_to_a_day_and_is_frozen_later(desk, mirror):
    week = shared("samples/fire/firms/keyless_SUOMI_VIIRS_C2_USA_7d_2025-11-05_west.csv")
    mirror.serve(h.FIRMS_URL, week)
    assert set(desk.fetch(NOAA_20, utc("2025-11-05T23:00"))["observed_at"].dt.day) == {5}
    with pytest.raises(Unavailable, match=r"frozen.*2025-11-05"):
        desk.fetch(NOAA_20, utc("2025-11-08T00:00"))


def test_yesterdays_heat_survives_midnight_utc(desk, mirror):
    row = "47.5,-121.4,340,0.4,0.4,2026-08-13,2105,N20,n,2.0NRT,295,12,D\n"
    mirror.serve(
        f"{h.FIRMS_URL}/api/area/csv/{KEY}/VIIRS_NOAA20_NRT",
        lambda request: Response(f"{h.FIRMS_HEADER}\n{row * (request.path[-1] != '1')}".encode()),
    )
    desk.configure(firms_key=SecretStr(KEY))
    heat = desk.fetch(NOAA_20, utc("2026-08-14T02:41"))
    assert list(heat["observed_at"]) == [datetime(2026, 8, 13, 21, 5, tzinfo=UTC)]


def test_both_current_satellites_are_asked_and_no_position_is_sent(desk, mirror):
    desk.retrieve("retrieve_hotspot_layer", location=HERE)
    assert sorted(r.target.rpartition("/")[2] for r in mirror.requests_to(h.FIRMS_URL)) == [
        "J1_VIIRS_C2_USA_contiguous_and_Hawaii_24h.csv",
        "J2_VIIRS_C2_USA_contiguous_and_Hawaii_24h.csv",
    ]


@pytest.mark.parametrize("body", ["", "No data.", h.FIRMS_HEADER + "\n", "a,b\n1,2\n"])
def test_one_satellites_bad_file_costs_only_its_own_rows(desk, mirror, body):
    h.serve_heat(mirror, [h.hotspot(-121.4, 47.5)])
    mirror.serve(f"{h.FIRMS_URL}/data/active_fire/noaa-21-viirs-c2", body)
    layer, _ = desk.retrieve("retrieve_hotspot_layer", location=HERE)
    assert (layer.feature_count, [gap.title["en"] for gap in layer.missing]) == (
        1,
        ["NOAA-21 heat"],
    )


@pytest.mark.parametrize(
    ("status", "body", "reason"),
    [
        (200, "Invalid MAP_KEY.", "refused the key"),
        (400, f"Invalid MAP_KEY. {KEY}", "refused the key"),
        (400, "Exceeding allowed transaction limit.", "used up"),
        (200, "lat,longitude,acq_date\n1,2,3\n", "fields latitude, acq_time"),
        (200, f"{h.FIRMS_HEADER}\n{h.hotspot(-121, 47)}\n{h.hotspot(-121, 48)[:-9]}", "cut-off"),
        (200, f"{h.FIRMS_HEADER}\n{h.hotspot(47, -121)}\n", "no shapes"),
    ],
    ids=range(6),
)
def test_a_refusal_is_named_without_the_key(desk, mirror, status, body, reason):
    desk.configure(firms_key=SecretStr(KEY))
    mirror.serve(h.FIRMS_URL, body, status=status)
    with pytest.raises(Unavailable, match=reason) as caught:
        desk.fetch(NOAA_21)
    assert KEY not in str(caught.value)


def test_heat_is_aged_counted_once_and_kept_whatever_its_confidence(desk, mirror):
    spots = [h.hotspot(-121.4, 47.5, 1.5, "low"), h.hotspot(-121.3, 47.5, 13.5)]
    h.serve_heat(mirror, [*spots, *spots, h.hotspot(-121.2, 47.5, 30)])
    _, rows = desk.retrieve("retrieve_hotspot_layer", location=HERE)
    assert list(rows["age_hours"]) == [1, 13]


def test_a_cold_day_in_canada_is_no_outage(desk, mirror):
    mirror.serve(h.FIRMS_URL, h.FIRMS_HEADER + "\n")
    layer, _ = desk.retrieve("retrieve_hotspot_layer", location="52.13, -122.14")
    assert (layer.feature_count, layer.missing) == (0, [])


def test_density_bands_nest_around_the_crowd():
    crowd = np.random.default_rng(1).normal((-121.4, 47.5), 0.01, (200, 2))
    low, medium, high = density(np.vstack([crowd, [(-121.0, 47.5)]])).bands.values()
    assert low.contains(medium) and medium.contains(high)
    assert high.contains(shapely.Point(-121.4, 47.5))
    assert not medium.intersects(shapely.Point(-121.0, 47.5))


@pytest.mark.parametrize("lon", [-121.4, 179.999])
def test_one_point_makes_a_round_patch_of_known_density(lon):
    surface = density(np.array([[lon, 60.0]]))
    west, south, east, north = surface.bands["low"].bounds
    assert (east - west) / (north - south) == pytest.approx(2, rel=0.03)
    assert surface.peak_per_square_mile == pytest.approx(1 / (2 * np.pi * 0.5**2), rel=0.01)


def test_a_heatmap_is_made_of_any_layers_points(desk, mirror):
    points = [incident(f"Spot {n}", -121.4 + n / 100, 47.5) for n in range(5)]
    serve_fires(mirror, [perimeter("Alder", -121.2, 47.3)], points)
    fires, _ = desk.retrieve("retrieve_wildfire_layer", location=HERE)
    for arguments in ({"layerId": fires.id}, {"location": fires.id}, {}):
        layer, rows = desk.retrieve("retrieve_heatmap_layer", **arguments)
        assert (layer.feature_count, list(rows["name"])) == (5, ["low", "medium", "high"])
        assert (layer.credit, layer.checked_at) == (fires.credit, fires.checked_at)
        assert "Leaves out 1" in layer.note


def test_a_heatmap_of_no_points_says_what_to_do(desk, mirror):
    with pytest.raises(BadInput, match="Give a layerId"):
        desk.retrieve("retrieve_heatmap_layer")
    with pytest.raises(NotFound):
        desk.retrieve("retrieve_heatmap_layer", layerId="hotspots-9")
    h.serve_smoke(mirror, [h.plume(-121.4, 47.4)])
    smoke, _ = desk.retrieve("retrieve_smoke_layer", location=HERE)
    with pytest.raises(BadInput, match="has no points"):
        desk.retrieve("retrieve_heatmap_layer", layerId=smoke.id)
