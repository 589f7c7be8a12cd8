from dataclasses import replace
from datetime import timedelta

import pandas as pd
import pytest
import shapely

from tests.workers.analysis.ground import at, beside, disc, hazards, meridian_trail, offset, on
from trailtext.records.base import now
from trailtext_workers.analysis.hazards import describe
from trailtext_workers.geometry.trail import RoadCrossing, Trail

HERE = at(shapely.Point(-121, 47))
ROADS = (RoadCrossing("Road 1", 93), RoadCrossing("Road 2", 130), RoadCrossing("Road 3", 151))
TRAIL = replace(meridian_trail(), crossings=ROADS)


def fire_at(mile, east_miles, size_miles=1):
    return disc(*beside(TRAIL, mile, east_miles), size_miles)


def only(shape, located, kind="wildfire", **options):
    (hazard,), count = describe(
        hazards([shape], kind), located, radius_miles=30, limit=5, **options
    )
    assert count == 1
    return hazard


def test_the_nearest_are_listed_once_each_and_the_rest_are_counted():
    shapes = [disc(*offset(-121, 47, 135, miles), 1) for miles in (9, 3, 20, 5, 50)]
    frame = hazards(shapes, id=["a", "b", "c", "b", "d"])
    found, count = describe(frame, HERE, radius_miles=30, limit=2)
    assert [(h.id, h.miles, h.direction) for h in found] == [("b", 2, "SE"), ("a", 8, "SE")]
    assert count == 3


def test_inside_has_no_direction_and_a_near_miss_is_not_inside():
    inside, missed = only(disc(-121, 47, 2), HERE), only(disc(*offset(-121, 47, 0, 1.01), 1), HERE)
    assert (inside.miles, inside.direction) == (0, None)
    assert (missed.miles, missed.direction) == (0.1, "N")


def test_what_the_feed_reports_is_passed_on_and_nulls_stay_unknown():
    hour_ago = now().replace(microsecond=0) - timedelta(hours=1)
    frame = hazards(
        [shapely.Point(-121, 47.1), disc(-121, 47.3, 1)],
        acres=[0.1, None],
        contained=[0, None],
        mapped=[False, True],
        status=["Monitoring", None],
        issuer=["A county", None],
        **dict.fromkeys(
            ["discovered_at", "observed_at", "ends_at"], pd.to_datetime([hour_ago, None])
        ),
    )
    (known, unknown), _ = describe(frame, HERE, radius_miles=30, limit=5)
    assert (known.acres, known.contained, known.unmapped, known.new) == (0.1, 0, True, True)
    assert (known.status, known.issuer) == ("Monitoring", "A county")
    assert known.observed_at == known.ends_at == hour_ago
    assert set(unknown.brief("UTC")) == {"name", "kind", "miles", "direction"}


def test_from_a_trail_a_fire_has_its_closest_mile():
    fire = only(fire_at(120, -4), on(TRAIL, 100, 200))
    assert (fire.miles, fire.direction, fire.off_trail_miles) == (3, "W", 3)
    assert (fire.trail_mile, fire.crosses_miles) == (120, None)


def test_a_fire_on_the_trail_covers_miles_even_past_the_stretch_asked_about():
    fire = only(fire_at(101, 0, 3), on(TRAIL, 100, 200))
    assert (fire.miles, fire.trail_mile, fire.crosses_miles) == (0, 100, (98, 104))


def test_a_fire_on_the_trail_beyond_the_stretch_is_measured_from_its_end():
    fire = only(fire_at(210, 0, 2), on(TRAIL, 100, 200))
    assert (fire.miles, fire.direction, fire.trail_mile) == (8, "N", 200)
    assert fire.crosses_miles == (208, 212)


def test_a_finger_of_fire_narrower_than_the_trails_steps_still_crosses_it():
    y = TRAIL.point_at(150).y
    assert only(shapely.box(-121.1, y, -120.9, y + 1e-5), on(TRAIL, 0, 300)).crosses_miles == (
        150,
        150,
    )


def test_a_gap_in_the_trail_is_not_trail():
    parts = [shapely.LineString([(-121, y), (-121, y + 0.1)]) for y in (45, 45.5)]
    trail = Trail.build("split", "Split Trail", "", parts)
    fire = only(disc(-121, 45.25, 1), on(trail, 0, trail.last_mile))
    assert (fire.miles, fire.trail_mile, fire.crosses_miles) == (9.4, 6.9, None)


def test_a_closure_drawn_just_beside_the_trail_covers_it():
    line = shapely.LineString([beside(TRAIL, mile, 0.02) for mile in (120, 146)])
    ahead = only(line, on(TRAIL, 100), "closure", heading="northbound")
    assert (ahead.crosses_miles, ahead.miles_ahead, ahead.off_trail_miles) == ((120, 146), 20, 0)
    assert only(line, on(TRAIL, 125), "closure").miles == 0


