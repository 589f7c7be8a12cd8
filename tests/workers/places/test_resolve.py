from dataclasses import replace

import geopandas as gpd
import pytest
import shapely

from trailtext.errors import (
    Ambiguous,
    NotFound,
    Pending,
    ServiceFailed,
    TrailtextError,
    Unavailable,
)
from trailtext.geography.trails import profiles
from trailtext.records.layer import Layer
from trailtext.records.place import Hints, Place, Position
from trailtext.sources.trail import Trail as TrailSource
from trailtext_workers import frames
from trailtext_workers.feeds import long_trails, snapshots
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places.regions import regions
from trailtext_workers.places.resolve import rebuild, resolve
from trailtext_workers.sources.trail import retrieve
from trailtext_workers.trails import uploads

NAMES = {
    "the Pacific Crest Trail": "PCT",
    "the trail": "PCT",
    "pacfic crest trail": "PCT",
    "PCT Oregon": "PCT in Oregon",
    "PCT (Oregon)": "PCT in Oregon",
    "PCT in the North Cascades": "PCT in North Cascades",
    "wa section j": "PCT WA Section J",
    "Section J (Washington)": "PCT WA Section J",
    "section j near Snoqualmie Pass": "PCT WA Section J",
    "PCT - California Section A": "PCT CA Section A",
    "section p": "PCT CA Section P",
    "WA sections J and K": "PCT WA Section J-K",
    "mile 508": "PCT mile 508",
    "at mile 500": "PCT mile 500",
    "mm2400": "PCT mile 2400",
    "pct 2,400": "PCT mile 2400",
    "milla 2400 del PCT": "PCT mile 2400",
    "PCT km 1000": "PCT mile 621.4",
    "PCT mile 2400, 15 miles a day nobo": "PCT mile 2400",
    "pct 1500-1700": "PCT mile 1500-1700",
    "PCT between mile 100 and 200": "PCT mile 100-200",
    "next 50 miles from mile 2400 nobo": "PCT mile 2400-2450",
    "next 50 miles from mile 2400": "PCT mile 2350-2450",
    "PCT mile 2400 and 50 miles south": "PCT mile 2350-2400",
    "rainy pass to harts": "PCT Rainy Pass to Harts Pass",
    "snoqualmie to stevens": "PCT Snoqualmie Pass to Stevens Pass",
    "PCT near Etna": "PCT near Etna, CA",
    "PCT at I-90": "PCT near Snoqualmie Pass, WA",
    "the Sierras": "Sierra Nevada",
    "the gorge": "Columbia River Gorge",
    "Cascade Range, Washington": "Washington Cascades",
    "Crater Lake NP": "Crater Lake National Park",
    "Western US": "Western US",
    "Washington": "Washington",
    "BC": "British Columbia",
    "Chelan County": "Chelan County, WA",
    "New York, NY": "New York City, NY",
    "etna ca": "Etna, CA",
    "Etna, California, USA": "Etna, CA",
    "west of sisters or": "Sisters, OR",
    "ashland": "Ashland, OR",
    "Portland": "Portland, OR",
    "portland me": "Portland, ME",
    "Indian Trail NC": "Indian Trail, NC",
    "Los Ángeles": "Los Angeles, CA",
    "100 Mile House": "100 Mile House, BC",
    "98068": "Snoqualmie Pass, WA 98068",
    "Mt. Hood": "Mount Hood, OR",
    "big bear": "Big Bear Lake, CA",
    "harts": "Harts Pass, WA",
    "Highway 20 at Rainy Pass": "Rainy Pass, WA",
    "manning park": "Manning Park, BC",
    "snoqualmy pass": "Snoqualmie Pass, WA",
    "stahekin": "Stehekin, WA",
    "seatle": "Seattle, WA",
    "41.3958, 122.9947": "41.3958, -122.9947",
}
UNKNOWN = [
    *("", "?", "xyzzy", "Mordor", "Narnia", "smoke", "home", "Canada", "Paris, France", "00000"),
    *("Etna, WA", "Moss Lake", "Cascades, TX", "Echo Lake, Madera County, CA", "2400", "near me"),
    *("Hwy 20 mile 130", "OR Section J", "Section Z", "PCT near Denver"),
    *("Greshville", "Pricetown", "Inglenook", "Hogestown"),  # real, and not their lookalikes
    *("PCT mile -5", "next 20 miles", "wildfires-9"),
]


