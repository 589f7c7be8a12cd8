import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.shared import shared
from trailtext.channels.gsm import length, plain, segments


def recorded():
    return json.loads(shared("samples/messaging/sms-segments.json").read_text("utf-8"))


def test_segments_match_twilios_calculator():
    cases = recorded()["cases"]
    assert [segments(case["text"]) for case in cases] == [case["segments"] for case in cases]


def test_the_alphabet_matches_twilios_calculator():
    alphabet = recorded()
    for units, chars in ((1, alphabet["one_unit"]), (2, alphabet["two_units"])):
        assert {(length(char), segments(char * 80)) for char in chars} == {(units, 1)}


@pytest.mark.parametrize(
    ("text", "count"),
    [("a" * 160, 1), ("a" * 159 + "~", 2), ("a" * 152 + "[" + "a" * 152, 3), ("a" * 70 + "°", 2)],
)
def test_wide_characters_cost_segments(text, count):
    assert segments(text) == count


def test_curly_punctuation_no_longer_triples_the_cost():
    text = "Don’t go — " + "a" * 140
    assert (segments(text), segments(plain(text))) == (3, 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Fires\n**Creek Fire** 4 mi", "Fires\nCreek Fire 4 mi"),
        ("* _one_\n* `two`\n\n---\n> three", "- one\n- two\nthree"),
        ("[Map](https://x.org/m/a_b.jpg)", "Map https://x.org/m/a_b.jpg"),
        ("**https://x.org/_a__b_/~c_**", "https://x.org/_a__b_/~c_"),
        ("See https://x.org/m/_a-b_.jpg.", "See https://x.org/m/_a-b_.jpg."),
        ("¿Está en el Cañón? ¡Sí, José, pingüino!", "¿Esta en el Cañon? ¡Si, José, pingüino!"),
        ("Jose\u0301", "José"),
        ("🔥 Fire ⚠️ 4🔥5 mi 👩‍🚒.", "Fire 4 5 mi."),
        ("95°F, wind from 270°", "95F, wind from 270 deg"),
        ("47.43°N 121°24.8' W", "47.43N 121 24.8' W"),
        ("1½ mi, mi 10–20, −121.4", "1 1/2 mi, mi 10-20, -121.4"),
        ("“Alder”…\t35 µg/m³", '"Alder"... 35 ug/m3'),
        ("> 5 mi, #2, 3*4, -121.4", "> 5 mi, #2, 3*4, -121.4"),
    ],
)
def test_a_phone_gets_plain_words(text, expected):
    assert plain(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Δ fire @ mi 12 [new]", "D fire at mi 12 (new)"),
        ("¿Cañón? ¡José!", "Canon? Jose!"),
        ("Fires:\n- Alder 3mi\n- 2 more", "Fires: Alder 3mi. 2 more"),
        ("~5mi", "c.5mi"),
    ],
)
def test_a_satellite_messenger_gets_one_ascii_line(text, expected):
    assert plain(text, satellite=True) == expected


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(max_size=40))
def test_any_text_comes_out_in_the_alphabet(text):
    assert segments(plain(text)[:40].ljust(80, "a")) == 1
    line = plain(text, satellite=True)
    assert line.isascii() and line.isprintable() and "@" not in line
    assert length(line) == len(line)
