import itertools
import json
import random

import pytest
from shapely import LineString

from tests.shared import shared
from tests.workers.trails.routes import north
from trailtext_workers.routefiles.reader import read
from trailtext_workers.trails.merge import in_sequence, length_miles, merged


def arranged(arrange, *ways):
    return [list(part.coords) for part in arrange([LineString(way) for way in ways])]


@pytest.mark.parametrize(("section", "miles"), [("washington-k", 124.9), ("california-j", 74.1)])
def test_a_section_of_shuffled_ways_is_one_northbound_line(section, miles):
    [track] = read(shared(f"samples/geo/osm_pct/{section}.gpx").read_bytes(), section).features
    [line] = in_sequence(track.pieces("LineString"))
    assert round(length_miles([line]), 1) == miles
    assert line.coords[0][1] < line.coords[-1][1]


def test_a_recorded_route_with_gaps_keeps_its_length():
    reply = json.loads(shared("samples/geo/overpass/hiking_relation_out_geom.json").read_bytes())
    members = [m for m in reply["elements"][0]["members"] if m["type"] == "way"]
    parts = merged([LineString([(p["lon"], p["lat"]) for p in m["geometry"]]) for m in members])
    assert len(parts) > 1
    assert length_miles(parts) == pytest.approx(85.16, abs=0.5)


def test_gaps_stay_open_and_the_order_of_the_ways_makes_no_difference():
    ways = [north(3, 0), north(3, 5), north(9, 7), north(12, 15)]
    for shuffled in itertools.permutations(ways):
        assert arranged(merged, *shuffled) == [north(0, 5), north(7, 9), north(12, 15)]


def test_a_way_listed_twice_counts_once():
    assert arranged(merged, north(0, 3), north(3, 0), north(3, 5)) == [north(0, 5)]


def test_a_stub_is_left_out_and_a_long_branch_follows_the_main_line():
    stub, branch = [(-121, 47.03), (-121.001, 47.03)], [(-121, 47.06), (-121.02, 47.065)]
    ways = [stub, north(0, 3), branch, north(3, 6), north(6, 12)]
    assert arranged(merged, *ways) == [north(0, 12), branch]


def test_a_loop_with_stubs_stays_whole_and_runs_clockwise_from_the_south():
    ring = [(-121, 47), (-121.1, 47.1), (-121, 47.2), (-120.9, 47.1), (-121, 47)]
    ways = [*itertools.pairwise(ring), *([(x, y), (x + 0.001, y)] for x, y in ring[1:3])]
    assert arranged(merged, *ways[::-1]) == [ring]


def test_a_recording_keeps_its_direction_and_its_pauses():
    segments = [north(9, 6), north(6, 4), north(3, 0)]
    assert arranged(in_sequence, *segments) == [north(9, 4), north(3, 0)]


def test_an_out_and_back_recording_keeps_both_legs():
    assert arranged(in_sequence, north(0, 5), north(5, 0)) == [north(0, 5) + north(4, 0)]


def test_in_any_network_no_step_is_invented_or_walked_twice():
    chance = random.Random(6)
    grid = [(-121 + x / 50, 47 + y / 50) for x in range(4) for y in range(4)]
    for _ in range(60):
        steps = {frozenset(chance.sample(grid, 2)) for _ in range(chance.randint(1, 20))}
        parts = arranged(merged, *map(sorted, steps))
        walked = [frozenset(step) for part in parts for step in itertools.pairwise(part)]
        assert len(walked) == len(steps) and set(walked) == steps