def outcome(context, text, **hints):
    try:
        return resolve(replace(context, hints=Hints(**hints)), text).place.name
    except TrailtextError as error:
        return type(error)


def test_places_are_understood_as_people_type_them(context):
    assert {text: outcome(context, text) for text in NAMES} == NAMES


def test_a_name_and_a_stored_place_both_give_the_same_shape_again(context):
    for text in NAMES:
        located = resolve(context, text)
        stored = Place.model_validate_json(located.place.model_dump_json())
        assert resolve(context, stored.name).shape == located.shape, text
        assert rebuild(context, stored).shape == located.shape, text


def test_every_landmark_and_region_resolves_to_itself(context):
    for mark in profiles()["pct"].landmarks[::4]:
        name = resolve(
            context, f"PCT near {mark.name}, {mark.state}" if mark.on_trail else "PCT"
        ).place.name
        assert name == "PCT" or name.startswith(f"PCT near {mark.name}, ")
    labels = [region.label for region, _ in regions()]
    assert [outcome(context, label) for label in labels] == labels


def test_an_unknown_name_is_never_made_into_a_place(context):
    assert {text: outcome(context, text) for text in UNKNOWN} == dict.fromkeys(UNKNOWN, NotFound)


def test_a_mile_past_the_end_says_where_the_trail_ends(context):
    with pytest.raises(NotFound, match="ends near mile 2655"):
        resolve(context, "pct mile 3100")


def test_southbound_miles_count_from_canada_but_a_heading_does_not(context):
    counted = resolve(context, "sobo mile 188").place
    assert (counted.near, counted.stretch.heading) == ("Stevens Pass", "southbound")
    headed = resolve(context, "mile 2400 heading south").place
    assert (headed.name, headed.stretch.heading) == ("PCT mile 2400", "southbound")
    assert (headed.kind, headed.state, headed.near) == ("point", "WA", "Snoqualmie Pass")
    assert headed.timezone == "America/Los_Angeles"
    assert outcome(context, "sobo mile 2390", place=headed) == "PCT mile 2390"
    assert outcome(context, "mile 188 sobo", place=headed) == counted.name
    assert outcome(context, "sobo mile 2390 counting from canada", place=headed) != "PCT mile 2390"


def test_each_choice_of_a_question_is_one_place(context):
    choices = {}
    for text in ("Section J", "Kennedy Meadows", "Springfield", "Glendale"):
        with pytest.raises(Ambiguous) as question:
            resolve(context, text)
        choices[text] = question.value.choices
        names = {resolve(context, choice).place.name for choice in choices[text]}
        assert len(names) == len(choices[text]) > 1
    assert choices["Section J"] == [
        "PCT CA Section J (Sonora Pass to Echo Lake)",
        "PCT WA Section J (Snoqualmie Pass to Stevens Pass)",
    ]


def test_the_conversation_settles_an_ambiguous_name(context):
    tahoe = Position(lat=38.9, lon=-120.0)
    bend = resolve(context, "Bend").place
    assert outcome(context, "Section J", locations=["Cascades"]) == "PCT WA Section J"
    assert outcome(context, "Section J", locations=["xyzzy", "Sierra"]) == "PCT CA Section J"
    assert outcome(context, "Section J", position=tahoe) == "PCT CA Section J"
    assert outcome(context, "Section J", locations=["PCT", "Section J"]) is Ambiguous
    assert outcome(context, "Section J", locations=["Denver"]) is Ambiguous
    assert outcome(context, "Kennedy Meadows", position=tahoe) == "Kennedy Meadows North, CA"
    assert outcome(context, "Springfield", place=bend) == "Springfield, OR"
    assert outcome(context, "Portland", locations=["Augusta, ME"]) == "Portland, ME"


def test_here_is_the_senders_position(context):
    stevens = Position(lat=47.7462, lon=-121.0885)
    assert outcome(context, "near me", position=stevens) == "47.7462, -121.0885"
    assert outcome(context, "next 10 miles nobo", position=stevens) == "PCT mile 2467.3-2477.3"


