"""What is news, and what is not. The fires, orders and warnings are made up."""

import re
from datetime import timedelta

import pytest

from tests.standins import hazards
from tests.standins.arcgis import PERIMETERS_URL, incident
from tests.standins.messages import cap_alert, relayed, serve_ipaws
from tests.workers.analysis.ground import offset
from tests.workers.watches.lookout import AT_HOME, FIRE_FEEDS, HOME, fire
from trailtext.queries.hazard import Hazard
from trailtext.queries.proximity import Proximity
from trailtext.records.base import now
from trailtext.records.place import Fix
from trailtext.records.told import Told
from trailtext.records.turn import Call, Reply, Traced, Turn
from trailtext_workers.feeds import bcws
from trailtext_workers.places.resolve import rebuild, resolve
from trailtext_workers.watches.sweep import sweep


def order(lookout, *zones):
    hazards.serve_evacuations(lookout.mirror, ca=zones)
    lookout.refresh("evacuations-ca")


def heat(lookout, *spots):
    """Each is miles east of home, and hours ago."""
    rows = [hazards.hotspot(*offset(*HOME, 90, miles), hours) for miles, hours in spots]
    hazards.serve_heat(lookout.mirror, rows)
    lookout.refresh(*hazards.HEAT_FEEDS[:2])


def test_a_new_fire_is_told_once_and_one_that_was_there_is_not(lookout):
    old = fire("Old", 8)
    lookout.fires(old)
    started = lookout.watch()
    assert (started.fire_count, started.nearest.name, lookout.sweep()) == (1, "Old", [])
    spark = incident("Spark", *offset(*HOME, 0, 6))
    lookout.fires(old, fire("Beyond", 21, 180), incidents=[spark])
    (body,) = lookout.sweep()
    assert re.match(r"\w{3} \d+ [\d:]+[ap]m P[SD]T\. 33.7500, -116.7200.*Spark Fire.* 6 mi N", body)
    assert "Old" not in body and "Beyond" not in body and "more" not in body
    assert lookout.sweep() == []


def test_only_a_clear_advance_is_news_and_the_last_mile_ignores_the_cap(lookout):
    lookout.configure(watch_daily_alerts=1)
    lookout.fires(fire("Alder", 10))
    lookout.watch()
    told = {}
    for miles in (8, 5.5, 9, 5.5, 2, 0.9, 0.4, -0.5):
        lookout.fires(fire("Alder", miles))
        told |= dict.fromkeys([miles] * len(bodies := lookout.sweep()), bodies)
    assert list(told) == [5.5, 0.9, -0.5]
    assert "was 10 mi" in told[5.5][0] and "Daily limit reached" in told[5.5][0]
    assert "is right at" in told[-0.5][0]


def test_news_held_by_the_cap_is_merged_later_and_an_order_is_never_held(lookout):
    lookout.configure(watch_daily_alerts=1)
    order(lookout)
    lookout.watch()
    fires = [fire("Alder", 12), fire("Birch", 14, 0), fire("Cedar", 16, 180)]
    lookout.fires(*fires[:1])
    assert len(lookout.sweep()) == 1
    lookout.fires(*fires)
    assert lookout.sweep() == []
    lookout.rewind(hours=25)
    (body,) = lookout.sweep()
    assert "Birch" in body and "Cedar" in body and "Alder" not in body
    order(lookout, hazards.ca_zone(*HOME))
    (body,) = lookout.sweep()
    assert "EVACUATION ORDER for 33.7500" in body and "leave now" in body


def test_an_order_in_force_is_told_at_once_and_again_only_if_it_is_issued_anew(lookout):
    zone = hazards.ca_zone(*HOME)
    order(lookout, zone)
    lookout.watch()
    assert len(lookout.sweep()) == 1
    for hours_off, alerts in ((0, 0), (2, 1)):
        order(lookout, hazards.ca_zone(*HOME, "Evacuation Order Lifted"))
        assert lookout.sweep() == []
        lookout.rewind(hours=hours_off)
        order(lookout, zone)
        assert len(lookout.sweep()) == alerts


def test_orders_for_two_places_are_both_named_however_little_room_there_is(lookout):
    away = offset(*HOME, 0, 60)
    lookout.sender(device="satellite", language="es")
    lookout.watch()
    lookout.watch(f"{away[1]:.4f}, {away[0]:.4f}")
    order(lookout, hazards.ca_zone(*HOME), hazards.ca_zone(*away))
    bodies = lookout.sweep() + lookout.sweep() + lookout.sweep()
    assert " ".join(bodies).count("ORDEN DE EVACUACION") == 2
    assert all(len(body) <= 160 and body.isascii() for body in bodies)


