"""Replies that are well formed and wrong, as seen by someone who is inside the hazard."""

from dataclasses import replace
from datetime import timedelta

import orjson
import pandas as pd
import pytest

from tests.shared import shared
from tests.standins import hazards as h
from tests.standins.arcgis import (
    PERIMETERS_URL,
    feature,
    incident,
    perimeter,
    serve_fires,
    serve_pct,
)
from trailtext.errors import StoreDown, Unavailable
from trailtext.monitoring import incidents
from trailtext.records.base import now
from trailtext_workers import frames
from trailtext_workers.feeds import firms, long_trails, nws_alerts, snapshots

LON, LAT = -121.6, 44.1
HERE = f"{LAT}, {LON}"
FIRE_FEEDS = ("wfigs-perimeters", "wfigs-incidents")


def alder(**details):
    return perimeter("Alder", LON, LAT, 16_000, **details)


def others(count=22, **details):
    return [perimeter(f"Number {n}", -110, 35 + n / 5, **details) for n in range(count)]


def shapeless(item):
    return item | {"geometry": None}


@pytest.fixture
def fires(desk, mirror):
    """Serves and refreshes the fire feeds, and returns the layer and rows for a point in Alder."""

    def fires(perimeters, points=None):
        serve_fires(mirror, perimeters, points)
        desk.refresh(*FIRE_FEEDS)
        return desk.retrieve("retrieve_wildfire_layer", location=HERE)

    return fires


@pytest.fixture
def oregon(desk, mirror):
    def oregon(*zones):
        h.serve_evacuations(mirror, oregon=zones)
        desk.refresh("evacuations-or")
        return desk.retrieve("retrieve_evacuation_layer", location=HERE)[1]

    return oregon


def troubled_feeds(desk):
    found = incidents.current(desk.context.runtime, now())
    return {i.key.removeprefix("feed:") for i in found if i.key.startswith("feed:")}


def status(desk, name=FIRE_FEEDS[0]):
    return desk.tables.feeds.require(name)


def skip_ahead(monkeypatch, **span):
    monkeypatch.setattr(snapshots, "now", lambda: now() + timedelta(**span))


@pytest.mark.parametrize(
    "reply",
    [
        lambda: (others(3), None),
        lambda: ([], []),
        lambda: (map(shapeless, others()), [shapeless(incident("Alder", LON, LAT))]),
        lambda: ([], [incident("Alder", LON, LAT - 0.04), *[incident("Far", -110, 35)] * 22]),
        lambda: ([perimeter("Alder", LON, LAT - 0.03, 10), *others(acres=10)], None),
    ],
    ids=["three left", "none left", "no shapes", "no perimeters", "a sliver of the area"],
)
def test_a_sudden_loss_keeps_the_fire_as_last_known_and_opens_an_incident(desk, fires, reply):
    before, _ = fires([alder(), *others()])
    assert (before.stale, troubled_feeds(desk)) == (False, set())
    for _ in range(2):
        layer, rows = fires(*reply())
        assert rows.loc[0, ["name", "distance_miles", "mapped"]].tolist() == ["Alder", 0, True]
        assert (layer.stale, layer.checked_at) == (True, before.checked_at)
        assert FIRE_FEEDS[0] in troubled_feeds(desk)
    layer, rows = fires([alder(), *others()])
    assert (layer.stale, troubled_feeds(desk)) == (False, set())
    assert rows["unlisted_at"].isna().all()


def test_a_new_fire_in_a_doubted_reply_is_told(fires):
    fires(others())
    layer, rows = fires([alder()])
    assert (list(rows["name"]), layer.stale) == (["Alder"], True)


def test_a_loss_that_lasts_is_believed_and_its_fires_go_later_still(desk, fires, monkeypatch):
    fires([alder(), *others()])
    fires(others(3))
    skip_ahead(monkeypatch, hours=2.1)
    layer, rows = fires(others(3))
    assert (layer.stale, rows["unlisted_at"].notna().tolist()) == (False, [True])
    assert (status(desk).doubt, status(desk).unlisted_count) == (None, 20)
    skip_ahead(monkeypatch, hours=8.2)
    assert fires(others(3))[0].feature_count == 0


def test_time_alone_does_not_make_an_empty_nation_believable(fires, monkeypatch):
    fires([alder()])
    fires([], [])
    skip_ahead(monkeypatch, hours=12)
    layer, _ = fires([], [])
    assert (layer.stale, layer.feature_count) == (True, 1)


def test_the_operator_accepts_the_reply_that_they_saw_and_no_shorter_one(desk, fires):
    def accept():
        for name in FIRE_FEEDS:
            desk.tables.feeds.set(name, accepted_count=3)

    fires([alder(), *others()])
    fires(others(3))
    accept()
    assert fires(others(2))[0].stale
    assert fires(others(3))[0].stale
    accept()
    layer, _ = fires(others(3))
    assert (layer.stale, layer.feature_count, troubled_feeds(desk)) == (False, 0, set())