def test_a_point_on_the_trail_gets_its_mile_and_a_repair_is_announced(context):
    located = resolve(context, "41.3958, 122.9947 nobo")
    assert (located.place.repair, located.place.near) == ("sign", "Etna Summit")
    assert located.place.stretch.from_mile == pytest.approx(1601.3, abs=0.5)
    assert located.place.stretch.heading == "northbound"
    assert located.trail.last_mile > 2655
    assert resolve(context, "Etna").place.stretch is None


def test_only_trail_places_wait_for_the_pct_or_fail_without_it(bare):
    others = ["Snoqualmie Pass", "snoqualmy pass", "47.7462, -121.0859", "Cascades", "Mirror Lake"]
    hinted = replace(bare, hints=Hints(locations=["PCT mile 2400"]))
    for fault in (Pending, Unavailable):
        assert [resolve(hinted, text).trail for text in others] == [None] * len(others)
        assert resolve(hinted, "Portland").place.state == "OR"
        with pytest.raises(fault):
            resolve(bare, "mile 508")
        with pytest.raises(Unavailable):
            snapshots.refresh(bare, long_trails.FEEDS["pct"])


def test_a_layer_is_its_features_or_its_stretch_of_trail(context):
    def stack(layer_id, role, shapes, place=None):
        data = frames.encode(gpd.GeoDataFrame(geometry=shapes, crs=4326))
        context.runtime.blobs.put(layer_id, data, frames.PARQUET)
        stored = {"blob": layer_id, "digest": frames.digest(data), "status": "queued"}
        about = {"source": "x", "order": 1, "title": {"en": "x", "es": "x"}, "task_id": "x"}
        layer = Layer(id=layer_id, scope=context.scope, role=role, place=place, **stored, **about)
        context.runtime.tables.layers.put(layer)

    fire = shapely.box(-120.6, 48.1, -120.5, 48.2)
    section = resolve(context, "WA Section J").place
    stack("wildfires-1", "hazard", [fire], section)
    stack("trail-2", "trail", [fire], section)
    stack("wildfires-3", "hazard", [])
    located = resolve(context, "wildfires-1")
    assert (located.place.kind, located.place.state) == ("layer", "WA")
    assert rebuild(context, located.place).shape.equals(fire)
    assert resolve(context, "trail-2").place == section
    assert outcome(context, "wildfires-3") is NotFound
    assert outcome(replace(context, scope="another"), "wildfires-1") is NotFound


def test_miles_work_on_an_operators_trail(context):
    line = shapely.LineString([(-105.5, 40), (-105.5, 40.5)])
    uploads.save(context, [Trail.build("juniper", "Juniper Trail", "Made up", [line])], [])
    located = resolve(context, "juniper trail mile 10-20")
    assert (located.place.name, located.place.state) == ("Juniper Trail mile 10-20", "CO")
    assert rebuild(context, located.place).shape == located.shape
    assert outcome(context, "mile 5", place=located.place) == "Juniper Trail mile 5"
    assert outcome(context, "mile 508", place=located.place) == "PCT mile 508"


def test_another_trails_mile_is_not_read_as_the_pcts(context):
    # OpenStreetMap is asked, and is down. After that it is left alone for a while.
    assert outcome(context, "JMT mile 50") is ServiceFailed
    for text in ("AZT mile 300", "Wonderland Trail mile 12"):
        assert outcome(context, text) is Unavailable


def test_the_trail_source_draws_a_stretch_around_one_mile(context):
    got = retrieve(TrailSource(trail_name="mile 2400"), context)
    assert (got.place.kind, got.feature_count, got.title["en"]) == ("point", 1, "PCT")
    assert got.credit == "Pacific Crest Trail Association"
    assert got.frame["kind"].value_counts().to_dict() == {"marker": 281, "trail": 1}
    assert (got.frame["mile"].min(), got.frame["mile"].max()) == (2340, 2480)


def test_the_trail_source_takes_a_place_for_the_pct_there(context):
    names = [retrieve(TrailSource(trail_name=t), context).place.name for t in ("Oregon", "Etna")]
    assert names == ["PCT in Oregon", "PCT near Etna, CA"]
    with pytest.raises(NotFound, match="not near"):
        retrieve(TrailSource(trail_name="39.7392, -104.9903"), context)
