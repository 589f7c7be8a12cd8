"""How urgent a text is, from its phrases and from its meaning.

A missed emergency can cost a life, and a false alarm costs one line or one message. So an alarm
is dropped only when the words directly before it deny it or make it hypothetical ("not an
emergency but I broke my leg" still counts), and the classifier never lowers one.
"""

import functools
import re

from trailtext.reading import cues
from trailtext.reading.gist import Gist
from trailtext.records.inbound import Inbound, Urgency
from trailtext.types import Language

_STATEMENT_LEVELS, _QUESTION_LEVELS = (0.12, 0.55), (0.35, 0.85)
"""The probabilities from which danger is possible, and certain. People in danger seldom ask."""
_SENTENCE = 0.5
_CRISIS = 0.4
_DENIAL_REACH = 80


def by_phrases(gist: Gist) -> Urgency:
    if _alarms("crisis", gist):
        return "crisis"
    clauses = _alarms("alarm", gist)
    if not clauses:
        return "none"
    return "possible" if all(map(cues.cue("long_ago").search, clauses)) else "certain"


def with_meaning(inbound: Inbound, emergency: float, crisis: float, sentence: float) -> Urgency:
    """From the classifier's probabilities, and the danger of the text's worst sentence."""
    danger = emergency + crisis
    if inbound.urgency in ("certain", "crisis"):
        return inbound.urgency
    is_asking = inbound.is_question and inbound.understood
    possible, certain = _QUESTION_LEVELS if is_asking else _STATEMENT_LEVELS
    if crisis >= max(emergency, _CRISIS):
        return "crisis"
    if danger >= certain and inbound.urgency == "none":
        return "certain"
    return "possible" if danger >= possible or sentence >= _SENTENCE else inbound.urgency


def language_of_alarm(gist: Gist) -> Language | None:
    """A cry of two misspelt words shows its language in no other way."""
    sounding = [
        language
        for language in cues.languages()
        if _alarms("alarm", gist, language) or _alarms("crisis", gist, language)
    ]
    return sounding[0] if len(sounding) == 1 else None


@functools.cache
def _overlapping(name: str, language: Language) -> re.Pattern[str]:
    """Looking ahead lets alarms overlap, so that a denied one cannot swallow the next."""
    return re.compile(rf"\b(?={cues.source(name, language)}\b)")


@functools.cache
def _denial() -> re.Pattern[str]:
    return re.compile(rf"\b{cues.source('denial')} $")


def _alarms(name: str, gist: Gist, language: Language | None = None) -> list[str]:
    """The clause of each alarm that is not denied."""
    text = cues.cue("harmless").sub("_", gist.text)
    starts = [
        match.start()
        for each in ([language] if language else cues.languages())
        for match in _overlapping(name, each).finditer(text)
    ]
    return [
        text[:start].rpartition(".")[2] + text[start:].partition(".")[0]
        for start in starts
        if not _is_denied(text, start)
    ]


def _is_denied(text: str, start: int) -> bool:
    word_before = text.rfind(" ", 0, max(start - 1, 0)) + 1
    return bool(
        _denial().search(text, max(0, start - _DENIAL_REACH), start)
        or (start and cues.cue("denied_by_no").match(text, word_before))
    )
