"""Whether a text says that someone is in danger now, in English or Spanish.

A miss can cost a life and a false alarm costs one answer, so doubt counts as an emergency. An
alarm is dropped only when the words directly before it deny it or make it hypothetical: "not an
emergency but I broke my leg" still counts.
"""

import re

from rapidfuzz.distance import OSA

from trailtext.reading.alarms import ENGLISH_ALARM, HARMLESS, SPANISH_ALARM
from trailtext.reading.keywords import vocabulary, words_of

_FILLER = (
    r"(?:(?:an?|any|una?|is|are|was|were|am|be|get|gets|got|getting|being|really|actually"
    r"|currently|ever|in|having|need|of|real|quedo|quedamos|quedar|estoy|estamos|esta|es|hay"
    r"|(?:hurt|injured|lost|trapped) n?or) ){0,4}"
)
_DENIED = re.compile(
    r"\b(?:(?:not|isnt|arent|wasnt|werent|aint|dont|doesnt|nobody|no one|noone|no longer"
    r"|no need (?:to|for)|nadie|ninguna|avoid|evitar|risk|chance|in case|en caso de"
    r"|dont (?:want to|wanna)|no quiero|how many(?: people)?|cuantos"
    r"|(?:was|were) (?:anyone|anybody)"
    r"|(?<!sure )(?<!know )(?<!idk )if(?: (?:i|im|we|were|someone|she|he))?"
    rf"|que (?:hago|hacemos|pasa) si(?: me| nos)?) {_FILLER}"
    r"|(?:could|would|will) (?:i|we) (?:get|be) "
    r"|no (?:es|hay|estoy|estamos|esta|tengo|tenemos) (?:una? )?"
    r"|no )$"
)
# "No" by itself denies only these: "oh no trapped" is an alarm.
_DENIABLE_BY_NO = re.compile(r"emergenc|injuries|injury|bleeding|necesit|estoy|estamos|esta\b")

_KEY_WORDS = vocabulary(
    """
    help please trapped injured bleeding breathing breathe unconscious unresponsive emergency
    stranded surrounded ambulance helicopter hypothermia mayday rescue sos lost hurt stuck broken
    auxilio socorro atrapado atrapada atrapados atrapadas herido herida ayuda ayudame ayudenme
    ayudennos emergencia inconsciente sangrando ambulancia necesito necesitamos respirar
    """
)
_MISSPELT = {
    wrong: right
    for right, wrongs in {
        "help": "hlep halp hepl hlp",
        "help me": "helpme",
        "please": "pls plz plse pleas",
        "hurt": "hrut hert",
        "lost": "lsot",
        "stuck": "stuk stcuk",
        "trapped": "trapt",
        "cant": "cnt canr",
        "fire": "fier fyre",
        "ankle": "ankel",
        "ayuda": "alluda aiuda",
        "herido": "erido",
        "herida": "erida",
        "heridos": "eridos",
        "auxilio": "ausilio oxilio",
    }.items()
    for wrong in wrongs.split()
}
# Real words that are one slip away from a key word.
_LOOKALIKES = vocabulary(
    """
    tripped trapper tapped wrapped strapped trappes tramped insured inured breeding blending
    breaching breathed breather breathes breath standed branded emergence emergencies emergencias
    sangrado conscious consciente necesita necesite respira respiran socorra
    """
)
# A slip in a shorter word too often makes another word.
_LONG_KEY_WORDS = sorted(word for word in _KEY_WORDS if len(word) >= 7)


def is_emergency(text: str) -> bool:
    spoken = _spoken(text)
    return _sounds(ENGLISH_ALARM, spoken) or _sounds(SPANISH_ALARM, spoken)


def is_spanish_emergency(text: str) -> bool:
    """A cry of two misspelt words shows its language in no other way."""
    return _sounds(SPANISH_ALARM, _spoken(text))


def _spoken(text: str) -> str:
    # The digits of a coordinate can spell 911.
    text = re.sub(r"(?<!\d)\d+\.\d+", "0", text).replace("🆘", " sos ")
    clauses = map(words_of, re.split(r"[.,;:!?\n()]| - ", text))
    spoken = " . ".join(" ".join(map(_corrected, words)) for words in clauses if words)
    return HARMLESS.sub("_", spoken)


def _sounds(alarm: re.Pattern[str], spoken: str) -> bool:
    return any(not _denied(spoken, match.start()) for match in alarm.finditer(spoken))


def _denied(spoken: str, start: int) -> bool:
    denial = _DENIED.search(spoken, max(0, start - 80), start)
    if denial and denial[0] == "no ":
        return bool(_DENIABLE_BY_NO.match(spoken, start))
    return bool(denial)


def _squeezed(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)


_BY_SQUEEZED = {_squeezed(word): word for word in _KEY_WORDS}


def _corrected(word: str) -> str:
    """Cold, shaking hands double letters, drop them and swap them."""
    if word in _KEY_WORDS or word in _LOOKALIKES:
        return word
    if known := _MISSPELT.get(word) or _BY_SQUEEZED.get(_squeezed(word)):
        return known
    return next((key for key in _LONG_KEY_WORDS if OSA.distance(word, key) <= 1), word)
