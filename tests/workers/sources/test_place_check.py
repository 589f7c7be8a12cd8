"""What code checks for every answer. All replies here are made up."""

from tests.standins import hazards as h

LON, LAT = -121.60, 44.10
HERE = f"{LAT}, {LON}"


def outcomes(check):
    return (
        check.checks["order"].outcome,
        check.checks["closure"].outcome,
        check.checks["heat"].outcome,
    )


def test_each_of_the_three_has_its_own_outcome(desk, mirror):
    assert outcomes(desk.check(HERE)) == ("none", "none", "none")
    assert outcomes(desk.check("47.43, -121.41")) == ("not_covered", "none", "none")
    assert outcomes(desk.check("33.746, -116.715")) == ("none", "not_covered", "none")
    assert outcomes(desk.check("48.1100, -1.6800")) == ("not_covered",) * 3


def test_a_failed_feed_costs_only_its_own_check(desk, mirror):
    mirror.fail(h.OR_URL, "html")
    mirror.fail(f"{h.USFS_URL}/1", "quota")
    h.serve_heat(mirror, [h.hotspot(LON, LAT + 0.1)])
    assert outcomes(desk.check(HERE)) == ("unavailable", "unavailable", "found")


def test_a_warm_check_asks_no_service(desk, mirror):
    desk.check(HERE)
    asked = mirror.count()
    assert desk.check("44.3, -121.8").checks["order"].checked_at
    assert mirror.count() == asked


def test_an_order_over_the_place_leads_however_many_warnings_there_are(desk, mirror):
    warnings = [h.or_zone(LON, LAT, 2, miles=miles) for miles in range(1, 6)]
    zones = [*warnings, h.or_zone(LON, LAT + 0.2, name="Near"), h.or_zone(LON, LAT, name="Over")]
    h.serve_evacuations(mirror, oregon=zones)
    orders = desk.check(HERE).checks["order"]
    first, second, _ = orders.hazards
    assert (first.name, first.level, first.miles, orders.count) == ("Over", "order", 0, 7)
    assert (first.status, first.issuer) == ("Level 3: Go Now", "Deschutes County")
    assert (second.level, second.miles) == ("warning", 0)


def test_new_heat_is_not_hidden_behind_nearer_old_heat(desk, mirror):
    old = [h.hotspot(LON + step / 20, LAT, hours_ago=20) for step in (-2, -1, 1, 2)]
    h.serve_heat(mirror, [*old, h.hotspot(LON, LAT + 0.2, hours_ago=1)])
    heat = desk.check(HERE).checks["heat"].hazards
    assert heat[0].miles == 2.5
    assert (heat[-1].miles, heat[-1].direction) == (13.8, "N")
    assert heat[-1].observed_at > h.ago(2)


def test_an_old_snapshot_is_marked_stale(desk):
    desk.check(HERE)
    desk.age(hours=7)
    check = desk.check(HERE)
    assert (
        check.checks["order"].stale and check.checks["closure"].stale and check.checks["heat"].stale
    )
