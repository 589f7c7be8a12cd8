"""Texts here are made up, apart from those read from the shared recordings."""

import json

import pytest

from tests.shared import shared
from trailtext.geography.positions import find_position
from trailtext.reading.inbound import read_text
from trailtext.records.place import Position

HERE = Position(lat=47.4284, lon=-121.4137)
THERE = Position(lat=48.5153, lon=-120.7358)
SUFFIX = " inreachlink.com/TEST-2a_7  (47.4284, -121.4137)"


def test_each_recorded_device_text_and_link_is_read():
    for case in json.loads(shared("samples/messaging/location-texts.json").read_text("utf-8")):
        inbound = read_text(case["text"])
        if case["lat_lon"]:
            found = [inbound.position.lat, inbound.position.lon]
            assert found == pytest.approx(case["lat_lon"], abs=1e-4), case
        else:
            assert inbound.position is None, case
        assert (inbound.unclear == "link") == case.get("opaque_link", False), case
        assert inbound.text == case.get("user_text", inbound.text), case
        if "device_lat_lon" in case:
            assert [inbound.sender.lat, inbound.sender.lon] == case["device_lat_lon"]


def test_only_the_example_conversations_that_cry_for_help_are_emergencies():
    lines = shared("cases/conversations.jsonl").read_text("utf-8").splitlines()
    for case in map(json.loads, lines):
        at_once = "at once" in case["expect"]["behaviour"]
        assert read_text(case["texts"][-1]).is_emergency == at_once, case["texts"]


@pytest.mark.parametrize(
    "body",
    [
        "smoke?" + SUFFIX,
        "smoke? https://inreachlink.com/TEST (47.4284,-121.4137) - Pat Example",
        "smoke? View the location or send a reply: inreachlink.com/T Lat 47.4284 Lon -121.4137",
        "smoke? My location is 47.4284, -121.4137 Map: http://sms2zoleo.com/TEST",
        "Latitude:47.42840\nLongitude:-121.41370\nGPS location Date/Time:08/02/2026 14:13:28 PDT\n"
        "Message: smoke?\nhttp://fms.ws/TEST/47.42840N/121.41370W",
        "smoke? http://fms.ws/TEST/47.42840N/121.41370W",
    ],
)
def test_a_suffix_gives_the_senders_position_and_leaves_the_text(body):
    inbound = read_text(body)
    assert (inbound.text, inbound.device, inbound.sender) == ("smoke?", "satellite", HERE)


@pytest.mark.parametrize("tail", ["", " (47.42", " (47.4284, -12", "  (0.0000, 0.0000)"])
def test_a_suffix_without_a_whole_fix_gives_no_position(tail):
    inbound = read_text("fires inreachlink.com/TEST" + tail)
    assert (inbound.text, inbound.position, inbound.unclear) == ("fires", None, "link")


def test_a_devices_position_is_never_repaired():
    assert read_text("inreachlink.com/T (39.9042, 116.4074)").sender.lon == 116.4074


def test_the_senders_own_suffix_beats_a_forwarded_one():
    assert read_text("inreachlink.com/T (48.5153, -120.7358)" + SUFFIX).sender == HERE


def test_a_typed_position_is_the_subject_and_the_suffix_is_the_sender():
    inbound = read_text("hows 48.5153 120.7358 look" + SUFFIX)
    assert (inbound.position, inbound.sender, inbound.repair) == (THERE, HERE, "sign")
    assert inbound.text == "hows 48.5153, -120.7358 look"


def test_a_pin_is_the_senders_position_and_settles_a_short_link():
    inbound = read_text("https://maps.app.goo.gl/TEST", pin=HERE)
    assert (inbound.position, inbound.unclear, inbound.device) == (HERE, None, None)


def test_every_position_is_rewritten_in_one_notation():
    inbound = read_text("from N47°25.704' W121°24.822' to maps.apple.com/?ll=48.5153,-120.7358, ok")
    assert inbound.text == "from 47.4284, -121.4137 to 48.5153, -120.7358, ok"
    assert inbound.typed == HERE


def test_a_rewritten_position_abroad_is_not_repaired_when_read_again():
    inbound = read_text("39°54'15\"N 116°24'27\"E")
    assert find_position(inbound.text).position.lon == pytest.approx(116.4075)


def test_control_characters_are_dropped():
    assert read_text("\ufefffi\0res\u202e\tnear\r\n\r\nbend\x1b ").text == "fires near\nbend"


@pytest.mark.parametrize(
    ("keyword", "texts"),
    [
        ("stop", ["STOP", "Stop.", " stop!! ", "stopall", "Stop all", "unsubscribe", "cancel"]),
        ("stop", ["END", "quit", "revoke", "optout", "opt-out", "ALTO", "parar", "Baja"]),
        ("start", ["START", "unstop"]),
        ("help", ["HELP", "help?", "info", "¡Ayuda!"]),
        ("forget", ["FORGET", "forget me", "olvidar", "Olvídame"]),
        ("yes", ["Yes", "yes."]),
        (None, ["", "stop watching wrightwood", "dont stop", "palo alto", "forget it", "help me"]),
    ],
)
def test_a_keyword_is_the_whole_message_with_or_without_a_suffix(keyword, texts):
    assert {read_text(text + tail).keyword for text in texts for tail in ("", SUFFIX)} == {keyword}


@pytest.mark.parametrize(
    "body",
    [
        "Liked “No fires reported within 30mi of Ashland, OR”",
        'Emphasized "Press SOS now. Your position: 41.8415,-123.1930"',
        "Laughed at “two\nlines”",
        "Loved an image",
        "Removed a like from “Alder Fire”",
        "Reacted 🙏 to “Alder Fire”",
        "\u200a\u200b👍\u200b to “\u200aAlder Fire\u200a”\u200a",
        "Le gustó “Sin incendios”",
        "Le encanta «Sin incendios»",
        "Reaccionó con ❤️ a “Sin incendios”",
    ],
)
def test_a_reaction_is_not_read_as_the_senders_words(body):
    inbound = read_text(body)
    assert inbound.reaction
    assert (inbound.is_emergency, inbound.position, inbound.language) == (False, None, None)


@pytest.mark.parametrize(
    "body", ["liked the map, zoom in", "Liked “Alder Fire” but is it close?", 'to "Bend"']
)
def test_words_of_ones_own_are_not_a_reaction(body):
    assert not read_text(body).reaction


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("en", ["fires near Los Gatos", "any smoke at Agua Caliente", "is Rio del Oro open"]),
        ("en", ["fires near Socorro", "how big is Mesa de las Vacas", "en inglés", "HELP"]),
        ("es", ["hay incendios cerca de Lake of the Woods?", "mándame un mapa", "AYUDA"]),
        ("es", ["¿Bend?", "tenemos que evacuar? estamos en idyllwild", "reply in spanish"]),
        ("es", ["socorro", "no puedo respirar", "me rompí la pierna", "me perdí", "ausilio"]),
        (None, ["ca", "47.4284, -121.4137", "Sierra City", "Los Angeles", "no", "ok", "pct 2400"]),
        (None, ["Lake of the Woods", "The Dalles", "Lost Lake", "ashland or", "Buenos Aires"]),
    ],
)
def test_language_is_given_only_when_the_text_shows_it(language, texts):
    assert {text: read_text(text).language for text in texts} == dict.fromkeys(texts, language)
