from pathlib import Path

import pytest

from trailtext.reading.emergency import is_emergency


def phrases(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()[1:]


@pytest.mark.parametrize("text", phrases("emergencies.txt"))
def test_a_cry_for_help_is_an_emergency_in_any_case(text):
    assert is_emergency(text)
    assert is_emergency(text.upper())


@pytest.mark.parametrize("text", phrases("not_emergencies.txt"))
def test_an_ordinary_text_is_not_an_emergency(text):
    assert not is_emergency(text)


def test_a_harmless_sentence_never_hides_an_emergency_after_it():
    texts = [f"{text}. we are trapped" for text in phrases("not_emergencies.txt")]
    assert [text for text in texts if not is_emergency(text)] == []