def test_a_closed_side_road_that_stops_short_does_not_cover_the_trail():
    line = shapely.LineString([beside(TRAIL, 120, miles) for miles in (0.03, 4)])
    road = only(line, on(TRAIL, 100, 200), "closure")
    assert (road.miles, road.crosses_miles) == (0.1, None)


@pytest.mark.parametrize(
    ("mile", "heading", "until", "road"),
    [
        (100, "northbound", 48, ("Road 2", 30)),
        (135, "northbound", 13, ("Road 2", -5)),
        (150, "northbound", 0, ("Road 2", -20)),
        (160, "northbound", -8, None),
        (160, "southbound", 8, None),
        (140, "southbound", -8, None),
    ],
)
def test_a_heading_gives_miles_until_the_fire_and_a_road_it_does_not_cover(
    mile, heading, until, road
):
    fire = only(fire_at(150, 0, 2), on(TRAIL, mile), heading=heading)
    assert fire.miles_ahead == until
    assert (fire.road_before and (fire.road_before.name, fire.road_before.miles_ahead)) == road


def test_miles_from_the_hiker_along_the_trail_and_off_it_are_kept_apart():
    fire = only(fire_at(60, 4), on(TRAIL, 100, heading="southbound"))
    assert (fire.miles, fire.direction) == (39.2, "S")
    assert (fire.miles_ahead, fire.trail_mile) == (40, 60)
    assert (fire.off_trail_miles, fire.off_trail_direction) == (3, "E")
    assert fire.road_before.name == "Road 1"


def test_between_two_arms_of_a_fire_the_next_counts_and_no_road_lies_through_the_other():
    both = shapely.MultiPolygon([fire_at(97, 0), fire_at(111, 0)])
    fire = only(both, on(TRAIL, 100), heading="northbound")
    assert (fire.miles, fire.miles_ahead, fire.trail_mile) == (2, 10, 110)
    assert fire.road_before is None


def test_what_blocks_the_way_survives_the_limit_and_what_is_far_behind_is_left_out():
    shapes = {f"Behind {n}": fire_at(95 - 3 * n, 3) for n in range(6)}
    shapes |= {"Block": fire_at(190, 0), "Long past": fire_at(20, 0), "Beyond": fire_at(260, 0)}
    found, count = describe(
        hazards(shapes), on(TRAIL, 100), radius_miles=30, limit=2, heading="northbound"
    )
    assert ([fire.name for fire in found], count) == (["Behind 0", "Block"], 7)


def test_heat_points_collapse_to_clusters_and_leave_room_for_fires():
    points = [offset(-121, 47, 90, 2 + n / 50) for n in range(300)] + [offset(-121, 47, 270, 9)]
    frame = pd.concat(
        [hazards(list(shapely.points(points)), "heat"), hazards({"Far": disc(-121, 47.3, 1)})]
    )
    found, count = describe(frame, HERE, radius_miles=30, limit=3)
    assert [(h.kind, h.direction, h.detections) for h in found] == [
        ("heat", "E", 300),
        ("heat", "W", 1),
        ("wildfire", "N", None),
    ]
    assert (found[0].miles, count) == (2, 3)


def test_planned_burns_do_not_crowd_out_a_wildfire():
    shapes = [shapely.Point(offset(-121, 47, 0, miles)) for miles in (1, 2, 3, 20)]
    frame = hazards(shapes, ["planned_burn"] * 3 + ["wildfire"])
    assert [h.miles for h in describe(frame, HERE, radius_miles=30, limit=2)[0]] == [1, 20]


def test_an_empty_frame_has_nothing_to_describe():
    assert describe(hazards([]), on(TRAIL, 5), radius_miles=30, limit=3, heading="northbound") == (
        [],
        0,
    )


def test_a_misplaced_origin_counts_only_while_the_edge_is_out_of_range():
    shapes = [shapely.Point(offset(-121, 47, 0, 5)), disc(*offset(-121, 47, 180, 21), 1)]
    frame = hazards(shapes, id=["a", "a"], mapped=[False, True])
    (edge,), _ = describe(frame, HERE, radius_miles=30, limit=5)
    (origin,), _ = describe(frame, HERE, radius_miles=10, limit=5)
    assert (edge.miles, edge.direction, edge.unmapped) == (20, "S", False)
    assert (origin.miles, origin.unmapped) == (5, True)


def test_of_the_fires_inside_a_region_the_largest_is_named():
    shapes = [disc(-121 + n / 10, 47, size) for n, size in enumerate((0.2, 0.3, 2, 0.1))]
    region = at(shapely.box(-122, 46, -120, 48))
    (named,), _ = describe(hazards(shapes, id=list("abcd")), region, radius_miles=30, limit=1)
    assert named.id == "c"


def test_a_closed_road_that_crosses_twice_does_not_cover_the_miles_between():
    bends = [(110, -2), (110, 2), (120, 2), (120, -2)]
    road = shapely.LineString([beside(TRAIL, mile, east) for mile, east in bends])
    first, last = only(road, on(TRAIL, 100, 150), "closure").crosses_miles
    assert (first, last) == pytest.approx((110, 110), abs=0.15)
