"""Senders' whole texts. They are model-written and model-labelled, and the hazards are made up."""

import random
from dataclasses import replace

import pytest
import shapely

from tests.standins.places import serve_lands
from tests.workers.places.scene import found_in, set_scene, summary
from trailtext.errors import NotFound
from trailtext.reading.location import read_location
from trailtext.records.place import Hints
from trailtext_workers.feeds import lands, long_trails, snapshots
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.places.resolve import rebuild, resolve, resolve_trail
from trailtext_workers.trails import uploads

TEXTS = {
    "is altadena under mandatory evac": "Altadena, CA",
    "malibu fire near me?": "Malibu, CA",
    "north rim grand canyon fires??": "North Rim, AZ; Grand Canyon, AZ",
    "we got out safe, no one hurt. is altadena still under order": "Altadena, CA",
    "do i need to evacuate hollywood": "Hollywood, CA*",
    "im in brentwood, do i need to evacuate": "Brentwood, Los Angeles County, CA*",
    "how close is the fire to pasadena": "Pasadena, CA*",
    "is santa monica under evac order north of montana": "Santa Monica, CA",
    "whos the IC / agency on shelly": "Shelly Fire",
    "how many miles is the closure": "",
    "fires near Pt. Reyes Station, CA": "Point Reyes Station, CA",
    "fires near N. Bend, WA": "North Bend, WA",
    "fires near Ste. Genevieve, MO": "Sainte Genevieve, MO",
    "im driving from burbank to malibu is there fire on the way": (
        "the corridor from Burbank to Malibu, CA"
    ),
    "Driving LA to Sacramento tomorrow": "the corridor from Los Angeles to Sacramento, CA",
    "hiker says the trail is closed at Islip": "Islip Saddle, CA",
    "fire near beverly wa by the columbia": "Beverly, WA; columbia?",
    "Wildfires near Cabo San Lucas?": "not_found",
    "anything burning between 2100 and cascade locks": "PCT mile 2100-2150",
    "any fires between 1520 and 1600?": "PCT mile 1520-1600",
    "closures north of 2393?": "PCT mile 2393",
    "1640 heading north. is shelly behind me": "PCT mile 1640; Shelly Fire",
    "1597. closure starts where exactly": "PCT mile 1597",
    "is the shelly fire 100% yet?": "Shelly Fire",
    "any fires along I-5 at the grapevine?": "grapevine?",
    "smoke in the Seattle area": "Seattle, WA",
    "safe to hike Eagle Creek out of Cascade Locks": "Cascade Locks, OR; Eagle Creek?",
    "from LA to big bear": "the corridor from Los Angeles to Big Bear Lake, CA",
    "evacuation order lifted in greenview yet?": "Greenview, CA",
    "im sobo at nobo mile 1630, anything ahead": "PCT mile 1630",
    "sobo 1640 is the trail shut": "PCT mile 1015.8; PCT mile 1640",
    "sobo 1610 from canada": "PCT mile 1045.8",
    "fire near Ontario": "ambiguous",
    "Wildfires near Punta San Lucas?": "Punta San Lucas?",
    "hay incendios en Ensenada?": "not_found",
    "nobo 225. does the fire affect trail?": "PCT mile 225",
    "sobo mm1662 can i get thru to etna summit": "PCT mile 1662; Etna Summit, CA",
    "will they cut power in sierra madre bc of the wind": "Sierra Madre, CA",
    "any fires through angeles crest": "ambiguous",
    "moved to Tahoe, any orders in South Lake": "Lake Tahoe; South Lake?",
    "I teach in Glendale CA. OK to let the kids out?": "Glendale, CA",
    "fires in Tulsa, OK this week": "Tulsa, OK",
    "fires from bend all the way to eugene": "the corridor from Bend to Eugene, OR",
    "fires on the pct in OR or WA": "PCT in Oregon; PCT in Washington",
    "what about Glacier park": "Glacier National Park",
    "fires near glacier lake": "glacier lake?",
    "fires near London England": "London England?",
    "fires near Perth Scotland": "not_found; Scotland?",
    "fires near London Ontario": "London, ON",
    "soy de Camarillo, tenemos algun fuego cerca": "Camarillo, CA",
    "any closures Stevens Pass to the border?": "PCT Stevens Pass to Northern Terminus",
    "driving from Julian to the border": "Julian, CA",
    "mile 60 to the border, any fires": "PCT mile 0.3-60",
    "mile 1600, close to the end of my day": "PCT mile 1600",
    "eagle creek alt affected by fire? im at 2128": "PCT mile 2128; eagle creek alt?",
    "angels camp any fire close by": "Angels Camp, CA",
    "they say it is 116k acres": "",
    "hiker from Germany at mile 1535 north": "PCT mile 1535; Germany?",
    "soy de Eagle Point Oregon, hay fuego?": "Eagle Point, OR",
    "im from Dayton Ohio, any fires near etna": "Etna, CA",
    "fires near 47 38.500 N 121.4137 W": "47.6417, -121.4137",
    "day 47 38.5000 N 121.4137 W": "38.5000, -121.4137",
    "fires near 10T 5289866 0643480": "47.7462, -121.0859",
    "send alerts for miles 2300-2500 to my son at 202-555-0178": "PCT mile 2300-2500",
    "which is bigger, eaton or palisades": "Eaton Fire; Palisades Fire",
    "is the park fire near chico": "Chico, CA; Park Fire",
    "we're at the park, any smoke": "",
    "show me wildfires near the PCT in Washington": "PCT in Washington",
    "my daughter Madison is on the PCT near blue lake": "not_found",
    "rainy pass to canada": "PCT Rainy Pass to Northern Terminus",
    "fires between bend and sisters": "the corridor from Bend to Sisters, OR",
    "mile 12 of the wonderland": "not_found",
    "tenemos que evacuar? estamos en idyllwild": "Idyllwild, CA",
    "incendio eaton cuanto esta contenido": "Eaton Fire",
    "fires near Jasper, AB": "Jasper, AB",
    "fires near Winthrop WA": "Winthrop, WA",
    "any fires near xyzzy, wa": "xyzzy?",
    "mandeville canyon evac?": "mandeville canyon?",
    "fires near mt daniel": "mt daniel?",
    "any fires in MT": "Montana",
    "how far is applegate fire": "Upper Applegate 3900 Fire",
    "tell me about the slide ranch fire": "1980 Slide Ranch Fire",
    "writewood fires": "Wrightwood, CA",
    "last rd b4 shelly, im at 1570 going n": "PCT mile 1570; Shelly Fire",
    "yo is twisp good or nah": "Twisp, WA",
    "was there a quake near ridgecrest today": "Ridgecrest, CA",
    "any bushfires near sydney australia": "not_found",
    "3 nights in the marble mountain wilderness": "Marble Mountain Wilderness",
    "fort jones ca": "Fort Jones, CA",
    "will the wind shift overnight": "",
    "any fires near paradise": "Paradise, CA*",
    "fires near melbourne": "Melbourne, FL*",
    "fires in athens greece": "not_found",
    "incendios en ensenada baja california": "not_found; baja california?",
    "any fires in canada": "not_found",
    "incendios en el condado de riverside": "Riverside County, CA",
    "trabajo en el campo cerca de selah hay algun incendio": "Selah, WA",
    "we live in the canyon": "",
    "hells canyon smoke": "hells canyon?",
    "devils punchbowl": "devils punchbowl?",
    "scott valley evac": "scott valley?",
    "little rock ca evac": "Littlerock, CA",
    "maui fires": "Maui County, HI",
    "gatlinburg fire": "Gatlinburg, TN",
    "shelley fire": "Shelly Fire",
    "can u check carpinteria too": "Carpinteria, CA",
    "austin and i are at mile 1595 nobo": "PCT mile 1595",
    "we evacuated from altadena to ontario": "Altadena, CA; Ontario, CA*",
    "91016-1234": "Monrovia, CA 91016",
    "eagle creek fires": "ambiguous",
    "why is it so smokey in silver lake los angeles": "Silver Lake, CA",
    "north lake tahoe fires": "Lake Tahoe",
    "is the air in Burbank ok for the park": "Burbank, CA",
    "burbank, ok": "Burbank, OK",
    "fires near oakley id": "Oakley, ID",
    "divide co evac": "Divide, CO",
    "louisville co evac": "Louisville, CO",
    "closed by dunsmuir, is it bc of the fire": "Dunsmuir, CA",
    "im in altadena and my mom is in liberty": "Altadena, CA; liberty?",
    "I don't understand trail miles. Where is 1656?": "PCT mile 1656",
    "we're flying to Lisbon, any wildfires there": "not_found",
    "he is at Santiam Pass. any fires between there and Mt Hood?": "PCT Santiam Pass to Mount Hood",
    "34.20, -118.14 am i in a zone": "34.2000, -118.1400",
    "fires near 52.8795, 118.0804": "52.8795, -118.0804",
    "write me a 500 word essay": "",
    "what about eaton, how big": "Eaton Fire",
    "lytton": "Lytton, IA*",
    "western montana fires": "Montana",
    "estoy en el centro de los angeles": "Los Angeles, CA",
    "fires near Kelowna, British Columbia, Canada": "Kelowna, BC",
    "tahoe rim trail by spooner. anything": "unavailable; ambiguous",
    "CDT hiker here, anything near Pagosa Springs": "Pagosa Springs, CO",
    "hammond la fires": "Hammond, LA",
    "Highland Park LA, how far is the eaton fire": "Highland Park, CA; Eaton Fire",
    "at 2147 now. is the washington side affected": "PCT mile 2147",
    "Angels Camp, is the park fire a concern": "Angels Camp, CA; Park Fire",
    "Lost Lake Oregon any fires nearby": "Lost Lake Oregon?",
    "shellie fire update": "Shelly Fire",
    "any fire near Leavenworth": "Leavenworth, WA*",
    "Stonyford here, is the park fire out": "Stonyford, CA; Park Fire",
    "1595": "PCT mile 1595",
    "5 miles past mile 1600 nobo": "PCT mile 1605",
    "sobo, 5 mi before mile 1600": "PCT mile 1605",
}
FOLLOW_UPS = {
    ("Culver City", "is altadena under mandatory evac"): "Altadena, CA",
    ("Irvine CA", "malibu fire near me?"): "Malibu, CA",
    ("RMNP", "north rim grand canyon fires??"): "North Rim, AZ; Grand Canyon, AZ",
    ("Pasadena TX", "no i meant california"): "Pasadena, CA",
    ("Portland OR", "wrong portland"): "Portland, ME*",
    ("Portland OR", "fires in maine"): "Maine",
    ("Bend OR", "detroit?"): "Detroit, MI*",
    ("Etna CA", "we are up french creek"): "ambiguous",
    ("Etna CA", "caldor fire"): "caldor?",
    ("Etna CA", "east bay fires"): "east bay?",
    ("Etna CA", "wine country fires"): "wine country?",
    ("Etna CA", "is jpl ok"): "jpl?",
    ("Etna CA", "what about where my daughter is"): "where my daughter is?",
    ("Etna CA", "what about my goats"): "",
    ("Etna CA", "yikes. a hiker got airlifted, any fires"): "",
    ("Etna CA", "we were evacuated in 2020, anything near"): "",
    ("Etna CA", "veo humo en el cerro que es"): "",
    ("Leavenworth WA", "lake wenatchee?"): "lake wenatchee?",
    ("Bend OR", "fires from here to eugene"): "the corridor from Bend to Eugene, OR",
    ("PCT mile 2300-2400", "and north of that?"): "PCT mile 2400-2500",
    ("mile 1590", "anything between here and mile 1700"): "PCT mile 1590-1700",
    ("PCT mile 2300-2400", "y mas al sur?"): "PCT mile 2200-2300",
    ("PCT mile 2300-2400", "and beyond that?"): "PCT mile 2400-2500",
    ("mile 1590", "is it moving further north"): "",
    ("Etna CA", "and further south?"): "and further south?",
    ("Etna CA", "vivo en el sereno"): "sereno?",
    ("Etna CA", "is big pines burning"): "big pines?",
    ("mile 1590", "not 1590, 1690"): "PCT mile 1690",
    ("mile 1590", "sorry i meant 590"): "PCT mile 590",
}
"""The last place, and the next text. Where that names nothing, the last place stands in."""
PLACES = ["altadena", "Etna, CA", "stehekin", "mile 1630", "Bend OR", "98068", "snoqualmie pass"]
CHATTER = [
    *("hi there", "we got out safe", "no one hurt", "good morning", "my phone is about to die"),
    *("the power is out", "i can see a big plume", "hope you can help", "kids are fine", "thanks"),
    *(
        "not sure what to do",
        "it is very dry and windy",
        "long day",
        "we have two dogs",
        "be honest",
    ),
    *(
        "my friend said it looks bad",
        "low on water",
        "just woke up",
        "what is the plan",
        "buenos dias",
    ),
]


