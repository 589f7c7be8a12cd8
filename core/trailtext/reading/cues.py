"""The cue words of every language, read from `locales/LANG/cues/*.toml`.

A list is a cue: regular expressions, any of which may match. `[requests]` holds more cues,
`[parts]` the pieces that a file's cues share as `${name}`, `[words]` plain lists of words, and
`[spellings]` the misspellings of each word.
"""

import functools
import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass, field
from string import Template

from trailtext import locales
from trailtext.types import Language

_NEVER = "(?!)"


@dataclass
class _Cues:
    patterns: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    requests: list[str] = field(default_factory=list)
    words: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    spellings: dict[str, str] = field(default_factory=dict)


@functools.cache
def _languages() -> dict[Language, _Cues]:
    found: dict[Language, _Cues] = defaultdict(_Cues)
    for path in sorted(locales.FOLDER.glob("*/cues/*.toml")):
        cues, file = found[path.parents[1].name], tomllib.loads(path.read_text("utf-8-sig"))
        parts, requests = file.pop("parts", {}), file.pop("requests", {})
        cues.requests += requests
        for name, listed in file.pop("words", {}).items():
            cues.words[name].update(listed.split())
        for right, wrong in file.pop("spellings", {}).items():
            cues.spellings.update(dict.fromkeys(wrong.split(), right))
        for name, patterns in (file | requests).items():
            cues.patterns[name] += (Template(each).safe_substitute(parts) for each in patterns)
    return dict(found)


def languages() -> list[Language]:
    return list(_languages())


def source(name: str, language: Language | None = None) -> str:
    """A cue as one group, in one language or in all."""
    chosen = [cues for code, cues in _languages().items() if language in (None, code)]
    patterns = [pattern for cues in chosen for pattern in cues.patterns.get(name, [])]
    return f"(?:{'|'.join(patterns) or _NEVER})"


@functools.cache
def cue(name: str, language: Language | None = None) -> re.Pattern[str]:
    """Matches whole words of a `Gist`."""
    return re.compile(rf"\b{source(name, language)}\b")


@functools.cache
def request_names() -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for cues in _languages().values() for name in cues.requests))


@functools.cache
def word_list(name: str, language: Language | None = None) -> frozenset[str]:
    chosen = [cues for code, cues in _languages().items() if language in (None, code)]
    return frozenset(word for cues in chosen for word in cues.words.get(name, ()))


@functools.cache
def spellings() -> dict[str, str]:
    return {wrong: right for c in _languages().values() for wrong, right in c.spellings.items()}