def test_heat_is_news_away_from_fires_or_well_ahead_of_one_but_not_at_each_pass(lookout):
    lookout.fires(fire("Alder", 2.5))
    heat(lookout)
    lookout.watch()
    heat(lookout, (2.4, 9), (4, 9))
    assert lookout.sweep() == []
    heat(lookout, (-12, 7), (-12.2, 7))
    (body,) = lookout.sweep()
    assert "heat 12 mi W" in body and "unconfirmed" in body
    heat(lookout, (-12, 7), (-11.1, 3), (-13, 3))
    assert lookout.sweep() == []
    heat(lookout, (0.8, 1))
    assert "heat 0.8 mi E" in lookout.sweep()[0]


def test_heat_within_a_mile_is_told_though_its_fire_is_out_of_range(lookout):
    lookout.fires(fire("Alder", 2.4))
    heat(lookout)
    lookout.watch(radius_miles=2)
    heat(lookout, (0.7, 1))
    assert "heat 0.7 mi E" in lookout.sweep()[0]
    assert lookout.sweep() == []


def test_a_watch_that_reaches_canada_has_its_fires_fetched(lookout):
    names = [feed.name for feed in bcws.FEEDS]
    lookout.tables.feeds.delete(*names)
    for radius_miles, scheduled in ((3, []), (20, [True, True])):
        lookout.watch("48.9000, -120.8000", radius_miles=radius_miles)
        assert [status.scheduled for status in lookout.tables.feeds.many(names)] == scheduled


def test_with_only_fire_feeds_a_growing_shape_is_told_and_the_rest_is_one_note(lookout):
    lookout.break_every_feed_but_fires()
    alder = fire("Alder", 10)
    lookout.fires(alder)
    started = lookout.watch()
    assert not started.blind and not started.sees_orders and lookout.sweep() == []
    lookout.fires(alder | {"geometry": fire("Alder", 4)["geometry"]})
    (body,) = lookout.sweep()
    assert "Alder Fire is 4 mi E" in body
    lookout.tables.feeds.set("evacuations-ca", created_at=now() - timedelta(hours=4))
    notes = []
    for _ in range(3):
        lookout.rewind(hours=4)
        lookout.refresh("evacuations-ca")
        notes += lookout.sweep()
    assert len(notes) == 1 and "Can't check evacuations" in notes[0]


def test_a_red_flag_warning_is_told_when_it_first_covers_the_place_and_never_again(lookout):
    zones = {"CAZ1": hazards.box(*offset(*HOME, 0, 12), 5), "CAZ2": hazards.box(*HOME, 5)}

    def poll(*alerts):
        made = [hazards.alert("Red Flag Warning", *codes) for codes in alerts]
        for number, alert in enumerate(made):
            alert["properties"]["id"] += f".{now().timestamp()}.{number}"
        hazards.serve_alerts(lookout.mirror, made, zones)
        lookout.refresh(hazards.ALERT_FEED)
        return lookout.sweep()

    lookout.watch()
    assert poll(["CAZ1"], ["CAZ1"]) == []
    (body,) = poll(["CAZ1"], ["CAZ1", "CAZ2"])
    assert body.count("Red Flag Warning until") == 1
    lookout.mirror.serve(f"{hazards.NWS_URL}/alerts/active", "", status=504)
    lookout.refresh(hazards.ALERT_FEED)
    assert lookout.tables.feeds.require(hazards.ALERT_FEED).error
    assert lookout.sweep() == poll(["CAZ1", "CAZ2"]) == []


def test_a_closure_of_many_routes_is_one_piece_of_news_in_trail_miles(lookout):
    lookout.refresh("pct", *hazards.CLOSURE_FEEDS)
    located = rebuild(lookout.context, lookout.watch("PCT mile 2400-2450").watch.place)
    spot = located.trail.point_at(2420)
    sites = [hazards.closed_site(spot.x + 0.1, spot.y)]
    hazards.serve_closures(lookout.mirror, [hazards.closed_area(spot.x, spot.y)], sites=sites)
    lookout.refresh(*hazards.CLOSURE_FEEDS)
    (body,) = lookout.sweep()
    assert re.search(r"PCT CLOSED mile 241\d-242\d \(USFS", body) and "more" not in body


def answered(lookout, location, finding_of, tool, hazard, fate):
    """Store a turn that measured a hazard from a place, and did or did not have room for it."""
    place = resolve(lookout.context, location).place
    told = Told(kind=hazard.kind, id=hazard.id)
    statement = Traced(kind="hazard", key="k", text="", fate=fate, place=place.name, hazard=told)
    # The words name the hazard either way, which must count for nothing.
    reply = Reply(body=f"{hazard.name} {hazard.miles} mi", author="model", statements=[statement])
    call = Call(id="1", name=tool, finding=finding_of(place))
    lookout.tables.turns.put(
        Turn(id="t", scope="ann", text="", address="", calls=[call], reply=reply)
    )


@pytest.mark.parametrize(
    ("location", "fate", "alerts"),
    [(AT_HOME, "added", 0), (AT_HOME, "dropped", 1), ("33.9000, -116.7200", "cited", 1)],
)
def test_what_an_answer_said_about_the_same_place_is_not_news(lookout, location, fate, alerts):
    lookout.watch()
    made = fire("Alder", 6)
    lookout.fires(made)
    identity = made["properties"]["attr_IrwinID"].strip("{}").upper()
    seen = Hazard(id=identity, name="Alder", kind="wildfire", miles=6)
    near = lambda place: Proximity(place=place, nearest=[seen])  # noqa: E731
    answered(lookout, location, near, "measure_proximity", seen, fate)
    assert len(lookout.sweep()) == alerts


