"""Trail names as people type them."""

import re

from anyascii import anyascii

_WORD = re.compile(r"[^\W_](?:['’]?[^\W_]|[\u0300-\u036f])*")
_SHORT = {"mt": "mount", "mtn": "mountain", "trl": "trail"}
_GENERIC = {"the", "trail", "national", "scenic", "recreation", "historic"}


def spelled(text: str) -> list[tuple[str, int, int]]:
    """Each word without case, accents or abbreviation, and where it starts and ends."""
    plain = ((re.sub(r"\W", "", anyascii(m[0])).lower(), m) for m in _WORD.finditer(text))
    return [(_SHORT.get(word, word), m.start(), m.end()) for word, m in plain if word]


def words(text: str) -> tuple[str, ...]:
    return tuple(word for word, _, _ in spelled(text))


def essence(name: str) -> tuple[str, ...]:
    """The words that tell a trail from others: "the Arizona National Scenic Trail" is "arizona"."""
    return tuple(word for word in words(name) if word not in _GENERIC)
