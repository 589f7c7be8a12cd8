"""Open shelters. Replies are made up unless they are read from the samples."""

import orjson
import pytest

from tests.shared import shared
from tests.standins import hazards as h
from tests.standins.messages import relayed
from trailtext_cli.sample.arcgis import feature
from trailtext_cli.sample.officials import shelter
from trailtext_workers.feeds.shelters import SHELTERS

LON, LAT = -121.6, 44.1


@pytest.fixture
def nearest(desk, mirror):
    def nearest(*shelters, at=f"{LAT}, {LON}"):
        h.serve_shelters(mirror, shelters)
        desk.refresh(SHELTERS.name)
        return desk.retrieve("retrieve_shelter_layer", location=at)[0].details.shelter

    return nearest


def recorded(name):
    return orjson.loads(shared(f"samples/wider/shelters/{name}").read_bytes())


def test_recorded_rows_are_placed_by_geometry_since_their_own_position_is_null(desk, mirror):
    rows = [each["attributes"] for each in recorded("openshelters_2026-06-16.json")["features"]]
    # The recording has no geometry, so this is made up.
    h.serve_shelters(mirror, [feature("Point", [-90, 30 + n], row) for n, row in enumerate(rows)])
    found = desk.fetch(SHELTERS)
    assert len(found) == 6 and found.geometry.notna().all()
    assert set(found["id"]) <= {str(row["shelter_id"]) for row in rows}
    assert not any(word in name for name in found.columns for word in ("pet", "capacity", "ada"))


def test_the_old_upper_case_fields_are_read(nearest):
    rows = recorded("DERIVED_attributes_2020-09-12.json")
    found = nearest(*({"properties": row, "geometry": None} for row in rows), at="42.4384, -123.29")
    assert (found.name, found.address, found.city, found.miles, found.direction) == (
        "Parkway Christian Center",
        "229 NE Beacon Dr",
        "Grants Pass",
        0.9,
        "W",
    )


def test_a_shelter_with_no_position_is_measured_to_its_town(nearest):
    found = nearest(shelter("Gym", 0, 0, city="SISTERS", state="OR") | {"geometry": None})
    assert (found.name, found.approximate) == ("Gym", True) and 10 < found.miles < 20


def test_nobody_is_sent_to_one_that_is_shut_or_for_the_day_or_under_an_order(nearest, mirror):
    h.serve_evacuations(mirror, oregon=[h.or_zone(LON, LAT + 0.1)])
    outlined = relayed("1", "Leave now.", rings=h.box(LON, LAT - 0.1))
    h.serve_alerts(mirror, [outlined, relayed("2", "Leave now.", county="041017")])
    others = [
        shelter("Shut", LON, LAT, shelter_status="CLOSED"),
        shelter("Cooling", LON, LAT, subfacility_code="CC"),
        shelter("Ordered out", LON, LAT + 0.1),
        shelter("Messaged", LON, LAT - 0.1),
    ]
    assert nearest(*others, shelter("Gym", LON, LAT + 0.3)).name == "Gym"
    assert nearest(*others) is None
