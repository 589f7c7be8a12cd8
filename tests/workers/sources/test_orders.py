"""Evacuations and closures. Replies are made up, except where a recording is named."""

from datetime import timedelta

import orjson
import pytest

from tests.shared import shared
from tests.standins import hazards as h
from tests.standins.arcgis import ArcGISLayer, serve_pct
from trailtext.errors import BadInput, NotCovered, Unavailable
from trailtext.records.base import now
from trailtext.records.closure import Closure
from trailtext_workers.feeds import evacuations

EVACUATIONS, CLOSURES = "retrieve_evacuation_layer", "retrieve_closure_layer"
IDYLLWILD = "33.7460, -116.7150"
SNOQUALMIE = "47.4284, -121.4137"


def recorded(name):
    text = shared(f"samples/fire/evacuation/{name}.geojson").read_bytes()
    return ArcGISLayer(orjson.loads(text)["features"])


def enter(desk, ends_in_h=24, **where):
    found = desk.ask("shape_closure", **where)
    closure = Closure(
        id=f"made-up-{desk.tables.closures.count()}",
        name="Washout",
        ends_at=now() + timedelta(hours=ends_in_h),
        shape=found.shape,
        stretch=found.stretch,
    )
    desk.tables.closures.put(closure)
    return closure


def test_recorded_california_zones_keep_their_issuers_words(desk, mirror):
    mirror.serve(h.CA_URL, recorded("caloes_2026-10-17"))
    _, rows = desk.retrieve(EVACUATIONS, location="34.07, -118.82")
    assert rows[["name", "status", "level", "issuer"]].to_numpy().tolist() == [
        ["Zone KAN-U017", "Evacuation Order", "order", "Los Angeles County"],
        ["Zone WLV-C201", "Evacuation Warning", "warning", "Los Angeles County"],
    ]
    assert rows["distance_miles"][0] == 0
    assert rows["observed_at"][0].timestamp() == 1792112236


def test_recorded_bc_orders_and_alerts_are_told_apart(desk, mirror):
    mirror.serve(h.BC_URL, recorded("bc_orders_alerts_2026-08-17"))
    assert desk.fetch(evacuations.BC)[["status", "level", "issuer"]].to_numpy().tolist() == [
        ["Alert", "warning", "Boothroyd Indian Band"],
        ["Order", "order", "Regional District of Okanagan-Similkameen"],
    ]


def test_oregons_levels_are_put_in_words_and_its_editors_are_not_stored(desk, mirror):
    h.serve_evacuations(mirror, oregon=[h.or_zone(-121.6, 44.1, n) for n in (1, 2, 3, 4, None)])
    zones = desk.fetch(evacuations.OREGON)
    assert list(zones["level"]) == ["other", "warning", "order", "other", "other"]
    assert list(zones["status"][2:4]) == ["Level 3: Go Now", "Level 4"]
    assert "example.org" not in zones.to_string()


@pytest.mark.parametrize(
    ("status", "level"),
    [
        ("EVACUATION ORDER", "order"),
        ("Tactical Evacuation", "order"),
        ("Evacuation Order Lifted", "lifted"),
        ("Clear to Repopulate", "lifted"),
        ("Not Clear to Repopulate", "other"),
        ("Evacuation Order Partially Lifted", "other"),
        ("Normal", "normal"),
        ("Shelter in Place", "shelter"),
        ("Shelter in Place Order", "shelter"),
        ("Voluntary Evacuation Order", "warning"),
        ("Something New", "other"),
    ],
)
def test_only_words_that_mean_go_now_are_an_order(status, level):
    assert evacuations.level_of(status) == level


def test_washington_is_not_covered_and_is_told_who_to_ask(desk, mirror):
    h.serve_evacuations(mirror, oregon=[h.or_zone(-121.9, 45.5)])
    for location in (SNOQUALMIE, "45.7500, -121.8800"):
        with pytest.raises(NotCovered, match="sheriff"):
            desk.retrieve(EVACUATIONS, location=location)