def test_one_fire_that_vanishes_is_no_longer_listed_and_no_incident(desk, fires):
    fires([alder(), *others()])
    layer, rows = fires(others())
    assert (layer.stale, troubled_feeds(desk)) == (False, set())
    assert rows["unlisted_at"].notna().tolist() == [True]
    assert fires(others())[1]["unlisted_at"].equals(rows["unlisted_at"])


def test_a_fire_is_listed_while_either_feed_has_it(fires):
    fires([alder(), *others(2)])
    _, rows = fires(others(2), [incident("Alder", LON, LAT)])
    assert rows["mapped"][0] and rows["unlisted_at"].isna().all()


def test_the_perimeters_may_really_be_empty(desk, fires):
    fires(others(2))
    layer, _ = fires([], [incident("Far", -110, 35)])
    assert (layer.stale, layer.feature_count, troubled_feeds(desk)) == (False, 0, set())


def test_a_first_reply_with_no_fire_in_the_nation_is_not_none_reported(fires):
    with pytest.raises(Unavailable):
        fires([], [])


def test_an_order_outlasts_an_empty_list(oregon):
    oregon(h.or_zone(LON, LAT))
    rows = oregon()
    assert (list(rows["level"]), rows["unlisted_at"].notna().all()) == (["order"], True)
    assert oregon(h.or_zone(LON, LAT))["unlisted_at"].isna().tolist() == [True]


def test_a_change_of_level_replaces_the_zone_even_with_no_shape(oregon):
    oregon(h.or_zone(LON, LAT, 3))
    assert list(oregon(h.or_zone(LON, LAT, 2))["level"]) == ["warning"]
    assert list(oregon(shapeless(h.or_zone(LON, LAT, 3)))["level"]) == ["order"]


def test_a_blank_level_does_not_lift_an_order(oregon):
    oregon(h.or_zone(LON, LAT, 3))
    assert "order" in set(oregon(h.or_zone(LON, LAT, None))["level"])


def test_what_the_source_says_is_over_goes_at_once(desk, mirror):
    for over in (False, True):
        h.serve_evacuations(mirror, bc=[h.bc_zone(-120, 50, "All Clear" if over else "Order")])
        h.serve_bc_fires(mirror, [h.bc_fire("K1", -120, 50, status="Out" if over else "Held")])
        cancel = {"messageType": "Cancel"} if over else {}
        h.serve_alerts(mirror, [h.alert("Fire Warning", rings=h.box(LON, LAT), **cancel)])
        names = ("evacuations-bc", "bc-fires", h.ALERT_FEED)
        desk.refresh(*names)
        assert [status(desk, name).record_count for name in names] == [0 if over else 1] * 3


@pytest.mark.parametrize(("days", "odd_ones"), [(29, 0), (400, 1)])
def test_a_frozen_feed_is_stale_with_the_age_of_its_data(desk, fires, days, odd_ones):
    ages = {"started_h_ago": 24 * days + 48, "updated_h_ago": 24 * days}
    future = others(odd_ones, started_h_ago=24 * 500, updated_h_ago=-24 * 30)
    layer, rows = fires([alder(**ages), *future])
    assert (layer.stale, list(rows["name"])) == (True, ["Alder"])
    assert (now() - layer.checked_at) / timedelta(days=1) == pytest.approx(days, abs=0.1)
    assert troubled_feeds(desk) == set(FIRE_FEEDS)


def test_both_shapes_with_one_id_count(fires):
    for _ in range(2):
        layer, rows = fires([alder(), perimeter("Alder", LON, LAT + 0.2, 5, updated_h_ago=0)])
    assert (layer.feature_count, int(rows["mapped"].sum()), rows["distance_miles"][0]) == (1, 2, 0)
    assert rows["previous_acres"].isna().all()


@pytest.mark.parametrize("position", [(35, -110), (27.5, -81.5), (0, 0), (1e6, 4e6), ("a", None)])
def test_a_misplaced_record_is_skipped_and_counted(desk, fires, position):
    lost = incident("Lost", -110, 35) | {"geometry": feature("Point", position, {})["geometry"]}
    _, rows = fires([], [lost, incident("Alder", LON, LAT)])
    assert list(rows["name"]) == ["Alder"]
    assert status(desk, FIRE_FEEDS[1]).bad_rows == {"no usable shape": 1}