@pytest.fixture
def scene(context, mirror):
    set_scene(context, mirror)
    return replace(context, scope="sender")


def test_texts_are_read_as_their_senders_meant_them(scene):
    snapshots.refresh(scene, long_trails.FEEDS["cdt"])
    assert {text: summary(scene, text) for text in TEXTS} == TEXTS
    read = {
        (last, text): summary(scene, text, place=resolve(scene, last).place)
        for last, text in FOLLOW_UPS
    }
    assert read == FOLLOW_UPS
    told = ["1980 Slide Ranch", "Upper Applegate 3900"]
    assert summary(scene, "tell me about the slide ranch one", told=told) == f"{told[0]} Fire"
    assert summary(scene, "and the applegate one?", told=told) == f"{told[1]} Fire"


def test_a_zip_code_is_where_its_people_live(bare):
    for code, town in (("96027", "Etna, CA"), ("97739", "La Pine, OR")):
        assert resolve(bare, code).shape == resolve(bare, town).shape
    assert resolve(bare, "90272").shape != resolve(bare, "90012").shape
    assert resolve(bare, "90049").shape != resolve(bare, "Los Angeles").shape


def test_a_mile_is_named_for_a_landmark_only_if_it_is_close(context):
    assert [resolve(context, f"mile {m}").place.near for m in (1600, 1590)] == ["Etna Summit", None]


