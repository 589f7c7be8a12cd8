"""The routes here are made up, except where a test reads a recorded reply."""

import json

import pytest

from tests.shared import shared
from tests.standins.overpass import URL, Overpass
from tests.workers.trails.routes import north
from trailtext.errors import Ambiguous, NotFound, Pending, Unavailable
from trailtext_workers.context import Context
from trailtext_workers.feeds.overpass import LOCK_KEY, PAUSE_KEY
from trailtext_workers.places import trail_catalogue as catalogue
from trailtext_workers.places.resolve import resolve
from trailtext_workers.trails import osm_store

HERE = (-121.0, 47.0, -121.0, 47.0)


@pytest.fixture
def osm(mirror):
    return Overpass(mirror)


@pytest.fixture
def find(runtime):
    """Each call is a new worker, with nothing in memory."""
    return lambda name, near=None: catalogue.by_name(Context.open(runtime), name, near)


def parts(trail):
    return [list(line.coords) for line in getattr(trail.geometry, "geoms", [trail.geometry])]


def age_everything(runtime, days):
    for key in runtime.blobs.listing("trails/osm/"):
        written, _, data = runtime.blobs.get(key).partition(b"\n")
        runtime.blobs.put(key, b"%f\n" % (float(written) - days * osm_store.DAY_S) + data)


def test_a_route_is_merged_without_its_alternates_and_asked_for_once(osm, find, mirror, runtime):
    clipped = [*north(8, 9), None, *north(11, 12)]
    lines = north(0, 9, lon=-120.9), north(5, 0), north(5, 8), clipped
    osm.route(7, "Wonderland Trail", *lines, roles=["alternative", "backward"])
    osm.route(8, "Wonderland Trail Connector", north(20, 22))
    trail = find("the wonderland trail")
    assert (trail.name, trail.credit) == ("Wonderland Trail", "© OpenStreetMap contributors")
    assert parts(trail) == [north(0, 9), north(11, 12)]
    assert trail.last_mile == pytest.approx(6.9, abs=0.05)
    assert parts(find("Wonderland")) == parts(catalogue.by_id(Context.open(runtime), trail.id))
    assert mirror.count(URL) == 2


def test_the_recorded_route_loads_with_its_gaps(osm, find):
    reply = json.loads(shared("samples/geo/overpass/hiking_relation_out_geom.json").read_bytes())
    osm.elements += reply["elements"]
    trail = find(reply["elements"][0]["tags"]["name"])
    assert len(trail.starts) > 1
    assert trail.last_mile == pytest.approx(85.16, abs=0.5)


def test_a_recorded_parent_gets_its_line_from_its_children(osm, runtime):
    path = shared("samples/geo/overpass/parent_relation_members_without_geometry.json")
    osm.elements += json.loads(path.read_bytes())["elements"]
    trail = catalogue.by_id(Context.open(runtime), "osm-r2557495")
    assert trail.geometry.bounds == pytest.approx((10.154, 53.724, 10.261, 53.768), abs=0.005)


def test_a_long_trail_needs_no_search_and_resumes_after_a_failure(osm, find, mirror, runtime):
    osm.route(1244828, "JMT", children=range(1, 7))
    for child in range(1, 7):
        osm.route(child, "Part", north(child, child + 1), children=[1244828])
    mirror.fail(URL, 504, after=2, times=1)
    with pytest.raises(Unavailable):
        find("jmt")
    runtime.redis.delete(PAUSE_KEY)
    trail = find("John Muir Trail")
    assert (trail.name, parts(trail)) == ("John Muir Trail", [north(1, 7)])
    assert mirror.count(URL) == 4


def test_a_route_with_a_missing_child_is_a_failure_not_a_shorter_trail(osm, find):
    osm.route(1, "Skyline Trail", north(0, 3), children=[2])
    with pytest.raises(Unavailable, match="all of the trail"):
        find("Skyline Trail")


@pytest.mark.parametrize(("typed", "near"), [("Mt. McKay's Trail", None), ("mount mckays", HERE)])
def test_named_paths_stand_in_for_a_route(osm, find, typed, near):
    osm.way(11, "Mt. McKay's Trail", north(4, 0))
    osm.way(12, "Mt. McKay's Trail", north(5, 8))
    assert parts(find(typed, near)) == [north(0, 4), north(5, 8)]


def test_namesakes_are_settled_by_a_nearby_place_or_offered_as_choices(osm, find, mirror, runtime):
    osm.way(11, "Ridge Trail", north(0, 4))
    osm.way(12, "Ridge Trail", north(0, 4, lon=-115))
    assert find("ridge trail", (-121.1234, 47.0567) * 2).id == "osm-w11"
    assert not any("1234" in request.form["data"] for request in mirror.requests)
    with pytest.raises(Ambiguous) as ambiguous:
        find("ridge trail")
    choices, context = ambiguous.value.choices, Context.open(runtime)
    assert all(" near " in choice for choice in choices)
    assert [resolve(context, f"{choice} mile 1").place.lon for choice in choices] == [-121, -115]


def test_a_path_nearby_outranks_a_route_of_that_name_far_away(osm, find):
    osm.route(1, "Skyline Trail", north(0, 4, lon=-72))
    osm.way(11, "Skyline Trail", north(0, 4))
    assert find("Skyline Trail", HERE).id == "osm-w11"


def test_a_longer_name_is_accepted_only_nearby(osm, find):
    osm.route(1, "Golden Eagle Trail", north(0, 4))
    assert find("Eagle Trail", HERE).id == "osm-r1"
    with pytest.raises(NotFound):
        find("Eagle Trail", (-77, 41, -77, 41))


@pytest.mark.parametrize("name", ['Bob"];out;("', "Back\\slash (old) [x]", "Ridg.*", "Ridge|\nx"])
def test_a_name_stays_text(osm, find, name):
    osm.route(1, "Ridge Trail", north(0, 4))
    with pytest.raises(NotFound):
        find(name, HERE)
    osm.route(2, f"Upper {name} Trail".replace("\n", " "), north(5, 8))
    assert find(f"Upper {name}").id == "osm-r2"


def test_no_match_is_remembered_for_a_day_but_never_hides_an_outage(osm, find, mirror, runtime):
    for _ in range(2):
        with pytest.raises(NotFound):
            find("Nowhere Trail")
    assert mirror.count(URL) == 2
    age_everything(runtime, 2)
    mirror.fail(URL, 504)
    with pytest.raises(Unavailable):
        find("Nowhere Trail")


def test_a_failure_is_not_remembered_as_no_such_trail(osm, find, mirror):
    osm.route(1, "Ridge Trail", north(0, 4))
    mirror.fail(URL, "html", times=1)
    with pytest.raises(Unavailable):
        find("Ridge Trail")
    assert find("Ridge Trail").id == "osm-r1"


def test_an_old_copy_serves_until_overpass_is_back(osm, find, mirror, runtime):
    osm.route(1, "Ridge Trail", north(0, 4))
    find("Ridge Trail")
    age_everything(runtime, 40)
    osm.elements.clear()
    osm.route(1, "Ridge Trail", north(0, 6))
    mirror.fail(URL, 504)
    assert parts(find("Ridge Trail")) == [north(0, 4)]
    mirror.heal()
    runtime.redis.delete(PAUSE_KEY)
    runtime.redis.set(LOCK_KEY, "another worker")
    assert parts(find("Ridge Trail")) == [north(0, 4)]
    with pytest.raises(Pending):
        find("Other Trail")
    runtime.redis.delete(LOCK_KEY)
    assert parts(find("Ridge Trail")) == [north(0, 6)]
