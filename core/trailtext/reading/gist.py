"""A text in the form that cues are matched against."""

import bisect
import functools
import re
from itertools import islice

from rapidfuzz.distance import OSA

from trailtext.reading import cues
from trailtext.reading.keywords import words_of
from trailtext.types import Span

_TOKEN = re.compile(
    r"(?P<link>https?://\S+)|(?P<decimal>(?<!\d)\d+\.\d+)|(?P<stop>[.,;:!?\n()]| - )"
    r"|(?P<sos>🆘)|(?:[^\W_]|['’‘`´\u0300-\u036f])+"
)
_STAND_INS = {"link": "_", "decimal": "0", "stop": ".", "sos": "sos"}
"""The digits of a coordinate or a link could spell 911."""
_SENTENCE = re.compile(r"(?:[^.!?\n]|(?<=\d)\.(?=\d))+\??")
_MOST_JOINTS = 6
_SHORTEST_GUESSED = 7
"""A slip in a shorter word too often makes another word."""


class Gist:
    """Lower-case words without accents, apostrophes or common typos, and " . " between clauses."""

    def __init__(self, original: str) -> None:
        words: list[str] = []
        self._spans: list[Span] = []
        for token in _TOKEN.finditer(original):
            word = _STAND_INS.get(token.lastgroup or "") or _mended("".join(words_of(token[0])))
            if word and not (word == "." and words[-1:] in ([], ["."])):
                words.append(word)
                self._spans.append(token.span())
        if words[-1:] == ["."]:
            words.pop()
        self.original = original
        self.text = " ".join(words)
        self._starts = [0]
        for word in words[:-1]:
            self._starts.append(self._starts[-1] + len(word) + 1)

    def says(self, name: str) -> bool:
        return cues.cue(name).search(self.text) is not None

    @property
    def is_question(self) -> bool:
        return "?" in self.original or self.says("question")

    def spans(self, pattern: re.Pattern[str]) -> list[Span]:
        """Where each match lies in the original text."""
        return [
            (self._span_at(match.start())[0], self._span_at(match.end() - 1)[1])
            for match in pattern.finditer(self.text)
            if match[0]
        ]

    def _span_at(self, offset: int) -> Span:
        return self._spans[bisect.bisect_right(self._starts, offset) - 1]


def clauses(text: str) -> list[str]:
    """Its sentences, split again wherever a question starts after a comma or an "and"."""
    found = []
    for sentence in _SENTENCE.findall(text):
        start = 0
        for joint in islice(_joint().finditer(sentence), _MOST_JOINTS):
            if cues.cue("next_question").match(Gist(sentence[joint.end() :][:30]).text):
                found.append(sentence[start : joint.start()])
                start = joint.end()
        found.append(sentence[start:])
    return [each.strip() for each in found if words_of(each)]


@functools.cache
def _joint() -> re.Pattern[str]:
    return re.compile(rf"(?:,? {cues.source('joining')}|,) ", re.IGNORECASE)


def _squeezed(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word)


@functools.cache
def _key_words() -> dict[str, str]:
    return {_squeezed(word): word for word in sorted(cues.word_list("key_words"))}


@functools.cache
def _without_vowels() -> dict[str, str]:
    """Each key word as it is typed where characters are dear: "clsd", "wthr"."""
    short = {word[0] + re.sub("[aeiou]", "", word[1:]): word for word in _key_words().values()}
    return {letters: word for letters, word in short.items() if len(letters) > 2}


@functools.lru_cache(maxsize=4096)
def _mended(word: str) -> str:
    """Cold, shaking hands double letters, drop them and swap them."""
    if word in cues.word_list("key_words") or word in cues.word_list("lookalikes"):
        return word
    if known := cues.spellings().get(word) or _key_words().get(_squeezed(word)):
        return known
    if known := _without_vowels().get(word):
        return known
    alike = (k for k in _key_words().values() if len(k) >= _SHORTEST_GUESSED and k[0] == word[:1])
    return next((key for key in alike if OSA.distance(word, key, score_cutoff=1) <= 1), word)