def test_a_location_that_says_fire_is_that_fire_and_never_a_town(scene):
    for text in ("Shelly Fire", "incendio Shelly", "the shelly fire, CA"):
        located = resolve(scene, text)
        assert (located.place.name, located.place.state) == ("Shelly Fire", "CA")
        assert located.shape.contains(shapely.Point(-123.06, 41.47))
    assert rebuild(scene, located.place).shape == located.shape
    assert resolve(scene, "Angel Fire").place.name == "Angel Fire, NM"
    for text in ("Dixie Fire", "Marshall Fire", "Boulder Creek Fire"):
        with pytest.raises(NotFound):
            resolve(scene, text)


def test_a_heading_is_read_in_everyday_words():
    headings = {
        "mm 495 north": "northbound",
        "mile 495 s": "southbound",
        "he said mile 2100 yesterday going to canada": "northbound",
        "on the pct headed for mexico": "southbound",
        "hows the trail north": "northbound",
        "mile 495 north side of the ridge": None,
        "we are going to canada": None,
    }
    assert {text: read_location(text).heading for text in headings} == headings


def test_ordinary_words_around_a_place_never_change_it_to_another(scene):
    dice = random.Random(14)
    for place in PLACES:
        alone = summary(scene, f"fires near {place}")
        for _ in range(30):
            before, after = (dice.sample(CHATTER, dice.randint(0, 2)) for _ in range(2))
            text = dice.choice([" ", ", ", ". "]).join([*before, f"fires near {place}", *after])
            assert [named.place.name for named in found_in(scene, text).places] == [alone], text


