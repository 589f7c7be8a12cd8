import json

import geopandas as gpd
import orjson
import pytest
import shapely

from tests.shared import shared
from tests.standins.arcgis import incident, perimeter, recorded_fires
from tests.workers.analysis.ground import disc, hazards, offset
from tests.workers.queries.scope import Scope
from trailtext.errors import BadInput, NotCovered, Pending, Unavailable
from trailtext.queries.proximity import MeasureProximity
from trailtext.queries.towns import NearestTowns
from trailtext.records.gap import Gap
from trailtext_workers.feeds.geojson import to_frame
from trailtext_workers.places.resolve import resolve
from trailtext_workers.queries import proximity, towns

HOME = "47.0000, -120.0000"


@pytest.fixture
def scope(runtime, mirror):
    return Scope(runtime, mirror)


def measure(scope, **arguments):
    return proximity.answer(MeasureProximity(**arguments), scope.context)


def east(miles):
    lon, lat = offset(-120, 47, 90, miles)
    return f"{lat:.5f}, {lon:.5f}"


def fires(**miles_east):
    return hazards({name: shapely.Point(offset(-120, 47, 90, m)) for name, m in miles_east.items()})


def test_the_recorded_fires_are_where_they_were(scope):
    scope.pct(recorded=True)
    scope.fires(recorded_fires("perimeters_current_2024-06-26_west.geojson"))

    scope.retrieve("48.3093, -120.6565")
    pioneer = measure(scope).nearest[0]
    assert (pioneer.name, pioneer.miles, pioneer.direction) == ("Pioneer", 7.9, "SE")

    scope.retrieve("PCT")
    post = measure(scope, location="PCT").nearest[0]
    assert (post.name, post.miles, post.trail_mile) == ("Post", 8.0, 508)
    assert measure(scope, location="PCT mile 508").nearest[0].miles == 8.0

    path = shared("samples/fire/wfigs_daily_derived/pct_corridor_california_2020-2024.geojson")
    past = to_frame(orjson.loads(path.read_bytes())["features"], ["attr_IncidentName"])
    past = past.assign(id=past.index.astype(str), name=past["attr_IncidentName"], kind="wildfire")
    scope.add("history", gpd.GeoDataFrame(past), "PCT")
    ahead = measure(scope, location="PCT mile 1590", heading="northbound").nearest
    (shelly,) = (fire for fire in ahead if fire.name == "SHELLY")
    assert shelly.crosses_miles == pytest.approx((1609.5, 1614), abs=0.2)
    assert shelly.miles_ahead == pytest.approx(19.5, abs=0.2)
    assert 1590 < shelly.road_before.mile < 1609

    nearest = towns.answer(NearestTowns(location="PCT mile 2400"), scope.context).towns[0]
    assert nearest.name == "Snoqualmie Pass"


def test_a_fire_with_no_size_is_listed_beside_the_others(scope):
    scope.fires(
        [perimeter("Alder", *offset(-120, 47, 0, 10), acres=640)],
        [incident("Elk", *offset(-120, 47, 180, 4), started_h_ago=1)],
    )
    scope.retrieve(HOME)
    found = measure(scope)
    assert [(h.name, h.miles, h.direction, h.unmapped, h.new) for h in found.nearest] == [
        ("Elk", 4, "S", True, True),
        ("Alder", 9.5, "N", False, False),
    ]
    assert (found.fire_count, found.within_miles, found.missing) == (2, 30, [])
    assert found.checked_at is not None


def test_an_empty_answer_says_how_far_the_search_really_went(scope):
    scope.add("wildfires", fires(), HOME)
    assert measure(scope, radius_miles=100).within_miles == 30
    assert measure(scope, radius_miles=5).within_miles == 5
    moved = measure(scope, location=east(20))
    assert (moved.nearest, moved.fire_count, moved.within_miles) == ([], 0, 10)


def test_a_known_fire_is_listed_even_past_the_radius_that_is_complete(scope):
    scope.add("wildfires", fires(Alder=5), HOME)
    found = measure(scope, location=east(20))
    assert (found.nearest[0].miles, found.within_miles, found.range_miles) == (15, 10, 30)


def test_ground_that_no_layer_searched_is_refused_with_the_retrieve_to_make(scope):
    scope.add("wildfires", fires(), HOME)
    with pytest.raises(BadInput, match="retrieve_wildfire_layer with location 'Etna, CA'"):
        measure(scope, location="Etna, CA")


def test_a_radius_that_reaches_into_mexico_says_nothing_about_mexico(scope):
    scope.add("wildfires", fires(), "San Diego, CA", 100)
    with pytest.raises(BadInput):
        measure(scope, location="32.30, -116.80")


