"""How common words are in ordinary speech, on the Zipf scale: 3 is once in a million words."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from trailtext.locales import ENGLISH, FOLDER
from trailtext.reading.place_words import listed
from trailtext.types import Language

RARE = 1.0
"""Stands for a word that is not in the tables."""

_LONGEST_WORD = 20
_COMMON = 6.0
_FOREIGN_DISCOUNT = 1.5
_NAME_DISCOUNT = 0.8
"""Part of a capitalised word's use is for the place itself."""
_PHRASE_BONUS = 1.5
"""Words that make sense together meet more often than chance would have it."""
_OFTEN_MISTYPED = 3.6


class WordUsage(NamedTuple):
    lower: float
    capital: float

    @property
    def is_name(self) -> bool:
        """Whether it is mostly written with a capital, or hardly written at all."""
        return self.capital > self.lower + 0.3 or self.lower <= RARE

    @property
    def otherwise(self) -> float:
        """How often it means something other than a place."""
        return max(self.lower, self.capital - _NAME_DISCOUNT)


def warm() -> None:
    _often_typed()


def language_of(words: Sequence[str]) -> Language:
    """The language in which these words are commonest."""
    return max(
        sorted(_tables(), key=lambda language: language != ENGLISH),
        key=lambda language: sum(max(_listed(word, language).lower, 3) for word in words[:40]),
    )


@lru_cache(maxsize=8192)
def usage(word: str, language: Language) -> WordUsage:
    """A word of another language counts too, for less, since senders mix them."""
    if word in listed("common"):
        return WordUsage(_COMMON, RARE)
    own = _listed(word, language)
    foreign = [_listed(word, other) for other in _tables() if other != language]
    borrowed = [u.lower - _FOREIGN_DISCOUNT for u in foreign if not u.is_name]
    return WordUsage(max(own.lower, RARE, *borrowed), own.capital)


def commonness(words: Sequence[str], language: Language) -> float:
    """How often these words, in a row, mean something other than a place."""
    each = [usage(word, language).otherwise for word in words]
    together = sum(each) - (9 - _PHRASE_BONUS) * (len(each) - 1)
    return max(min(together, *each), 0)


@lru_cache(maxsize=1024)
def is_mistyped_word(word: str) -> bool:
    """Whether it is one slip from a word that people often type."""
    nearest = process.extractOne(word, _often_typed(), scorer=OSA.distance, score_cutoff=1)
    return nearest is not None


def is_inflected(word: str, language: Language) -> bool:
    """Whether it ends as verbs do, and as names hardly ever do: "airlifted", "chocamos"."""
    return word.endswith(tuple(listed("verb_endings"))) and usage(word, language).capital < 2


def _listed(word: str, language: Language) -> WordUsage:
    words, lower, capital = _tables()[language]
    row = min(int(words.searchsorted(word[:_LONGEST_WORD].encode())), len(words) - 1)
    is_listed = words[row] == word.encode()
    return WordUsage(float(lower[row]), float(capital[row])) if is_listed else WordUsage(RARE, RARE)


@cache
def _often_typed() -> list[str]:
    often = [words[lower >= _OFTEN_MISTYPED] for words, lower, _ in _tables().values()]
    return [*listed("common"), *(word.decode() for words in often for word in words)]


@cache
def _tables() -> dict[Language, tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Sorted arrays, which take a fifth of the memory that dictionaries would."""
    columns = [("word", f"S{_LONGEST_WORD}"), ("lower", "f2"), ("capital", "f2")]
    tables = {}
    for path in sorted(FOLDER.glob("*/frequencies.tsv.gz")):
        rows = np.loadtxt(path, dtype=columns, delimiter="\t")
        tables[path.parent.name] = rows["word"].copy(), rows["lower"].copy(), rows["capital"].copy()
    return tables