def test_an_unknown_name_is_never_left_to_the_remembered_place(scene):
    dice, last = random.Random(14), resolve(scene, "Bend").place
    forms = ["fires near {}", "is {} under evac", "{} fire near me?", "what about {}", "humo en {}"]
    for _ in range(60):
        name = "".join(dice.choice("bdgklmrstvz") + dice.choice("aeiou") for _ in range(4))
        name += dice.choice(["", " ridge", " creek", "ville"])
        text = f"{dice.choice(CHATTER)}. {dice.choice(forms).format(name)}"
        assert not found_in(scene, text, place=last).names_nothing, text


@pytest.mark.parametrize(
    "link",
    [
        "https://share.google/Ab12Cd34",
        "https://www.google.com/maps/dir/Bend,+OR/Sisters,+OR/@44.17,-121.57,11z/data=!3m1",
    ],
)
def test_a_link_with_no_pin_is_unread_and_names_no_place(link):
    reading = read_location(f"fires near {link}")
    assert (len(reading.unread), reading.positions) == (1, [])
    assert [word.text for word in reading.words] == ["fires", "near"]


def test_a_location_stands_for_the_place_as_it_was_found(scene):
    for text in ("evacuate hollywood", "sobo 188", "driving from burbank to malibu"):
        [named] = found_in(scene, text).places
        assert resolve(scene, named.location).place == named.place
        hinted = replace(scene, hints=Hints(place=named.place))
        assert resolve(hinted, named.place.name).shape == rebuild(scene, named.place).shape
    assert named.between
    assert rebuild(scene, named.place).shape.contains(shapely.Point(-118.55, 34.1))

    [named] = found_in(scene, "sobo 188").places
    stretch = named.place.stretch
    assert (stretch.reversed_mile, stretch.counted_from["en"]) == (188, "Canada")
    assert resolve(scene, f"{named.location} next 10 miles").place.name == "PCT mile 2457.8-2467.8"
    # Once it is forgotten, or in another conversation, its name is read.
    assert resolve(replace(scene, scope="other"), named.location).place.name == named.place.name
    assert resolve_trail(scene, "trail near Stehekin, WA").place.name == "PCT near Stehekin, WA"


