"""The sources behind the charger question."""

import json

import pytest

from tests.shared import shared
from trailtext.errors import BadInput, NotCovered, Unavailable
from trailtext_cli.sample.roadside import AFDC_URL, OCM_URL, OVERPASS_URL, Roadside, Station

HERE = "47.59623, -120.66147"
TOOLS = {
    "retrieve_chargers": AFDC_URL,
    "retrieve_charger_reports": OCM_URL,
    "retrieve_amenities": OVERPASS_URL,
}


def serve(mirror, stations):
    for url, handler in Roadside(stations).feeds().items():
        mirror.serve(url, handler)


def recorded(name):
    return json.loads(shared(f"samples/fire/ev/{name}.json").read_text())


def test_the_published_afdc_example_is_read(shelf, mirror):
    mirror.serve(AFDC_URL, recorded("afdc_nearest_doc_example"))
    receipt, rows = shelf.run(
        "retrieve_chargers", location="39.743078, -105.152278", radiusMiles=60
    )
    (row,) = rows.to_dict("records")
    assert (row["id"], row["fast_ports"], row["level2_ports"], row["max_kw"]) == (389045, 4, 0, 350)
    assert row["distance_miles"] == pytest.approx(50.04, abs=0.1)
    assert receipt["couldNotCheck"] == ["the farthest chargers"]


def test_a_recorded_report_joins_its_station_and_another_providers_does_not(shelf, mirror):
    serve(mirror, [Station(220303, "Wharf", -77.0211, 38.8754), Station(5, "Other", -77, 38.9)])
    site = recorded("ocm_poi_224217_from_afdc")
    mirror.serve(OCM_URL, [site, site | {"DataProviderID": 1, "DataProvidersReference": "5"}])
    for tool in ("retrieve_chargers", "retrieve_charger_reports"):
        shelf.run(tool, location="38.8754, -77.0211")
    how = {"left": "chargers", "right": "reports", "on": "id", "rightOn": "station_id"}
    receipt, rows = shelf.run("join_datasets", **how)
    assert rows["listed_status"].fillna("").tolist() == ["operational", ""]
    assert receipt["note"] == "Listed status, not live availability."


def test_every_page_is_read_once_and_the_position_is_coarse(shelf, mirror):
    serve(mirror, [Station(n, "S", -120.66, 47.6 + n / 5000, n % 10 or None) for n in range(500)])
    for _ in range(2):
        receipt, _ = shelf.run("retrieve_chargers", location=HERE, fastOnly=True)
    assert receipt["rowCount"] == 450 and "couldNotCheck" not in receipt
    assert [request.query["latitude"] for request in mirror.requests_to(AFDC_URL)] == ["47.6"] * 3


@pytest.mark.parametrize("tool", TOOLS)
def test_a_failure_is_never_an_empty_dataset(shelf, mirror, tool):
    serve(mirror, [])
    for fault in (429, 500, "html", "truncated", "error"):
        mirror.fail(TOOLS[tool], fault)
        with pytest.raises(Unavailable):
            shelf.run(tool, location=HERE)
        shelf.context.runtime.redis.delete("overpass:paused")
    mirror.heal()
    receipt, _ = shelf.run(tool, location=HERE)
    assert receipt["rowCount"] == 0 and "distance_miles" in receipt["columns"]


def test_the_reports_key_goes_in_a_header_and_its_absence_is_named(shelf, mirror, settings):
    mirror.fail(OCM_URL, 403, times=1)
    serve(mirror, [Station(1, "A", -120.66, 47.6)])
    with pytest.raises(NotCovered, match="TRAILTEXT_OCM_KEY"):
        shelf.run("retrieve_charger_reports", location=HERE)
    shelf.configure(ocm_key=settings.admin_token)
    _, rows = shelf.run("retrieve_charger_reports", location=HERE)
    assert rows["last_comment"].tolist() == ["A made-up comment."]
    assert mirror.requests[-1].headers["X-API-Key"] == settings.secret("admin_token")


def test_a_whole_state_is_too_much_to_ask_of_overpass(shelf, mirror):
    with pytest.raises(BadInput, match="Name a town"):
        shelf.run("retrieve_amenities", location="California", kind="restaurants")
    assert not mirror.count(OVERPASS_URL)
