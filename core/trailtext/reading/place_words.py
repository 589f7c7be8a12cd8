"""A text's words, and each language's words for saying where something is."""

import re
import tomllib
from functools import cache
from typing import NamedTuple

from anyascii import anyascii

from trailtext.locales import FOLDER

_WORD = re.compile(r"[a-z0-9]+(?:'+[a-z]+)*")


class Word(NamedTuple):
    text: str
    """In lower case, without accents or apostrophes."""
    start: int
    end: int


def fold(text: str) -> str:
    """Lower-case ASCII, one character for one, so that spans hold for the original."""
    return text.lower() if text.isascii() else "".join(map(_folded, text))


def _folded(char: str) -> str:
    if char in "¿¡":
        return ";"
    if char == "→":
        return ">"
    # An accent that is typed after its letter stays inside the word, as an apostrophe does.
    plain = anyascii(char).lower() or "'"
    return plain if len(plain) == 1 else " "


def words_in(folded: str) -> list[Word]:
    return [Word(m[0].replace("'", ""), *m.span()) for m in _WORD.finditer(folded)]


@cache
def lists(name: str) -> list[list[str]]:
    """One list of `places.toml`, in its order, for each language."""
    return [
        [" ".join(entry.split()) for entry in table.get(name, "").split(",") if entry.strip()]
        for table in _tables()
    ]


@cache
def listed(*names: str) -> frozenset[str]:
    """The entries of these lists in every language, since senders mix languages."""
    return frozenset(entry for name in names for entries in lists(name) for entry in entries)


def any_of(*names: str) -> str:
    """A pattern for any entry of these lists, as whole words."""
    return pattern_for(listed(*names))


def pattern_for(entries: frozenset[str]) -> str:
    ordered = sorted(entries, key=lambda entry: (-len(entry), entry))
    return rf"(?:(?<![a-z'])(?:{'|'.join(map(re.escape, ordered)) or '(?!)'})(?![a-z']))"


@cache
def _tables() -> list[dict[str, str]]:
    return [tomllib.loads(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*/places.toml"))]
