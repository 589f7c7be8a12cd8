"""What each reference stands for. All results are made up."""

import pytest

from tests.api.replies.made_up import (
    ALDER,
    BIRCH,
    CLOSURE_AHEAD,
    EATON,
    FIRE_AHEAD,
    ORDER_NEXT_DOOR,
    PALISADES,
    PASADENA,
    SETTINGS,
    SUNSET,
    asked,
    assembled,
    bare,
    described,
    facts,
    forecast,
    hazard,
    mile,
    pdt,
    reply,
    town,
)
from trailtext.errors import Misconfigured
from trailtext.queries.hazard import Crossing, Previous
from trailtext.records.turn import Call
from trailtext.statements.phrasebook import own_phrases

LA = [SUNSET, EATON, PALISADES, ORDER_NEXT_DOOR]


def test_a_term_is_explained_whatever_figure_the_question_held():
    words = reply(bare("what does 27% contained mean"), "{contained_means}")
    assert words.startswith("Percent contained is how much of a fire's edge")


def test_two_fires_are_compared_by_both_sizes():
    found = bare("which is bigger", [described(EATON, PASADENA), described(PALISADES, PASADENA)])
    expected = "(23,000 acres, 17% contained) is bigger than Eaton Fire (14,000 acres, 27%"
    assert expected in reply(found, "{compare}")


def test_a_question_about_shelters_gets_211_after_the_order():
    words = reply(facts(PASADENA, LA), "{shelters}")
    assert words.startswith("Evacuation order 0.9 mi N")
    assert "call 211" in words


def test_a_states_biggest_fires_are_ranked_by_size():
    state = town("California", kind="region").model_copy(update={"bbox": (-124, 32, -114, 42)})
    sunset, eaton, palisades, order = (each.model_copy(update={"miles": 0}) for each in LA)
    found = facts(
        state, [sunset, eaton, palisades, order], measured={"biggest": [palisades, eaton]}
    )
    assert reply(found, "{biggest}") == (
        "Biggest in California: Palisades Fire, 23,000 acres, 17% contained, mapped Aug 9. Next: "
        "Eaton Fire, 14,000 acres, 27% contained, mapped 9am PDT. +1 more fire in or near it."
    )


def test_a_fact_is_sent_once_however_often_it_is_cited():
    words = reply(facts(PASADENA, LA), "{nearest} {report} {report} {going_home} {going_home}")
    once = ("Eaton Fire", "Sunset Fire is the closest", "sheriff")
    assert [words.count(part) for part in once] == [1, 1, 1]
    assert words.count("Sunset Fire") == 2


@pytest.mark.parametrize(("wind", "expected"), [("N", "blows from the side"), ("S", "not from")])
def test_wind_is_set_against_the_fires_bearing_and_keeps_the_fires_age(wind, expected):
    found = facts(PASADENA, [EATON], calls=[forecast(PASADENA, wind)], device="satellite")
    words = reply(found, "{wind}")
    assert expected in words
    assert "mapped 9am PDT." in words


def test_rain_is_denied_only_by_a_fresh_forecast_with_no_wet_period():
    def said(stale=False, **last_period):
        call = forecast(PASADENA)
        call.finding.stale = stale
        call.finding.periods[-1] = call.finding.periods[-1].model_copy(update=last_period)
        return reply(facts(PASADENA, calls=[call]), "{rain}")

    assert "No rain or storms are forecast" in said()
    assert "dry lightning" in said(summary="Dry Lightning")
    assert "20%" in said(precipitation_percent=20)
    assert "No rain" not in said(summary="Dry Lightning") + said(stale=True)


def test_the_last_road_before_a_fire_fits_a_satellite_message():
    road = Crossing(name="Hwy 3", mile=2410, miles_ahead=10)
    fire = FIRE_AHEAD.model_copy(update={"road_before": road})
    words = reply(facts(mile(2400, heading="northbound"), [fire], device="satellite"), "{road}")
    assert "Hwy 3" in words
    assert "10mi ahead" in words


def test_growth_gives_the_gain_and_how_much_closer_the_edge_came():
    before = Previous(observed_at=pdt(-15), acres=4000, miles=9.4)
    words = reply(facts(hazards=[ALDER.model_copy(update={"previous": before})]), "{growth}")
    assert "Alder Fire has grown 634 acres" in words
    assert "Its edge came 1.5 mi closer." in words
    assert "can't tell if it has grown" in reply(facts(hazards=[ALDER]), "{growth}")
    slight = ALDER.model_copy(update={"previous": before.model_copy(update={"acres": 4600})})
    assert "has grown 34 acres" in reply(facts(hazards=[slight]), "{growth}")


def test_without_a_heading_a_fire_is_placed_for_both_directions():
    fire = FIRE_AHEAD.model_copy(update={"miles_ahead": None})
    words = reply(facts(mile(2400), [fire]), "{side}")
    assert "ahead if northbound, behind if southbound" in words


def test_the_nearest_fire_is_named_when_none_is_in_range():
    found = facts(measured={"nearest_beyond": hazard("Far", 84, "S", acres=900)})
    words = reply(found, "{nearest}")
    assert words.startswith("No fires reported within 30 mi of Etna, CA")
    assert "Nearest active fire: Far Fire, 84 mi S" in words


def test_a_trail_mile_is_given_or_said_to_be_unknown():
    assert "mile 1530.2" in reply(facts(mile(1530.2, given_as="coordinates")), "{trail_mile}")
    assert "only for coordinates or a place on a trail" in reply(facts(), "{trail_mile}")


def test_a_stretch_gives_its_length_and_a_named_place_its_own_mile():
    assert "PCT mile 1600-1656, 56 mi of trail" in reply(facts(mile(1600, 1656)), "{trail_mile}")
    seiad = mile(1657.5, given_as="name").model_copy(update={"name": "Seiad Valley, CA"})
    assert "Seiad Valley, CA is at about PCT mile 1657.5" in reply(facts(seiad), "{trail_mile}")


