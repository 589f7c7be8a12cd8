"""Place names reduced to a form in which different spellings of one name are equal."""

import re
from dataclasses import dataclass

from anyascii import anyascii
from rapidfuzz.distance import OSA

from trailtext.geography.jurisdictions import JURISDICTIONS

STATES = {code: row.name for code, row in JURISDICTIONS.items() if row.covered}
STATE_WORDS = {
    " ".join(anyascii(name).lower().replace(".", " ").split()): code
    for code, row in JURISDICTIONS.items()
    if row.covered
    for name in (code, row.name, f"{row.name} state", *row.aliases)
}
FEATURE_WORDS = frozenset(
    [
        "butte",
        "canyon",
        "creek",
        "falls",
        "flat",
        "gap",
        "glacier",
        "lake",
        "lakes",
        "meadow",
        "meadows",
        "mount",
        "mountain",
        "pass",
        "peak",
        "reservoir",
        "ridge",
        "river",
        "rock",
        "saddle",
        "spring",
        "springs",
        "summit",
        "valley",
    ]
)
_SHORT_FORMS = {
    "mt": "mount",
    "mtn": "mountain",
    "mtns": "mountains",
    "mts": "mountains",
    "st": "saint",
    "ft": "fort",
    "pt": "point",
    "lk": "lake",
    "crk": "creek",
    "spgs": "springs",
    "mdw": "meadow",
    "mdws": "meadows",
    "jct": "junction",
    "th": "trailhead",
    "np": "national park",
    "nf": "national forest",
    "natl": "national",
    "highway": "hwy",
    "interstate": "i",
    "n": "north",
    "s": "south",
    "e": "east",
    "w": "west",
    "monte": "mount",
    "lago": "lake",
}
_NOT_A_WORD = re.compile(r"[^a-z0-9]+")
_COUNTRY = re.compile(r"(?<=\w) (?:usa?|u s(?: a)?|united states(?: of america)?|canada)$")


@dataclass(frozen=True)
class Name:
    """One way to read a text: a name and what narrows it down."""

    key: str
    state: str | None = None
    county: str | None = None


def words_of(text: str) -> list[str]:
    plain = text if text.isascii() else anyascii(text)
    return _NOT_A_WORD.sub(" ", plain.lower().replace("'", "")).split()


def key_of(name: str) -> str:
    """ "Mt. St. Helens" is "mount saint helens", and "The Dalles" is "dalles"."""
    words = words_of(name)
    if len(words) > 1 and words[0] == "the":
        del words[0]
    return " ".join([_SHORT_FORMS.get(word, word) for word in words])


def state_of(text: str) -> str | None:
    return STATE_WORDS.get(" ".join(words_of(text)))


def readings(text: str) -> list[Name]:
    """The whole text as a name, then as a name followed by a state, and perhaps a county."""
    found = [Name(key_of(text))]
    words = _COUNTRY.sub("", " ".join(words_of(text))).split()
    found.append(Name(key_of(" ".join(words))))
    for size in (3, 2, 1):
        if len(words) > size and (state := STATE_WORDS.get(" ".join(words[-size:]))):
            head = words[:-size]
            found.append(Name(key_of(" ".join(head)), state))
            if len(head) > 1 and head[-1] == "in":
                found.append(Name(key_of(" ".join(head[:-1])), state))
    name, *qualifiers = text.split(",")
    if qualifiers and (county := key_of(qualifiers[0])).endswith(" county"):
        found.append(Name(key_of(name), found[-1].state, county.removesuffix(" county")))
    return [name for name in dict.fromkeys(found) if name.key]


def is_misspelling(typed: str, key: str) -> bool:
    """Judged word by word, since one letter is all that parts Ross Lake from Moss Lake."""
    if typed.replace(" ", "") == key.replace(" ", ""):
        return True
    words, proper = typed.split(), key.split()
    return len(words) == len(proper) and all(map(_is_slip, words, proper))


def _is_slip(typed: str, word: str) -> bool:
    if typed == word or f"{typed}s" == word:
        return True
    if typed[0] != word[0] or not word.isalpha() or typed in FEATURE_WORDS:
        return False
    if word in FEATURE_WORDS or sorted(typed) == sorted(word):
        return OSA.distance(typed, word) <= 1 + (len(word) >= 8)
    is_long = len(word) >= 8 and typed[:4] == word[:4]
    return OSA.distance(typed, word) <= (min(len(typed), len(word)) >= 5) + is_long
