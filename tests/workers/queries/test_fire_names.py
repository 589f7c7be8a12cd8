"""describe_fire and nearest_towns, on made-up fires."""

from dataclasses import replace

import pytest

from tests.standins.arcgis import INCIDENTS_URL, incident, perimeter
from tests.workers.analysis.ground import offset
from tests.workers.queries.scope import Scope
from trailtext.errors import Ambiguous, NotFound, Unavailable
from trailtext.queries.fire import DescribeFire
from trailtext.queries.towns import NearestTowns
from trailtext.records.place import Hints, Position
from trailtext_workers.feeds.fires import ALL_FEEDS
from trailtext_workers.places.resolve import resolve
from trailtext_workers.queries import fire, towns

ETNA = (-122.895, 41.457)
LEAVENWORTH = (-120.66, 47.596)


@pytest.fixture
def scope(runtime, mirror):
    return Scope(runtime, mirror)


def details(scope, name, location=None):
    return fire.answer(DescribeFire(name=name, location=location), scope.context)


def towns_near(scope, location):
    return towns.answer(NearestTowns(location=location), scope.context)


def cedars(*positions):
    return [
        incident("Cedar", *position, 10 + n, fields={"IrwinID": f"CEDAR-{n}"})
        for n, position in enumerate(positions)
    ]


def test_a_fire_has_its_size_age_nearest_town_and_growth_once_it_has_grown(scope):
    etna = resolve(scope.context, "Etna, CA").place
    centre = offset(etna.lon, etna.lat, 270, 3)
    scope.fires([perimeter("SHELLY", *centre, acres=400, updated_h_ago=20)])
    assert details(scope, "Shelly").growth_acres is None

    scope.fires([perimeter("SHELLY", *centre, acres=640, contained=15)])
    found = details(scope, "Shelly")
    assert (found.place.name, found.fire.miles, found.fire.direction) == ("Etna, CA", 2.5, "W")
    assert (found.fire.acres, found.fire.contained) == (pytest.approx(640, abs=2), 15)
    assert found.growth_acres == pytest.approx(240, abs=2)
    assert found.discovered_at < found.previous_at < found.fire.observed_at
    assert {"growthAcres", "growthSince", "discovered", "asOf"} <= set(found.brief())


def test_names_are_matched_loosely_but_never_to_another_fire(scope):
    names = ["Pioneer", "0289 NE DARLENE 3", "Bear Creek", "Post", "Cañon"]
    scope.fires([perimeter(name, -121, 44 + n / 2) for n, name in enumerate(names)])
    for typed, name in {
        "the PIONEER fire": "Pioneer",
        "pioner": "Pioneer",
        "incendio Pioneer": "Pioneer",
        "Darlene": "Darlene 3",
        "0289 NE DARLENE 3": "Darlene 3",
        "darlene3 wildfire": "Darlene 3",
        "bearcreek": "Bear Creek",
        "canon fire": "Cañon",
    }.items():
        assert details(scope, typed).fire.name == name
    for typed in ("Deer Creek", "Darlene 2", "Pest", "Creek", "fire", "?"):
        with pytest.raises(NotFound, match="not necessarily out"):
            details(scope, typed)


def test_a_name_is_not_unknown_while_a_fire_feed_is_down(scope, mirror):
    mirror.fail(INCIDENTS_URL, "quota")
    scope.fires([perimeter("Alder", *ETNA)])
    assert details(scope, "Alder").brief()["couldNotCheck"] == ["new fire reports"]
    with pytest.raises(Unavailable, match="new fire reports"):
        details(scope, "Elk")


def test_each_choice_among_namesakes_can_be_passed_back(scope):
    scope.fires([perimeter("Alder", -110, 40)], cedars(ETNA, offset(*ETNA, 0, 0.3), LEAVENWORTH))
    with pytest.raises(Ambiguous) as asked:
        details(scope, "Cedar Fire")
    choices = asked.value.choices
    assert choices[0] == "Cedar Fire near Leavenworth, WA"
    assert [details(scope, choice).fire.id for choice in choices] == [
        "CEDAR-2",
        "CEDAR-1",
        "CEDAR-0",
    ]
    assert towns_near(scope, choices[0]).towns[0].name == "Leavenworth"


def test_namesakes_are_settled_by_a_location_the_layers_in_view_or_a_hint(scope):
    scope.fires([perimeter("Alder", -110, 40)], cedars(ETNA, LEAVENWORTH))
    assert details(scope, "Cedar", "Wenatchee, WA").fire.id == "CEDAR-1"
    assert details(scope, "Cedar fire in California").fire.id == "CEDAR-0"
    with pytest.raises(NotFound, match="Elsewhere: Cedar Fire near"):
        details(scope, "Cedar", "Denver, CO")

    scope.context = replace(scope.context, hints=Hints(position=Position(lat=47.4, lon=-121.4)))
    assert details(scope, "Cedar").fire.id == "CEDAR-1"
    scope.retrieve("Etna, CA")
    assert details(scope, "Cedar").fire.id == "CEDAR-0"


def test_a_fire_in_view_that_has_left_the_feed_is_not_swapped_for_its_namesake(scope):
    both = cedars(ETNA, LEAVENWORTH)
    scope.fires([perimeter("Alder", -110, 40)], both)
    scope.retrieve("Etna, CA")
    scope.fires([perimeter("Alder", -110, 40)], both[1:])
    assert details(scope, "Cedar").fire.id == "CEDAR-0"  # kept, as no longer listed

    for feed in ALL_FEEDS:
        scope.context.runtime.tables.feeds.set(feed.name, accepted_count=0)
    scope.fires([perimeter("Alder", -110, 40)], both[1:])
    with pytest.raises(NotFound):
        details(scope, "Cedar")


def test_towns_are_measured_from_a_fires_edge_and_never_from_a_town_of_its_name(scope):
    etna = resolve(scope.context, "Etna, CA").place
    scope.fires([perimeter("Shelly", *offset(etna.lon, etna.lat, 270, 3), acres=640)])
    found = towns_near(scope, "Shelly Fire")
    first = found.towns[0]
    assert (found.place.name, first.name, first.miles, first.direction) == (
        "Shelly Fire",
        "Etna",
        2.5,
        "E",
    )
    assert [town.miles for town in found.towns] == sorted(town.miles for town in found.towns)
    assert towns_near(scope, "Angel Fire, NM").towns[0].name == "Angel Fire"
    with pytest.raises(NotFound):
        towns_near(scope, "Pioneer Fire")

    scope.retrieve("Etna, CA")
    assert towns_near(scope, "shelly").place.name == "Shelly Fire"


def test_towns_along_a_trail_have_its_miles_and_a_region_lists_its_cities(scope):
    scope.pct()
    along = towns_near(scope, "PCT mile 2380-2420").towns
    assert along[0].name == "Snoqualmie Pass"
    assert all(2380 <= town.trail_mile <= 2420 for town in along)
    assert "Portland" in [town.name for town in towns_near(scope, "Oregon").towns]