def test_fires_fetched_for_another_place_are_not_counted_as_none(scope):
    scope.add("wildfires", fires(), "Etna, CA")
    scope.add("closures", fires(), HOME)
    found = measure(scope, location=HOME)
    assert (found.fire_count, found.brief()["couldNotCheck"]) == (None, ["wildfires"])


def test_with_no_hazard_layer_it_says_what_to_call(scope):
    with pytest.raises(BadInput, match="Call retrieve_wildfire_layer first"):
        measure(scope, location=HOME)


@pytest.mark.parametrize(
    ("status", "error"),
    [("unavailable", Unavailable), ("not_covered", NotCovered), ("fetching", Pending)],
)
def test_a_layer_without_data_never_reads_as_no_fires(scope, status, error):
    scope.layer("wildfires", status=status)
    with pytest.raises(error):
        measure(scope, location=HOME)


def test_failed_layers_and_parts_are_missing_until_a_later_retrieve_replaces_them(scope):
    scope.layer("wildfires", status="unavailable")
    scope.add(
        "heat", fires(), HOME, missing=[Gap(title={"en": "one satellite", "es": "un satélite"})]
    )
    during = measure(scope)
    assert during.brief()["couldNotCheck"] == ["wildfires", "one satellite"]
    assert during.fire_count is None

    scope.add("wildfires", fires(), HOME)
    after = measure(scope)
    assert (after.brief()["couldNotCheck"], after.fire_count) == (["one satellite"], 0)


def test_a_newer_layer_of_the_same_ground_replaces_the_older(scope):
    scope.add("wildfires", fires(Alder=9, Gone=3), HOME, stale=True)
    scope.add("wildfires", fires(Alder=7), HOME)
    found = measure(scope)
    assert ([(h.name, h.miles) for h in found.nearest], found.stale) == ([("Alder", 7)], False)


def test_with_no_location_the_most_specific_place_is_used_and_each_fire_counts_once(scope):
    scope.add("wildfires", fires(Alder=9), "Washington")
    scope.add("wildfires", fires(Alder=9), HOME)
    scope.add("smoke", fires(), "Washington")
    found = measure(scope)
    assert (found.place.kind, found.fire_count, len(found.nearest)) == ("point", 1, 1)


def test_other_kinds_never_crowd_out_fires_and_the_brief_stays_small(scope):
    wild = "🔥" * 200
    for kind in ("order", "closure", "alert", "smoke"):
        shapes = [disc(-120, 47, 1 + n) for n in range(5)]
        scope.add(kind, hazards(shapes, kind, name=wild, status=wild, issuer=wild), HOME)
    scope.add("wildfires", fires(Alder=25, Birch=26), HOME)
    found = measure(scope)
    assert [h.name for h in found.nearest if h.kind == "wildfire"] == ["Alder", "Birch"]
    assert found.nearest[0].kind == "order"
    assert found.more == 22 - len(found.nearest)
    assert len(json.dumps(found.brief())) < 2000


def test_a_pace_or_days_measures_from_the_stretch_in_reach(scope):
    scope.pct()
    fire = resolve(scope.context, "PCT mile 1680").shape.buffer(0.01)
    scope.add("wildfires", hazards([fire]), "PCT")
    for arguments, reach, stretch in [
        ({"heading": "northbound", "days": 2}, (1686, 1706), "1656-1706"),
        ({"heading": "southbound", "days": 2}, (1606, 1626), "1606-1656"),
        ({"heading": "northbound", "days": 4, "miles_per_day": 15}, (1656, 1716), "1656-1716"),
        ({"heading": "southbound", "miles_per_day": 20}, (1636, 1656), "1636-1656"),
        ({"days": 1}, (1631, 1681), "1631-1681"),
    ]:
        found = measure(scope, location="PCT mile 1656", **arguments)
        assert (found.reach, found.place.name) == (reach, f"PCT mile {stretch}")
        assert (found.nearest[0].miles == 0) == (reach[1] > 1680)
        assert found.within_miles == 30
        assert (found.assumed_pace is None) == ("miles_per_day" in arguments)


def test_a_reach_past_the_search_asks_for_that_stretch(scope):
    scope.pct()
    scope.add("wildfires", fires(), "PCT mile 1656")
    with pytest.raises(BadInput, match="location 'PCT mile 1656-1906'"):
        measure(scope, heading="northbound", days=10)
    with pytest.raises(BadInput, match="needs a trail mile"):
        measure(scope, location=HOME, days=2)
