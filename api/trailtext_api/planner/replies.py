"""Reading a text as the answer to a question that we asked."""

import re
from dataclasses import replace

from trailtext.reading.keywords import words_of
from trailtext.records.conversation import Question
from trailtext_api.planner.phrases import Phrase
from trailtext_api.planner.request import Request
from trailtext_api.planner.vocabulary import FILLER

_STATES = {
    "california": "ca",
    "cali": "ca",
    "oregon": "or",
    "washington": "wa",
    "wash": "wa",
    "nevada": "nv",
    "idaho": "id",
    "montana": "mt",
    "arizona": "az",
    "utah": "ut",
    "colorado": "co",
    "wyoming": "wy",
    "alaska": "ak",
}
_ORDINALS = ("1 first 1st primero", "2 second 2nd segundo", "3 third 3rd tercero", "4 fourth 4th")
_MOST_WORDS = 6


def chosen(question: Question, text: str) -> str | None:
    """The one choice that a short reply picks, by its state, its number or a word of its own."""
    words = [_STATES.get(word, word) for word in words_of(text)]
    if len(words) > _MOST_WORDS:
        return None
    for choice, ordinals in zip(question.choices, _ORDINALS, strict=False):
        if set(words) - {"the", "one", "el", "la"} <= set(ordinals.split()) and words:
            return choice
    options = [set(words_of(choice)) for choice in question.choices]
    telling = {word for word in words if word not in FILLER} or set(words)
    if len(fits := [n for n, option in enumerate(options) if telling <= option]) != 1:
        fits = [n for n, option in enumerate(options) if set(words) - {"the", "one"} <= option]
    return question.choices[fits[0]] if len(fits) == 1 else None


def resumed(question: Question, original: Request, reply: Request, has_position: bool) -> Request:
    """The original request with the place that the reply gives, or else the reply itself."""
    places = reply.places
    if choice := chosen(question, reply.text):
        places = [Phrase(choice.lower())]
    elif reply.topics or not (places or has_position):
        return reply
    elif question.location and places and _is_state(places[0].text):
        places = [Phrase(f"{question.location}, {places[0].text}")]
    return replace(
        original,
        places=[Phrase(phrase.text) for phrase in places],
        here=False,
        heading=reply.heading or original.heading,
        wants_map=reply.wants_map or original.wants_map,
    )


def _is_state(text: str) -> bool:
    return text in _STATES or re.fullmatch("[a-z]{2}", text) is not None
