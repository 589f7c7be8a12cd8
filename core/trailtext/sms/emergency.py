"""Whether a text says that someone is in danger now."""

from trailtext.sms.keywords import words_of


def is_emergency(text: str) -> bool:
    return not {"sos", "mayday", "trapped", "injured", "auxilio"}.isdisjoint(words_of(text))
