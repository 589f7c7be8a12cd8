"""What the keyword planner makes of a text, before any tool is called."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trailtext.hazards import BUILT_IN, HazardKind
from trailtext.reading.inbound import read_text
from trailtext.records.inbound import Meaning
from trailtext_api.planner.logs import minutes_asked
from trailtext_api.planner.plan import skips_model
from trailtext_api.planner.preferences import wishes
from trailtext_api.planner.request import WATCHES, read_request
from trailtext_api.planner.resuming import chosen

THURSDAY = date(2025, 8, 14)


def request_of(text, meaning=None, probability=0.9, **options):
    inbound = read_text(text, **options)
    inbound.meaning = meaning and Meaning(request=meaning, probability=probability)
    return read_request(inbound, THURSDAY)


@pytest.mark.parametrize(
    ("text", "lookups", "phrases"),
    [
        ("wx tmrw", {"weather"}, []),
        ("fires and aqi near bend", {"wildfire", "air"}, []),
        ("do we need to evacute", {"order"}, []),
        ("fires at rainy pass", {"wildfire"}, []),
        ("what does 27% contained mean", set(), ["contained_means"]),
        ("que significa orden de evacuacion", set(), ["order_means"]),
        ("is hwy 2 closed", set(), ["roads"]),
        ("can u report this fire", set(), ["report_fire"]),
        ("and tomorrow?", {"weather"}, []),
        ("what does it mean when an evacuation order says threat to life", set(), ["order_means"]),
        ("is the aqi safe for kids", {"air", "cannot_judge"}, ["cannot_judge", "aqi_means"]),
        ("how do i stop my alerts", set(), ["how_to_stop"]),
        ("how has it grown", {"growth", "growth_map"}, []),
    ],
)
def test_each_request_is_a_lookup_or_a_phrase(text, lookups, phrases):
    request = request_of(text)
    assert (request.lookups, request.phrases) == (lookups, phrases)


def test_an_operators_kind_of_hazard_is_a_lookup():
    washout = HazardKind("washout", {"en": "washout"}, {"en": "washouts"}, {"en": ("washouts",)})
    assert request_of("washouts near etna", kinds=[*BUILT_IN, washout]).kinds == {"washout"}


def test_a_guess_at_a_definition_leaves_the_look_up():
    assert request_of("containment?", "contained_means").asks("details")


def test_each_question_of_a_text_is_taken_up_but_starts_no_watch():
    inbound = read_text("was anyone killed? whats the size")
    others = ["cannot_see_damage", "watch_start"]
    inbound.meaning = Meaning(request="details", probability=0.9, others=others)
    assert read_request(inbound, THURSDAY).names >= {"details", "cannot_see_damage"}
    assert not read_request(inbound, THURSDAY).asks(*WATCHES)


def test_a_likely_meaning_is_answered_but_only_a_sure_one_ends_a_watch():
    assert request_of("whats it up to", "growth", 0.5).asks("growth")
    assert not request_of("whats it up to", "growth", 0.3).asks("growth")
    assert not request_of("hows the air", "growth", 0.5).asks("growth")
    assert not request_of("thats enough", "watch_stop", 0.5).asks("watch_stop")
    assert request_of("thats enough", "watch_stop", 0.9).asks("watch_stop")
    assert not request_of("thanks, fires near bend?", "thanks").asks("welcome")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("WATCH", "watch_start"),
        ("watch etna until Aug 20", "watch_start"),
        ("can you keep an eye on stehekin", "watch_start"),
        ("txt me if any fire starts near pct 1500-1700 thru sunday", "watch_start"),
        ("avísame si hay incendios cerca de Julian hasta el domingo", "watch_start"),
        ("Unwatch Etna.", "watch_stop"),
        ("stop watching wrightwood", "watch_stop"),
        ("please cancel my alerts", "watch_stop"),
        ("deja de vigilar julian", "watch_stop"),
        ("now at 1195 move my alert", "watch_move"),
        ("what are you watching?", "watch_list"),
        ("mis alertas", "watch_list"),
        ("any fire weather watch near bend", None),
        ("watch out for anything near etna?", None),
        ("tell me if there are fires near etna", None),
        ("any alerts near etna", None),
    ],
)
def test_a_text_about_watches_is_told_from_a_question(text, name):
    assert request_of(text).names & {*WATCHES} == {name} - {None}


@pytest.mark.parametrize(
    ("text", "skips"),
    [("", True), ("watch etna", True), ("https://share.google/Ab1", True), ("fires, bend", False)],
)
def test_the_model_is_skipped_when_it_would_have_nothing_to_do(text, skips):
    assert skips_model(read_text(text)) == skips


@given(st.text(max_size=80))
def test_any_text_can_be_read(text):
    request = request_of(text)
    assert request.lookups <= request.names


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        ("ca", 0),
        ("WA.", 1),
        ("the washington one", 1),
        ("2", 1),
        ("el segundo", 1),
        ("sonora", 0),
        ("pass", None),
        ("or", None),
        ("3", None),
    ],
)
def test_a_short_reply_picks_one_choice_or_none(reply, number):
    choices = [
        "PCT CA Section J (Sonora Pass to Echo Lake)",
        "PCT WA Section J (Snoqualmie Pass to Stevens Pass)",
    ]
    assert chosen(choices, reply) == (None if number is None else choices[number])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pic wont load. text only from now on", {"text_only": True}),
        ("sin fotos por favor", {"text_only": True}),
        ("MAPS ON", {"text_only": False}),
        ("pics ok again", {"text_only": False}),
        ("stop text only", {"text_only": False}),
        ("fires near bend in km", {"units": "km"}),
        ("use miles", {"units": "mi"}),
        ("en español por favor", {"language": "es"}),
        ("satellite", {}),
        ("fires at km 3860", {}),
        ("fires in miles city", {}),
        ("fire map on the pct", {}),
        ("send the map again", {}),
        ("fires in Spanish Fork", {}),
    ],
)
def test_lasting_wishes_are_told_from_ordinary_words(text, expected):
    assert {wish.field: wish.value for wish in wishes(read_text(text))} == expected


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("errors", 60),
        ("errors in the last half an hour", 30),
        ("logs 15m", 15),
        ("failures in the past two days", 2880),
        ("errores de hoy", 1440),
    ],
)
def test_the_span_of_the_logs_is_read(text, minutes):
    assert minutes_asked(read_text(text)) == minutes