def test_asked_which_side_a_hiker_hears_of_the_fire_ahead_and_the_one_behind():
    passed = hazard("Birch", 25, "S", trail_mile=2360, off_trail_miles=2, miles_ahead=-40)
    words = reply(facts(mile(2400, heading="northbound"), [FIRE_AHEAD, passed]), "{side}")
    assert "31 mi ahead" in words
    assert "2 mi off the trail 40 mi behind you" in words
    assert "send your mile" not in words


def test_containment_and_kind_are_answered_even_when_the_feed_is_silent():
    assert "No containment has been reported for Birch" in reply(
        facts(None, [BIRCH]), "{containment}"
    )
    assert reply(facts(None, [ALDER]), "{containment}").count("10% contained") == 1
    assert "a wildfire, not a planned burn" in reply(facts(None, [BIRCH]), "{burn}")
    burn = hazard("Fern", 2, "N", "planned_burn")
    assert "lit on purpose" in reply(facts(None, [burn]), "{burn}")


def test_a_reply_to_forward_fits_a_satellite_messenger():
    found = facts(mile(2400, heading="northbound"), [FIRE_AHEAD, CLOSURE_AHEAD])
    words = reply(found, "{forward} {report}")
    assert len(words) <= 160 < len(reply(found))
    assert "CLOSED mi 2420-2446" in words
    assert "Alder Fire" in words


def test_a_closure_seen_from_a_town_gives_its_miles():
    closure = hazard("Alder closure", 4.9, "W", "closure", closes=mile(370, 420).stretch)
    found = facts(None, [ALDER, closure], calls=[asked("retrieve_closure_layer")])
    assert "PCT CLOSED mile 370-420, 4.9 mi W" in reply(found)


def test_someone_on_a_closed_stretch_is_told_so():
    closure = CLOSURE_AHEAD.model_copy(update={"miles": 0, "miles_ahead": None})
    assert "including this spot" in reply(facts(mile(2430), [closure]))
    assert "including this spot" not in reply(facts(mile(2400), [CLOSURE_AHEAD]))


def test_the_trace_says_what_was_cited_added_and_dropped():
    trace = assembled(facts(PASADENA, LA), "{roads} {all_clear}").trace()
    fates = {each.key: (each.fate, each.why) for each in trace}
    assert fates["roads"] == ("cited", None)
    assert fates["order:Zone 1:Pasadena, CA"] == ("added", "It must be told.")
    assert fates["all_clear"] == ("dropped", "Nothing has that name.")


def with_phrasebook(tmp_path, data):
    (path := tmp_path / "phrases.toml").write_bytes(data)
    return SETTINGS.model_copy(update={"phrasebook_file": path})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_operator_adds_a_phrase_in_toml(tmp_path, encoding):
    text = (
        '[phrases.bears]\r\ntext = {en = "Carry a canister.", es = "Lleve un bote al cañón."}\r\n'
    )
    settings = with_phrasebook(tmp_path, text.encode(encoding))
    assert reply(bare("bears?"), "{bears}", settings) == "Carry a canister."
    assert "cañ" in reply(bare("osos?", language="es"), "{bears}", settings)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[phrases.bears\n", "line 1"),
        ('[phrases.bears]\ntxet = "A."', "txet"),
        ('[phrases.report]\ntext = "A."', "'report'"),
        (f'[phrases.long]\ntext = "{"a" * 200}"', "200 characters"),
    ],
)
def test_a_faulty_phrasebook_names_its_fault(tmp_path, text, cause):
    with pytest.raises(Misconfigured, match=cause):
        own_phrases(with_phrasebook(tmp_path, text.encode()))


def test_the_nearest_fire_leads_when_asked_for_and_the_worse_one_is_still_told():
    far = hazard("Far", 23, "SW", acres=9000, contained=0)
    close = hazard("Close", 19, "S", acres=90, contained=60)
    words = reply(facts(hazards=[close, far]), "{nearest} {report}")
    assert words.startswith("Close Fire is 19 mi S of Etna")
    assert "Far Fire is 23 mi SW" in words
    assert "Close Fire is the closest." in words


def test_a_name_that_is_no_fire_but_was_found_as_a_place_is_not_called_unchecked():
    missing = {"status": "not_found"}
    calls = [
        Call(id="a", name="describe_fire", arguments={"name": "Etna"}, result=missing, by="model"),
        Call(id="b", name="get_forecast", arguments={"location": "Etna"}, result={}, by="model"),
    ]
    assert "not checked as a place" in reply(facts(hazards=[ALDER], calls=calls[:1]))
    assert "No current fire has that place's name." in reply(facts(hazards=[ALDER], calls=calls))


def test_with_two_places_a_missing_source_names_the_one_that_it_is_missing_for():
    found = facts(hazards=[ALDER], checks={"orders": "not_covered"}, text="any evacuations?")
    other = facts(town("Bend, OR", lat=44.06, lon=-121.31))
    found.calls += [asked("retrieve_evacuation_layer"), *other.calls]
    words = reply(found)
    assert "evacuation orders for Etna, CA" in words
    assert "orders here" not in words


def test_every_form_gives_the_distance_from_the_mile_that_it_names():
    by_trail = {"trail_mile": 240, "off_trail_miles": 7.5, "off_trail_direction": "W"}
    found = facts(mile(115, 190, "southbound"), [hazard("Dorado", 17, "NW", **by_trail)])
    (told,) = (each for each in assembled(found).sent if each.hazard)
    assert all("7.5 mi W of mile 240" in form for form in (*told.forms, *told.squeezed))
