"""Place names reduced to a form in which different spellings of one name are equal."""

import re
from collections.abc import Sequence

from anyascii import anyascii
from rapidfuzz.distance import OSA

from trailtext.geography.jurisdictions import JURISDICTIONS

SHORT_FORMS = {
    "mt": "mount",
    "mtn": "mountain",
    "mtns": "mountains",
    "mts": "mountains",
    "st": "saint",
    "ste": "sainte",
    "ft": "fort",
    "pt": "point",
    "lk": "lake",
    "crk": "creek",
    "cyn": "canyon",
    "hts": "heights",
    "vly": "valley",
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


def words_of(text: str) -> list[str]:
    plain = text if text.isascii() else anyascii(text)
    return _NOT_A_WORD.sub(" ", plain.lower().replace("'", "").replace("`", "")).split()


def key_of(name: str) -> str:
    """ "Mt. St. Helens" is "mount saint helens", and "The Dalles" is "dalles"."""
    words = words_of(name)
    return key_of_words(words[1:] if len(words) > 1 and words[0] == "the" else words)


def key_of_words(words: Sequence[str]) -> str:
    return " ".join([SHORT_FORMS.get(word, word) for word in words])


STATE_WORDS = {
    " ".join(words_of(name)): code
    for code, row in JURISDICTIONS.items()
    for name in (code, row.name, f"{row.name} state", *row.aliases)
}
"""The postal code for each way to write a state or province."""


def is_misspelling(typed: str, key: str, generic: frozenset[str]) -> bool:
    """Judged word by word, since one letter is all that parts Ross Lake from Moss Lake.

    `generic` are the words, such as "lake", that many names share.
    """
    if typed.replace(" ", "") == key.replace(" ", ""):
        return True
    words, proper = typed.split(), key.split()
    return len(words) == len(proper) and all(
        _is_slip(one, other, generic) for one, other in zip(words, proper, strict=True)
    )


def _is_slip(typed: str, word: str, generic: frozenset[str]) -> bool:
    if typed == word or f"{typed}s" == word:
        return True
    if typed[0] != word[0] or not word.isalpha() or typed in generic:
        return False
    if word in generic or sorted(typed) == sorted(word):
        return OSA.distance(typed, word) <= 1 + (len(word) >= 8)
    is_long = len(word) >= 8 and typed[:4] == word[:4]
    return OSA.distance(typed, word) <= (len(word) >= 5 and len(typed) >= 4) + is_long
