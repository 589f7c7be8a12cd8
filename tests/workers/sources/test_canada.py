"""Canada's fires. Replies are made up unless they are read from the samples."""

from datetime import UTC, datetime

import orjson
import pytest

from tests.shared import shared
from tests.standins import hazards as h
from trailtext.errors import Unavailable
from trailtext_cli.sample.canada import (
    FIRES_URL,
    OUTLINES_URL,
    canadian_fire,
    heat_outline,
    wfs_layer,
)
from trailtext_workers.feeds import cwfis

LON, LAT = -118.08, 52.87
JASPER = f"{LAT}, {LON}"


def recorded(name):
    return orjson.loads(shared(f"samples/wider/cwfis/{name}").read_bytes())


def fires_at(desk, location=JASPER):
    layer, _ = desk.retrieve("retrieve_wildfire_layer", location=location)
    return layer, desk.ask("measure_proximity", location=location).nearest


def test_the_recorded_history_gives_each_fire_once_and_in_degrees(desk, mirror, monkeypatch):
    at = datetime(2025, 8, 25, 2, tzinfo=UTC)
    monkeypatch.setattr(cwfis, "now", lambda: at)
    mirror.serve(FIRES_URL, recorded("activefires_history_2025-08-24.json"))
    fires = desk.fetch(cwfis.FIRES, at).set_index("id")
    assert fires.index.is_unique and fires["contained"].isna().all()
    assert fires.geometry.x.between(-80, -52).all() and fires.geometry.y.between(43, 53).all()
    assert fires.loc["2025_NB_68903", ["name", "status"]].tolist() == ["NB #68903", "Under Control"]
    assert "record_end > '2025-08-25T02:00:00Z'" in mirror.requests[-1].query["CQL_FILTER"]


def test_the_recorded_outline_goes_to_the_fire_beside_it_as_an_estimate(desk, mirror):
    reply = recorded("m3_polygons_2026-10-29.json")
    lon, lat = reply["features"][0]["geometry"]["coordinates"][0][0]
    h.serve_canada(mirror, [canadian_fire("SWF-001", lon, lat)])
    mirror.serve(OUTLINES_URL, reply)
    (row,) = desk.fetch(cwfis.OUTLINES, datetime(2026, 10, 30, tzinfo=UTC)).itertuples()
    assert (row.name, row.outline, row.acres) == ("SWF-001", "estimated", 24.71)
    assert row.observed_at == datetime(2026, 10, 29, 17, 43, tzinfo=UTC)


def test_an_outline_is_measured_to_but_never_hides_the_reported_position(desk, mirror):
    fires = [canadian_fire("A", LON, LAT + 0.1, 900), canadian_fire("B", LON + 0.3, LAT, 900)]
    outlines = [heat_outline(LON, LAT + 0.1, 900), heat_outline(LON + 0.4, LAT, 300)]
    last_spring, no_fire = heat_outline(LON, LAT + 0.05, 9000, 24 * 90), heat_outline(-117, 54, 50)
    h.serve_canada(mirror, fires, [*outlines, last_spring, no_fire])
    layer, (a, b) = fires_at(desk)
    assert (layer.feature_count, layer.missing, layer.stale) == (2, [], False)
    assert "Natural Resources Canada" in layer.credit
    assert a.estimated and not a.unmapped and 4 < a.miles < 6.5
    assert b.miles == pytest.approx(12.5, abs=0.1)
    assert "lastdate >= '" in mirror.requests_to(OUTLINES_URL)[0].query["CQL_FILTER"]


def test_statuses_sizes_and_burns(desk, mirror):
    fires = [
        canadian_fire("A", LON, LAT + 0.01, -1, stage_of_control_status="ZZ"),
        canadian_fire("B", LON, LAT + 0.02, 100, fire_was_prescribed=1),
        canadian_fire("C", LON, LAT, stage_of_control_status="EX"),
    ]
    h.serve_canada(mirror, fires)
    _, found = fires_at(desk)
    assert [(f.kind, f.acres, f.contained, f.status, f.unmapped) for f in found] == [
        ("wildfire", None, None, "ZZ", True),
        ("planned_burn", 247, None, "Out of Control", True),
    ]
    assert desk.tables.feeds.require("cwfis-fires").bad_rows == {}


def test_a_fire_is_named_by_its_number(desk, mirror):
    names = {
        "EWF-031-2026": "EWF-031",
        "2026JA012": "JA012",
        "2026_NIP_FIRE_005": "NIP 005",
        "20261080": "AB #20261080",
    }
    h.serve_canada(mirror, [canadian_fire(n, LON, LAT + i / 50) for i, n in enumerate(names)])
    assert [(fire.name, fire.named) for fire in fires_at(desk)[1]] == [
        (name, True) for name in names.values()
    ]
    assert desk.ask("describe_fire", name="ewf031").fire.name == "EWF-031"


def test_bc_has_its_own_fires_once_and_those_of_its_national_parks(desk, mirror):
    h.serve_bc_fires(mirror, [h.bc_fire("N1", -116.5, 51.3)])
    copy = canadian_fire("N1", -116.5, 51.3, agency_code="BC")
    h.serve_canada(mirror, [copy, canadian_fire("YO001", -116.5, 51.35, agency_code="PC")])
    assert [fire.name for fire in fires_at(desk, "51.3, -116.97")[1]] == ["N1", "YO001"]


def test_only_the_list_of_fires_is_needed_to_say_none_and_not_in_bc(desk, mirror):
    mirror.fail(OUTLINES_URL, 500)
    layer, _ = desk.retrieve("retrieve_wildfire_layer", location="46.8, -71.2")
    assert (layer.feature_count, [gap.title for gap in layer.missing]) == (
        0,
        [cwfis.OUTLINES.title],
    )
    desk.tables.feeds.delete(*desk.tables.feeds.keys(None))
    mirror.fail(FIRES_URL, 500)
    with pytest.raises(Unavailable):
        desk.retrieve("retrieve_wildfire_layer", location=JASPER)
    assert desk.retrieve("retrieve_wildfire_layer", location="53.9, -122.7")[0].feature_count == 0


def test_pages_are_read_to_the_end_or_not_at_all(desk, mirror):
    fires = [canadian_fire(f"F{n}", LON, LAT + n / 9) for n in range(5)]
    mirror.serve(FIRES_URL, wfs_layer(fires, page_size=2))
    assert len(desk.fetch(cwfis.FIRES)) == 5
    for matched, reason in ((9, "5 of its 9"), (187_000, "ignores our filter")):
        mirror.serve(FIRES_URL, {"features": fires, "numberMatched": matched})
        with pytest.raises(Unavailable, match=reason):
            desk.fetch(cwfis.FIRES)