def test_an_order_that_a_satellite_reply_had_no_room_for_is_news(lookout):
    order(lookout)
    lookout.sender(device="satellite")
    lookout.watch()
    order(lookout, hazards.ca_zone(*offset(*HOME, 90, 12)))
    check = lookout.check(AT_HOME)
    (seen,) = check.checks["order"].hazards
    answered(lookout, AT_HOME, lambda _: check, "check_place", seen, "dropped")
    (body,) = lookout.sweep()
    assert re.search(r"Evacuation order 1\dmi E", body, re.I)


def test_a_watch_ahead_moves_with_a_position_or_a_mile_but_not_with_a_far_question(lookout):
    def miles():
        lookout.sweep()
        stretch = lookout.watching()[0].place.stretch
        return round(stretch.from_mile), round(stretch.to_mile)

    def asks(text):
        place = resolve(lookout.context, text).place
        lookout.tables.conversations.set("ann", place=place, place_at=now(), active_at=now())

    lookout.refresh("pct")
    spot = resolve(lookout.context, "PCT mile 1080").place
    lookout.fires(fire("Alder", 1.5, origin=(spot.lon, spot.lat)))
    lookout.watch("PCT mile 1000 nobo", radius_miles=5)
    assert lookout.sweep() == [] and miles() == (1000, 1050)
    asks("PCT mile 2000")
    assert miles() == (1000, 1050)
    asks("PCT mile 1010")
    assert miles() == (1000, 1060)
    here = resolve(lookout.context, "PCT mile 1040").place
    lookout.tables.conversations.set("ann", position=Fix(lat=here.lat, lon=here.lon, at=now()))
    assert "Alder Fire" in lookout.sweep()[0] and miles() == (1040, 1090)
    asks("PCT mile 1030 heading south")
    assert miles() == (980, 1030)


def test_a_region_is_watched_to_its_edge(lookout):
    lookout.watch("Oregon", radius_miles=5)
    lookout.fires(fire("Inside", 0, origin=(-121, 44)), fire("Outside", 0, origin=(-121, 41)))
    (body,) = lookout.sweep()
    assert "Inside Fire" in body and "more" not in body


def test_blindness_is_told_once_and_recovery_is_silent(lookout):
    alder = fire("Alder", 8)
    lookout.fires(alder)
    lookout.refresh("evacuations-ca")
    lookout.watch()
    lookout.mirror.serve(PERIMETERS_URL, "", status=503)
    lookout.refresh(*FIRE_FEEDS)
    assert lookout.sweep() == []
    lookout.tables.feeds.set(FIRE_FEEDS[0], fetched_at=now() - timedelta(hours=30))
    lookout.rewind(hours=31)
    (body,) = lookout.sweep()
    assert "Can't check fires" in body and "NOT an all-clear" in body
    lookout.rewind(hours=4)
    assert lookout.sweep() == []
    lookout.fires(alder)
    assert lookout.sweep() == []


def test_fires_that_could_not_be_seen_at_the_start_are_news_once_they_can(lookout):
    lookout.fires(fire("Alder", 8))
    lookout.tables.feeds.set(FIRE_FEEDS[0], error="Down.", fetched_at=now() - timedelta(hours=30))
    assert lookout.watch().blind
    assert lookout.sweep() == []
    lookout.refresh(*FIRE_FEEDS)
    assert "Alder Fire" in lookout.sweep()[0]


def test_a_sweep_asks_nothing_upstream_and_rests_until_something_changes(lookout, mirror):
    lookout.watch()
    lookout.tables.conversations.set("ann", active_at=now().replace(year=2020))
    mirror.requests.clear()
    assert [sweep(lookout.context)["checked"] for _ in range(2)] == [1, 0]
    assert not mirror.requests
    lookout.fires(fire("Elsewhere", 90))
    assert [sweep(lookout.context)["checked"] for _ in range(2)] == [1, 0]


def test_an_official_message_passes_the_cap_once_though_two_feeds_carry_it(lookout):
    lookout.configure(watch_daily_alerts=1, ipaws=True)
    lookout.watch()
    lookout.fires(fire("Alder", 12))
    assert len(lookout.sweep()) == 1
    bodies = []
    hazards.serve_alerts(lookout.mirror, [relayed("1", "Leave now.", county="006065")])
    serve_ipaws(lookout.mirror, [cap_alert("1", "Leave now.", rings=hazards.box(*HOME))])
    for feed in ("nws-messages", "ipaws", hazards.ALERT_FEED):
        lookout.refresh(feed)
        bodies += lookout.sweep()
    (body,) = bodies
    assert "part of Riverside County" in body and '"Leave now."' in body