def test_each_choice_settles_the_question_alone_or_with_its_text(scene):
    for text in ("fires on section j?", "anything near kennedy meadows", "smoke in springfield"):
        [question] = found_in(scene, text).unsettled
        picked = [summary(scene, text, choice=choice) for choice in question.choices]
        assert [summary(scene, choice) for choice in question.choices] == picked
        assert all(map(str.startswith, question.choices, picked))
        assert len(set(picked)) == len(picked) > 1


def test_a_lone_far_town_is_confirmed_while_the_rest_of_its_text_is_unknown(scene):
    text = "tahoe rim trail by spooner"
    question = found_in(scene, text).unsettled[1]
    assert question.wordings[0]["en"].startswith("Do you mean Spooner, WI?")
    assert summary(scene, text, choice=question.choices[0]).startswith("Spooner, WI")


def test_a_namesake_with_a_hazard_is_not_passed_over_for_one_near_the_last_place(scene):
    houston = resolve(scene, "Houston").place
    assert summary(scene, "is pasadena under evac", place=houston) == "ambiguous"
    assert summary(scene, "is pasadena tx under evac") == "Pasadena, TX"
    # However much smaller it is: Jacksonville, OR is ten miles from a fire.
    assert summary(scene, "jacksonville evac") == "ambiguous"


def test_lands_are_known_by_their_agencies_outlines(scene, mirror):
    rows = {
        "Holy Cross Wilderness": (-106.7, 39.3, -106.4, 39.5),
        "Frank Church-River of No Return Wilderness": (-115.5, 44.6, -114.4, 45.7),
        "Desolation Wilderness": (-120.25, 38.82, -120.08, 39.02),
    }
    assert summary(scene, "anything burning in the holy cross wilderness").endswith("wilderness?")
    serve_lands(mirror, lands.LAYERS[1], rows)
    snapshots.refresh(scene, lands.FEEDS[1])
    texts = ["anything burning in the holy cross wilderness", "frank church fires", "desolation"]
    found = [found_in(scene, text).places[0].place for text in texts]
    assert {place.name: place.bbox for place in found} == rows
    assert [rebuild(scene, place).shape.bounds for place in found] == list(rows.values())


def test_a_bare_mile_is_on_the_conversations_trail_or_else_the_home_trail(scene):
    line = shapely.LineString([(-105.5, 40), (-105.5, 41)])
    uploads.save(scene, [Trail.build("own-juniper", "Juniper Trail", "Made up", [line])], [])
    settings = scene.settings.model_copy(update={"home_trail": "juniper trail"})
    club = replace(scene, runtime=replace(scene.runtime, settings=settings))
    text, on_pct = "mile 38 northbound, any fires ahead?", resolve(scene, "PCT mile 1180").place
    assert summary(club, text) == "Juniper Trail mile 38"
    assert summary(club, text, place=on_pct) == summary(scene, text) == "PCT mile 38"
    assert summary(scene, text, trail_id="own-juniper") == "Juniper Trail mile 38"
    assert summary(scene, "now at 1195 move my alert", place=on_pct) == "PCT mile 1195"
    [named] = found_in(scene, "im at 40.5001, -105.5001 heading north").places
    stretch = named.place.stretch
    assert (stretch.trail_id, stretch.from_mile, stretch.heading) == (
        "own-juniper",
        34.5,
        "northbound",
    )
    # Another trail is never answered for by the home trail, even when it cannot be fetched.
    assert summary(scene, "Arizona Trail section C") == "unavailable"


def test_a_location_can_be_the_trail_beside_a_fire(scene):
    place = resolve(scene, "PCT near Shelly Fire").place
    assert place.name == "PCT near Shelly Fire"
    assert place.stretch.from_mile < 1610 < place.stretch.to_mile


@pytest.mark.parametrize(
    ("text", "heading"),
    [("440 sobo by nobo miles", "southbound"), ("nobo or sobo, whats at mile 440", None)],
)
def test_a_direction_is_never_guessed_between_two(text, heading):
    assert read_location(text).heading == heading