@pytest.mark.parametrize(
    ("field", "value", "column", "fault"),
    [
        ("poly_PolygonDateTime", lambda ms: ms * 1000, "observed_at", "date"),
        ("poly_PolygonDateTime", lambda ms: ms // 1000, "observed_at", "date"),
        ("poly_PolygonDateTime", lambda ms: ms + 400 * 86_400_000, "observed_at", "date"),
        ("attr_PercentContained", lambda _: 250, "contained", "percentage"),
        ("attr_IncidentSize", lambda _: 1e12, "acres", "size"),
    ],
)
def test_an_impossible_value_becomes_unknown(desk, fires, field, value, column, fault):
    layer, rows = fires([alder(fields={field: value(int(now().timestamp() * 1000))})])
    assert (list(rows["name"]), layer.stale) == (["Alder"], False)
    if column == "acres":
        assert rows["acres"][0] == pytest.approx(16_000, rel=0.01)  # as mapped
    else:
        assert pd.isna(rows[column][0])
    assert status(desk).bad_rows == {f"an impossible {fault}": 1}
    assert desk.ask("measure_proximity", location=HERE).nearest[0].name == "Alder"


def test_a_feature_that_is_not_one_costs_only_itself(desk, mirror):
    odd = [None, 7, {"properties": [], "geometry": "here"}, {"geometry": {"type": "Polygon"}}]
    mirror.serve(PERIMETERS_URL, {"features": [alder(), *others(3), *odd]})
    desk.refresh(FIRE_FEEDS[0])
    assert (status(desk).record_count, status(desk).bad_rows) == (4, {"no usable shape": 4})


def test_a_bad_line_of_heat_costs_only_itself(desk, mirror):
    good = h.hotspot(LON, LAT)
    bad = [h.hotspot(LAT, LON), "rubbish", '"1,2', "44,-121,1,1,1,never,never,N,n,2,1,1,D"]
    h.serve_heat(mirror, [*bad, f"{good},extra,columns"])
    after = snapshots.refresh(desk.context, firms.USA[0])
    assert (after.record_count, sum(after.bad_rows.values())) == (3, 4)


def test_a_bad_alert_costs_only_itself(desk, mirror):
    alerts = [
        h.alert("Fire Warning", rings=h.box(LON, LAT), ends="soon", references=None),
        h.alert(None),
    ]
    h.serve_alerts(mirror, alerts)
    after = snapshots.refresh(desk.context, nws_alerts.FIRE_ALERTS)
    assert (after.record_count, after.bad_rows) == (1, {"an unreadable field": 1, "no event": 1})


@pytest.mark.parametrize("recorded", [False, True])
def test_an_emergency_message_with_only_a_county_code_covers_the_county(desk, mirror, recorded):
    message = h.alert("Civil Emergency Message", geocode={"SAME": ["006037"]})
    if recorded:
        message = orjson.loads(shared("samples/wider/nws/relayed_CEM_2026-10-16.json").read_bytes())
        message["properties"] |= {"sent": h.ago(1).isoformat(), "expires": h.ago(-1).isoformat()}
    mirror.serve(f"{h.NWS_URL}/alerts/active", {"features": [message]})
    county = feature("Polygon", h.box(-118.2, 34.2, 30), {})
    mirror.serve(f"{h.NWS_URL}/zones/county/CAC037", county)
    rows = desk.fetch(nws_alerts.FIRE_ALERTS)
    assert rows[["name", "zone"]].to_numpy().tolist() == [["Civil Emergency Message", "CAC037"]]
    assert rows.total_bounds[0] < -118.2 < rows.total_bounds[2]


def test_a_snapshot_from_before_the_gate_is_read_and_compared(desk, fires, runtime):
    fires([alder(), *others()])
    for name in FIRE_FEEDS:
        frame = frames.decode(runtime.blobs.get(status(desk, name).blob))
        earlier = frame.drop(columns=["unlisted_at", "_unconfirmed"]).assign(held=False)
        runtime.blobs.put(f"snapshots/{name}/old", frames.encode(earlier))
        desk.tables.feeds.set(name, blob=f"snapshots/{name}/old")
    assert desk.retrieve("retrieve_wildfire_layer", location=HERE)[0].feature_count == 1
    layer, _ = fires(others(3))
    assert (layer.feature_count, layer.stale) == (1, True)


def test_reference_data_that_shrinks_is_set_aside_whole(desk, mirror):
    serve_pct(mirror)
    whole = long_trails.FEEDS["pct"].fetch(desk.context)
    cut_short = whole.set_geometry(whole.clip_by_rect(-180, 0, 0, 35))
    before = snapshots.refresh(desk.context, long_trails.FEEDS["pct"])
    after = snapshots.refresh(
        desk.context, replace(long_trails.FEEDS["pct"], fetch=lambda _: cut_short)
    )
    assert (after.doubt.kind, after.blob) == ("area", before.blob)


def test_with_the_object_store_down_a_worker_answers_from_the_snapshot_it_holds(
    desk, fires, runtime, monkeypatch
):
    def down(*_):
        raise StoreDown("The object store did not answer.")

    def told():
        desk.context.layer_ids.clear()
        layer, _ = desk.retrieve("retrieve_wildfire_layer", location=HERE)
        return desk.ask("measure_proximity", location=HERE).nearest[0].name, layer.stale

    fires([alder(), *others(2)])
    for method in ("get", "put"):
        monkeypatch.setattr(runtime.blobs, method, down)
    assert told() == ("Alder", False)
    desk.tables.feeds.set(FIRE_FEEDS[0], blob="snapshots/newer than the one held")
    assert told() == ("Alder", True)
