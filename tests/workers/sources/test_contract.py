"""What every source of things near a place must do. All replies here are made up."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

import pytest

from tests.standins import hazards as h
from tests.standins.arcgis import feature, incident, perimeter, serve_fires
from tests.standins.messages import relayed
from trailtext.errors import NotCovered, Unavailable
from trailtext.records.base import now
from trailtext.sources.base import AreaSource
from trailtext.sources.registry import BUILT_IN
from trailtext_cli.sample.officials import SHELTERS_URL, shelter

LON, LAT = -121.60, 44.10
HERE = f"{LAT}, {LON}"
BRITTANY = "48.1100, -1.6800"
ELSEWHERE_IN_OREGON = "42.9000, -117.9000"
LISTED_URL = "https://data.example.org/slides.geojson"
LISTED = f"""
[[source]]
name = "slides"
title = "Landslides"
description = "Landslides near a location."
url = "{LISTED_URL}"
credit = "Made-up Survey"
coverage = ["OR"]
fields = {{ name = "label", time = "seen" }}
"""


@dataclass
class Case:
    tool: str
    serve: Callable
    """Puts one thing at HERE, observed about two hours ago."""
    url: str
    """All of the source's feeds lie under it."""
    kind: str
    credit: str
    is_dated: bool = True


def _fire(mirror):
    seen = int(h.ago(2).timestamp() * 1000)
    alder = perimeter("Alder", LON, LAT, fields={"poly_PolygonDateTime": seen})
    serve_fires(mirror, [alder], [incident("Far Away", -81.5, 27.5)])


def _heat(mirror):
    h.serve_heat(mirror, [h.hotspot(LON, LAT)])


def _closure(mirror):
    started = int(h.ago(2).timestamp() * 1000)
    h.serve_closures(mirror, areas=[h.closed_area(LON, LAT, ClosureStartDate=started)])


def _slide(mirror):
    slide = feature("Point", [LON, LAT], {"label": "Slide", "seen": h.ago(2).isoformat()})
    mirror.serve(LISTED_URL, {"type": "FeatureCollection", "features": [slide]})


CASES = [
    Case("retrieve_wildfire_layer", _fire, "https://services3.arcgis.com", "wildfire", "NIFC"),
    Case("retrieve_hotspot_layer", _heat, h.FIRMS_URL, "heat", "NASA FIRMS"),
    Case("retrieve_heatmap_layer", _heat, h.FIRMS_URL, "density", "NASA FIRMS"),
    Case(
        "retrieve_smoke_layer",
        lambda mirror: h.serve_smoke(mirror, [h.plume(LON, LAT)]),
        h.SMOKE_URL,
        "smoke",
        "NOAA",
    ),
    Case(
        "retrieve_alert_layer",
        lambda mirror: h.serve_alerts(
            mirror, [h.alert("Red Flag Warning", "ORZ611")], {"ORZ611": h.box(LON, LAT, 20)}
        ),
        h.NWS_URL,
        "alert",
        "NWS",
    ),
    Case(
        "retrieve_evacuation_layer",
        lambda mirror: h.serve_evacuations(mirror, oregon=[h.or_zone(LON, LAT, hours_ago=2)]),
        h.OR_URL,
        "order",
        "Oregon",
    ),
    Case("retrieve_closure_layer", _closure, h.USFS_URL, "closure", "USFS"),
    Case(
        "retrieve_message_layer",
        lambda mirror: h.serve_alerts(mirror, [relayed("1", "Leave now.", rings=h.box(LON, LAT))]),
        h.NWS_URL,
        "message",
        "NWS",
    ),
    Case(
        "retrieve_shelter_layer",
        lambda mirror: h.serve_shelters(mirror, [shelter("Gym", LON, LAT)]),
        SHELTERS_URL,
        "shelter",
        "FEMA",
        is_dated=False,
    ),
    Case("retrieve_slides_layer", _slide, LISTED_URL, "slides", "Made-up Survey"),
]


@pytest.fixture(params=CASES, ids=lambda case: case.tool)
def case(request, desk, mirror, tmp_path):
    (tmp_path / "sources.toml").write_text(LISTED)
    desk.configure(sources_file=tmp_path / "sources.toml")
    request.param.serve(mirror)
    return request.param


def test_every_drawn_source_of_an_area_has_a_case():
    drawn = {s.tool for s in BUILT_IN if issubclass(s, AreaSource) and s.role != "data"}
    assert drawn <= {case.tool for case in CASES}


def test_found_none_and_not_covered_are_three_results(case, desk):
    layer, rows = desk.retrieve(case.tool, location=HERE)
    assert (layer.feature_count, layer.stale, layer.missing) == (1, False, [])
    assert set(rows["kind"]) == {case.kind}
    assert rows["id"].notna().all() and rows["name"].notna().all()
    assert rows.crs == "EPSG:4326" and rows.is_valid.all()
    assert case.credit in layer.credit
    assert not case.is_dated or abs(layer.observed_at - h.ago(2)) < timedelta(minutes=2)
    assert now() - layer.checked_at < timedelta(minutes=2)
    assert any("legend" in style.metadata for style in layer.style)

    layer, rows = desk.retrieve(case.tool, location=ELSEWHERE_IN_OREGON)
    assert (layer.feature_count, len(rows), layer.missing) == (0, 0, [])
    assert layer.checked_at and case.credit in layer.credit

    with pytest.raises(NotCovered, match=r"Ask|see"):
        desk.retrieve(case.tool, location=BRITTANY)


def test_no_kind_of_outage_reads_as_none(case, desk, mirror):
    for fault in ("quota", "html", "cut", 504):
        desk.tables.feeds.delete(*desk.tables.feeds.keys(None))
        mirror.fail(case.url, fault)
        with pytest.raises(Unavailable):
            desk.retrieve(case.tool, location=ELSEWHERE_IN_OREGON)


def test_the_last_good_copy_is_used_as_stale_and_then_not_at_all(case, desk, mirror):
    desk.retrieve(case.tool, location=HERE)
    mirror.fail(case.url, "quota")
    desk.refresh(*desk.tables.feeds.keys(None))
    desk.age(hours=7)
    layer, _ = desk.retrieve(case.tool, location=HERE)
    assert (layer.feature_count, layer.stale) == (1, True)
    assert now() - layer.checked_at > timedelta(hours=6)

    desk.age(hours=25)
    with pytest.raises(Unavailable):
        desk.retrieve(case.tool, location=ELSEWHERE_IN_OREGON)