def test_a_place_that_is_partly_covered_says_which_part_is_not(desk, mirror):
    serve_pct(mirror)
    layer, _ = desk.retrieve(EVACUATIONS, location="PCT mile 2100-2200")
    assert [gap.title["en"] for gap in layer.missing] == ["evacuations in WA"]


def test_a_renamed_field_is_named(desk, mirror):
    zone = h.ca_zone(-116.7, 33.7)
    zone["properties"]["EVAC_STATUS"] = zone["properties"].pop("STATUS")
    mirror.serve(h.CA_URL, ArcGISLayer([zone]))
    with pytest.raises(Unavailable, match="fields STATUS"):
        desk.retrieve(EVACUATIONS, location=IDYLLWILD)


def test_an_active_closure_counts_whatever_its_end_date(desk, mirror):
    line = [[-121.41, 47.5], [-121.40, 47.6]]
    h.serve_closures(
        mirror,
        areas=[
            h.closed_area(-121.41, 47.43, name="Overdue", ends_in_days=-9),
            h.closed_area(-121.41, 47.43, name="Rescinded", status="Inactive"),
        ],
        routes=[h.closed_route(line), h.closed_route([[x + 0.1, y] for x, y in line])],
        sites=[h.closed_site(-121.41, 47.7, "Camp")],
    )
    layer, rows = desk.retrieve(CLOSURES, location=SNOQUALMIE)
    assert list(rows["name"].unique()) == ["Overdue", "Made-up Creek Trail", "Camp"]
    assert layer.feature_count == 3
    assert list(rows["ends_at"].isna()) == [True, False, False, False]


def test_the_operators_closure_is_reported_until_it_ends_and_never_implies_none(desk):
    shape = {"type": "Polygon", "coordinates": h.box(-116.715, 33.746)}
    enter(desk, ends_in_h=-1, shape=shape)
    with pytest.raises(NotCovered, match="ranger"):
        desk.retrieve(CLOSURES, location=IDYLLWILD)
    enter(desk, shape={"type": "Feature", "geometry": shape})
    layer, rows = desk.retrieve(CLOSURES, location=IDYLLWILD)
    assert (list(rows["name"]), layer.missing[0].title["en"]) == (
        ["Washout"],
        "every closure in CA",
    )


def test_the_operators_closure_is_reported_while_the_forest_service_is_down(desk, mirror):
    mirror.fail(h.USFS_URL, 503)
    enter(desk, shape={"type": "Point", "coordinates": [-121.4, 47.5]})
    layer, _ = desk.retrieve(CLOSURES, location=SNOQUALMIE)
    assert (layer.feature_count, layer.missing[0].title["en"]) == (1, "every closure")


def test_a_closure_by_miles_is_measured_back_to_those_miles(desk, mirror):
    serve_pct(mirror)
    enter(desk, trail="PCT", fromMile=2446, toMile=2420)
    (ahead,) = desk.check("PCT mile 2370 northbound").checks["closure"].hazards
    # Miles that a shape covers are rounded outwards.
    assert (*ahead.crosses_miles, ahead.miles_ahead) == pytest.approx((2420, 2446, 50), abs=0.11)
    assert desk.check("PCT mile 2433.3").checks["closure"].hazards[0].miles == 0


@pytest.mark.parametrize(
    ("where", "reason"),
    [
        ({"trail": "PCT", "fromMile": 2600, "toMile": 2900}, "runs from mile 0"),
        ({"trail": "47.4, -120.2", "fromMile": 1, "toMile": 2}, "No trail is called"),
        ({"shape": {"type": "Point", "coordinates": [47.4, -121.4]}}, "longitude before latitude"),
        ({"shape": {"type": "Polygon", "coordinates": "here"}}, "must be GeoJSON"),
        ({"shape": {"type": "FeatureCollection", "features": []}}, "no geometry"),
    ],
)
def test_a_closure_that_cannot_be_placed_says_why(desk, mirror, where, reason):
    serve_pct(mirror)
    with pytest.raises(BadInput, match=reason):
        desk.ask("shape_closure", **where)
